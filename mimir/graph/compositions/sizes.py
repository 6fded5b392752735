"""Measures the files of a composition. One edit to thousands of files reads and counts only what changed."""

import asyncio
from collections.abc import Sequence

from mimir.core.base import limits
from mimir.core.code.index import FORMAT
from mimir.core.compositions import selections
from mimir.core.compositions.composition import ComposedFile, Selection
from mimir.core.compositions.views import Document
from mimir.graph.code import index
from mimir.graph.db.transaction import Graph

# By the digest of the text and the selection's JSON, which are all that a size depends on.
_known: dict[tuple[str, str], ComposedFile] = {}


async def measured(graph: Graph, shown: Sequence[tuple[Selection, str | None]]) -> list[ComposedFile]:
    """Each selection, given with the task that it is inherited from, as it is now."""
    (pairs,) = await graph.values("compositions/digests", paths=[it.path for it, _ in shown], format=FORMAT)
    digests: dict[str, str] = dict(pairs)
    keys = {it.path: (digests.get(it.path, ""), it.model_dump_json()) for it, _ in shown}
    known = {path: _known[key] for path, key in keys.items() if key in _known}
    indexed = await index.files(graph, keys.keys() - known.keys())
    if len(_known) > 2 * limits.LINKS_PER_NODE:
        _known.clear()

    def measure(selection: Selection, source: str | None) -> ComposedFile:
        if selection.path in known:
            return known[selection.path].model_copy(update={"inherited_from": source})
        file = indexed.get(selection.path)
        composed = selections.composed(
            selection, Document(file.path, file.text, file.parsed) if file else None, source
        )
        if file and file.sha256 == digests.get(file.path):
            _known[keys[file.path]] = composed
        return composed

    return await asyncio.to_thread(list, (measure(*each) for each in shown))
