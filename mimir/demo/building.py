"""Has the scripted agents build the sample project, in a git repository made for the purpose."""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

from mimir.client.clients import Client
from mimir.client.code.indexer import Indexer
from mimir.core.base.errors import MimirError
from mimir.core.base.settings import Settings
from mimir.demo.sample import PROJECT
from mimir.local.repository.git import Git
from mimir.runner.agents.process import Command
from mimir.runner.executor import Commands
from mimir.runner.paths import ProjectPaths
from mimir.runner.reports import Observer, Summary
from mimir.runner.settings import WorkSettings
from mimir.runner.team import Team

EXAMPLE = 'report([("Ada", "100", ["Ada", "Bo", "Cy"]), ("Bo", "12.50", ["Bo", "Cy"])])'

_BRANCH = "main"
_FILES = {".gitignore": "__pycache__/\n", "mimir.toml": f'project = "{PROJECT}"\n', "tally/__init__.py": ""}


def new_repository(admin: Client) -> Path:
    """It sits among the project's logs and worktrees, and the last demo's are thrown away with it."""
    if not shutil.which("git"):
        raise MimirError("The rest of the demo needs git, which is not on the PATH.")
    root = ProjectPaths.of(admin.settings, PROJECT).root
    shutil.rmtree(root, ignore_errors=True)
    folder = root / "tally"
    for name, text in _FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    os.chdir(folder)  # the demo may have been started in the last one
    Git(folder)("init", "--quiet", f"--initial-branch={_BRANCH}")
    git = Git.around(folder)
    for setting in (("commit.gpgSign", "false"), ("core.hooksPath", ".git/hooks")):  # not the user's own
        git("config", *setting)
    git("add", "--force", ".")
    git("commit", "--quiet", "--message", "Start tally")
    Indexer(admin).index(git.folder)
    return git.folder


def build(settings: Settings, folder: Path, observer: Observer) -> Summary:
    def agent(role: str) -> Command:
        return Command([sys.executable, "-m", "mimir.demo.agents", role], folder)

    team = Team(
        Commands(agent("worker"), agent("reviewer"), check=agent("check"), reviewing=True),
        WorkSettings(jobs=2, reviewers=1, branch=_BRANCH),
        Git.around(folder),
    )
    return asyncio.run(team.run(settings, observer))


def try_out(folder: Path) -> str:
    """What the merged library prints for EXAMPLE."""
    program = f"from tally.report import report; print({EXAMPLE})"
    return subprocess.check_output([sys.executable, "-E", "-c", program], cwd=folder, text=True).strip()
