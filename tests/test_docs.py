"""The manual's examples run, and what it says of files and limits is so."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from mimir.core.base import limits
from tests.generate import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Stands in for Codex: it does the README's one task, and passes it.
CODEX = f"""#!/bin/sh
grep -q 'It prints a greeting' || exit 1
[ $MIMIR_STAGE = work ] && case=work || case=pass
sed -n 's/^  //p' "{ROOT}/tests/runner/agents/recorded/codex-$case.events"
echo 'def greet(): print("Hello")' > greet.py
echo 'def test_greet(): __import__("greet").greet()' > test_greet.py
"""


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)


def run(command, environment, folder):
    done = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_readme_takes_a_task_to_a_merge(environment, tmp_path):
    repository, codex = tmp_path / "repository", tmp_path / "codex"
    repository.mkdir()
    (repository / ".gitignore").write_text("__pycache__/\n")
    codex.write_text(CODEX)
    codex.chmod(0o755)
    environment["PATH"] = os.pathsep.join(
        [str(tmp_path), str(Path(sys.executable).parent), environment["PATH"]]
    )
    start = "git init -q; git add .; git -c user.name=A -c user.email=a@example.com commit -qm Start\n"

    run(["sh", "-ec", start + "".join(examples("README.md", "sh"))], environment, repository)
    assert "Hello" in run(["git", "show", "mimir/work:greet.py"], environment, repository)
    [python] = examples("README.md", "python")
    assert '"status":"done"' in run([sys.executable, "-c", python], environment, repository)


@pytest.mark.parametrize("page", ["docs/api.md", "docs/contexts.md"])
def test_a_pages_python_runs(page, environment, tmp_path):
    [python] = examples(page, "python")
    run([sys.executable, "-c", python], environment, tmp_path)


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    links = {page: re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()) for page in PAGES}
    assert [
        (page.name, it) for page, found in links.items() for it in found if not (page.parent / it).exists()
    ] == []
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(links[PAGES[0]])


def test_the_table_of_limits_is_the_codes():
    rows = re.findall(r"\| ([\d,]+)( MB)? \| `(\w+)` \|", (ROOT / "docs/limits.md").read_text())
    stated = {name: int(number.replace(",", "")) * (limits.MB if unit else 1) for number, unit, name in rows}
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper() and name != "MB"}
