"""Works out which stored task each task of another tool's file is, since ids start again and pass to other tasks."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import count
from typing import NamedTuple

from mimir.core.base import limits
from mimir.core.plans.formats.draft import is_same_title, renamings, title_words, unique_ids
from mimir.core.plans.imports import OWN_FORMAT, Data, Imported, Origin, digest
from mimir.core.plans.plan import Plan, PlanTask, Repair, RepairKind
from mimir.core.work.tasks import Status

_MOST_COMPARISONS = 10_000  # of titles that were reworded and also moved


class Stored(NamedTuple):
    """What an import needs to know of every task in the project."""

    title: str
    status: Status
    is_worked: bool


class Identified(NamedTuple):
    plan: Plan  # with the ids that its tasks and notes have here
    file: Imported  # whose records now go by the ids that they have in the file today
    gone: list[str]  # the keys of the records that the file no longer holds
    ids: dict[str, str]  # here, of each task by its id in the plan as it was given
    repairs: list[Repair]


def identify(
    plan: Plan, origin: Origin, files: Sequence[Imported], tasks: Mapping[str, Stored], notes: Collection[str]
) -> Identified:
    """`files` are changed in place: this one takes over the records that are its own."""
    given = unique_ids([task.id for task in plan.tasks])
    repairs = renamings((task.id for task in plan.tasks), given)
    written = {id.removeprefix(origin.prefix): task for id, task in zip(given, plan.tasks, strict=True)}
    file = _earlier_import(origin, written, files) or _first_import(origin, written, files, tasks)
    if file.scope != origin.prefix and not file.records:
        message = f"Other tasks have its ids, so each of this plan's starts with {file.scope}"
        repairs.append(Repair(kind=RepairKind.DUPLICATE_ID, message=message))
    if not origin.reuses_ids:
        _take_over(file, [f"task {id}" for id in written if not id.isdigit()], files, tasks)

    before = {key[5:]: base for key, base in file.records.items() if key.startswith("task ")}
    matched = _matched(written, before, tasks, origin.reuses_ids)
    taken = {*tasks, *(base["id"] for base in before.values())}
    ids = {
        id: before[matched[id]]["id"] if id in matched else _free(file.scope + id, taken) for id in written
    }
    for id in (id for id in written if id not in matched and ids[id] != file.scope + id):
        message = f"The id {file.scope}{id} is another task's, so {written[id].title[:80]!r} is {ids[id]}."
        repairs.append(Repair(kind=RepairKind.DUPLICATE_ID, task_id=ids[id], message=message))

    kept = set(matched.values())
    gone = {
        f"task {id}" + f" (now {base['id']})" * (id in written): base
        for id, base in before.items()
        if id not in kept
    }
    file.records = {key: base for key, base in file.records.items() if not key.startswith("task ")} | gone
    file.records |= {
        f"task {id}": before[matched[id]] if id in matched else {"id": ids[id]} for id in written
    }
    note_ids = _note_ids(plan, origin, file, files, notes)

    def here(id: str) -> str:
        own = id.removeprefix(origin.prefix)
        return ids.get(own) or (before[own]["id"] if own in before and own not in kept else file.scope + own)

    renamed = [
        task.model_copy(
            update={
                "id": ids[id],
                "parent": task.parent and here(task.parent),
                "dependencies": list(map(here, task.dependencies)),
                "notes": [note_ids.get(it, it) for it in task.notes],
            }
        )
        for id, task in written.items()
    ]
    plan = plan.model_copy(
        update={
            "tasks": renamed,
            "notes": [it.patched({"id": note_ids.get(it.id or "")}) for it in plan.notes],
        }
    )
    return Identified(plan, file, list(gone), dict(zip(given, ids.values(), strict=True)), repairs)


def _earlier_import(
    origin: Origin, written: Mapping[str, PlanTask], files: Sequence[Imported]
) -> Imported | None:
    """By its path or, if it has been moved or piped, by most of its tasks. Two features are never one plan."""
    alike = [
        it
        for it in files
        if it.format == origin.format and origin.prefix in ("", it.scope, f"{origin.label}:")
    ]
    alike.sort(key=lambda it: it.scope != origin.prefix)
    if same := next(
        (it for it in alike if it.path == origin.path and (it.path or origin.is_selection)), None
    ):
        return same
    for file in () if origin.is_selection else alike:
        is_feature = file.path.endswith("/tasks.md") and origin.path.endswith("/tasks.md")
        bases = {key[5:]: base for key, base in file.records.items() if key.startswith("task ")}
        shared = sum(
            id in written and (not origin.reuses_ids or _has_title(base, written[id].title))
            for id, base in bases.items()
        )
        if 2 * shared > len(bases) and (
            not is_feature or origin.label.endswith(file.label)
        ):  # as when archived
            file.path = origin.path or file.path
            return file
    return None


def _first_import(
    origin: Origin, written: Mapping[str, PlanTask], files: Sequence[Imported], tasks: Mapping[str, Stored]
) -> Imported:
    """Tasks that no other tool's file has given, as from a sync or release 0.1.0, are its own if most titles agree."""
    file = Imported(format=origin.format, path=origin.path, label=origin.label, scope=origin.prefix)
    owners = {
        base["id"]: (it, key) for it in files for key, base in it.records.items() if key.startswith("task ")
    }
    owners |= {
        base["id"]: (it, key)
        for it in files
        if it.format != OWN_FORMAT
        for key, base in it.records.items()
        if key.startswith("task ")
    }
    clashing = {id: here for id in written if (here := origin.prefix + id) in tasks}
    bases = {
        id: owners[here][0].records[owners[here][1]] if here in owners else {"id": here}
        for id, here in clashing.items()
    }
    may_take = (OWN_FORMAT, origin.format) if origin.is_selection else (OWN_FORMAT,)
    free = {id for id, here in clashing.items() if here not in owners or owners[here][0].format in may_take}
    agreeing = {
        id
        for id in free
        if _has_title(bases[id], written[id].title)
        or is_same_title(tasks[clashing[id]].title, written[id].title)
    }
    if 2 * len(agreeing) > len(clashing):
        for id in free:
            file.records[f"task {id}"] = {
                "title": written[id].title if id in agreeing else tasks[clashing[id]].title
            } | bases[id]
            if clashing[id] in owners:
                del owners[clashing[id]][0].records[owners[clashing[id]][1]]
    elif any(origin.reuses_ids or id.isdigit() for id in clashing):
        scopes = {it.scope for it in files}
        names = (f"{origin.prefix}{origin.label}{f'-{n}' * (n > 1)}:" for n in count(1))
        file.scope = next(
            it for it in names if it not in scopes and not any(it + id in tasks for id in written)
        )
    return file


