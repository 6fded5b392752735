"""The coding agents that `--agent` knows. To add one, write a `Program` in a file of its own and list it here."""

from mimir.runner.agents.programs.aider import Aider
from mimir.runner.agents.programs.claude import Claude
from mimir.runner.agents.programs.codex import Codex
from mimir.runner.agents.programs.gemini import Gemini
from mimir.runner.agents.programs.opencode import Opencode
from mimir.runner.agents.programs.program import Program

PROGRAMS: dict[str, type[Program]] = {it.name: it for it in (Claude, Codex, Gemini, Opencode, Aider)}
