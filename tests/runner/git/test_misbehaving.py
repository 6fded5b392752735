"""Seeded teams of agents that misbehave, behind a server that now and then answers 500.

Whatever they do, the target holds exactly the accepted changes, and every byte that they wrote can be found.
"""

import random
import re
import signal
from contextlib import suppress

import pytest

from mimir import NewNote, NewTask, Refused, TaskPatch
from tests.runner.watching import PASS, REJECT, eventually, is_tidy, merges
from tests.support.proxy import FlakyProxy

# `put FILE` writes a word of this try's own to a file, and notes that it did.
PRELUDE = """cat > "$OUT/briefing"; id=$MIMIR_TASK_ID
put() { word=WORD-$id-$MIMIR_STAGE-$MIMIR_TRY-$1; echo $word >> "$OUT/written"; echo $word >> $1; }
commit() { git add -A; git commit -qnm "By $id"; }
"""
WORKERS = [
    "put $id.txt",
    "put $id.txt; commit",
    "put $id.txt; exit 1",
    "put $id.txt; kill -9 $$",
    "echo You hit your usage limit",
    "put $id.txt; commit; git update-ref refs/heads/mimir/work HEAD",
    "put $id.txt; commit; git checkout -q --detach main; put $id.txt",
    "put $id.draft; commit; git reset -q --hard HEAD^; put $id.txt",
    "put $id.txt; put $id.log",
    "put $id.txt; git init -q inner; cd inner; put file",
    "put $id.txt; mkdir -p __pycache__; touch __pycache__/x.pyc; git add -f .; commit",
    "put $id.txt; put .env",
]
ACCEPT = 'git diff --name-only $MIMIR_BASE | xargs -r grep -h ^ > "$OUT/accepted-$id"'
REVIEWERS = [
    *[f"{ACCEPT}; {PASS}"] * 4,
    f"{ACCEPT}; put review.txt; commit; git update-ref refs/heads/mimir/work HEAD; {PASS}",
    REJECT,
    "echo 'REJECTED. Do not merge.'",
    """echo '{"type": "text", "part": {"text": "{\\"passed\\": false}"}}'""",
    f'cat "$OUT/briefing"; {PASS}; exit 1',
]


def script(behaviours, chance, ids):
    branches = (f"{id}-{n}) {chance.choice(behaviours)};;" for id in ids for n in range(1, 4))
    return f"{PRELUDE}case $id-$MIMIR_TRY in {' '.join(branches)} esac"


def words(text):
    return set(re.findall(r"WORD-\S+", text))


@pytest.mark.parametrize("seed", range(2))
def test_the_target_holds_what_was_accepted_and_nothing_is_lost(
    start, configure, add, pm, git, server, out, tmp_path, seed
):
    chance, ids = random.Random(seed), [f"t{n}" for n in range(8)]
    (tmp_path / ".gitignore").write_text("*.log\n")
    git("add", ".")
    git("commit", "--quiet", "-m", "Ignore logs")
    for id in ids:
        add(id)
    workers, reviewers = script(WORKERS, chance, ids), script(REVIEWERS, chance, ids)
    configure(worker=workers, qc=reviewers, setup="echo SECRET > .env", check="true", jobs=3, quick=0)

    with FlakyProxy(server.url, lambda _: chance.random() < 0.03) as proxy:
        run = start(MIMIR_URL=proxy.url)
        run.process.wait(300)
    done = {task.id for task in pm.tasks().items if task.status == "done"}
    run.result(0 if len(done) == len(ids) else 1)

    history = git("log", "--patch", "mimir/work")
    accepted = words("".join((out / f"accepted-{id}").read_text() for id in done))
    assert done and sorted(merges(git)) == sorted(done)
    assert words(history) == words(git("grep", "WORD", "mimir/work")) == accepted
    assert "SECRET" not in history and "__pycache__" not in history
    kept = [
        file.read_text(errors="replace")
        for file in out.glob("home/work/*/worktrees/*/kept/**/*")
        if file.is_file()
    ]
    assert words((out / "written").read_text()) <= words("\n".join([git("log", "--all", "--patch"), *kept]))
    assert len(git("worktree", "list").splitlines()) == 1 and is_tidy(git) == (len(done) == len(ids))


@pytest.mark.parametrize("seed", range(2))
def test_whatever_the_pm_changes_done_means_passed_as_it_stands_and_on_the_target(
    start, configure, add, pm, git, out, seed
):
    chance, ids = random.Random(seed), [f"t{n}" for n in range(4)]
    for id, before in zip(ids, [[], [], ["t0"], ["t1"]], strict=True):
        add(id, requirements="TEXT-0", dependencies=before)
    workers = ["put $id.txt"] * 4 + WORKERS[:3]
    reviewers = [f'cp "$OUT/briefing-$id" "$OUT/passed-$id"; {PASS}'] * 4 + [REJECT]
    worker, reviewer = (
        script(it, chance, ids)
        .replace("briefing", "briefing-$MIMIR_TASK_ID", 1)
        .replace("esac", f"*) {it[0]};; esac")
        for it in (workers, reviewers)
    )
    configure(worker=worker, qc=reviewer, check="true", jobs=2, quick=0)
    moves = [
        lambda id, n: pm.task_update(id, TaskPatch(requirements=f"TEXT-{n}")),
        lambda id, n: pm.note_create(NewNote.rule(f"RULE-{n}", [id])),
        lambda id, n: pm.task_split(id, [NewTask(title="Part")]),
        lambda id, n: pm.task_reopen(built_on=n % 2 == 0),
        lambda id, n: pm.task_revert(id, "Not so."),
        lambda id, n: pm.task_retry(id, "Go on."),
    ]
    run, cursor = start("--wait"), 0
    for number, move in enumerate(chance.sample(moves * 2 + moves[:2], 14), 1):
        cursor = pm.events(cursor, wait_seconds=3).cursor
        done = [it.id for it in pm.tasks().items if it.status == "done"]
        with suppress(Refused):
            move(chance.choice(done if done and move is moves[4] else ids), number)
        cursor = pm.events(pm.progress().cursor, wait_seconds=2).cursor
    eventually(lambda: pm.progress().state != "working")
    run.signal(signal.SIGINT)
    run.process.wait(60)

    told = {it.id for it in pm.outdated_tasks().finished}
    done = [it for it in pm.tasks().items if it.status == "done"]
    assert done and "Traceback" not in run.said
    for task in done:
        binding = set(re.findall(r"RULE-\d+", pm.task_briefing(task.id, "qc").text)) | {task.requirements}
        seen = (out / f"passed-{task.id}").read_text()
        assert task.id in told or all(f"{text}\n" in seen for text in binding), task.id
        last = pm.task_submission(task.id).change
        assert words(last.diff) and words(last.diff) <= words(git("show", f"mimir/work:{task.id}.txt"))
