"""What a selection shows of its file, what that costs, and how selections are edited."""

import shlex
from bisect import bisect_right
from collections.abc import Mapping, Sequence

from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import compact, distinct
from mimir.core.code.index import digest
from mimir.core.code.outline import Lines
from mimir.core.compositions import anchors
from mimir.core.compositions.composition import (
    ComposedFile,
    CompositionChange,
    FileViews,
    NewSelection,
    Selection,
    Sizes,
    Slice,
    SymbolRange,
    View,
)
from mimir.core.compositions.presets import ViewPreset, default_for
from mimir.core.compositions.views import GAP_LEGEND, Document, Level, LineRange, Size
from mimir.core.text.formatting import one_line
from mimir.core.text.packing import Item, Rendering, Section
from mimir.core.text.tokens import count_tokens

CHOSEN = Section("chosen files", f"## Files to read\n{GAP_LEGEND}")


def followed(selection: Selection, document: Document | None) -> Selection:
    """The selection with each slice on the lines that its code is on now, or flagged as lost."""
    if document is None or not selection.slices:
        return selection
    return selection.model_copy(update={"slices": [_followed(each, document) for each in selection.slices]})


def levels(selection: Selection, document: Document) -> list[Level]:
    """The levels that a selection can be stepped down through, each showing less than the one before."""
    top = selection.base if selection.view is View.CUSTOM else Level(selection.view.value)
    steps = {tuple(_lines(selection, document, level)): level for level in reversed(top.and_below())}
    return [level for lines, level in reversed(steps.items()) if lines] or [top]


def render(selection: Selection, document: Document, level: Level) -> Rendering:
    """A selection's text at one level, with its slices, which must already be on their current lines."""
    slices = selection.slices if selection.view is View.CUSTOM else []
    label = level.value if not slices else "slices" if level is Level.NAME else f"{level} and slices"
    remarks = [remark for each in slices if (remark := _remark(each))]
    return document.render(_lines(selection, document, level), label, remarks)


def item(section: str, selection: Selection, document: Document | None) -> Item:
    """A selection for the packer, which may step it down from its view to its signatures."""
    path = selection.path
    if document is None:
        return Item(section, path, [Rendering(f"### {path}\nMissing: it is not in the index.", "missing")])
    selection = followed(selection, document)
    ladder = [render(selection, document, level) for level in levels(selection, document)]
    return Item(section, path, ladder, ask=f"mimir read {shlex.quote(path)}")


def composed(selection: Selection, document: Document | None, inherited_from: str | None) -> ComposedFile:
    selection = followed(selection, document)
    if document is None:
        return ComposedFile(**dict(selection), missing=True, inherited_from=inherited_from)
    plain = sizes(document)
    if selection.view is View.CUSTOM:
        size = _size(render(selection, document, selection.base), document)
    else:
        size = {View.FULL: plain.full, View.SIG: plain.sig, View.DEF: plain.def_}[selection.view]
    return ComposedFile(**dict(selection), inherited_from=inherited_from, size=size, sizes=plain)


def sizes(document: Document) -> Sizes:
    plain = (Level.FULL, Level.SIG, Level.DEF)
    return Sizes(
        **{level.value: _size(document.render(document.at(level), level), document) for level in plain}
    )


def file_views(document: Document) -> FileViews:
    return FileViews(
        path=document.name,
        language=document.parsed.language,
        text=document.text,
        sig_ranges=[LineRange(start_line=start, end_line=end) for start, end in document.at(Level.SIG)],
        def_ranges=[LineRange(start_line=start, end_line=end) for start, end in document.at(Level.DEF)],
        symbols=[
            SymbolRange(name=name, kind=kind, start_line=start, end_line=end)
            for name, kind, start, end in document.parsed.symbols
        ],
        sizes=sizes(document),
    )


def version(selections: Sequence[Selection]) -> str:
    return digest(compact([each.dump() for each in selections]))[:16]


