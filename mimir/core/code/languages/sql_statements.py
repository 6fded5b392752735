"""Cuts SQL into tokens, and finds where a statement ends, in the common dialects."""

import re
from collections.abc import Sequence
from typing import NamedTuple

BATCH_END = "go"  # also stands for Oracle's `/`, and for whatever MySQL's DELIMITER names
_DOLLAR_QUOTE = "$$"

_NAME = r"""(?:[^\W\d]\w*(?:\$\w+(?![\w$]))*|"[^"\n]+"|`[^`\n]+`|\[[^\W\d][^\]\n]*\])"""
_TOKEN = re.compile(
    rf"""(?P<skipped> --[^\n]* | /\*!\d* | \*/ | /\*.*?(?:\*/|\Z) | ^[ \t]*(?:\\|\#[ \t#])[^\n]* )
    | ^[ \t]*delimiter[ \t]+(?P<delimiter>\S+)
    | ^[ \t]*(?P<batch>go|/)[ \t]*$
    | (?P<string> '(?:\\\\|\\'(?![\s,;)|])|[^'])*+' )
    | (?P<name> {_NAME}(?:\.{_NAME})* )
    | \$(?:[^\W\d]\w*)?\$ | @+\w+ | \d\w* | // | ;; | \S""",
    re.VERBOSE | re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
_QUOTES = str.maketrans("", "", '"`[]')
_UNCOUNTED = {"if", "loop", "while", "repeat", "for"}  # these have an END, but no BEGIN


class Token(NamedTuple):
    text: str  # a name has lost its quotes, and has kept its schema
    word: str  # in lower case, to compare with keywords
    line: int
    is_name: bool = False


def tokenize(text: str) -> list[Token]:
    """All but comments. A string is one token, but a body between dollar quotes is read as code."""
    tokens: list[Token] = []
    line, position, delimiter, closing = 1, 0, ";", len(text)
    while found := _TOKEN.search(text, position, closing) or _TOKEN.search(text, closing):
        line += text.count("\n", position, found.start())
        written = found[0]
        if found["delimiter"]:
            delimiter = found["delimiter"]
        elif found["batch"] or written == delimiter != ";":
            tokens.append(Token(written, BATCH_END, line))
        elif found["name"]:
            tokens.append(Token(written.translate(_QUOTES), written.lower(), line, is_name=True))
        elif len(written) > 1 and written[0] == "$":
            # An apostrophe between the quotes must not open a string that runs past them.
            is_last = found.start() >= closing
            if is_last or closing == len(text):
                tokens.append(Token(written, _DOLLAR_QUOTE, line))
                closing = len(text) if is_last else text.find(written, found.end()) % (len(text) + 1)
        elif not found["skipped"]:
            tokens.append(Token(written, "'" if found["string"] else written, line))
        line, position = line + written.count("\n"), found.end()
    return tokens


def statement_end(tokens: Sequence[Token], start: int, *, is_routine: bool, in_batches: bool) -> int:
    """The index after a statement's last token. A routine has semicolons of its own."""
    blocks, is_quoted = 0, False
    for at in range(start + 1, len(tokens)):
        word = tokens[at].word
        is_quoted ^= word == _DOLLAR_QUOTE
        if is_quoted:
            continue
        if word == BATCH_END or (word == "create" and not is_routine):
            return at
        if is_routine:
            blocks += _opens_block(tokens, at)
        if word == ";" and blocks <= 0 and not (is_routine and in_batches and _batch_goes_on(tokens, at)):
            return at + 1
    return len(tokens)


def _opens_block(tokens: Sequence[Token], at: int) -> int:
    """1 at a BEGIN or a CASE, and -1 at its END."""
    before, word, after = (tokens[min(at + step, len(tokens) - 1)].word for step in (-1, 0, 1))
    if word == "begin":
        return after not in ("transaction", "tran", ";")
    if word == "end":
        return -(after not in _UNCOUNTED or tokens[at + 1].line > tokens[at].line)
    return word == "case" and before != "end"


def _batch_goes_on(tokens: Sequence[Token], at: int) -> bool:
    """Whether the batch ends before another definition starts, so that the rest of it is this routine's."""
    later = (tokens[n].word for n in range(at + 1, len(tokens)))
    return next((word for word in later if word in (BATCH_END, "create")), None) == BATCH_END
