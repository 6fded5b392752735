"""What a change will reach: the callers of some code, its tests, and the open tasks in their files."""

from itertools import groupby
from typing import Annotated, Self

from pydantic import Field, model_validator

from mimir.core.base import limits
from mimir.core.base.record import FilePath, Id, Record, Text
from mimir.core.text.formatting import one_line, some

DEFAULT_DEPTH = 3


class ImpactRequest(Record):
    """The code to start from: a file or a symbol, or else what a task or a diff changes."""

    path: FilePath | None = None
    symbol: Annotated[str, Field(max_length=limits.SYMBOL_CHARACTERS)] | None = Field(
        None, description="As `Parser.parse` or `parse`. A class stands for its members too."
    )
    task_id: Id | None = Field(None, description="Its change, if the role may see that, or else its files.")
    diff: Text | None = Field(None, description="As `git diff` prints it.")
    depth: int = Field(DEFAULT_DEPTH, ge=1, le=limits.IMPACT_DEPTH)
    edges: bool = Field(False, description="Whether to fill in each caller's `uses`, to draw a graph.")

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        if sum(map(bool, [self.path or self.symbol, self.task_id, self.diff is not None])) != 1:
            raise ValueError("give one of these: a path or a symbol, a task, or a diff")
        return self


class Caller(Record):
    """A definition that uses the code, or uses another caller. Code outside any definition has no name."""

    path: str
    name: str
    start_line: int
    end_line: int
    depth: int = Field(description="1 for a direct use.")
    certain: bool = Field(description="False if its use is a guess, from a name or through a base class.")
    uses: list[str] = Field([], description="What it uses of the rest, each as `path:name`. Only on request.")


class Impact(Record):
    """What a change will reach, nearest first."""

    symbols: list[str] = Field([], description="Those that the walk started from.")
    callers: list[Caller] = Field([], description="To the depth that was asked for, without the tests.")
    tests: list[Caller] = Field([], description="The test functions that reach the code, each once.")
    tasks: list[str] = Field([], description="The open tasks that touch the code's files, or any of theirs.")
    unknown: list[str] = Field([], description="Files that are not indexed, or in which nothing is defined.")
    truncated: bool = Field(False, description="Whether there is more than is listed.")


def impact_text(impact: Impact, tests_a_file: int = 8) -> str:
    """A line for each file, to spend few tokens on paths."""
    lines = [f"Impact of {some(impact.symbols, 10)}"] if impact.symbols else []
    for depth, callers in groupby(impact.callers, lambda it: it.depth):
        lines.append("Direct callers:" if depth == 1 else f"Callers at depth {depth}:")
        for path, group in groupby(callers, lambda it: it.path):
            lines.append(f"  {path}: {', '.join(map(_place, group))}")
    if impact.symbols and not impact.callers:
        lines.append("The index knows of no caller.")
    tests: dict[str, list[str]] = {}
    for test in impact.tests:
        tests.setdefault(test.path, []).append(one_line(test.name))
    if tests:
        lines += ["Tests:", *(f"  {path}: {some(names, tests_a_file)}" for path, names in tests.items())]
    elif impact.symbols and not impact.truncated:
        lines.append("No test is known to reach it.")
    if impact.tasks:
        lines.append(f"Open tasks in these files: {', '.join(impact.tasks)}")
    if impact.unknown:
        lines.append(f"The index knows no definitions in {some(impact.unknown, 10)}: search for their uses.")
    if not all(it.certain for it in impact.callers):
        lines.append("? marks a guess.")
    if impact.truncated:
        lines.append("There is more than this: only the nearest are listed. Name one symbol, or less depth.")
    return "\n".join(lines) or "It changes no definition that the index knows."


def _place(caller: Caller) -> str:
    name = one_line(caller.name) or "(top level)"
    return f"{name}{'' if caller.certain else '?'} {caller.start_line}-{caller.end_line}"
