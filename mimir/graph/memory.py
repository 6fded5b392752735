"""Memories. Everything here reads as one reader: what is that agent's own, or shared with its role."""

import asyncio
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from mimir.core.access.roles import PLANNERS, AgentType
from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import Page, compact, distinct
from mimir.core.memory.records import Memory, MemoryKind, NewMemory, Remembered
from mimir.core.memory.terms import terms
from mimir.core.plans.plan import Plan
from mimir.core.text.redaction import redact
from mimir.graph.db.connection import Row
from mimir.graph.db.nodes.memory import MimirMemory
from mimir.graph.db.properties import audience
from mimir.graph.db.transaction import Graph, Transaction, not_found, page
from mimir.graph.work import tasks

_MOST_CLAUSES = 400  # of terms and of marks each: Lucene takes 1,024


@dataclass(frozen=True)
class Reader:
    """Whose memories are read. A PM that asks for another role's view has no name, so gets only shared ones."""

    graph: Graph
    name: str | None
    view: AgentType
    everyone: bool = False

    @classmethod
    def of(cls, graph: Graph, view: AgentType | None = None, everyone: bool = False) -> "Reader":
        own = graph.caller.role.agent_type
        if everyone and graph.caller.role not in PLANNERS:
            raise Refused("Only a PM may read everyone's memories.", Code.FORBIDDEN, "everyone")
        return cls(graph, graph.caller.identity if view in (None, own) else None, view or own, everyone)

    async def read(self, name: str, **parameters: Any) -> list[Memory]:
        who = {"reader": self.name, "view": self.view, "everyone": self.everyone}
        return [Memory.model_validate(row) for row in await self.graph.values(name, **who, **parameters)]


async def listed(
    reader: Reader, kind: MemoryKind | None, about: str | None, first: int, after: str | None
) -> Page[Memory]:
    found = await reader.read(
        "memory/list", kind=kind, about=about, before=int(after or 2**62), limit=first + 1
    )
    return page(found, first, lambda memory: memory.position)


async def history(reader: Reader, key: str, about: str | None, first: int, after: str | None) -> Page[Memory]:
    found = await reader.read(
        "memory/history", key=key, about=about or "", after=int(after or 0), limit=first + 1
    )
    return page(found, first, lambda memory: memory.position)


async def profiles(reader: Reader, ids: Iterable[str]) -> list[Memory]:
    """The procedural memories about these users or agents, then those about nobody in particular."""
    return await reader.read("memory/profiles", ids=distinct([*ids, ""]))


async def search(
    reader: Reader,
    text: str,
    kind: MemoryKind | None,
    first: int,
    task_id: str | None = None,
    files: Sequence[str] = (),
) -> list[Memory]:
    """The memories that share words with `text`, or that name the task or one of the files. Best first."""
    project = reader.graph.project
    words = distinct(terms(text[:100_000]))[:_MOST_CLAUSES]
    links = [f"marks:{mark}^3" for mark in _links(project, task_id, files)[:_MOST_CLAUSES]]
    if not words and not links:
        return []
    readers = _readers(project, reader.name, [reader.view])
    filters = [" ".join(readers), *([audience(project, kind)] if kind else [])]
    wanted = " ".join([*links, *(f"terms:{word}" for word in words)])
    query = " ".join([*(f"+marks:({marks})^0" for marks in filters), f"+({wanted})"])
    return await reader.read("memory/search", query=query, limit=first)


