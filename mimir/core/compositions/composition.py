"""Compositions: the files that a task, a conversation or a preset shows, and the view of each."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from mimir.core.base import limits
from mimir.core.base.record import Choice, FilePath, FilePaths, Id, Record
from mimir.core.compositions.views import Level, LineRange, Size

LineNumber = Annotated[int, Field(ge=1, lt=2**31)]
Remark = Annotated[str, Field(max_length=limits.TITLE_CHARACTERS)]


class View(Choice):
    """How a file is shown: whole, as signatures, as definitions, or as one of those with slices."""

    FULL = "full"
    SIG = "sig"
    DEF = "def"
    CUSTOM = "custom"


class OwnerKind(Choice):
    """What can have a composition."""

    TASK = "task"
    CONVERSATION = "conversation"
    PRESET = "preset"


class Owner(Record):
    """Names a composition. A preset's id is its name."""

    kind: OwnerKind = OwnerKind.TASK
    id: Id


class Slice(Record):
    """Lines of a file that are always shown. They count from 1, and the last is included."""

    start_line: LineNumber
    end_line: LineNumber
    tag: Remark = ""
    comment: Remark = ""
    anchor: Remark = Field(
        "", description="Lets it follow its code. Send it back with a slice that you keep."
    )
    lost: bool = Field(False, description="Whether its code cannot be found again. Its lines are not shown.")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.end_line < self.start_line:
            raise ValueError(f"lines {self.start_line}-{self.end_line} end before they start")
        return self


Slices = Annotated[list[Slice], Field(max_length=limits.SLICES_PER_FILE)]


class Selection(Record):
    """A file and its view."""

    path: FilePath
    view: View = View.FULL
    base: Level = Field(Level.SIG, description="What a custom view shows besides its slices.")
    slices: Slices = []


class NewSelection(Record):
    """A file to add or change. What is left out stays, or for a new file comes from the defaults."""

    path: FilePath
    view: View | None = Field(None, description="Giving slices or a base makes it custom.")
    base: Level | None = None
    slices: Slices | None = Field(None, description="In place of those it has.")
    add_slices: Slices = Field([], description="Besides those it has. Two on the same lines become one.")
    view_preset: Id | None = Field(None, description="A view preset to take the view from, and more slices.")


class Move(Record):
    """A new path for a file of the composition, which keeps its view."""

    path: FilePath
    to: FilePath


class CompositionChange(Record):
    """Edits to a composition, made together and in this order."""

    expected_version: Id | None = Field(None, description="Refuse the edits if it has another by now.")
    restore: Annotated[list[Selection], Field(max_length=limits.LINKS_PER_NODE)] | None = Field(
        None, description="Its own files as they were read earlier, in place of those it has: an undo."
    )
    clear: bool = False
    remove: FilePaths = []
    move: Annotated[list[Move], Field(max_length=limits.LINKS_PER_NODE)] = []
    put: Annotated[list[NewSelection], Field(max_length=limits.LINKS_PER_NODE)] = []


class Sizes(Record):
    """What a file comes to in each plain view."""

    full: Size
    sig: Size
    def_: Size = Field(alias="def")


class ComposedFile(Selection):
    """A file of a composition as it is now: its slices are on their current lines."""

    missing: bool = Field(False, description="Whether it is no longer on the whitelist.")
    inherited_from: str | None = Field(None, description="The task above that chose it.")
    size: Size = Field(default_factory=Size, description="In its view.")
    sizes: Sizes | None = None


class Composition(Record):
    """The files in the order that a briefing serves them: the owner's own, then those inherited."""

    owner: Owner
    files: list[ComposedFile]
    total: Size
    version: str = Field(description="Changes whenever its own files, their views or their slices do.")


class SavedComposition(Record):
    """A task's or a conversation's own files, as a plan holds them."""

    owner: Owner
    files: list[Selection]


class SymbolRange(LineRange):
    """A definition, or a section of Markdown."""

    name: str
    kind: str


class FileViews(Record):
    """A file with the lines of each view, for choosing slices."""

    path: str
    language: str
    text: str
    sig_ranges: list[LineRange]
    def_ranges: list[LineRange]
    symbols: list[SymbolRange]
    sizes: Sizes
