"""Vue components, by their script blocks."""

import re
from dataclasses import replace

from mimir.core.code.blanking import blank
from mimir.core.code.languages.typescript import TSX

_COMMENT_OR_SCRIPT = re.compile(
    r"""<!--.*?(?:-->|\Z)
    | (?:^|(?<=>))[ \t]* <script(?P<attributes>\s(?:"[^"]*"|'[^']*'|[^>"'])*+)?(?<!/)>
      (?P<code>.*?) (?:</script\s*>|\Z)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
_NOT_CODE = re.compile(r"""\b(type|lang)=["']?[\w/+-]*(json|template|coffee)""")


def scripts_only(text: str) -> str:
    """The component with its markup and styles blanked."""
    parts, done = [], 0
    for block in _COMMENT_OR_SCRIPT.finditer(text):
        if block["code"] and not _NOT_CODE.search(block["attributes"] or ""):
            parts += [blank(text[done : block.start("code")]), block["code"]]
            done = block.end("code")
    return "".join([*parts, blank(text[done:])])


VUE = replace(TSX, name="vue", extensions="vue", rewrite=scripts_only)
