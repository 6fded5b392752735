"""The edges that start in one file."""

from collections.abc import Iterable
from typing import NamedTuple

from mimir.core.code.outline import Lines, Uses
from mimir.core.code.resolution.evaluator import Evaluator
from mimir.core.code.resolution.inheritance import Inheritance
from mimir.core.code.resolution.project import Found, Inquiry, Project, SourceFile


class Links(NamedTuple):
    """Symbols are given by their ids."""

    # What each symbol uses, or each statement outside them all, and whether that is certain.
    references: dict[str | Lines, dict[str, bool]]
    inheritance: set[tuple[str, str, str]]  # a source, a type of relationship and a target
    paths: set[str]  # of the files that hold the targets
    questions: dict[str, list[str]]
    fingerprint: int


def link(project: Project, file: SourceFile, uses: Iterable[Uses]) -> Links:
    inquiry = Inquiry(project, file)
    evaluator = Evaluator(inquiry)
    paths: set[str] = set()

    def targets(found: Found) -> list[str]:
        paths.add(found.file.path)
        return found.symbol_ids

    meanings: dict[str, list[tuple[str, bool]]] = {}
    references: dict[str | Lines, dict[str, bool]] = {}
    for symbol, start, end, expressions in uses:
        used = references.setdefault(Lines(start, end) if symbol is None else file.symbol_ids[symbol], {})
        for expression in expressions:
            if expression not in meanings:
                results = evaluator.trace(file, expression)
                meanings[expression] = [
                    (id, result.certain)
                    for result in results
                    for found in result.named
                    for id in targets(found)
                ]
            for id, certain in meanings[expression]:
                used[id] = certain or used.get(id, False)
    inheritance = {
        (source, relation, target)
        for child, relation, parent in Inheritance(inquiry, evaluator).relations()
        for source in child.symbol_ids
        for target in targets(parent)
    }
    questions = inquiry.questions
    return Links(references, inheritance, paths, questions, project.fingerprint(file, questions))
