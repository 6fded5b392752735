"""Seeded teams of agents that misbehave, behind a server that now and then answers 500.

Whatever they do, the target holds exactly the accepted changes, and every byte that they wrote can be found.
"""

import random
import re

import pytest

from tests.runner.watching import PASS, REJECT, is_tidy, merges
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


@pytest.mark.parametrize("seed", range(3))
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
