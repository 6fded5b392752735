"""Writes this version's export and dump to releases/, for every later version to open.

Run `python -m tests.local.snapshot` once for a release. Never rewrite the files of an earlier one.
"""

import json
import tempfile
from pathlib import Path

import mimir
from mimir.client.code.indexer import Indexer
from mimir.core.base.settings import Settings
from mimir.core.work.workflow import Verdict
from tests.local.homes import Home

RELEASES = Path(__file__).parent / "releases"
PROJECT = "snapshot"
PLAN = {
    "tasks": [
        {
            "id": "epic",
            "title": "Invoices",
            "research": [{"title": "Rounding", "text": "Half to even: 2.5 → 2."}],
        },
        {
            "id": "parse",
            "title": "Parse amounts",
            "parent": "epic",
            "files": ["money.py"],
            "priority": "high",
        },
        {
            "id": "total",
            "title": "Total an invoice",
            "requirements": "Sum the lines in cents.",
            "verificationCriteria": "€0.10 and €0.20 make €0.30.",
            "parent": "epic",
            "dependencies": ["parse"],
            "metadata": {"a": {"b": 1}, "c": [1, "x", None]},
        },
        {"id": "print", "title": "Print an invoice", "dependencies": ["total"]},
    ]
}


def work(admin, id, verdict):
    """One attempt at a task, and its review."""
    admin.task_submit(id, admin.task_claim(id).token, f"Wrote {id}.")
    with mimir.Client(admin.url, admin.key_create(f"qc-{id}", "qc").secret, admin.settings.project) as qc:
        qc.task_review(id, qc.task_claim(id).token, verdict)


def fill(admin, code):
    admin.plan_import(PLAN)
    work(admin, "parse", Verdict(passed=True))
    work(admin, "total", Verdict(passed=False, feedback="Uses floats."))
    admin.memory_remember("Amounts are whole cents.", key="amounts")
    admin.conversation_append("chat", [{"role": "user", "content": "How do we round?"}])
    code.mkdir()
    (code / "money.py").write_text("def parse(text):\n    return int(text.replace('.', ''))\n")
    Indexer(admin).index(code)


def main():
    with tempfile.TemporaryDirectory() as folder, Home(Path(folder, "home"), MIMIR_PROJECT=PROJECT) as home:
        with mimir.Client(settings=Settings(home=home.path, project=PROJECT)) as admin:
            fill(admin, Path(folder, "code"))
        export = json.dumps(home("export", "--json"), ensure_ascii=False, indent=1)
        (RELEASES / f"{mimir.__version__}.json").write_text(export + "\n", encoding="utf-8")
        home("down")
        home("backup", "--force", RELEASES / f"{mimir.__version__}.dump")


if __name__ == "__main__":
    main()
