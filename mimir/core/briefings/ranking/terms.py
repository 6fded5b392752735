"""Turns a task's words and a file's identifiers into the same search terms."""

from collections.abc import Iterable
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from Stemmer import Stemmer

from mimir.core.code.imports import module_of
from mimir.core.code.outline import ParsedFile, split_lines
from mimir.core.text.word_cache import word_cache
from mimir.core.text.words import identifiers, split

_STOP_WORDS = """
a about above after again against all also am an and any are aren as at be because been before being below
between both but by can cannot could couldn did didn do does doesn doing don done down during each either
else etc even ever few for from further had has have having he her here him his how however i if in into is
isn it its itself just ll me might more most much must my no nor not now of off on once only or other our
out over own re really same seem seems she should shouldn since so some still such than that the their them
then there these they this those though through thus to too under until up upon us ve very was wasn we were
what when where whether which while who whom why will with within without won would wouldn yet you your
def false import none return self true
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
_PARTS, _WHOLE = itemgetter(0), itemgetter(1)
_stemmer = Stemmer("english", 0)


class SearchText(NamedTuple):
    """What the full-text index holds of a file, as terms between spaces."""

    terms: str  # a line for each chunk
    names: str  # of its symbols
    defines: str  # its symbols' names and its own, whole
    place: str  # its path


def search_text(path: str, text: str, parsed: ParsedFile) -> SearchText:
    lines = split_lines(text)
    chunks = ("\n".join(lines[chunk.start - 1 : chunk.end]) for chunk in parsed.chunks)
    names = sorted({symbol.short_name for symbol in parsed.symbols})
    return SearchText(
        terms="\n".join(" ".join(terms(chunk)) for chunk in chunks),
        names=" ".join(terms(" ".join(names))),
        defines=" ".join(wholes([*module_of(path)[-1:], *names])),
        place=" ".join(terms(" ".join(module_of(path)))),
    )


def terms(text: str) -> list[str]:
    """The parts of the identifiers in order, so that neighbours stay so, and then the compound ones whole."""
    found = list(map(_terms, identifiers(text)))
    return [*chain.from_iterable(map(_PARTS, found)), *filter(None, map(_WHOLE, found))]


def parts(text: str) -> list[str]:
    return [part for run in identifiers(text) for part in _terms(run)[0]]


def wholes(names: Iterable[str]) -> list[str]:
    """Each name as one unstemmed term."""
    return [whole for name in names for run in identifiers(name) for whole in split(run)[:1]]


@word_cache(2**18)
def _terms(run: str) -> tuple[tuple[str, ...], str]:
    words = split(run)
    whole = words[0] if len(words) > 1 and run.isascii() else ""
    kept = [word for word in words[bool(whole) :] if word not in STOP_WORDS and not word.isdigit()]
    stems = tuple(_stemmer.stemWords([word for word in kept if len(word) > 1 or not word.isascii()]))
    return stems, whole and _stemmer.stemWord(whole)
