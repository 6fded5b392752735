"""Stores the commits that a scan reads from git, and finds the work behind one."""

import asyncio
from collections.abc import Sequence

from mimir.core.access.roles import AgentType
from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import compact, distinct
from mimir.core.history.blame import Provenance
from mimir.core.history.commits import CommitUpload, Submitted
from mimir.core.history.lines import written_by
from mimir.core.text.redaction import redact_data
from mimir.core.work.subgraphs import NodeKind
from mimir.core.work.workflow import Change, Verdict
from mimir.graph.compositions import compositions
from mimir.graph.db.connection import Row
from mimir.graph.db.nodes.history import MimirCommit
from mimir.graph.db.properties import searchable
from mimir.graph.db.transaction import Graph, Transaction

_MOST_NOTES = 50
_MOST_CHANGES = 20  # that are read to find the one that wrote a line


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


async def line_provenance(graph: Graph, path: str, line: int) -> Provenance:
    lines = (await compositions.document(graph, path)).lines
    if line > len(lines):
        raise Refused(f"{path} has {len(lines):,} lines, so it has no line {line:,}.", Code.NOT_FOUND, "line")
    added = compact(f"\n+{lines[line - 1]}")[1:-1]  # as it stands in a change's JSON
    rows = await graph.run("history/adding", path=path, added=added, limit=_MOST_CHANGES)
    diffs = {row["commit"]: Change.model_validate_json(row["change"]).diff for row in rows}
    commit = await asyncio.to_thread(written_by, diffs, path, lines, line)
    return await provenance(graph, commit, None) if commit else Provenance()


def _row(project: str, commit: CommitUpload) -> Row:
    paths = distinct([path for file in commit.files for path in (file.path, file.renamed_from) if path])
    return MimirCommit.stored(
        uid=commit.id,
        **commit.model_dump(exclude={"id", "files"}, by_alias=False),
        paths=paths,
        symbols=[f"{file.path}\n{name}" for file in commit.files for name in file.symbols],
        signatures=[f"{file.path}\n{line}" for file in commit.files for line in file.signatures],
        **searchable(project, NodeKind.COMMIT, AgentType, commit.subject, commit.message),
    )
