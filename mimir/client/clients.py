"""`Client` and `AsyncClient`."""

from mimir.client.access.projects import ProjectOperations
from mimir.client.briefings import BriefingOperations
from mimir.client.code.operations import IndexOperations
from mimir.client.compositions import CompositionOperations
from mimir.client.contexts.operations import ContextOperations
from mimir.client.conversations import ConversationOperations
from mimir.client.history.operations import HistoryOperations
from mimir.client.memory.operations import MemoryOperations
from mimir.client.transport.senders import AsyncSender, Sender
from mimir.client.work.files import FileOperations
from mimir.client.work.notes import NoteOperations
from mimir.client.work.pm_actions import PMOperations
from mimir.client.work.revisions import RevisionOperations
from mimir.client.work.spending import SpendingOperations
from mimir.client.work.subgraphs import SubgraphOperations
from mimir.client.work.tasks import TaskOperations
from mimir.client.work.workflow import WorkflowOperations


class _Operations(
    BriefingOperations,
    CompositionOperations,
    ContextOperations,
    ConversationOperations,
    FileOperations,
    HistoryOperations,
    IndexOperations,
    MemoryOperations,
    NoteOperations,
    ProjectOperations,
    PMOperations,
    RevisionOperations,
    SpendingOperations,
    SubgraphOperations,
    TaskOperations,
    WorkflowOperations,
):
    """A method for each GraphQL field, under the same name in snake_case."""


class Client(_Operations, Sender):
    """Talks to a Mimir server. A refusal raises `Refused`, and a server that is away `Unavailable`."""


class AsyncClient(_Operations, AsyncSender):
    """`Client`, to be awaited."""
