"""Loads the sample project, and looks at it through each role's own key."""

from contextlib import suppress
from pathlib import Path

from mimir.client.clients import Client
from mimir.core.access.roles import Role
from mimir.core.base.errors import Code, Refused
from mimir.core.contexts.scopes import TaskContext
from mimir.core.plans.formats import read_plan

PROJECT = "mimir-demo"
_SHOWN_TASK = "split"


def load(admin: Client) -> int:
    """Make the project anew, and count its tasks."""
    if admin.me().role is not Role.ADMIN:
        raise Refused("The demo makes a project of its own, which needs an admin's key.", Code.FORBIDDEN)
    with suppress(StopIteration):
        earlier = next(project for project in admin.each(admin.projects) if project.id == PROJECT)
        if not earlier.metadata.get("demo") and admin.progress().total:
            raise Refused(
                f"The project {PROJECT} holds tasks that the demo did not make: export and delete it first."
            )
        admin.project_delete(PROJECT)
    return len(admin.plan_import(read_plan(Path(__file__).with_name("plan.yaml")).plan).created)


def views(admin: Client) -> list[TaskContext]:
    found = []
    for role in (Role.PM, Role.QC, Role.WORKER):
        key = admin.key_create(f"demo-{role}", role, expires_in_seconds=3600)
        with Client(admin.url, key.secret, PROJECT) as agent:
            found.append(agent.task_context(_SHOWN_TASK))
    return found
