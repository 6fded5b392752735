"""Finds the verdict in what a reviewer printed: bare, in prose or a fence, or inside an agent's JSON events."""

import json
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from pydantic.alias_generators import to_snake

from mimir.core.base.errors import Refused
from mimir.core.work.workflow import Verdict

# A verdict's fields; None for what only looks like a verdict; or the words of a rejection in prose.
_Found = dict[str, Any] | str | None

_SEARCHED_CHARACTERS = 1_000_000
_JSON = re.compile(r'(?:\[\s*)?\{\s*"')
_PASSED = re.compile(r"""["']passed["']\s*:\s*["']?(true|false)""", re.IGNORECASE)
_REJECTS = re.compile(
    r"\bREJECT(ED)?\b|(?i:\b(do not|don't) merge|^\W*(verdict\W+)?reject(ed)?\W*$)", re.MULTILINE
)
_WRAPPERS = {"result", "review", "verdict", "structured_output", "output", "response", "answer"}
# The types, roles and keys of events that hold what the agent read, ran or mused, and not what it answered.
_NOT_THE_ANSWER = re.compile(r"tool|command|exec|function|permission|reasoning|thinking|prompt|user|system")


def find_verdict(output: str, prompt: str = "") -> Verdict | None:
    """The reviewer's last JSON object with the key `passed`. A pass is refused if anything beside it rejects.

    The `prompt` holds the worker's words, which must not pass for the reviewer's when it echoes or quotes them.
    """
    try:
        found = list(_in_text(output[-_SEARCHED_CHARACTERS:], prompt))
    except RecursionError:
        raise Refused("It is nested too deeply.") from None
    if not (objects := [it for it in found if not isinstance(it, str)]):
        return None
    if (last := objects[-1]) is None:
        raise Refused("It is not one valid JSON object with the key `passed`, at the end of the answer.")
    if _passes(last) and not all(map(_passes, found)):
        raise Refused("It both passes and rejects the work.")
    fields = {name: value for name, value in last.items() if value is not None}
    for name in ("issues", "required_fixes"):
        items = fields.get(name, [])
        fields[name] = [_text(item) for item in (items if isinstance(items, list) else [items])]
    return Verdict.parse({name: value for name, value in fields.items() if name in Verdict.model_fields})


def _in_text(text: str, prompt: str) -> Iterator[_Found]:
    if last_line := prompt.rstrip().rpartition("\n")[2]:
        text = text.rpartition(f"\n{last_line}")[2]
    documents = list(_documents(text))
    for streamed, run in groupby(documents, key=lambda document: _delta(document[0]) is not None):
        if streamed:
            yield from _in_text("".join(_delta(data) or "" for data, _, _ in run), prompt)
            continue
        for data, start, end in run:
            found = list(_in_json(data, prompt, is_answer=True))
            quoted = text[start:end] in prompt and text[end : end + 200].strip("` \n")
            # Of one document's verdicts, a rejection counts as the last.
            yield from (
                [None] if quoted and any(map(_passes, found)) else sorted(found, key=_passes, reverse=True)
            )
    starts, ends = [*(start for _, start, _ in documents), len(text)], [0, *(end for *_, end in documents)]
    *earlier, rest = (text[end:start] for end, start in zip(ends, starts, strict=True))
    for prose in (*earlier, rest):
        yield from (it[0] for it in _REJECTS.finditer(prose))
        yield from (it[0] for it in _PASSED.finditer(prose) if it[1].lower() == "false")
    if _PASSED.search(rest):
        yield None


def _in_json(data: object, prompt: str, *, is_answer: bool) -> Iterator[_Found]:
    """An object such as one check of a report is not the answer: it cannot pass work, but does cast doubt."""
    if isinstance(data, str):
        yield from _in_text(data, prompt)
    elif isinstance(data, list):
        for item in data:
            yield from _in_json(item, prompt, is_answer=is_answer and len(data) == 1)
    elif "passed" in (fields := _fields(data)):
        explained = len(fields.keys() & Verdict.model_fields.keys()) > 1
        if explained or (is_answer and type(fields["passed"]) is not int):  # a number alone counts tests
            yield fields
        elif fields["passed"] in (False, "false") and type(fields["passed"]) is not int:
            yield None
    elif not _NOT_THE_ANSWER.search(f"{fields.get('type')} {fields.get('role')}"):
        for name, value in fields.items():
            if not _NOT_THE_ANSWER.search(name):
                yield from _in_json(value, prompt, is_answer=name in _WRAPPERS)


def _documents(text: str) -> Iterator[tuple[Any, int, int]]:
    """Each JSON object, or list of objects, with where it starts and ends."""
    position = 0
    while start := _JSON.search(text, position):
        try:
            data, position = json.JSONDecoder(strict=False).raw_decode(text, start.start())
        except (ValueError, RecursionError):
            position = start.start() + 1
        else:
            yield data, start.start(), position


def _delta(event: object) -> str | None:
    """The piece of an answer that a streamed event holds."""
    fields = _fields(event)
    delta = fields.get("delta")
    if not delta or _NOT_THE_ANSWER.search(f"{fields.get('type')} {fields.get('role')}"):
        return None
    piece = fields.get("content") if delta is True else _fields(delta).get("text", delta)
    return piece if isinstance(piece, str) else None


def _fields(data: object) -> dict[str, Any]:
    return {to_snake(name): value for name, value in data.items()} if isinstance(data, dict) else {}


def _passes(found: _Found) -> bool:
    return isinstance(found, dict) and str(found.get("passed")).lower() in ("true", "yes", "1")


def _text(item: object) -> str:
    return item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)
