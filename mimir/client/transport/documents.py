"""The GraphQL operation for each field, from graphql/operations/, with the fragments that it uses."""

import re
from functools import cache

from mimir.core.base.resources import folder


@cache
def document(field: str) -> str:
    definitions = _definitions()
    used = [definitions["operation", field]]
    for text in used:
        used += {definitions["fragment", name]: 0 for name in re.findall(r"\.\.\.(\w+)", text)}.keys() - used
    return "\n".join([used[0], *sorted(used[1:])])


def documents() -> dict[str, str]:
    return {name: document(name) for kind, name in sorted(_definitions()) if kind == "operation"}


@cache
def _definitions() -> dict[tuple[str, str], str]:
    """Operations by their field, and fragments by their name. The generator ends each with `}` in column 1."""
    found = {}
    for file in (folder("graphql") / "operations").glob("*.graphql"):
        for it in re.finditer(
            r"^(query|mutation|fragment) (\w+).*?^}\n", file.read_text("utf-8"), re.M | re.S
        ):
            kind, name = it.groups()
            found[(kind, name) if kind == "fragment" else ("operation", name[0].lower() + name[1:])] = it[0]
    return found
