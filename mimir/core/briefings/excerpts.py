"""Spends what is left of a briefing on the best-ranked code, with one heading and one fence for each file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mimir.core.briefings.ranking.suggestion import Suggestion
from mimir.core.code.outline import Lines
from mimir.core.compositions.views import Document
from mimir.core.text.packing import Rendering, Span
from mimir.core.text.tokens import Tokenizer, count_tokens

_GAP_TOKENS = 4


@dataclass
class _File:
    document: Document
    tokenizer: Tokenizer
    ranges: list[Lines] = field(default_factory=list)
    tokens: int = 0

    def render(self) -> Rendering:
        return self.document.render(self.ranges, "")

    def estimate(self, suggestion: Suggestion) -> int:
        """About what these lines would add, without rendering the file again."""
        heading = (
            0 if self.ranges else count_tokens(f"### {self.document.name}\n```\n```\n\n", self.tokenizer)
        )
        return heading + suggestion.tokens + _GAP_TOKENS

    def recount(self) -> None:
        self.tokens = count_tokens(self.render().text + "\n\n", self.tokenizer) if self.ranges else 0


def excerpts(
    suggestions: Sequence[Suggestion],
    documents: Mapping[str, Document],
    room: int,
    shown: Sequence[Span],
    tokenizer: Tokenizer,
    max_files: int | None = None,
    max_file_tokens: int | None = None,
) -> dict[str, Rendering]:
    """Each file's excerpts, best first. A suggestion that is shown already, or too big, is passed over."""
    seen: dict[str, list[Span]] = {}
    for span in shown:
        seen.setdefault(span.path, []).append(span)
    waiting = [
        each
        for each in suggestions
        if not (max_file_tokens and each.path in seen)  # it has had its tokens
        and not any(
            s.start_line <= each.start_line <= each.end_line <= s.end_line for s in seen.get(each.path, ())
        )
    ]
    files = {each.path: _File(documents[each.path], tokenizer) for each in waiting}
    per_file = max_file_tokens or room
    paths = set(seen)
    # Estimates run high where ranges join, so each exact count frees a little room for another round.
    while waiting:
        left = room - sum(file.tokens for file in files.values())
        taken, passed_over = [], []
        for each in waiting:
            file = files[each.path]
            allowed = max_files is None or each.path in paths or len(paths) < max_files
            if (
                allowed
                and each.tokens < left
                and (cost := file.estimate(each)) <= min(left, per_file - file.tokens)
            ):
                file.ranges.append(Lines(each.start_line, each.end_line))
                file.tokens += cost
                left -= cost
                paths.add(each.path)
                taken.append(file)
            else:
                passed_over.append(each)
        _settle(taken, list(files.values()), room, per_file)
        waiting = passed_over if taken else []
    return {path: file.render() for path, file in files.items() if file.ranges}


def _settle(taken: list[_File], files: list[_File], room: int, per_file: int) -> None:
    """Count the tokens exactly, and drop the ranges that were added last until they fit."""
    for file in {id(file): file for file in taken}.values():
        file.recount()
    excess = sum(file.tokens for file in files) - room
    for file in reversed(taken):
        if excess > 0 or file.tokens > per_file:
            excess -= file.tokens
            file.ranges.pop()
            file.recount()
            excess += file.tokens
