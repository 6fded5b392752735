"""How often a worker's briefing holds every line that the real fix changed.

    python -m tests.benchmarks.sufficiency

A budget of 0 stands for none: those briefings choose their own size, and are also judged by what they point to.
It indexes each release as a project of the server that `mimir` would use, so set MIMIR_HOME to a scratch folder.
A second run finds the indexes up to date. The whole briefing counts against the budget, the task's text too.
"""

import json
import statistics
import time
from itertools import groupby
from pathlib import Path

from mimir import Client, Indexer
from tests.benchmarks import releases


def contexts(score, cases, budgets):
    """(case, snapshot, context) for each case and budget."""
    for archive, group in groupby(sorted(cases, key=lambda it: it["archive"]), lambda it: it["archive"]):
        own = list(group)
        snapshot = score.Snapshot(own[0])
        with Client(project=f"sufficiency-{archive.removesuffix('.tar.gz')}", retry_seconds=60) as client:
            Indexer(client).index(snapshot.root)
            client.plan_import(releases.plan(own))
            for case, budget in ((case, budget) for case in own for budget in budgets):
                started = time.perf_counter()
                briefing = client.task_briefing(case["id"], "worker", budget or None)
                context = {
                    "id": case["id"],
                    "budget": budget,
                    "text": briefing.text,
                    "spans": [span.model_dump(by_alias=False) for span in briefing.spans],
                    "seconds": time.perf_counter() - started,
                }
                yield case, snapshot, context


def outcome(case, context, verdict):
    if verdict["covered"]:
        return "covered"
    if verdict["recall"]:
        return "part of the fix"
    shown = {span["path"] for span in context["spans"]}
    return "right file only" if shown & {gold["path"] for gold in case["gold"]} else "no right file"


def pointers(score, case, context, verdict):
    tests = case.get("gold_tests")
    return {
        "beyond": verdict["tokens"] - score.count_tokens(f"{case['title']}\n{case['description']}"),
        "names a test": any(path in context["text"] for path in tests) if tests else None,
    }


def main():
    parser = releases.arguments(__doc__)
    parser.add_argument("--budgets", type=int, nargs="+", default=[0, 4000, 8000, 16000, 32000])
    parser.add_argument("--out", type=Path, help="write the contexts here, in the scorer's format")
    options = parser.parse_args()
    score, cases = releases.load(options)
    rows = []
    for case, snapshot, context in contexts(score, cases, options.budgets):
        verdict = score.judge(snapshot, case["gold"], context, context["budget"] or 10**6)
        verdict |= pointers(score, case, context, verdict)
        rows.append(context | verdict | {"package": case["package"], "is": outcome(case, context, verdict)})
    if options.out:
        options.out.write_text("".join(json.dumps(row) + "\n" for row in rows))

    def line(label, cell, package=None):
        own = [row for row in rows if package in (None, row["package"])]
        cells = (cell([row for row in own if row["budget"] == budget]) for budget in options.budgets)
        print(f"| {label} | {' | '.join(cells)} |")

    def share(key):
        return lambda rows: (
            f"{100 * statistics.mean([row[key] for row in rows if row[key] is not None] or [0]):.1f}"
        )

    covered = share("covered")

    line("tokens", lambda rows: f"{rows[0]['budget']:,}")
    print("|---|" + "--:|" * len(options.budgets))
    line(f"covered, % of {len(cases)}", covered)
    for package in sorted({case["package"] for case in cases}):
        line(f"{package}, % of {sum(case['package'] == package for case in cases)}", covered, package)
    line("mean tokens beyond the task", lambda rows: f"{statistics.mean(row['beyond'] for row in rows):,.0f}")
    line("every changed file named, %", share("file_hit"))
    line("changed lines shown, %", share("recall"))
    line("a changed test named, %", share("names a test"))
    for kind in ("no right file", "right file only", "part of the fix"):
        line(f"missed: {kind}", lambda rows, kind=kind: str(sum(row["is"] == kind for row in rows)))
    line("over budget, or spans not in the text", lambda rows: str(sum(row["faults"] for row in rows)))
    line("median ms", lambda rows: f"{1000 * statistics.median(row['seconds'] for row in rows):.0f}")
    print(releases.machine())


if __name__ == "__main__":
    main()
