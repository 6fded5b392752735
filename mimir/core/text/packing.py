"""The one packer: it fits items into a token budget, and keeps a ledger of what it showed and left out.

Each item has a ladder of renderings, from the most detailed to the shortest. Required items get their shortest
first. The others follow in the order given. Neighbours in one section all get their shortest before any gets a
longer one, so an item loses detail before another is dropped. An item first gets at most its share of the budget,
and what is left then goes to the items that were cut.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from pydantic import Field

from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import Record
from mimir.core.text.formatting import count_within, one_line, some
from mimir.core.text.tokens import DEFAULT_TOKENIZER, Tokenizer, count_tokens

LEFT_OUT = "left out"


class Span(Record):
    """Lines of a file that are in the text, verbatim and unbroken. Lines count from 1."""

    path: str
    start_line: int
    end_line: int


@dataclass(frozen=True)
class Rendering:
    """One way to show an item. `level` names it in the ledger."""

    text: str
    level: str = "full"
    spans: Sequence[Span] = ()


# A function is called only when needed, with the tokens on offer: it can cut its text to fit.
Rung = Rendering | Callable[[int], Rendering | None]


@dataclass(frozen=True)
class Section:
    """A group of items. Its heading is shown, and counted, only if one of them is shown."""

    name: str
    heading: str = ""
    cap: int | None = None
    separator: str = "\n\n"


@dataclass(frozen=True, eq=False)
class Item:
    """Something to show, with its renderings from the richest to the leanest."""

    section: str
    name: str
    ladder: Sequence[Rung]
    required: bool = False
    ask: str = ""  # how to get all of it; without this, only the ledger says that it was left out
    cap: int | None = None
    share: int | None = None  # a cap that is lifted once every item has been served
    position: int = 0  # its place in its section, where that is not its priority


class Part(Record):
    """A stretch of the text: an item, or a heading, which has no name. In order, the parts are the text."""

    section: str
    name: str
    level: str
    tokens: int
    text: str
    spans: list[Span] = Field([], description="The lines of files that it holds.")


class SectionTokens(Record):
    """What one section of the text costs, with its heading."""

    name: str
    tokens: int


class Omission(Record):
    """Something that was dropped, or shown with less detail than it has."""

    section: str
    name: str
    shown: str | None = Field(None, description="The level that it was shown at, if any.")
    ask: str = Field("", description="How to get all of it.")


class Packed(Record):
    """A text within its budget, and its ledger."""

    text: str
    tokens: int
    budget: int
    tokenizer: str
    sections: list[SectionTokens]
    parts: list[Part]
    spans: list[Span]
    left_out: list[Omission]


def pack(
    items: Iterable[Item],
    sections: Sequence[Section],
    budget: int,
    tokenizer: Tokenizer = DEFAULT_TOKENIZER,
    filler: Callable[[int, list[Span]], Iterable[Item]] | None = None,
) -> Packed:
    """Fit `items`, most important first, into `budget`. The text follows the order of `sections`.

    `filler` is told the tokens that remain and the lines already shown, and offers items to spend them on.
    """
    items = list(items)
    notice_cap = max(min(60, budget // 4), budget // 20)
    held_back = for_notice = 0
    while True:
        packing = _Packing(items, sections, budget, tokenizer)
        packing.fill(held_back + for_notice)
        omissions = packing.omissions()
        cost = count_tokens(_notice(omissions, notice_cap, tokenizer), tokenizer)
        if cost > max(for_notice, packing.room - held_back):
            for_notice = cost
            continue
        notice = _notice(omissions, min(cost, packing.room - held_back), tokenizer)
        if filler:
            packing.top_up(filler, held_back + count_tokens(notice, tokenizer))
        packed = packing.finish(omissions, notice)
        if packed.tokens <= budget:
            return packed
        # Parts were counted one by one, and a seam between two of them cost more.
        if held_back >= budget:
            raise _too_small(items, budget, f"{packed.tokens:,}")
        held_back += max(packed.tokens - budget, held_back)


@dataclass(frozen=True)
class _Choice:
    rung: int
    rendering: Rendering
    tokens: int


class _Packing:
    """One attempt at filling the budget."""

    def __init__(self, items: list[Item], sections: Sequence[Section], budget: int, tokenizer: Tokenizer):
        self.items = items
        self.sections = {section.name: section for section in sections}
        self.budget = self.room = budget
        self.tokenizer = tokenizer
        self.chosen: dict[Item, _Choice] = {}
        self.spent: Counter[str] = Counter()
        self.headings = {each.name: f"{each.heading}\n\n" if each.heading else "" for each in sections}
        self.heading_tokens = {name: self._count(text) for name, text in self.headings.items()}

    def fill(self, reserve: int) -> None:
        for item in self.items:
            if item.required and not self._floor(item):
                raise _too_small(self.items, self.budget, self._needed())
        self.room -= reserve
        for _, neighbours in groupby(self.items, key=lambda item: item.section):
            run = list(neighbours)
            for item in run:
                if item not in self.chosen and item.ladder and isinstance(item.ladder[-1], Rendering):
                    self._take(item, [len(item.ladder) - 1])
            for item in run:
                self._improve(item, item.share)
        for item in self.items:
            if item.share is not None:
                self._improve(item, None)
        self.room += reserve

    def top_up(self, filler: Callable[[int, list[Span]], Iterable[Item]], reserve: int) -> None:
        self.room -= reserve
        for item in filler(
            self.room, [span for each in self.chosen.values() for span in each.rendering.spans]
        ):
            self._improve(item, None)

    def omissions(self) -> list[Omission]:
        found = []
        for item in self.items:
            choice = self.chosen.get(item)
            if choice is None or choice.rung:
                shown = choice.rendering.level if choice else None
                found.append(Omission(section=item.section, name=item.name, shown=shown, ask=item.ask))
        return found

    def finish(self, omissions: list[Omission], notice: str) -> Packed:
        parts = []
        given = {item: index for index, item in enumerate(self.items)}
        shown = sorted(self.chosen, key=lambda item: (item.position, given.get(item, len(given))))
        for name, section in self.sections.items():
            members = [item for item in shown if item.section == name]
            if members and section.heading:
                parts.append(self._heading(name, self.headings[name]))
            for item in members:
                choice = self.chosen[item]
                text, level = choice.rendering.text + section.separator, choice.rendering.level
                ledger = {"level": level, "tokens": choice.tokens, "spans": choice.rendering.spans}
                parts.append(Part(section=name, name=item.name, text=text, **ledger))
        if notice:
            parts.append(self._heading(LEFT_OUT, notice))
        text = "".join(part.text for part in parts)
        return Packed(
            text=text,
            tokens=self._count(text),
            budget=self.budget,
            tokenizer=self.tokenizer,
            sections=[
                SectionTokens(name=name, tokens=sum(part.tokens for part in group))
                for name, group in groupby(parts, key=lambda part: part.section)
            ],
            parts=parts,
            spans=[span for part in parts for span in part.spans],
            left_out=omissions,
        )

    def _floor(self, item: Item) -> bool:
        return self._take(item, reversed(range(len(item.ladder))), capped=False)

    def _improve(self, item: Item, share: int | None) -> None:
        end = self.chosen[item].rung if item in self.chosen else len(item.ladder)
        cut_to_fit = 0 < end < len(item.ladder) and callable(item.ladder[end])
        self._take(item, range(end + cut_to_fit), share)

    def _take(self, item: Item, rungs: Iterable[int], share: int | None = None, capped: bool = True) -> bool:
        """Show `item` in the first rendering among `rungs` that fits, replacing any earlier one. False if none fits."""
        section = self.sections[item.section]
        heading = 0 if section.name in self.spent else self.heading_tokens[section.name]
        paid = self.chosen[item].tokens if item in self.chosen else 0
        offer = self.room - heading + paid
        if capped and section.cap is not None:
            offer = min(offer, section.cap - self.spent[section.name] - heading + paid)
        for cap in (item.cap, share) if capped else ():
            offer = offer if cap is None else min(offer, cap)
        for index in rungs if offer > 0 else ():
            rung = item.ladder[index]
            rendering = rung if isinstance(rung, Rendering) else rung(offer - 1)  # one for the separator
            if rendering is None:
                continue
            tokens = count_within(rendering.text + section.separator, offer, self.tokenizer)
            if tokens is not None:
                self.chosen[item] = _Choice(index, rendering, tokens)
                self.spent[section.name] += heading + tokens - paid
                self.room -= heading + tokens - paid
                return True
        return False

    def _needed(self) -> str:
        most = 1_000_000
        ample = _Packing(self.items, list(self.sections.values()), most, self.tokenizer)
        fits = all(ample._floor(item) for item in self.items if item.required)
        return f"{most - ample.room:,}" if fits else f"over {most:,}"

    def _heading(self, section: str, text: str) -> Part:
        return Part(section=section, name="", level="heading", tokens=self._count(text), text=text)

    def _count(self, text: str) -> int:
        return count_tokens(text, self.tokenizer)


def _notice(omissions: list[Omission], room: int, tokenizer: Tokenizer) -> str:
    """The section "Left out", which says how to ask for each omission. Those that do not fit are counted."""
    missing = [omission for omission in omissions if omission.ask]
    notice, lines = "", "## Left out\n\n"
    for listed, omission in enumerate(missing):
        shorter = f"{lines}- {len(missing) - listed:,} {'more' if listed else 'in all'}, for lack of room\n"
        if count_within(shorter, room, tokenizer) is None:
            return notice
        notice = shorter
        shown = f" (shown as {omission.shown})" if omission.shown else ""
        lines += f"- {one_line(omission.name)}{shown}: {omission.ask}\n"
    return lines if missing and count_within(lines, room, tokenizer) is not None else notice


def _too_small(items: list[Item], budget: int, needed: str) -> Refused:
    listed = some([one_line(item.name, 40) for item in items if item.required], 3)
    message = f"A budget of {budget:,} tokens is too small: what must be shown ({listed}) takes {needed}."
    return Refused(message, Code.TOO_LARGE, "budget")
