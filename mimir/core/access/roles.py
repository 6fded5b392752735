"""A key's role, and the three views of a task."""

from mimir.core.base.record import Choice


class AgentType(Choice):
    """The role whose view of a task is wanted."""

    PM = "PM"
    WORKER = "WORKER"
    QC = "QC"


class Role(Choice):
    """What a key may do."""

    ADMIN = "admin"
    PM = "pm"
    WORKER = "worker"
    QC = "qc"

    @property
    def agent_type(self) -> AgentType:
        return AgentType.PM if self is Role.ADMIN else AgentType[self.name]


EVERYONE = frozenset(Role)
ADMINS = frozenset({Role.ADMIN})
PLANNERS = ADMINS | {Role.PM}
WORKERS = PLANNERS | {Role.WORKER}
REVIEWERS = PLANNERS | {Role.QC}
