"""Reads a text that may be JSON, JSON Lines or YAML."""

import re
from typing import Any

from mimir.core.text.json_reader import load_json
from mimir.core.text.yaml_reader import load_yaml

_JSON = re.compile(r"""\s*(?://|/\*|(?:\[\s*)?\{\s*(?:["}]|//|/\*))""")


def load(text: str) -> tuple[list[Any], int]:
    """Every document in the text, and the number of strings that held half of a surrogate pair."""
    return load_json(text) if _JSON.match(text) else load_yaml(text)