def _take_over(
    file: Imported, keys: Sequence[str], files: Sequence[Imported], tasks: Mapping[str, Stored]
) -> None:
    """An id such as PAN-12 names one task, in whichever file."""
    others = [it for it in files if it is not file and it.format in (file.format, OWN_FORMAT)]
    for key in (key for key in keys if key not in file.records):
        id = file.scope + key[5:]
        holders = (
            (it, own)
            for it in others
            for own in (key, f"task {id}")
            if it.records.get(own, {}).get("id") == id
        )
        if holder := next(holders, None):
            file.records[key] = holder[0].records.pop(holder[1])
        elif id in tasks:
            file.records[key] = {"id": id}


def _matched(
    written: Mapping[str, PlanTask], before: Mapping[str, Data], tasks: Mapping[str, Stored], reuses_ids: bool
) -> dict[str, str]:
    """The id that each task had in the file when it was last imported. A title says more than a number does."""
    matched = {
        id: id
        for id in written
        if id in before and (not reuses_ids or _has_title(before[id], written[id].title))
    }
    if not reuses_ids:
        return matched
    left = {id: base for id, base in before.items() if id not in matched}
    by_title = defaultdict(list)
    for id, base in left.items():
        by_title[tuple(title_words(base.get("title", "")))].append(id)
    for id in (id for id in written if id not in matched):
        if earlier := by_title.get(tuple(title_words(written[id].title))):
            del left[matched.setdefault(id, earlier.pop(0))]
    for id in (id for id in written if id not in matched and id in left):
        if _is_edit(left[id], written[id], tasks.get(left[id]["id"])):
            del left[matched.setdefault(id, id)]
    new = [id for id in written if id not in matched]
    for id in new if len(new) * len(left) <= _MOST_COMPARISONS else ():
        if (
            len(
                near := [
                    it for it, base in left.items() if _is_rewording(base.get("title", ""), written[id].title)
                ]
            )
            == 1
        ):
            stored = tasks.get(left[near[0]]["id"])
            if not stored or stored.status in (Status.PENDING, written[id].status):
                del left[matched.setdefault(id, near[0])]
    return matched


def _has_title(base: Data, title: str) -> bool:
    return base.get("#title") == digest(title) or base.get("title") == title


def _is_edit(base: Data, task: PlanTask, stored: Stored | None) -> bool:
    """Whether a task under its old id with a new title is the same. Where it would take on work, doubt means no."""
    texts = {"#requirements": task.requirements, "#description": task.description}
    body = next((name for name in texts if name in base), None)
    title = base.get("title", stored.title if stored else "")
    if body and base[body] == digest(texts[body]):
        return True
    if stored and (
        (stored.status is task.status and not stored.is_worked) or stored.status is task.status is Status.DONE
    ):
        return body is None or _likeness(title, task.title) >= 0.5
    return _is_rewording(title, task.title) and base.get("status", Status.PENDING) == task.status


def _is_rewording(one: str, other: str) -> bool:
    """A typing error mended, or a few words added or taken out. Another number makes another task."""
    fewer, more = sorted((set(title_words(one)), set(title_words(other))), key=len)
    if any(word.isdigit() for word in fewer ^ more):
        return False
    return (fewer <= more and 3 * len(fewer) >= 2 * len(more)) or _likeness(one, other) >= 0.92


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one[:200].casefold(), other[:200].casefold()).ratio()


def _note_ids(
    plan: Plan, origin: Origin, file: Imported, files: Sequence[Imported], notes: Collection[str]
) -> dict[str, str]:
    """A note that Mimir's own format gave, or release 0.1.0, is this file's if its tasks were too."""
    has_history = any(len(base) > 1 for base in file.records.values())
    others = [
        it
        for it in files
        if has_history
        and it is not file
        and it.format in (OWN_FORMAT, origin.format * (not origin.reuses_ids))
    ]
    ids, taken = {}, set(notes)
    for given in filter(None, (note.id for note in plan.notes)):
        own = given.removeprefix(origin.prefix)
        wanted = file.scope + own
        if f"note {own}" not in file.records:
            earlier = (it.records.pop(f"note {wanted}") for it in others if f"note {wanted}" in it.records)
            file.records[f"note {own}"] = next(earlier, {}) or {"id": _free(wanted, taken)}
        ids[given] = file.records[f"note {own}"]["id"]
    return ids


def _free(wanted: str, taken: set[str]) -> str:
    names = (
        wanted[: limits.ID_CHARACTERS - 8] + f"-{n}" if n > 1 else wanted[: limits.ID_CHARACTERS]
        for n in count(1)
    )
    taken.add(name := next(it for it in names if it not in taken))
    return name
