"""Keeps a file out of the index once private text has been taken from it."""

from pathlib import Path

from mimir.client.clients import Client
from mimir.client.code import file_filter
from mimir.core.access.projects import ProjectPatch
from mimir.core.base.errors import Code, Refused
from mimir.local.repository.discovery import find_root


def keep_private(client: Client, file: Path) -> None:
    """Add a file to the project's private ones, if it is where the index could reach it."""
    if str(file) == "-":
        return
    indexed, place = client.whitelist().root, file.resolve()
    roots = (
        root for root in [*([Path(indexed)] if indexed else []), find_root()] if place.is_relative_to(root)
    )
    if (root := next(roots, None)) is None:
        return
    path = place.relative_to(root).as_posix()
    if file_filter.is_skipped(root, path):
        return
    while path not in (project := client.project()).private_files:
        try:
            patch = ProjectPatch.parse({"privateFiles": [*project.private_files, path]})
            client.project_update(patch, expected_version=project.version)
            return
        except Refused as refusal:
            if refusal.code is not Code.VERSION_CONFLICT:
                raise
