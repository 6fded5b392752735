"""Searches the code, and answers with whole definitions."""

import asyncio
from collections.abc import Iterator
from itertools import islice

from mimir.core.base import limits
from mimir.core.briefings.ranking.query import Query
from mimir.core.briefings.ranking.terms import terms
from mimir.core.code.index import IndexedFile
from mimir.core.code.outline import Symbol, SymbolKind
from mimir.core.work.search import SearchHit
from mimir.core.work.subgraphs import NodeKind
from mimir.graph.briefings import suggestions
from mimir.graph.code import index
from mimir.graph.db.transaction import Graph

_TOKENS_A_HIT = 1_000
_MOST_LINES = 300
_LINE_CHARACTERS = 500


async def definitions(graph: Graph, text: str, most: int) -> list[SearchHit]:
    """First those that `text` is the name of, then the code that a briefing would rank highest for it."""
    name = text.strip().replace("::", ".")
    named = await index.symbols(graph, name) if 0 < len(name) <= limits.SYMBOL_CHARACTERS else []
    query = await asyncio.to_thread(Query, text, "")
    ranking = await suggestions.rank(graph, query, max(most, 20) * _TOKENS_A_HIT)
    files = await index.files(graph, (it.path for it in named[:most])) | dict(ranking.files)

    def places() -> Iterator[tuple[str, Symbol]]:
        for it in named:
            yield it.path, Symbol(it.name, it.kind, it.start_line, it.end_line)
        for found in ranking.suggestions:
            lines = Symbol("", SymbolKind.SECTION, found.start_line, found.end_line)
            file = files[found.path]
            if not set(terms("\n".join(file.lines[lines.start - 1 : lines.end]))).isdisjoint(query.terms):
                yield found.path, _around(file, lines)

    def hits() -> list[SearchHit]:
        found = (place for place in dict.fromkeys(places()) if place[0] in files)
        return [_hit(files[path], symbol) for path, symbol in islice(found, most)]

    return await asyncio.to_thread(hits)


def _around(file: IndexedFile, lines: Symbol) -> Symbol:
    """The innermost definition that these lines end in, or the lines themselves if there is none."""
    holding = (it for it in file.parsed.symbols if it.start <= lines.end <= it.end)
    inner = min(holding, key=lambda it: it.end - it.start, default=lines)
    if inner.kind is SymbolKind.CONSTANT and inner.start > lines.start:  # one of several in a run
        return lines
    return inner


def _hit(file: IndexedFile, symbol: Symbol) -> SearchHit:
    last = min(symbol.end, symbol.start + _MOST_LINES - 1)
    lines = [f"{n}\t{file.lines[n - 1][:_LINE_CHARACTERS]}" for n in range(symbol.start, last + 1)]
    if last < symbol.end:
        lines.append(f"[Cut. `read` has the rest: lines {last + 1}-{symbol.end}.]")
    return SearchHit(
        kind=NodeKind.CODE,
        id=f"{file.path}:{symbol.start}-{symbol.end}",
        title=symbol.name,
        excerpt="\n".join(lines),
        path=file.path,
        start_line=symbol.start,
        end_line=symbol.end,
    )
