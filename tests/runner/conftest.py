"""Runs of `mimir work` as real processes, whose agents are shell scripts."""

import json
import os
import signal
import subprocess
import sys

import pytest
import tomlkit

from mimir.core.access.projects import ProjectPatch
from tests.runner.watching import eventually, steps


class Run:
    """`mimir work --json` in the background."""

    def __init__(self, arguments, folder, environment, said):
        self._said = said
        with said.open("w") as stderr:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "mimir", "work", "--json", *map(str, arguments)],
                cwd=folder,
                env=environment,
                stdout=subprocess.PIPE,
                stderr=stderr,
                start_new_session=True,
            )

    @property
    def said(self):
        return self._said.read_text()

    def says(self, text):
        eventually(lambda: text in self.said or self.process.poll() is not None)
        assert text in self.said

    def result(self, status=0):
        output, _ = self.process.communicate(timeout=180)
        assert "Traceback" not in self.said, self.said
        assert self.process.returncode == status, self.said
        return json.loads(output)

    def signal(self, number):
        """To its whole group, as a terminal sends Ctrl-C."""
        os.killpg(self.process.pid, number)

    def kill(self):
        self.signal(signal.SIGKILL)
        self.process.communicate()


@pytest.fixture
def out(tmp_path_factory):
    """A folder that agents reach as $OUT, to leave evidence in and to wait for files in."""
    return tmp_path_factory.mktemp("out")


@pytest.fixture
def environment(environment, out):
    """Git knows no author here, and none of the user's configuration."""
    clean = {name: value for name, value in environment.items() if not name.startswith("GIT_")}
    git = {"GIT_CONFIG_GLOBAL": str(out / "gitconfig"), "GIT_CONFIG_NOSYSTEM": "1"}
    (out / "gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    return clean | git | {"OUT": str(out), "MIMIR_HOME": str(out / "home")}


@pytest.fixture
def start(environment, tmp_path, out):
    runs = []

    def begin(*arguments, script=None, cwd=tmp_path, **variables):
        command = ["--", "sh", "-c", script] if script else []
        runs.append(Run([*arguments, *command], cwd, environment | variables, out / f"run-{len(runs)}.txt"))
        return runs[-1]

    yield begin
    for run in runs:
        if run.process.poll() is None:
            run.kill()


@pytest.fixture
def unreviewed(pm):
    pm.project_update(ProjectPatch(review=False))


@pytest.fixture
def configure(tmp_path):
    def write(**settings):
        (tmp_path / "mimir.toml").write_text(tomlkit.dumps({"work": settings}))

    return write


@pytest.fixture
def git(tmp_path, environment):
    """Git in the user's checkout, which has one commit on `main`."""

    def run(*arguments, cwd=tmp_path):
        command = ["git", "-c", "user.name=Ada", "-c", "user.email=ada@example.com", *arguments]
        return subprocess.check_output(command, cwd=cwd, env=environment, text=True).rstrip("\n")

    run("init", "--quiet", "--initial-branch=main")
    for name in ("notes.txt", "staged.txt", "shared.txt"):
        (tmp_path / name).write_text("start\n")
    run("add", ".")
    run("commit", "--quiet", "-m", "Start")
    return run


@pytest.fixture
def dirty(git, tmp_path):
    """Leaves uncommitted work of every kind, and gives a function that describes it."""
    for name in ("notes.txt", "staged.txt", "untracked.txt"):
        (tmp_path / name).write_text("mine\n")
    git("add", "staged.txt")
    return lambda: (git("status", "--short"), git("diff"), git("diff", "--cached"), git("stash", "list"))


@pytest.fixture
def run(cli, configure):
    """One whole run of the commands that are given. It must exit with `status`, and gives its steps."""

    def work(*arguments, status=0, **settings):
        configure(**{"quick": 0} | settings)
        return steps(cli("work", "--json", *arguments, status=status))

    return work
