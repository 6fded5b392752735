"""Projects: each is a graph of its own, with its own keys and rules."""

import re
from datetime import datetime

from pydantic import Field

from mimir.core.base.errors import Refused
from mimir.core.base.record import Count, FilePaths, Metadata, Record, Text
from mimir.core.compositions.composition import View


class ProjectSettings(Record):
    """What a project is, and how its work is handed out."""

    title: Text = ""
    description: Text = ""
    review: bool = Field(True, description="Whether a submission needs a verdict.")
    approve_merges: bool = Field(False, description="Whether a passed change waits for the PM's approval.")
    allow_file_overlap: bool = Field(False, description="Whether tasks that share a file may run together.")
    default_view: View = Field(View.FULL, description="The view of a file that is added to a composition.")
    private_files: FilePaths = Field(
        [], description="Files that private text came from. The index skips them."
    )
    metadata: Metadata = {}


class ProjectPatch(Record):
    """The settings to change. One that is left out stays, and null resets one."""

    title: Text | None = None
    description: Text | None = None
    review: bool | None = None
    approve_merges: bool | None = None
    allow_file_overlap: bool | None = None
    default_view: View | None = None
    private_files: FilePaths | None = None
    metadata: Metadata | None = None


class Project(ProjectSettings):
    """A project."""

    id: str
    version: Count
    created_at: datetime
    fingerprints: list[str] = Field([], description="Hashes by which clones of its repository are known.")


def check_project_id(name: str) -> str:
    if not re.fullmatch(r"\w[\w .+@-]{0,99}(?<! )", name):
        raise Refused(
            f"{name[:120]!r} cannot name a project: use up to 100 letters, digits, spaces and . _ + @ -, "
            "starting with a letter or digit.",
            field="project",
        )
    return name
