"""The repository's history. A client reads git and uploads what it finds."""

from typing import Annotated

from pydantic import Field

from mimir.api.schema.fields import mutation, query
from mimir.core.access.roles import EVERYONE, PLANNERS
from mimir.core.base import limits
from mimir.core.base.record import FilePath, Id
from mimir.core.compositions.composition import LineNumber
from mimir.core.history.blame import Provenance
from mimir.core.history.commits import CommitUpload, Submitted
from mimir.graph.db.transaction import Graph, Transaction
from mimir.graph.history import commits as store

Hashes = Annotated[list[Id], Field(max_length=limits.HISTORY_COMMITS)]


@query(EVERYONE)
async def provenance(graph: Graph, commit: Id, task_id: Id | None = None) -> Provenance:
    """The task, verdicts and notes behind a commit, such as one that `git blame` names.

    `taskId` is the commit's Mimir-Task trailer, which counts if no scan has stored that commit.
    """
    return await store.provenance(graph, commit, task_id)


@query(EVERYONE)
async def line_provenance(graph: Graph, path: FilePath, line: LineNumber) -> Provenance:
    """The same for a line of an indexed file, found without git: in the accepted change that added its text."""
    return await store.line_provenance(graph, path, line)


@query(PLANNERS)
async def history_commits(graph: Graph, among: Hashes | None = None) -> list[str]:
    """The hashes of the repository's history that are stored, from which a scan tells what is new."""
    return await store.known(graph, among)


@query(PLANNERS)
async def history_unread(graph: Graph) -> list[Submitted]:
    """The latest submissions whose commits no scan has read from git."""
    return await store.unread(graph)


@mutation(PLANNERS)
async def history_upload(
    tx: Transaction,
    commits: Annotated[list[CommitUpload], Field(max_length=limits.BATCH_SIZE)],
    head: Id | None = None,
) -> int:
    """Store commits, oldest first, and count them: the repository's own, or those of the submission at `head`."""
    await store.save(tx, commits, head)
    return len(commits)


@mutation(PLANNERS)
async def history_remove(tx: Transaction, ids: Hashes) -> int:
    """Forget commits that the repository's history has lost, and count them. Those of attempts stay."""
    return await store.remove(tx, ids)
