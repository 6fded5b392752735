"""Compositions: the files that a task, a conversation or a preset shows."""

from mimir.api.schema.fields import mutation, query
from mimir.core.access.roles import EVERYONE
from mimir.core.base.record import FilePath
from mimir.core.briefings.briefing import DEFAULT_BUDGET
from mimir.core.compositions.composition import Composition, CompositionChange, FileViews, Owner
from mimir.core.text.llm_models import Tokens
from mimir.core.text.packing import Packed
from mimir.graph.compositions import compositions, presets
from mimir.graph.db.transaction import Graph, Transaction


@query(EVERYONE)
async def composition(graph: Graph, owner: Owner) -> Composition:
    """The files of a composition, with those it inherits, and their sizes. Presets are the PM's alone."""
    return await compositions.get(graph, owner)


@query(EVERYONE)
async def composition_text(graph: Graph, owner: Owner, budget: Tokens = DEFAULT_BUDGET) -> Packed:
    """A composition on its own, as a briefing would show it."""
    return await compositions.text(graph, owner, budget)


@query(EVERYONE)
async def file_views(graph: Graph, path: FilePath) -> FileViews:
    """A whitelisted file's text, with the lines and the size of each view."""
    return await compositions.views(graph, path)


@mutation(EVERYONE)
async def composition_update(graph: Graph, owner: Owner, change: CompositionChange) -> Composition:
    """Edit a composition. Workers and QC can edit only those of their own conversations."""

    async def update(tx: Transaction) -> bool:
        await compositions.update(tx, owner, change, (await presets.listed_views(tx)).items)
        return True

    await graph.write(update, bool)
    return await compositions.get(graph, owner)  # measured after the write, which holds the project's lock
