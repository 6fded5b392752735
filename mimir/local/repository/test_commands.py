"""Works out how a repository's tests are run, for `mimir init` to propose."""

import re
from pathlib import Path
from typing import NamedTuple


class TestCommand(NamedTuple):
    """Lines for `sh`. They run in a fresh worktree, which holds only what is committed."""

    check: str
    setup: str = ""


_INSTALLERS = {
    "pnpm-lock.yaml": TestCommand("pnpm test", "pnpm install --frozen-lockfile"),
    "yarn.lock": TestCommand("yarn test", "yarn install --frozen-lockfile"),
    "bun.lock": TestCommand("bun run test", "bun install --frozen-lockfile"),
    "package-lock.json": TestCommand("npm test", "npm ci"),
    "package.json": TestCommand("npm test", "npm install --no-package-lock"),
}
_BUILD_FILES = {
    "Cargo.toml": "cargo test",
    "go.mod": "go test ./...",
    "gradlew": "./gradlew test",
    "build.gradle": "gradle test",
    "build.gradle.kts": "gradle test",
    "mvnw": "./mvnw -q test",
    "pom.xml": "mvn -q test",
    "Package.swift": "swift test",
    "mix.exs": "mix test",
    ".rspec": "bundle exec rspec",
}
_PYTHON_TESTS = (
    "test_*.py",
    "test*/test_*.py",
    "test*/*/test_*.py",
    "test*/*_test.py",
    "conftest.py",
    "pytest.ini",
)


def find_test_command(root: Path) -> TestCommand | None:
    def holds(name: str, pattern: bytes) -> bool:
        return (root / name).is_file() and bool(re.search(pattern, (root / name).read_bytes(), re.MULTILINE))

    if holds("package.json", rb'"test"\s*:\s*"(?!echo)'):
        node = next(command for name, command in _INSTALLERS.items() if (root / name).exists())
        return node._replace(check="make test") if holds("Makefile", rb"^test\s*:(?!=)") else node
    if holds("Makefile", rb"^test\s*:(?!=)"):
        return TestCommand("make test")
    if built := next((line for name, line in _BUILD_FILES.items() if (root / name).exists()), None):
        return TestCommand(built)
    if holds("pyproject.toml", rb"^\[tool\.pytest") or any(any(root.glob(it)) for it in _PYTHON_TESTS):
        return TestCommand(f"{_python_tests(root)} -q")
    return None


def _python_tests(root: Path) -> str:
    if (root / "uv.lock").exists():
        return "uv run pytest"
    own = next((name for name in (".venv", "venv") if (root / name / "bin/pytest").exists()), None)
    return f'"$MIMIR_CHECKOUT/{own}/bin/pytest"' if own else "pytest"
