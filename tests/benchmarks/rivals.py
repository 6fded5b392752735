"""This checkout beside release 0.1.0, CodeGraph and the MCP SDK, in one run. Linux; needs npm and git's history.

    python -m tests.benchmarks.rivals

The briefings are for the sufficiency benchmark's Django issues, each asked once.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from tests.benchmarks import releases
from tests.benchmarks.measuring import Http, show, side_by_side, timed
from tests.generate import ROOT

RELEASE = "a26d1a6"  # 0.1.0
CODEGRAPH = "@colbymchenry/codegraph@1.6.1"
DJANGO = ("Django", "Django-4.0.tar.gz", "d5a8a14da819a8b9237ee4d8c78dfe056ff6e8a7511987be627192225113ee75")
BRIEFING = "query($id: String!) { taskBriefing(taskId: $id, agentType: WORKER) { text } }"
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
HANDSHAKE = [
    {"id": 1, "method": "initialize", "params": HELLO},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
]

run = partial(subprocess.run, check=True, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL)


class Install:
    """Mimir's source at some commit, with a home of its own. Both use this environment's libraries."""

    def __init__(self, source, home):
        self.home = home
        self.environment = os.environ | {"PYTHONPATH": str(source), "MIMIR_HOME": str(home)}
        run([sys.executable, "-m", "compileall", "-q", source / "mimir"])

    def __call__(self, *arguments):
        return run(
            [sys.executable, "-m", "mimir", *arguments], env=self.environment, cwd=self.home.parent
        ).stdout

    def megabytes(self):
        status = json.loads(self("status", "--json"))
        return sum(psutil.Process(status[it]).memory_info().rss for it in ("pid", "databasePid")) / 2**20

    def briefings(self, ids):
        """The seconds that each takes, on a Neo4j that has just started."""
        self("down")
        url = json.loads(self("up", "--json"))["url"]
        http = Http(url, (self.home / "admin.key").read_text().strip())
        return [timed(partial(http, BRIEFING, id=id)) for id in ids]


def codegraph_scan(scratch, code):
    """Seconds for `codegraph init`, with no network but loopback and a home of its own."""
    run(["npm", "install", "--silent", "--prefix", scratch / "codegraph", CODEGRAPH])
    copy = shutil.copytree(code, scratch / "for-codegraph")
    offline = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]
    command = [*offline, scratch / "codegraph/node_modules/.bin/codegraph", "init"]
    return timed(lambda: run(command, cwd=copy, env={"PATH": os.environ["PATH"], "HOME": str(scratch)}))


def list_tools(_):
    command = [sys.executable, "-m", "mimir", "mcp"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        for message in HANDSHAKE:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            reply = json.loads(server.stdout.readline()) if "id" in message else None
        server.kill()
    assert reply["result"]["tools"]


def import_sdk(_):
    run([sys.executable, "-c", "import os, mcp.server.lowlevel, mcp.server.stdio; os._exit(0)"])


def main():
    score, cases = releases.load(releases.arguments(__doc__).parse_args())
    code, cases = score.unpack(*DJANGO), [case for case in cases if case["package"] == "Django"]
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        scratch = Path(folder)
        (scratch / "old").mkdir()
        (plan := scratch / "plan.json").write_text(json.dumps(releases.plan(cases)))
        subprocess.run(
            ["tar", "-xC", scratch / "old"],
            input=run(["git", "archive", RELEASE], cwd=ROOT).stdout,
            check=True,
        )
        figures = []
        for name, source in (("ours", ROOT), ("theirs", scratch / "old")):
            mimir = Install(source, scratch / name)
            stack.callback(mimir, "down")
            start, memory = timed(partial(mimir, "up")), mimir.megabytes()
            mimir("import", plan)
            scan = timed(partial(mimir, "index", code))
            figures.append((start, memory, scan, mimir.briefings([case["id"] for case in cases])))
            mimir("down")
        start, memory, scan, briefings = zip(*figures, strict=True)

        print("| What | Mimir | Against | Ratio | Target |\n|---|--:|--:|--:|---|")
        show("A cold start, against 0.1.0's", *start, "at most 0.6", "s")
        show("Memory when idle, against 0.1.0's", *memory, "at most 0.75", "MB")
        show("A default briefing, against 0.1.0's", *map(median, briefings), "at most 0.5")
        show(
            "The slowest briefing, against their median", max(briefings[0]), median(briefings[0]), "at most 4"
        )
        show("A first scan, against 0.1.0's", *scan, "none", "s")
        show(
            "A first scan, against `codegraph init`",
            scan[0],
            codegraph_scan(scratch, code),
            "at most 0.75",
            "s",
        )
        started = side_by_side(list_tools, import_sdk, repeats=9, warm=1)
        show("`mimir mcp` to its tools, against importing the SDK", *started, "at most 1.2")
        print(releases.machine())


if __name__ == "__main__":
    main()
