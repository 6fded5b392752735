"""Projects and their keys."""

from mimir.client.transport.operations import Call, operation
from mimir.core.access.keys import IssuedKey, Key
from mimir.core.access.projects import Project, ProjectPatch, ProjectSettings
from mimir.core.access.roles import Role
from mimir.core.base.record import Page


class ProjectOperations:
    @operation
    def project(self) -> Call[Project]:
        return Call("project", Project)

    @operation
    def projects(self, *, first: int | None = None, after: str | None = None) -> Call[Page[Project]]:
        return Call("projects", Page[Project], first=first, after=after)

    @operation
    def project_create(self, settings: ProjectSettings | None = None) -> Call[Project]:
        return Call("projectCreate", Project, settings=settings)

    @operation
    def project_update(self, patch: ProjectPatch, *, expected_version: int | None = None) -> Call[Project]:
        return Call("projectUpdate", Project, patch=patch, expected_version=expected_version)

    @operation
    def project_bind(self, fingerprints: list[str]) -> Call[Project]:
        return Call("projectBind", Project, fingerprints=fingerprints)

    @operation
    def project_delete(self, id: str) -> Call[Project]:
        """Delete this client's project. `id` must name it, as a safeguard."""
        return Call("projectDelete", Project, id=id)

    @operation
    def me(self) -> Call[Key]:
        return Call("me", Key)

    @operation
    def keys(self, *, first: int | None = None, after: str | None = None) -> Call[Page[Key]]:
        return Call("keys", Page[Key], first=first, after=after)

    @operation
    def key_create(
        self, name: str, role: Role | str, *, expires_in_seconds: int | None = None
    ) -> Call[IssuedKey]:
        return Call(
            "keyCreate", IssuedKey, name=name, role=role.lower(), expires_in_seconds=expires_in_seconds
        )

    @operation
    def key_ticket(self) -> Call[IssuedKey]:
        """A key like this client's that lasts two minutes, for a link that signs in to the console."""
        return Call("keyTicket", IssuedKey)

    @operation
    def key_redeem(self) -> Call[IssuedKey]:
        """Trade this client's ticket for a key that lasts twelve hours."""
        return Call("keyRedeem", IssuedKey)

    @operation
    def key_revoke(self, id: str) -> Call[list[Key]]:
        """Revoke the key with this id, or every key with this name."""
        return Call("keyRevoke", list[Key], id=id)
