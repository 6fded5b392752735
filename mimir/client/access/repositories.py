"""Keeps two repositories from sharing a project because they happen to give it one name."""

import shlex
from pathlib import Path

from mimir.client.clients import Client
from mimir.core.access.projects import Project
from mimir.core.access.roles import PLANNERS
from mimir.core.base.errors import Code, Refused
from mimir.core.base.settings import nearest_file
from mimir.local.repository.discovery import find_root, named_project
from mimir.local.repository.fingerprints import Checkout


def check_repository(client: Client, *, also_unnamed: bool = False) -> None:
    """Refuse the project that mimir.toml names here if it is another repository's.

    `also_unnamed` holds the default project to that too, for commands that read or write the repository.
    """
    file, name = nearest_file(), client.settings.project
    if (file and name and named_project(file.parent) == name) or (also_unnamed and name is None):
        root = file.parent if file else find_root()
        if (project := _project(client)) and not claim(client, project, root):
            raise Refused(
                f"The project {project.id!r} belongs to another repository. `mimir init` gives {root} a project "
                f"of its own, and `mimir --project {shlex.quote(project.id)} init` makes the two share it."
            )


def is_free_for(client: Client, root: Path) -> bool:
    """Whether the client's project is this repository's, or nobody's."""
    project = _project(client)
    return project is None or claim(client, project, root)


def claim(client: Client, project: Project, root: Path) -> bool:
    """Whether a project is that of the repository around `root`. One that has no repository yet becomes so."""
    checkout, known = Checkout(root), set(project.fingerprints)
    if known.intersection(checkout.local_fingerprint()):
        return True
    if not checkout.has_commits:
        return True  # nothing tells a copy of a plain folder from another folder
    may_bind = client.me().role in PLANNERS
    if not known and may_bind and (indexed := client.whitelist().root):
        known = set(Checkout(Path(indexed)).shared_fingerprints())
    if known and known.isdisjoint([checkout.place_fingerprint(), *checkout.shared_fingerprints()]):
        return False
    if may_bind:
        client.project_bind(checkout.register())
    return True


def _project(client: Client) -> Project | None:
    try:
        return client.project()
    except Refused as refusal:
        if refusal.code is Code.NOT_FOUND:
            return None
        raise