def changed(
    selections: Sequence[Selection],
    change: CompositionChange,
    documents: Mapping[str, Document],
    view_presets: Sequence[ViewPreset],
    default: View,
    inherited: Sequence[Selection] = (),
) -> list[Selection]:
    """The selections after `change`. `documents` holds those of its paths that are on the whitelist.

    A file that was only `inherited` starts with the view and the slices that it had from above.
    """
    above = {selection.path: selection for selection in inherited}
    chosen = {} if change.clear else {selection.path: selection for selection in selections}
    for path in change.remove:
        _require(path, chosen)
        del chosen[path]
    for move in change.move:
        _require(move.path, chosen)
        if move.to in chosen:
            raise Refused(f"{move.to} is already in the composition.", Code.ALREADY_EXISTS, "move")
        moved = followed(chosen[move.path].model_copy(update={"path": move.to}), indexed(move.to, documents))
        chosen = {
            each.path: each for each in (moved if path == move.path else old for path, old in chosen.items())
        }
    for new in change.put:
        document = indexed(new.path, documents)
        start = had = chosen.get(new.path) or above.get(new.path)
        if start is None or new.view_preset:
            start = default_for(new, len(document.lines), view_presets, default)
            start.slices[:0] = had.slices if had else []
        chosen[new.path] = _put(start, new, document)
    if len(chosen) > limits.LINKS_PER_NODE:
        raise Refused(f"A composition holds at most {limits.LINKS_PER_NODE:,} files.", Code.TOO_LARGE, "put")
    return list(chosen.values())


def indexed(path: str, documents: Mapping[str, Document]) -> Document:
    if path not in documents:
        message = f"{path} is not on the project's whitelist: check the path, or add it with `mimir index`."
        raise Refused(message, Code.NOT_FOUND, "path")
    return documents[path]


def _put(start: Selection, new: NewSelection, document: Document) -> Selection:
    given = [*(new.slices or []), *new.add_slices]
    for each in given:
        if each.end_line > len(document.lines) and not anchors.marks(each.anchor, _range(each)):
            raise Refused(
                f"{new.path} has {len(document.lines):,} lines, so it has no slice "
                f"{each.start_line}-{each.end_line}.",
                field="slices",
            )
    kept = followed(start, document).slices if new.slices is None else []
    slices: dict[tuple[Lines, bool], Slice] = {}
    for each in (*kept, *(_followed(one, document) for one in given)):
        key = _range(each), each.lost
        slices[key] = _joined(slices[key], each) if key in slices else each
    view = new.view or (View.CUSTOM if given or new.base else start.view)
    base = new.base or (Level.DEF if start.view is View.DEF else start.base)
    ordered = [slices[key] for key in sorted(slices)]
    return Selection.parse({"path": new.path, "view": view, "base": base, "slices": ordered})


def _joined(old: Slice, new: Slice) -> Slice:
    """One slice for two on the same lines, with the tags and comments of both."""

    def both(first: str, second: str, separator: str) -> str:
        return separator.join(
            distinct([part for it in (first, second) if it for part in it.split(separator)])
        )

    said = {"tag": both(old.tag, new.tag, ", "), "comment": both(old.comment, new.comment, "\n")}
    return Slice.parse(dict(new) | said)


def _followed(piece: Slice, document: Document) -> Slice:
    lines: Lines | None = _range(piece)
    if anchors.marks(piece.anchor, _range(piece)):
        lines = anchors.follow(document, piece.anchor)
    if lines is None or lines.end > len(document.lines):
        return piece.model_copy(update={"lost": True})
    found = {"start_line": lines.start, "end_line": lines.end, "anchor": anchors.place(document, lines)}
    return piece.model_copy(update=found | {"lost": False})


def _range(piece: Slice) -> Lines:
    return Lines(piece.start_line, piece.end_line)


def _lines(selection: Selection, document: Document, level: Level) -> list[Lines]:
    slices = selection.slices if selection.view is View.CUSTOM else []
    return document.joined([*document.at(level), *(_range(each) for each in slices if not each.lost)])


def _remark(piece: Slice) -> str:
    said = " ".join(filter(None, (piece.tag and f"[{one_line(piece.tag)}]", one_line(piece.comment, 2000))))
    lines = f"{piece.start_line}-{piece.end_line}"
    if piece.lost:
        return f"- Lost: the code that was on lines {lines} cannot be found again. {said}".rstrip()
    return said and f"- Lines {lines}: {said}"


def _size(rendering: Rendering, document: Document) -> Size:
    """The size of some lines of a file. A symbol counts if its first line is among them."""
    spans = rendering.spans
    starts = [span.start_line for span in spans]
    nearest = ((symbol, bisect_right(starts, symbol.start)) for symbol in document.parsed.symbols)
    return Size(
        lines=sum(span.end_line - span.start_line + 1 for span in spans),
        symbols=sum(after > 0 and symbol.start <= spans[after - 1].end_line for symbol, after in nearest),
        tokens=count_tokens(rendering.text + "\n\n"),
    )


def _require(path: str, chosen: Mapping[str, Selection]) -> None:
    if path not in chosen:
        message = (
            f"{path} is not one of this composition's own files: one that is inherited is changed above."
        )
        raise Refused(message, Code.NOT_FOUND, "path")
