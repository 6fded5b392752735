"""The pytest plugin, as a user's own project meets it."""

import os
import subprocess
import sys

from tests.test_docs import examples


def test_the_manuals_example_passes_in_a_project_of_its_own(neo4j, tmp_path):
    (tmp_path / "test_agent.py").write_text("".join(examples("docs/testing.md", "python")))
    database = {
        f"MIMIR_TEST_{name.removeprefix('MIMIR_')}": value for name, value in neo4j.variables().items()
    }
    command = [sys.executable, "-m", "pytest", "-q"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | database, capture_output=True, text=True)
    assert "1 passed" in done.stdout, done.stdout + done.stderr
