"""Loads the statements in cypher/."""

import re
from functools import cache

from mimir.core.base.resources import folder
from mimir.graph.db.projections import entries

_FIELDS = re.compile(r"^( *)// @fields (\w+)(?: except (.*))?$", re.MULTILINE)
_INCLUDE = re.compile(r"^ *// @include (\S+)$", re.MULTILINE)


class Statement(str):
    """Cypher that came from a file."""


@cache
def statement(name: str, **identifiers: str) -> Statement:
    """The text of cypher/NAME.cypher.

    A line `// @include folder/_part` stands for that file, and `// @fields` for what `projections` writes.
    Cypher takes no parameter for a label or an index,
    so `<label>` between backticks stands for the identifier of that name, which is never a user's text.
    """
    text = (folder("cypher") / f"{name}.cypher").read_text("utf-8")
    text = _INCLUDE.sub(lambda line: statement(line[1]), text)
    text = _FIELDS.sub(lambda line: line[1] + ", ".join(entries(line[2], (line[3] or "").split())), text)
    for placeholder, identifier in identifiers.items():
        if not identifier.isidentifier():
            raise ValueError(f"{identifier!r} is not a plain identifier")
        text = text.replace(f"`<{placeholder}>`", identifier)
    return Statement(text)
