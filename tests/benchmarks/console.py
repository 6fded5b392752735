"""How long the console's pages take with 500 tasks and a large folder indexed.

python -m tests.benchmarks.console FOLDER     uses the projects console-benchmark and -large of your usual server
"""

import os
import random
import shutil
import statistics
import subprocess
import sys

from playwright.sync_api import sync_playwright

from mimir import Client
from tests.benchmarks.measuring import timed

PROJECT, LARGE = "console-benchmark", "console-benchmark-large"


def plan(size):
    chance = random.Random(1)

    def task(n):
        needed = {f"t{chance.randrange(max(0, n - 40), n)}" for _ in range(min(n, 2))}
        status = "done" if n < 120 else "pending"
        return {"id": f"t{n}", "title": f"Step {n}", "status": status, "dependencies": sorted(needed)}

    return {"tasks": [task(n) for n in range(size)]}


def prepare(client, folder):
    client.plan_import(plan(500))
    Client(project=LARGE).plan_import(plan(5000))
    subprocess.run([sys.executable, "-m", "mimir", "--project", PROJECT, "index", folder], check=True)


def steps(page, url, largest):
    def show(address, selector, project=PROJECT):
        page.goto("about:blank")
        page.goto(f"{url}/#/{address}&project={project}")
        page.wait_for_selector(selector)

    def then(action, selector):
        action()
        page.wait_for_selector(selector)

    everything = page.get_by_label("All files")
    return {
        "Open the board": lambda: show("board?", ".card"),
        "Open the board of 5,000": lambda: show("board?", ".card", LARGE),
        "Open the graph": lambda: show("graph?", ".node"),
        "Open the graph of all 500": lambda: show("graph?all=1", ".node"),
        "Open the longest Python file": lambda: show(f"files?path={largest}", "[data-line]"),
        "Open the composer": lambda: show("composer?id=t200", ".tree li"),
        "Filter the whitelist": lambda: then(
            lambda: page.get_by_label("Filter files").fill(largest), ".tree li a"
        ),
        "Choose a file": lambda: then(everything.check, ".chosen"),
        "Choose every file": lambda: then(
            lambda: (page.get_by_label("Filter files").clear(), everything.check()), ".chosen >> nth=1"
        ),
        "Remove one of them": lambda: then(
            page.get_by_role("button", name=f"Remove {largest}").click, ".stats[aria-busy=false]"
        ),
        "Remove them all": lambda: then(page.get_by_text("Remove all").click, ".detail .empty"),
    }


def main(folder):
    client = Client(project=PROJECT)
    prepare(client, folder)
    files = list(client.each(client.index_entries))
    largest = max((it for it in files if it.language == "python"), key=lambda it: it.line_count)
    print(f"{len(files):,} files; {largest.path} has {largest.line_count:,} lines")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(600_000)
        page.goto(f"{client.url}/#/board?project={PROJECT}&ticket={client.key_ticket().secret}")
        page.wait_for_selector(".card")
        actions = steps(page, client.url, largest.path)
        rounds = [[timed(action) for action in actions.values()] for _ in range(3)]
    for name, times in zip(actions, zip(*rounds, strict=True), strict=True):
        print(f"{name:<32}{statistics.median(times):6.2f} s   first {times[0]:6.2f} s")
    print(f"Load average {os.getloadavg()[0]:.1f}")
    client.project_delete(PROJECT)
    Client(project=LARGE).project_delete(LARGE)


if __name__ == "__main__":
    main(sys.argv[1])
