import pytest

from mimir import Indexer, Verdict
from tests.support.repositories import Repository

CART = """\
class Cart:
    def add(self, item):
        self.items.append(item)

    def total(self):
        return sum(self.items)
"""


@pytest.fixture
def repository(tmp_path):
    made = Repository(tmp_path / "shop")
    made.commit("Start the shop", {"cart.py": CART, "README.md": "# Shop\n"})
    return made


@pytest.fixture
def scan(pm, repository):
    return lambda: Indexer(pm).index(repository.folder)


@pytest.fixture
def cart():
    return CART


@pytest.fixture
def attempt(worker, qc, repository):
    """Takes a task through one try that changes these files: to a rejection if there is feedback, else a merge."""

    def run(id, files, feedback=None):
        change = repository.change(f"Do {id}\n\nMimir-Task: {id}", files)
        worker.task_submit(id, worker.task_claim(id).token, "Done", change)
        verdict = Verdict(passed=not feedback, feedback=feedback or "Meets the hidden criteria", score=80)
        qc.task_review(id, qc.task_claim(id).token, verdict)
        if not feedback:
            repository.git("merge", "--quiet", "--no-ff", "--message", f"Merge {id}", change.head)
            qc.task_merge(
                id, qc.task_claim(id, stage="merge").token, commit=repository.git("rev-parse", "HEAD")
            )
        return change.head

    return run
