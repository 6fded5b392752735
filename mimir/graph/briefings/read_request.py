"""Finds what an agent asks to read, among what its role may see."""

import asyncio
from collections.abc import Sequence

from mimir.core.base.errors import Code, Refused
from mimir.core.briefings import read_request
from mimir.core.briefings.material import change_text, feedback_text
from mimir.core.briefings.read_request import LocalFiles, ReadRequest, TaskPart
from mimir.core.code.index import SymbolLocation
from mimir.core.code.outline import Lines
from mimir.core.compositions.views import Document
from mimir.core.text.formatting import one_line
from mimir.core.text.packing import Packed
from mimir.core.text.redaction import redact
from mimir.graph.briefings.overlay import Overlay
from mimir.graph.code import index
from mimir.graph.compositions import compositions
from mimir.graph.db.transaction import Graph
from mimir.graph.work import notes, progress, tasks


async def read(graph: Graph, request: ReadRequest, local: LocalFiles | None) -> Packed:
    overlay = await asyncio.to_thread(Overlay.of, local, await index.whitelist(graph)) if local else Overlay()
    if request.note:
        note = await notes.get(graph, request.note)
        document = Document(one_line(note.title), note.text)
    elif request.task:
        document = await _of_task(graph, request.task, request.part)
    elif request.path and not request.callers:
        if request.path in overlay.replaced - overlay.documents.keys():
            raise Refused(
                f"{request.path} is gone from your worktree, or cannot be read.", Code.NOT_FOUND, "path"
            )
        document = overlay.documents.get(request.path) or await compositions.document(graph, request.path)
    else:
        return await _symbols(graph, request, overlay)
    return await asyncio.to_thread(read_request.read, document, request)


async def _symbols(graph: Graph, request: ReadRequest, overlay: Overlay) -> Packed:
    name = request.symbol or ""
    windows = _merged(
        await index.symbols(graph, name, request.path), overlay, overlay.definitions(name, request.path)
    )
    if not windows:
        raise Refused(f"The index has no symbol {one_line(name)}.", Code.NOT_FOUND, "symbol")
    if request.callers:
        windows = _merged(await index.callers(graph, name, request.path), overlay, overlay.mentions(name))
        if not windows:
            raise Refused(f"The index knows of no caller of {one_line(name)}.", Code.NOT_FOUND, "callers")
    documents = await compositions.documents(graph, windows.keys() - overlay.replaced) | overlay.documents
    found = [(documents[path], lines) for path, lines in windows.items() if path in documents]
    return await asyncio.to_thread(read_request.read_symbols, found, request)


def _merged(
    indexed: Sequence[SymbolLocation], overlay: Overlay, local: dict[str, list[Lines]]
) -> dict[str, list[Lines]]:
    windows = dict(local)
    for place in (it for it in indexed if it.path not in overlay.replaced):
        windows.setdefault(place.path, []).append(Lines(place.start_line, place.end_line))
    return windows


async def _of_task(graph: Graph, id: str, part: TaskPart) -> Document:
    """The task's projection has already emptied what the caller may not see."""
    task = await tasks.get(graph, id)
    if part is TaskPart.DIFF:
        change = await progress.change(graph, task, graph.caller.role.agent_type)
        text = await asyncio.to_thread(change_text, change)
    else:
        text = {
            TaskPart.DESCRIPTION: task.description,
            TaskPart.REQUIREMENTS: task.requirements,
            TaskPart.ORIGINAL_REQUIREMENTS: task.original_requirements,
            TaskPart.CRITERIA: task.verification_criteria,
            TaskPart.FEEDBACK: feedback_text(task.error_context),
            TaskPart.QUESTION: task.question,
            TaskPart.OUTPUT: redact(task.worker_output),
        }[part]
    if not text:
        raise Refused(
            f"The task {id!r} has no {part} that a {graph.caller.role} key may see.", Code.NOT_FOUND, "part"
        )
    return Document(f"Task {id}: {part}", text)
