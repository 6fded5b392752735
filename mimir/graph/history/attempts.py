"""Puts ended attempts into the history: links them to their commits, and makes them searchable."""

import asyncio
from collections.abc import Iterable, Sequence

from mimir.core.access.roles import AgentType
from mimir.core.base import limits
from mimir.core.base.record import distinct
from mimir.core.text.redaction import redact
from mimir.core.work.diffs import split_diff
from mimir.core.work.subgraphs import NodeKind
from mimir.core.work.tasks import Stage
from mimir.core.work.workflow import Attempt, Outcome
from mimir.graph.db.connection import Row
from mimir.graph.db.nodes.history import MimirCommit
from mimir.graph.db.nodes.tasks import MimirAttempt
from mimir.graph.db.properties import searchable
from mimir.graph.db.transaction import Transaction

Ended = tuple[Attempt, Attempt | None]  # an attempt, and its task's last submission up to then

_SEARCHED_CHARACTERS = 20_000
_SEARCHED_PATHS = 100


async def record(tx: Transaction, ended: Sequence[Ended]) -> None:
    rows = await asyncio.to_thread(list, (_row(tx.project, *pair) for pair in ended))
    if rows := [row for row in rows if row["search"] or row["commit"]]:
        await tx.run("history/record_attempts", rows=rows)
    merged = [it for pair in ended if pair[0].outcome is Outcome.MERGED for it in pair if it]
    if merged:
        await tx.run("history/accept", rows=[{"taskId": it.task_id, "id": it.id} for it in merged])


async def record_all(tx: Transaction, attempts: Iterable[Attempt]) -> None:
    """For attempts that were imported, or stored by an earlier release."""
    submissions: dict[str, Attempt] = {}
    ended = []
    for attempt in sorted(attempts, key=lambda it: it.id):
        if attempt.outcome is Outcome.SUBMITTED:
            submissions[attempt.task_id] = attempt
        ended.append((attempt, submissions.get(attempt.task_id)))
    for at in range(0, len(ended), limits.BATCH_SIZE):
        await record(tx, ended[at : at + limits.BATCH_SIZE])


def _row(project: str, attempt: Attempt, submission: Attempt | None) -> Row:
    change = submission.change if submission else None
    files = split_diff(change.diff) if change else []
    paths = distinct([path for file in files for path in (file.path, file.renamed_from) if path])
    # The diff names the files. The next scan reads the message and the symbols from git.
    stub: Row = {"at": attempt.ended_at, "accepted": False, "symbols": []}
    commit = None
    if attempt.change and not attempt.change.is_empty:
        commit = MimirCommit.stored(
            uid=attempt.change.head, unread_from=attempt.change.base, paths=paths, **stub
        )
    elif attempt.commit and change and not change.is_empty and attempt.commit != change.head:
        commit = MimirCommit.stored(uid=attempt.commit, paths=[], **stub)
    return {
        "taskId": attempt.task_id,
        "id": attempt.id,
        "commit": commit,
        "search": _search(project, attempt, paths[:_SEARCHED_PATHS]),
    }


def _search(project: str, attempt: Attempt, paths: Sequence[str]) -> Row:
    """An attempt is found by what it said, and by the paths in its change. A worker finds only setbacks."""
    said = attempt.verdict.text if attempt.verdict else attempt.reason or attempt.output
    is_feedback = attempt.outcome is Outcome.REJECTED or (
        attempt.outcome is Outcome.FAILED and attempt.stage is Stage.WORK
    )
    if not (said or is_feedback) or attempt.outcome is Outcome.RELEASED:
        return {}
    readers = set(AgentType) - (set() if is_feedback else {AgentType.WORKER})
    text = redact(said[:_SEARCHED_CHARACTERS])
    title = " ".join([attempt.task_id, attempt.outcome, *paths])
    return MimirAttempt.stored(**searchable(project, NodeKind.ATTEMPT, readers, title, text))
