"""Reads YAML as the data that JSON can hold: `no`, `007` and dates stay text, and tags are ignored."""

import re
from typing import Any

import yaml

from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused
from mimir.core.text.json_reader import TOO_DEEP, decimal, mapping, repaired

_DEPTH = limits.NESTING + 9  # a value in the deepest metadata, inside a note, inside a task
_NODE_BYTES = 64  # what each value that an alias repeats is taken to cost, besides its length
_CONSTANTS = {
    spelling: value
    for word, value in {"": None, "~": None, "null": None, "true": True, "false": False}.items()
    for spelling in (word, word.title(), word.upper())
}
_RESOLVERS = {
    "mimir:constant": "|".join(_CONSTANTS),
    "mimir:integer": r"0|-?[1-9][0-9]{0,99}",
    "mimir:decimal": r"-?(?:0|[1-9][0-9]*)\.[0-9]+(?:[eE][-+]?[0-9]+)?",
    "mimir:merge": "<<",
}
# libyaml refuses the escape `\ud83d`, which JavaScript tools write. While it parses, a noncharacter stands for
# that backslash.
_HIDDEN = "\ufdd0"
_SURROGATE = r"u([dD][89a-fA-F][0-9a-fA-F]{2})"


class _Loader(getattr(yaml, "CBaseLoader", yaml.BaseLoader)):  # type: ignore[misc]
    depth = 0

    def descend_resolver(self, parent: yaml.Node | None, index: object) -> None:
        """Called before each node is composed. libyaml's composer has no limit, and would crash the process."""
        self.depth += 1
        if self.depth > _DEPTH:
            raise Refused(TOO_DEEP, Code.TOO_LARGE)

    def ascend_resolver(self) -> None:
        self.depth -= 1

    def construct_scalar(self, node: yaml.ScalarNode) -> str:
        text: str = node.value
        if _HIDDEN not in text:
            return text
        is_escape = node.style == '"'
        return re.sub(
            _HIDDEN + _SURROGATE, lambda it: chr(int(it[1], 16)) if is_escape else f"\\u{it[1]}", text
        )

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[str, Any]:
        """Keys are text and unique. A mapping's own keys win over those that `<<` brings."""
        place = f" in the mapping at line {node.start_mark.line + 1}"
        merged: dict[str, Any] = {}
        pairs = []
        for key, child in node.value:
            value = self.construct_object(child)
            if not isinstance(key, yaml.ScalarNode):
                raise Refused(f"A key{place} is not text: put quotes around a value that starts with {{.")
            if key.tag != "mimir:merge":
                pairs.append((self.construct_scalar(key), value))
                continue
            for source in value if isinstance(value, list) else [value]:
                if not isinstance(source, dict):
                    raise Refused(f"Only mappings can follow <<{place}.")
                merged = source | merged
        return merged | mapping(pairs, place)


for _tag, _pattern in _RESOLVERS.items():
    _Loader.add_implicit_resolver(_tag, re.compile(rf"(?:{_pattern})\Z"), ["", *"~nNtTfF-<0123456789"])
_Loader.add_constructor("mimir:constant", lambda _, node: _CONSTANTS[node.value])
_Loader.add_constructor("mimir:integer", lambda _, node: int(node.value))
_Loader.add_constructor("mimir:decimal", lambda _, node: decimal(node.value))


def load_yaml(text: str) -> tuple[list[Any], int]:
    """Every document in the text, and the number of strings that held half of a surrogate pair."""
    hidden = re.sub(rf"\\\\|\\(?={_SURROGATE})", lambda found: _HIDDEN if found[1] else found[0], text)
    try:
        roots = list(yaml.compose_all(hidden, _Loader))
        if "*" in text and "&" in text:
            _check_aliases(roots)
        documents = map(_Loader("").construct_document, roots)
        return repaired([document for document in documents if document is not None], text)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise Refused(f"It is not valid YAML: {_cause(error, text)}{place}.") from None
    except (yaml.YAMLError, ValueError) as error:
        raise Refused(f"It is not valid YAML: {str(error).splitlines()[0]}.") from None
    except RecursionError:
        raise Refused(TOO_DEEP, Code.TOO_LARGE) from None


def _check_aliases(roots: list[yaml.Node]) -> None:
    """Refuse aliases that repeat more than an import can hold. An alias is a node that is reached twice."""
    sizes: dict[yaml.Node, int] = {}
    repeated = 0

    def size(node: yaml.Node) -> int:
        nonlocal repeated
        if node in sizes:
            if not sizes[node]:
                raise Refused(f"The anchor at line {node.start_mark.line + 1} holds an alias of itself.")
            if (repeated := repeated + sizes[node]) > limits.IMPORT_BODY_BYTES:
                raise Refused("Its aliases expand to more than one import can hold.", Code.TOO_LARGE)
        elif isinstance(node, yaml.ScalarNode):
            sizes[node] = _NODE_BYTES + len(node.value)
        else:
            sizes[node] = 0
            is_mapping = isinstance(node, yaml.MappingNode)
            children = (child for pair in node.value for child in pair) if is_mapping else node.value
            sizes[node] = _NODE_BYTES + sum(map(size, children))
        return sizes[node]

    for root in roots:
        size(root)


def _cause(error: yaml.MarkedYAMLError, text: str) -> str | None:
    """The parser's words, unless the error's line or the one above has a fault that the user cannot see."""
    lines = text.split("\n")[: error.problem_mark.line + 1][-2:] if error.problem_mark else []
    if any(re.match(r" *\t", line) for line in lines):
        return "it is indented with a tab"
    if any(re.search(r"^[ -]*\xa0|:\xa0", line) for line in lines):
        return "a no-break space stands for a plain one just before the error"
    return (
        "an anchor's name is used a second time"
        if "duplicate anchor" in str(error.context)
        else error.problem
    )
