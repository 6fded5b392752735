"""The manual's examples run, and what it says of files and limits is so."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from mimir.core.base import limits
from tests.generate import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Stands in for Codex. It does the README's task and the tutorial's, and forgets "off" until it is told.
CODEX = f"""#!{sys.executable} -S
import json, os, sys
from pathlib import Path

briefing, task = sys.stdin.read(), os.environ["MIMIR_TASK_ID"]
source = Path("iniconfig/__init__.py")
METHOD = '''    def getboolean(self, key: str) -> bool:
        words = {{"yes": True, "on": True, "no": False}}
        return words[self[key].lower()]

'''
if os.environ["MIMIR_STAGE"] != "work":
    passed = task != "boolean" or '"off"' in source.read_text()
    feedback = "It meets the criteria." if passed else "The value off raises KeyError."
    answer = json.dumps({{"passed": passed, "feedback": feedback}})
elif task == "greet":
    assert "It prints a greeting" in briefing
    Path("greet.py").write_text('def greet(): print("Hello")\\n')
    Path("test_greet.py").write_text('def test_greet(): __import__("greet").greet()\\n')
    answer = "Added greet."
elif task == "usage":
    assert "getboolean" in briefing
    Path("USAGE.md").write_text('Read a switch with `config["app"].getboolean("debug")`.\\n')
    answer = "Wrote USAGE.md."
elif "off raises KeyError" in briefing:
    source.write_text(source.read_text().replace('"no": False', '"no": False, "off": False'))
    answer = "Added off."
else:
    source.write_text(source.read_text().replace("    def lineof", METHOD + "    def lineof", 1))
    answer = "Added getboolean."
print(json.dumps({{"type": "item.completed", "item": {{"id": "0", "type": "agent_message", "text": answer}}}}))
print(json.dumps({{"type": "turn.completed", "usage": {{"input_tokens": 1000, "output_tokens": 50}}}}))
"""


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)


def run(command, environment, folder):
    done = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def shell(environment, cli, tmp_path):
    """Runs lines in an empty folder, as a reader who has Mimir, pytest and Codex would."""
    folder, codex = tmp_path / "ini", tmp_path / "codex"
    folder.mkdir()
    codex.write_text(CODEX)
    codex.chmod(0o755)
    environment["PATH"] = os.pathsep.join(
        [str(tmp_path), str(Path(sys.executable).parent), environment["PATH"]]
    )
    for who in ("AUTHOR", "COMMITTER"):
        environment |= {f"GIT_{who}_NAME": "A", f"GIT_{who}_EMAIL": "a@example.com"}

    def enter(lines):
        if lines.startswith("mimir ") and not lines.startswith("mimir work"):  # quicker in this process
            done = cli(*shlex.split(lines)[1:], cwd=folder)
            return done.stdout + done.stderr
        return run(["sh", "-ec", f"exec 2>&1\n{lines}"], environment, folder)

    return enter


def steady(text):
    """Without what differs between runs: the time of day and commits' ids."""
    return re.sub(r"\d\d:\d\d:\d\d|\b[0-9a-f]{10}\b", "*", text).strip()


def follow(transcript, shell):
    """Runs each `$` line, which must print the lines below it. A line of `...` stands for any others."""
    for step in re.split(r"^\$ ", transcript, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        printed = shell(command)
        pattern = ".*".join(re.escape(steady(part)) for part in re.split(r"(?m)^\.\.\.$", shown))
        assert re.fullmatch(pattern, steady(printed), re.DOTALL), f"$ {command}\n{printed}"


def test_the_readme_takes_a_task_to_a_merge(shell):
    shell("git init -q; echo __pycache__/ > .gitignore; git add .; git commit -qm Start")
    [start] = examples("README.md", "console")
    install, _, steps = start.partition("\n")
    assert install.startswith("$ pip install")

    follow(steps, shell)
    assert "Hello" in shell("git show mimir/work:greet.py")
    [python] = examples("README.md", "python")
    assert '"status":"done"' in shell(shlex.join([sys.executable, "-c", python]))


def test_the_tutorial_prints_what_it_shows(shell):
    page = (ROOT / "docs/tutorial.md").read_text()
    for _, language, text in re.findall(r"^(`{3,})(\w+)\n(.*?)^\1$", page, re.DOTALL | re.MULTILINE):
        if language == "console":
            follow(text, shell)
        else:
            shell(text)
    assert "getboolean" in shell("cat USAGE.md")


@pytest.mark.parametrize("page", ["docs/api.md", "docs/contexts.md", "docs/conversations.md"])
def test_a_pages_python_runs(page, environment, tmp_path):
    run([sys.executable, "-c", "".join(examples(page, "python"))], environment, tmp_path)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in {*PAGES, *(ROOT / name for name in ("CHANGELOG.md", "CONTRIBUTING.md", "SECURITY.md"))}:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))
    assert broken == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name})" not in PAGES[0].read_text()] == []


def test_the_table_of_limits_is_the_codes():
    rows = re.findall(r"\| ([\d,]+)( MB)? \| `(\w+)` \|", (ROOT / "docs/limits.md").read_text())
    stated = {name: int(number.replace(",", "")) * (limits.MB if unit else 1) for number, unit, name in rows}
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper() and name != "MB"}
