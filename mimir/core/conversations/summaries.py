"""Extractive summaries: the lines of a conversation that are most worth keeping, with no model involved."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import islice, zip_longest

from mimir.core.conversations.counting import Counter
from mimir.core.conversations.messages import Message
from mimir.core.conversations.thread import is_note, is_request
from mimir.core.text.formatting import cut, one_line
from mimir.core.text.packing import Item, Rendering, Section, pack
from mimir.core.text.redaction import redact
from mimir.core.text.tokens import Tokenizer

Lines = dict[str, list[str]]  # by heading, oldest first

REQUESTS, ERRORS, PENDING, UNDER_WAY, COMPLETED = "Requests", "Errors", "Pending", "In progress", "Completed"
HEADINGS, DEFINITIONS, CALLS, NOTES = "Headings", "Definitions", "Tool calls", "Notes"
_ORDER = (NOTES, REQUESTS, COMPLETED, UNDER_WAY, PENDING, ERRORS, HEADINGS, DEFINITIONS, CALLS)

_SAMPLE = 20_000  # of a longer text, only this much of each end is read
_LINE = 200
_TOKENS_PER_LINE = 10  # a low guess, which bounds how many lines are worth weighing

_BULLET = r"(?:[-*+]|\d+[.)])"
_ANYWHERE = {
    ERRORS: r"(?:E +)?(?:[\w.]*(?:Error|Exception)(?::|$)|(?i:error|fatal|panic)(?:\[\w+\])?:)"
    r"|FAIL(?:ED)?\b|ERROR\b|\S+ (?:fatal )?error\b[^\n:]{0,12}:",
    PENDING: rf"{_BULLET} \[ \]|(?:{_BULLET} |# |// )?(?:TODO|FIXME)\b",
    COMPLETED: rf"{_BULLET} \[[xX]\]",
    HEADINGS: r"(?<![ \t])#{1,6} [A-Z]",
    DEFINITIONS: r"(?:(?:export|pub|async|public) )*"
    r"(?:def|class|function|func|fn|interface|struct|enum) \w+ ?[(:{<]",
}
_SPOKEN = {
    PENDING: r"(?:next(?: step)?|still|remaining|pending|to ?do|open question)\b"
    r"|(?:I|we) (?:still )?(?:need|have) to",
    UNDER_WAY: r"(?:in progress|working on|currently|I am \w+ing|I'm \w+ing|now \w+ing)\b",
    COMPLETED: r"(?:(?:I|we)(?:'ve| have)? )?"
    r"(?:done|completed|finished|implemented|fixed|added|created|wrote|decided)\b",
    ERRORS: r"(?:blocked|problem|issue):|[^\n]{0,80}?\b(?:fails|failed|is broken|does not work)\b",
}


def _alternatives(patterns: Mapping[str, str]) -> str:
    return "|".join(f"(?P<_{_ORDER.index(kind)}>{pattern})" for kind, pattern in patterns.items())


_IN_ANY_TEXT = re.compile(rf"\n[ \t]*+(?:{_alternatives(_ANYWHERE)})[^\n]*", re.MULTILINE)
_IN_SPEECH = re.compile(rf"(?:{_BULLET} )?\**(?:{_alternatives(_SPOKEN)})", re.IGNORECASE)
_SENTENCE_END = re.compile(r"\n|[.!?] (?=[A-Z])")
_MARKER = re.compile(rf"^\s*(?:{_BULLET} )?(?:\[[ xX]\] )?")


def extract(messages: Iterable[Message], counter: Counter) -> Lines:
    """The notable lines of the messages. What an earlier summary kept is carried on."""
    found: dict[str, dict[str, None]] = {kind: {} for kind in _ORDER}
    for message in messages:
        if is_note(message):
            lines = _carried(message.text)
        else:
            speaker = "tool" if message.speaker == "user" and not is_request(message) else message.speaker
            lines = [*counter.remember(_notable, message.text, speaker)]
            lines += [(CALLS, f"{call.tool} {call.arguments[:_LINE]}") for call in message.calls]
            for output in message.outputs:
                lines += counter.remember(_notable, output.text, "tool")
        for kind, line in lines:
            found[kind][line] = None
            if kind == COMPLETED:
                found[PENDING].pop(line, None)
    return {kind: list(lines) for kind, lines in found.items() if lines}


def summarize(lines: Lines, tokens: int, tokenizer: Tokenizer) -> str:
    """As many lines as fit, under their headings.

    The user's own words come first, whole if there is room. Then it takes one line of each kind in turn, newest first.
    """

    def within(text: str, room: int) -> Rendering | None:
        kept = cut(text, room - 2, tail=0.5, mark=" […] ", tokenizer=tokenizer)
        return Rendering(kept, "cut") if kept else None

    requests = list(enumerate(f"- {redact(it)}" for it in lines.get(REQUESTS, ())))[-max(tokens // 3, 1) :]
    offers = [
        [(kind, *line) for line in reversed(list(enumerate(lines[kind])))]
        for kind in lines
        if kind != REQUESTS
    ]
    in_turn = (offer for turn in zip_longest(*offers) for offer in turn if offer)
    items = [
        Item(
            REQUESTS,
            REQUESTS,
            [Rendering(it), partial(within, it), Rendering(one_line(it, _LINE), "cut")],
            position=n,
        )
        for n, it in reversed(requests)
    ]
    items += [
        Item(kind, kind, [Rendering(f"- {one_line(redact(line), 2 * _LINE)}")], position=position)
        for kind, position, line in islice(in_turn, max(tokens // _TOKENS_PER_LINE, len(lines)))
    ]
    sections = [Section(kind, f"{kind}:", separator="\n") for kind in _ORDER]
    parts = pack(items, sections, tokens, tokenizer).parts
    return "\n".join(part.text.strip() for part in parts)


def _notable(text: str, speaker: str) -> Sequence[tuple[str, str]]:
    if len(text) > 2 * _SAMPLE:
        text = f"{text[:_SAMPLE]}\n{text[-_SAMPLE:]}"
    marked = {match[0].strip(): _kind(match) for match in _IN_ANY_TEXT.finditer(f"\n{text}")}
    found = [(kind, line) for line, kind in marked.items()]
    requests = [(REQUESTS, " ".join(text.split()))] if speaker == "user" and text.strip() else []
    if speaker == "assistant":
        prose = _IN_ANY_TEXT.sub("", f"\n{text}") if marked else text
        for sentence in _SENTENCE_END.split(prose):
            if match := _IN_SPEECH.match(sentence.strip()):
                found.append((_kind(match), sentence))
    return [(kind, one_line(_MARKER.sub("", line[: 4 * _LINE]), _LINE)) for kind, line in found] + requests


def _kind(match: re.Match[str]) -> str:
    return _ORDER[int(str(match.lastgroup)[1:])]


def _carried(summary: str) -> list[tuple[str, str]]:
    kind, found = NOTES, []
    for line in summary.splitlines()[1:]:
        if line.removesuffix(":") in _ORDER:
            kind = line.removesuffix(":")
        elif line.strip():
            found.append((kind, line.removeprefix("- ")))
    return found
