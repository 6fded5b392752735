"""Resolves sources without a database, and writes the edges as lines that are easy to compare."""

import re
from textwrap import dedent

from mimir.core.code.languages import language_of
from mimir.core.code.outline import Lines
from mimir.core.code.parsing import parse
from mimir.core.code.references import MANIFESTS, Resolver
from mimir.core.code.resolution.links import link
from mimir.core.code.resolution.project import Project, SourceFile


def mentions(parsed):
    """`Cart.pay>total` for the last name of each use in a symbol."""
    found = (
        f"{parsed.symbols[uses.symbol].name}>{names[-1]}"
        for uses in parsed.uses
        for expression in uses.expressions
        if uses.symbol is not None and (names := re.findall(r"(?:^| )[~.]?([\w$][^ ]*)", expression))
    )
    return " ".join(dict.fromkeys(found))


def resolved(sources):
    """Each file's links. A symbol's id is its name, with its path if another file has that name too."""
    texts = {path: dedent(text).lstrip("\n") for path, text in sources.items()}
    parsed = {path: parse(path, text) for path, text in texts.items() if language_of(path)}
    resolver = Resolver(texts, {path: text for path, text in texts.items() if re.fullmatch(MANIFESTS, path)})
    names = [name for each in parsed.values() for name in {symbol.name for symbol in each.symbols}]
    files = [
        SourceFile(
            path,
            language_of(path),
            resolver.resolve(path, each.imports),
            [it.name if names.count(it.name) == 1 else f"{path}:{it.name}" for it in each.symbols],
            *each.namespace,
        )
        for path, each in parsed.items()
    ]
    project = Project(files, resolver)
    return {file.path: link(project, file, parsed[file.path].uses) for file in files}


def references(sources):
    """What each symbol uses, as in `{"Cart.pay": "Till.open? total"}`. A guess has a question mark."""
    return {
        f"{path}:{source.start}" if isinstance(source, Lines) else source: " ".join(
            sorted(target + "?" * (not certain) for target, certain in targets.items())
        )
        for path, links in resolved(sources).items()
        for source, targets in links.references.items()
        if targets
    }


def inheritance(sources):
    return sorted(" ".join(edge) for links in resolved(sources).values() for edge in links.inheritance)
