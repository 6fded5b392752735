"""Stores the commits that a scan reads from git, and finds the work behind one."""

import asyncio
from collections.abc import Sequence

from mimir.core.access.roles import AgentType
from mimir.core.base import limits
from mimir.core.base.record import distinct
from mimir.core.history.blame import Provenance
from mimir.core.history.commits import CommitUpload, Submitted
from mimir.core.text.redaction import redact_data
from mimir.core.work.subgraphs import NodeKind
from mimir.core.work.workflow import Verdict
from mimir.graph.db.connection import Row
from mimir.graph.db.nodes.history import MimirCommit
from mimir.graph.db.properties import searchable
from mimir.graph.db.transaction import Graph, Transaction

_MOST_NOTES = 50


async def save(tx: Transaction, commits: Sequence[CommitUpload], head: str | None) -> None:
    """Commits come oldest first, so that those before a rename are there to follow it."""
    rows = await asyncio.to_thread(list, (_row(tx.project, commit) for commit in commits))
    await tx.run("history/save", rows=rows, head=head)
    renames = [
        {"from": file.renamed_from, "to": file.path, "at": row["at"]}
        for commit, row in zip(commits, rows, strict=True)
        for file in commit.files
        if file.renamed_from
    ]
    if renames and head is None:
        await tx.run("history/rename", renames=renames, oldPaths=[it["from"] for it in renames])


async def known(graph: Graph, ids: Sequence[str] | None) -> list[str]:
    (found,) = await graph.values("history/known", ids=ids)
    return list(found)


async def unread(graph: Graph) -> list[Submitted]:
    return [Submitted(**row) for row in await graph.run("history/unread", limit=limits.PAGE_SIZE)]


async def remove(tx: Transaction, ids: Sequence[str]) -> int:
    (removed,) = await tx.values("history/remove", ids=ids)
    return int(removed)


async def provenance(graph: Graph, commit: str, task_id: str | None) -> Provenance:
    for row in await graph.run("history/provenance", commit=commit, taskId=task_id, limit=_MOST_NOTES):
        verdicts = [Verdict.model_validate_json(verdict) for verdict in row["verdicts"]]
        hidden = {"score"} if graph.caller.role.agent_type is AgentType.WORKER else None
        return Provenance.model_validate(
            row | {"verdicts": [redact_data(it.dump(exclude=hidden)) for it in verdicts]}
        )
    return Provenance()


def _row(project: str, commit: CommitUpload) -> Row:
    paths = distinct([path for file in commit.files for path in (file.path, file.renamed_from) if path])
    return MimirCommit.stored(
        uid=commit.id,
        **commit.model_dump(exclude={"id", "files"}, by_alias=False),
        paths=paths,
        symbols=[f"{file.path}\n{name}" for file in commit.files for name in file.symbols],
        **searchable(project, NodeKind.COMMIT, AgentType, commit.subject, commit.message),
    )
