"""Context presets and view presets."""

from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import Page
from mimir.core.compositions.composition import Owner, OwnerKind
from mimir.core.compositions.presets import OnMissing, Preset, Presets, SavedPreset, ViewPreset, check_paths
from mimir.core.plans.plan import Plan
from mimir.core.text.formatting import some
from mimir.graph.compositions import compositions
from mimir.graph.db.nodes.presets import MimirViewPreset
from mimir.graph.db.transaction import Graph, Transaction, decoded, not_found, page
from mimir.graph.work import files

_ALL = 2**31


async def listed(graph: Graph, first: int, after: str | None, name: str | None = None) -> Page[Preset]:
    rows = await graph.values("compositions/presets/list", name=name, after=after or "", limit=first + 1)
    found = [Preset(**row | {"files": list(map(compositions.selection_from, row["files"]))}) for row in rows]
    return page(found, first, lambda preset: preset.name)


async def get(graph: Graph, name: str) -> Preset:
    for preset in (await listed(graph, 1, None, name)).items:
        return preset
    raise not_found("preset", name, graph.project, "name")


async def save(
    tx: Transaction, name: str, owner: Owner | None, description: str | None, missing: OnMissing
) -> None:
    """Copy a composition, with what it inherits, so that later changes leave the preset alone."""
    shown = [each.selection for each in await compositions.chosen(tx, owner)] if owner else []
    present = await compositions.documents(tx, (each.path for each in shown))
    gone = [each.path for each in shown if each.path not in present]
    if gone and missing is OnMissing.REFUSE:
        message = f"Missing from the whitelist: {some(gone, 10)}. Say whether to keep them or leave them out."
        raise Refused(message, Code.NOT_FOUND, "missing")
    kept = [each for each in shown if each.path in present or missing is OnMissing.KEEP]
    await _store(tx, SavedPreset(name=name, files=kept), description)


async def load(tx: Transaction, name: str, owner: Owner) -> None:
    await compositions.replace(tx, owner, await compositions.anchored(tx, (await get(tx, name)).files))


async def delete(tx: Transaction, name: str) -> None:
    for paths in await tx.values("compositions/presets/delete", name=name):
        return await files.prune(tx, paths)
    raise not_found("preset", name, tx.project, "name")


async def listed_views(graph: Graph, first: int = _ALL, after: str | None = None) -> Page[ViewPreset]:
    rows = await graph.values("compositions/presets/list_views", after=after or "", limit=first + 1)
    return page(
        [ViewPreset.model_validate(decoded(row, "slices")) for row in rows], first, lambda it: it.name
    )


async def save_view(tx: Transaction, preset: ViewPreset) -> None:
    properties = MimirViewPreset.stored(
        uid=preset.name,
        pattern=preset.pattern,
        view=preset.view,
        base=preset.base,
        slices=compositions.stored_slices(preset.slices),
    )
    await tx.run("compositions/presets/save_view", properties=properties)


async def delete_view(tx: Transaction, name: str) -> None:
    if not (await tx.values("compositions/presets/delete_view", name=name))[0]:
        raise not_found("view preset", name, tx.project, "name")


async def everything(graph: Graph) -> Presets:
    saved = [
        SavedPreset(**it.model_dump(exclude={"missing"})) for it in (await listed(graph, _ALL, None)).items
    ]
    return Presets(presets=saved, view_presets=(await listed_views(graph)).items)


async def add(tx: Transaction, presets: Presets) -> None:
    """Store presets, each in place of any of the same name."""
    for preset in presets.presets:
        check_paths(preset.files, f"The preset {preset.name}")
        await _store(tx, preset, preset.description)
    for view in presets.view_presets:
        await save_view(tx, view)


async def export(tx: Transaction, plan: Plan) -> None:
    found = await everything(tx)
    plan.presets, plan.view_presets = found.presets, found.view_presets


async def restore(tx: Transaction, plan: Plan) -> None:
    """A preset that the project has already stays as it is: an import undoes no edit."""
    if plan.presets or plan.view_presets:
        known = await everything(tx)
        names, view_names = {it.name for it in known.presets}, {it.name for it in known.view_presets}
        new = Presets(
            presets=[it for it in plan.presets if it.name not in names],
            view_presets=[it for it in plan.view_presets if it.name not in view_names],
        )
        await add(tx, new)


async def _store(tx: Transaction, preset: SavedPreset, description: str | None) -> None:
    await tx.run("compositions/presets/save", name=preset.name, description=description)
    owner = Owner(kind=OwnerKind.PRESET, id=preset.name)
    await compositions.replace(tx, owner, await compositions.anchored(tx, preset.files))