async def remember(tx: Transaction, new: NewMemory) -> Remembered:
    if new.task_id:
        await tasks.get(tx, new.task_id)
    masked = {"text": redact(new.text.strip()), "source": redact(new.source)}
    new = NewMemory.parse(dict(new) | masked)  # a mask can be longer than what it hides
    earlier = next(iter(await Reader.of(tx).read("memory/in_slot", slot=_slot(new))), None)
    (position,) = tx.positions([0])
    if earlier and earlier.gist == new.gist:
        await _store(tx, [_merged(earlier, new, position)])
        return Remembered(id=earlier.id, merged=True)
    memory = Memory(
        **dict(new),
        id=f"m-{secrets.token_hex(5)}",
        owner=tx.caller.identity,
        position=position,
        created_at=tx.now,
    )
    if earlier:
        await _store(tx, [earlier.patched({"superseded_at": tx.now})])
    await _store(tx, [memory])
    return Remembered(id=memory.id, merged=False, supersedes=earlier.id if earlier else None)


async def forget(tx: Transaction, id: str) -> list[str]:
    planner = tx.caller.role in PLANNERS
    for memory in await Reader.of(tx, everyone=planner).read("memory/get", ids=[id]):
        if memory.owner != tx.caller.identity and not planner:
            raise Refused(
                f"The memory {id!r} is another agent's: only it or a PM can forget it.", Code.FORBIDDEN, "id"
            )
        return await tx.values("memory/delete", id=id)
    raise not_found("memory", id, tx.project)


async def export(tx: Transaction, plan: Plan) -> None:
    plan.memories = await Reader.of(tx, everyone=True).read("memory/all")


async def restore(tx: Transaction, plan: Plan) -> None:
    """What the project remembers already wins: an imported value under the same key joins its history."""
    if not plan.memories:
        return
    present = await Reader.of(tx, everyone=True).read("memory/all")
    ids = {memory.id for memory in present}
    taken = {(memory.owner, _slot(memory)) for memory in present if not memory.superseded_at}
    new = list({memory.id: memory for memory in plan.memories if memory.id not in ids}.values())
    for memory, position in zip(new, tx.positions([memory.position for memory in new]), strict=True):
        memory.position = position
        if not memory.superseded_at:
            if (slot := (memory.owner, _slot(memory))) in taken:
                memory.superseded_at = tx.now
            taken.add(slot)
    await _store(tx, new)


def _merged(earlier: Memory, new: NewMemory, position: int) -> Memory:
    return earlier.patched(
        {
            "text": new.text,  # case can matter, as in `git branch -D`
            "kind": MemoryKind.PROCEDURAL if new.kind is MemoryKind.PROCEDURAL else earlier.kind,
            "source": earlier.source or new.source,
            "task_id": earlier.task_id or new.task_id,
            "files": distinct(earlier.files + new.files)[-limits.BATCH_SIZE :],
            "shared_with": distinct(earlier.shared_with + new.shared_with),
            "times": earlier.times + 1,
            "position": position,
        }
    )


async def _store(tx: Transaction, memories: Iterable[Memory]) -> None:
    rows = await asyncio.to_thread(list, (_row(tx.project, memory) for memory in memories))
    await tx.run("memory/save", rows=rows)


def _row(project: str, memory: Memory) -> Row:
    marks = [
        audience(project, memory.kind),
        *_readers(project, memory.owner, memory.shared_with),
        *_links(project, memory.task_id, memory.files),
    ]
    words = terms(f"{memory.key or ''} {memory.about or ''} {memory.text}")
    current = {"slot": _slot(memory), "marks": " ".join(marks), "terms": " ".join(words)}
    values = (
        dict(memory)
        | {"about": memory.about or ""}
        | (dict.fromkeys(current) if memory.superseded_at else current)
    )
    return MimirMemory.stored(uid=values.pop("id"), **values)


def _slot(memory: NewMemory) -> str:
    return compact([memory.about, memory.key]) if memory.key else memory.gist


def _readers(project: str, name: str | None, views: Iterable[AgentType]) -> list[str]:
    return [audience(project, reader) for reader in (*views, *([f"agent {name}"] if name else []))]


def _links(project: str, task_id: str | None, files: Iterable[str]) -> list[str]:
    names = [*([f"task {task_id}"] if task_id else []), *(f"file {path}" for path in files)]
    return [audience(project, name) for name in names]
