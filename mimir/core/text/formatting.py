"""Fitting one text into a prompt: counting no more of it than needed, cutting it, and fencing it."""

import re
from collections.abc import Callable, Sequence

from mimir.core.text.tokens import DEFAULT_TOKENIZER, Tokenizer, count_tokens

CUT_MARK = "\n[…]\n"

_CONTROLS = dict.fromkeys({*range(0x20), *range(0x7F, 0xA0)} - {ord("\n"), ord("\t")}, "\ufffd") | {13: ""}
_COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_CHARACTERS_PER_TOKEN = 8  # twice what prose or code averages, so most texts are counted in one go
_SEAM = 8  # the most tokens that cutting a text can add to its first part


def count_within(text: str, limit: int, tokenizer: Tokenizer = DEFAULT_TOKENIZER) -> int | None:
    """The tokens in `text`, or None if they pass `limit`. A long text is counted only as far as needed."""
    if limit < 0:
        return None
    length = (limit + _SEAM) * _CHARACTERS_PER_TOKEN
    while length < len(text):
        if count_tokens(text[:length], tokenizer) > limit + _SEAM:
            return None
        length *= 4
    tokens = count_tokens(text, tokenizer)
    return tokens if tokens <= limit else None


def cut(
    text: str,
    tokens: int,
    *,
    tail: float = 0.0,
    mark: str = CUT_MARK,
    tokenizer: Tokenizer = DEFAULT_TOKENIZER,
) -> str:
    """`text` if it fits, else its head, `mark` and its end, in at most `tokens` together.

    `tail` is the share of the room that goes to the end. The result is empty if not even the mark fits.
    """
    if count_within(text, tokens, tokenizer) is not None:
        return text
    room = tokens - count_tokens(mark, tokenizer)
    while room >= 0:
        for_end = int(room * tail)
        start = head(text, room - for_end, tokenizer)
        result = start + mark + _end(text[len(start) :], for_end, tokenizer)
        if (excess := count_tokens(result, tokenizer) - tokens) <= 0:
            return result
        room -= excess
    return ""


def head(text: str, tokens: int, tokenizer: Tokenizer = DEFAULT_TOKENIZER) -> str:
    """The start of `text` that fits in `tokens`. It stops at the end of a line if one is near."""
    length = _longest(lambda n: text[:n], len(text), tokens, tokenizer)
    line_end = text.rfind("\n", length * 4 // 5, length + 1) if length < len(text) else -1
    whole_lines = line_end > 0 and count_within(text[:line_end], tokens, tokenizer) is not None
    return text[: line_end if whole_lines else length]


def fence(text: str, language: str = "") -> str:
    """`text`, unchanged, in a Markdown fence that nothing in it can close."""
    longest = max(map(len, re.findall("```+", text)), default=0)
    bar = "`" * max(3, longest + 1)
    ending = "" if text.endswith("\n") else "\n"
    return f"{bar}{re.sub(r'[^A-Za-z0-9+#-]', '', language)}\n{text}{ending}{bar}"


def unfenced(text: str) -> str:
    """A file that was pasted from a chat, without the fence around it. Its lines keep their numbers."""
    fenced = re.fullmatch(r"(\s*+)(`{3,}+)[^\n`]*+(\n.*\n)\2\s*+", text, re.DOTALL)
    return fenced[1] + fenced[3] if fenced else text


def one_line(text: str, characters: int = 200) -> str:
    """The text on one line and cut to length, for a heading or a list."""
    line = " ".join(text[: characters * 4].split())
    return line if len(line) <= characters else line[: characters - 1] + "…"


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return text.translate(_CONTROLS)


def markdown_text(text: str) -> str:
    """Users' text on one line, where Markdown shows it as it is and a forge finds no mention or reference in it."""
    escaped = re.sub(r"[\\`*_\[\]<>|~&!$]", r"\\\g<0>", printable(" ".join(text.split())))
    return re.sub(r"[@#]|\bGH-|:(?=//)", r"\g<0>&#8203;", escaped, flags=re.IGNORECASE)


def some(names: Sequence[str], most: int) -> str:
    """The first few of a list, and how many more there are."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def _end(text: str, tokens: int, tokenizer: Tokenizer) -> str:
    start = len(text) - _longest(lambda n: text[len(text) - n :], len(text), tokens, tokenizer)
    line_end = text.find("\n", max(start - 1, 0), start + (len(text) - start) // 5)
    return text[line_end + 1 if line_end >= 0 else start :]


def _longest(part: Callable[[int], str], most: int, tokens: int, tokenizer: Tokenizer) -> int:
    """The greatest length at which `part` fits in `tokens`, to within 1%."""

    def fits(length: int) -> bool:
        return count_tokens(part(length), tokenizer) <= tokens

    low, high = 0, min(most, max(tokens, 0) * _CHARACTERS_PER_TOKEN)
    while high and fits(high):
        if high == most:
            return most
        low, high = high, min(most, high * 2)
    while high - low > 1 + low // 100:
        middle = (low + high) // 2
        low, high = (middle, high) if fits(middle) else (low, middle)
    return low


def uncoloured(text: str) -> str:
    """Without a terminal's escape codes."""
    return _COLOURS.sub("", text)
