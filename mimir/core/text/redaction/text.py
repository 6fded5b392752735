"""What the redactor's modules share: the mask, and the pieces that their patterns are built from."""

import re

MASK = "[REDACTED]"

Span = tuple[int, int]

# White space that may cross lines: those of a diff, which start with a marker, and those of a JSON string.
GAP = r"(?:[ \t\r]|(?:\n|\\n)[+-]?){0,120}+"
# A quote, which is escaped if it stands inside another string.
QUOTE = r"""(?:\\?["'`]|&quot;)"""
BEFORE_STRING = rf"(?=(?:br|[bruLNE@])?{QUOTE})"
# A string on one line. The group `value` is what stands between its quotes.
STRING = rf"""(?:br|[bruLNE@])?(?P<quote>"{{3}}|'{{3}}|{QUOTE})
    (?P<value>(?:(?<!['"])''(?=\w)|(?!(?P=quote))\\?[^\r\n]){{0,4000}}+)(?P=quote)"""


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.VERBOSE | re.ASCII)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def last_group(found: re.Match[str]) -> Span:
    """The span of the last group that took part in the match."""
    return found.span(found.lastindex or 0)


def line_before(text: str, position: int) -> str:
    """What stands before a position on its line, up to 120 characters."""
    return text[max(0, position - 120) : position].rpartition("\n")[2]
