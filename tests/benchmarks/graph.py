"""Times `impact` and `blame` on Django beside a context fetch, and again among 20,000 unrelated tasks.

    python -m tests.benchmarks.graph

It uses the server that `mimir` would use, so set MIMIR_HOME to a scratch folder. The release has no history, so
100 tasks each commit a line to one of its files. Impact starts from 300 functions, chosen at random.
"""

import random
import shutil
import tempfile
import uuid
from pathlib import Path

import mimir
from mimir.core.code.outline import CALLABLE
from mimir.core.code.parsing import parse
from tests.benchmarks import plans, releases
from tests.benchmarks.index import DJANGO
from tests.benchmarks.measuring import side_by_side
from tests.support.repositories import Repository


def measure(client, root, functions, commits):
    def impact(turn):
        path, name = functions[turn % len(functions)]
        client.impact(mimir.ImpactRequest(path=path, symbol=name, depth=3))

    actions = {
        "a context": lambda turn: client.task_context(f"edit{turn % 100}", "worker"),
        "impact": impact,
        "provenance": lambda turn: client.provenance(commits[turn % 100][0]),
        "blame, with git": lambda turn: mimir.blame(client, root / commits[turn % 100][1], 1),
    }
    times = side_by_side(*actions.values())
    for name, taken in zip(actions, times, strict=True):
        print(f"  {name}: {1000 * taken:.1f} ms, {taken / times[0]:.2f} times a context")


def main():
    score, _ = releases.load(releases.arguments(__doc__).parse_args())
    chance, project = random.Random(1), f"graph-{uuid.uuid4().hex[:8]}"
    with tempfile.TemporaryDirectory() as scratch, mimir.Client(project=project) as client:
        root = Path(shutil.copytree(score.unpack(*DJANGO), f"{scratch}/django"))
        texts = {str(it.relative_to(root)): it.read_text() for it in sorted(root.glob("django/**/*.py"))}
        symbols = [(path, it) for path, text in texts.items() for it in parse(path, text).symbols]
        functions = chance.sample([(path, it.name) for path, it in symbols if it.kind in CALLABLE], 300)
        repository, commits, tasks = Repository(root), [], []
        repository.commit("Start", {})
        for n, (path, _) in enumerate(functions[:100]):
            message, text = f"Edit\n\nMimir-Task: edit{n}", f"# Edit {n}\n{texts[path]}"
            commits.append((repository.commit(message, {path: text}), path))
            tasks.append(
                {"id": f"edit{n}", "title": "Edit", "requirements": plans.text(100), "files": [path]}
            )
        try:
            client.plan_import({"tasks": tasks})
            mimir.Indexer(client).index(root)
            print("100 tasks")
            measure(client, root, functions, commits)
            client.plan_import({"tasks": plans.tasks(20_000, words=10)})
            print(f"20,100 tasks ({releases.machine()})")
            measure(client, root, functions, commits)
        finally:
            client.project_delete(project)


if __name__ == "__main__":
    main()
