"""Picks the test files that a task is likeliest to change or to need."""

from collections.abc import Collection, Mapping

from mimir.core.briefings.ranking.terms import parts
from mimir.core.code.imports import module_of
from mimir.core.code.languages import language_of

MOST = 3
TEXT_WEIGHT = 0.3
REACH_WEIGHT = 0.2

_TEST_WORDS = frozenset(parts("test spec unit integration"))


def likely_tests(
    matching: Mapping[str, float], reaching: Collection[str], sources: Mapping[str, float]
) -> list[str]:
    """Of those `matching` the task's words, by their scores, and those `reaching` its code, the best few.

    What counts most is a name like that of one of the `sources`, each by its chance of being changed.
    """
    best = max(matching.values(), default=0) or 1
    tests = {path for path in (*matching, *reaching) if language_of(path)}
    names = {path: _name(path) for path in sources.keys() - tests}

    def score(test: str) -> float:
        own = _name(test)
        likeness = sum(
            sources[path] * len(own & name) / (len(own | name) or 1) for path, name in sorted(names.items())
        )
        return (
            likeness + TEXT_WEIGHT * (matching.get(test, 0) / best) ** 2 + REACH_WEIGHT * (test in reaching)
        )

    scores = {test: round(score(test), 9) for test in sorted(tests)}
    ranked = sorted(scores, key=lambda test: -scores[test])[:MOST]
    return [test for test in ranked if scores[test] >= scores[ranked[0]] / 4]


def _name(path: str) -> set[str]:
    return set(parts(" ".join(module_of(path)[-1:]))) - _TEST_WORDS
