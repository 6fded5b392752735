import asyncio

from mimir import Indexer
from mimir.local.repository.git import Git
from mimir.runner.git.target import Target
from mimir.runner.git.worktrees import Worktrees
from mimir.runner.index_refresh import BranchIndex
from tests.support.repositories import Repository


def test_a_briefing_is_read_again_if_a_scan_from_elsewhere_came_between(pm, tmp_path):
    repository = Repository(tmp_path / "shop")
    repository.commit("Start", {"a.py": "x = 'target'\n"})
    (repository.folder / "a.py").write_text("x = 'uncommitted'\n")
    elsewhere = Indexer(pm)
    elsewhere.index(repository.folder)
    git, warnings, seen = Git.around(repository.folder), [], []
    worktrees = Worktrees(git, tmp_path / "worktrees", warnings.append)
    index = BranchIndex(pm.settings, worktrees, Target(git, "main", warnings.append), warnings.append)

    async def brief():
        if not seen:
            elsewhere.index(repository.folder)
        seen.append(pm.file_views("a.py").text)
        return seen[-1]

    async def run():
        try:
            return await index.read(brief)
        finally:
            await index.aclose()

    assert asyncio.run(run()) == "x = 'target'\n"
    assert (seen, warnings) == (["x = 'uncommitted'\n", "x = 'target'\n"], [])
