"""Context presets and view presets."""

from mimir.api.schema.fields import mutation, query
from mimir.core.access.roles import PLANNERS
from mimir.core.base.record import Id, Page, PageSize, Text
from mimir.core.compositions.composition import Composition, Owner, Remark
from mimir.core.compositions.presets import OnMissing, Preset, Presets, ViewPreset, from_toml, to_toml
from mimir.graph.compositions import compositions
from mimir.graph.compositions import presets as store
from mimir.graph.db.transaction import Graph, Transaction


@query(PLANNERS)
async def presets(graph: Graph, first: PageSize = 50, after: Id | None = None) -> Page[Preset]:
    """The context presets, by name. Each is edited as a composition."""
    return await store.listed(graph, first, after)


@query(PLANNERS)
async def view_presets(graph: Graph, first: PageSize = 50, after: Id | None = None) -> Page[ViewPreset]:
    """The view presets, by name."""
    return await store.listed_views(graph, first, after)


@query(PLANNERS)
async def preset_export(graph: Graph) -> str:
    """Every preset of both kinds, as the text of project_context_presets.toml."""
    return to_toml(await store.everything(graph))


@mutation(PLANNERS)
async def preset_save(
    tx: Transaction,
    name: Id,
    owner: Owner | None = None,
    description: Remark | None = None,
    missing: OnMissing = OnMissing.REFUSE,
) -> Preset:
    """Save a copy of a composition, in place of any preset of that name. With no owner it is empty."""
    await store.save(tx, name, owner, description, missing)
    return await store.get(tx, name)


@mutation(PLANNERS)
async def preset_load(graph: Graph, name: Id, owner: Owner) -> Composition:
    """Replace a composition with a copy of a preset. Files that are no longer there are marked missing."""

    async def load(tx: Transaction) -> bool:
        await store.load(tx, name, owner)
        return True

    await graph.write(load, bool)
    return await compositions.get(graph, owner)


@mutation(PLANNERS)
async def preset_delete(tx: Transaction, name: Id) -> str:
    """Delete a context preset. Compositions that were loaded from it stay."""
    await store.delete(tx, name)
    return name


@mutation(PLANNERS)
async def view_preset_save(tx: Transaction, preset: ViewPreset) -> ViewPreset:
    """Make or replace a view preset. Files that are already in compositions keep their views."""
    await store.save_view(tx, preset)
    return preset


@mutation(PLANNERS)
async def view_preset_delete(tx: Transaction, name: Id) -> str:
    """Delete a view preset."""
    await store.delete_view(tx, name)
    return name


@mutation(PLANNERS)
async def preset_import(tx: Transaction, toml: Text) -> Presets:
    """Store the presets in the text of a project_context_presets.toml, each in place of any of its name."""
    found = from_toml(toml)
    await store.add(tx, found)
    return found
