"""Reads a task's text for what to search: its words, and the code that it names or quotes."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice, pairwise
from math import hypot, log
from typing import NamedTuple

from mimir.core.base.record import distinct
from mimir.core.briefings.ranking.purposes import standings
from mimir.core.briefings.ranking.terms import STOP_WORDS, parts, terms, wholes
from mimir.core.code.imports import module_of
from mimir.core.text.words import identifiers

MOST_CHARACTERS = 20_000
MOST_TERMS = 150
MOST_NAMES = 60

# What an issue form adds to every report: comments, headings, links and lists of versions.
_BOILERPLATE = re.compile(
    r"<!--(?s:.*?)-->|^[ \t]*(#{2,} [\w ?]{0,40}|\*\*.*\*\*:?)[ \t]*$|https?://\S+(?<!\.py)(?!\S)"
    r"|^.{0,40}(?<![\w.])v?\d+\.\d+\.\d+.{0,20}$",
    re.MULTILINE,
)
_PLAIN_WORD = re.compile(r"(?<!\S)[^\W\d_][a-z']*[,.:?]?(?!\S)")
_PATH = re.compile(r"(?<![\w./\\-])[\w./\\-]+\.[A-Za-z]\w{0,5}\b")
_DOTTED = re.compile(r"\b[A-Za-z_]\w*(?:(?:\.|::)\w+)+")
_NAME = re.compile(r"\b(\w+)\(|(?:\.|::|`|->)(\w+)|\b(?=\w*(?:_|[a-z][A-Z]))(\w+)")
_QUOTE = re.compile(r"""`([^`\n]{4,60})`|['"]([^'"\n]{6,80})['"]|(--\w[\w-]+|\b\w+(?:[-.]\w+)+)""")
_FILE = r"\b(?P<file>[\w-]+\.\w{1,4})"
# Python and Ruby name the file first; JavaScript, Java, C# and gdb the function; Go and Rust on two lines.
_FILE_FIRST = re.compile(
    rf"""{_FILE}(?:", line \d+,|"|:\d+[,:]?)? ?in [`']?(?:\w+[.#])*(?P<name>\w+).*\n?.*"""
)
_NAME_FIRST = re.compile(
    rf"\b(?P<name>\w+)(?: ?\([^()\n]*\)\s+(?:at |in )?| ?\(|\n\s+at (?=[./]))\S*?{_FILE}:(?:line )?\d"
)


class Clause(NamedTuple):
    """A term to look up in one field of the full-text index. Its rarity multiplies its weight."""

    field: str
    term: str
    weight: float


class Query:
    """What a task says about the code that it needs. `paths` are the files that it will change."""

    def __init__(self, title: str, text: str, paths: Sequence[str] = ()) -> None:
        title, text = title[:1000], _BOILERPLATE.sub("", _shortened(text))
        whole = f"{title}\n{text}"
        said = _FILE_FIRST.sub("", whole)
        prose = "\n".join([title, *filter(_is_prose, text.split("\n"))])
        self.paths = paths
        self.standings = standings(title)
        self._texts = [_repeats(title), _repeats(prose), _repeats(whole)]
        self.terms = distinct([term for counts in self._texts for term in counts])[:MOST_TERMS]
        self.title_terms = self._texts[0].keys()
        self.title_words, self.words = set(identifiers(title)), set(identifiers(whole))
        capitalised = [word for word in identifiers(title)[1:] if word[0].isupper()]
        self.names = distinct([*capitalised, *map("".join, _NAME.findall(said))])[:MOST_NAMES]
        self.phrases = dict.fromkeys(pairwise(parts(whole)), 1) | dict.fromkeys(pairwise(parts(title)), 2)
        quotes = (quote for quote in map("".join, _QUOTE.findall(said)) if re.search(r"\W", quote))
        self.quotes = {quote: 1 + (quote in title) for quote in islice(quotes, MOST_NAMES)}
        self.modules = distinct([*map(_modules_in_path, _PATH.findall(whole)), *_modules_in_names(whole)])
        # The frame that raised comes last in Python, and first elsewhere.
        frames = [*reversed(list(_FILE_FIRST.finditer(whole))), *_NAME_FIRST.finditer(whole)]
        self.frames = {(f["file"], f["name"]): depth for depth, f in reversed(list(enumerate(frames, 1)))}

    def clauses(self) -> list[Clause]:
        """What to ask the full-text index, to find the files that are worth ranking."""
        weights = self._weights(dict.fromkeys(self.terms, 1.0))
        files = (options[0][-1] for options in self.modules[:MOST_NAMES] if options)
        return [
            *(Clause("terms", term, weight) for term, weight in weights.items()),
            *(Clause("names", term, weight) for term, weight in weights.items()),
            *(Clause("place", term, weight) for term, weight in weights.items()),
            *(Clause("defines", name, 0.25) for name in distinct(wholes([*self.names, *files]))),
        ]

    def weights(self, holders: Mapping[str, int], files: int) -> dict[str, float]:
        """What each term is worth, given how many of the project's files hold it."""
        held = {term: holders[term] for term in self.terms if holders.get(term)}
        files = max([files, *held.values()])  # they are counted only when a scan ends
        return self._weights({term: log(1 + (files - n + 0.5) / (n + 0.5)) for term, n in held.items()})

    def _weights(self, rarities: Mapping[str, float]) -> dict[str, float]:
        """Each term's weight. The title, the prose and the whole text are scaled apart, so a long one drowns none."""
        weights = dict.fromkeys(rarities, 0.0)
        for counts, say in zip(self._texts, (1, 1, 2), strict=True):
            own = {term: rarities[term] * n / (n + 4) for term, n in counts.items() if term in rarities}
            length = hypot(*own.values())
            for term, weight in own.items():
                weights[term] += say * weight / length
        return weights


def _shortened(text: str) -> str:
    half = MOST_CHARACTERS // 2
    text = text if len(text) <= MOST_CHARACTERS else f"{text[:half]}\n{text[-half:]}"
    return re.sub(r"\S{300,}", "", text)


def _is_prose(line: str) -> bool:
    return 4 <= len(line.split()) <= 2 * len(_PLAIN_WORD.findall(line))


def _repeats(text: str) -> Counter[str]:
    """The terms, with each two words also as one: `man page` may be `manpage` in the code."""
    pairs = re.findall(r"(?=\b([A-Za-z]{2,})[ -]([A-Za-z]{2,})\b)", text[:200].lower())
    joined = (terms(f"{a}{b}") + terms(f"{a}_{b}")[-1:] for a, b in pairs if not {a, b} & STOP_WORDS)
    return Counter(terms(text)) | Counter({term: 1 for found in joined for term in found})


def _modules_in_path(path: str) -> tuple[tuple[str, ...], ...]:
    """The modules that a path may mean, likeliest first: its start may lie outside the project."""
    module = module_of(path.replace("\\", "/"))
    return tuple(module[start:] for start in range(len(module)))


def _modules_in_names(text: str) -> list[tuple[tuple[str, ...], ...]]:
    """The same for each dotted name, whose end may lie inside the module."""
    names = (tuple(re.split(r"\.|::", name)) for name in _DOTTED.findall(text))
    return [tuple(name[:end] for end in range(len(name), 1, -1)) for name in names]
