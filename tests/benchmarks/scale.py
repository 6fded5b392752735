"""Speed at 1,000, 10,000 and 100,000 tasks, each figure beside its floor: `make bench`.

Name parts to run only those: python -m tests.benchmarks.scale imports contexts
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from statistics import median

import neo4j
import psutil

from mimir import Client, ContextManager, ContextOptions, NewNote, NotePatch
from mimir.client.transport.documents import document
from mimir.core.base.settings import Settings
from mimir.graph.db.statements import statement
from mimir.local.neo4j.database import LocalDatabase
from mimir.local.process import free_ports
from mimir.local.server.local_server import LocalServer
from tests.benchmarks import plans
from tests.benchmarks.measuring import Http, rate, show, side_by_side, timed

OPTIONS = {"maxNodes": 200, **ContextOptions().dump()}
CONTEXT = """query($id: String!) { taskContext(taskId: $id) {
  context { ... on WorkerContext { taskId title requirements description files dependencies status priority
    workerRole attemptNumber maxRetries errorContext { feedback issues requiredFixes } } }
  metrics { originalSize filteredSize reductionPercent originalTokens filteredTokens fieldsRemoved fieldsRetained }
} }"""
CLAIM = "mutation { taskClaim(leaseSeconds: 86400) { result { taskId token } } }"
PAGE = document("tasks")
BARE_CLAIM = f"""MATCH (p:MimirProject {{id: $project}}) SET p.commits = p.commits + 1 WITH p
    CALL (p) {{ {statement("work/workflow/_next")} }} RETURN lease"""  # outside a CALL it would sort the queue
BARE_LOAD = [
    """UNWIND $tasks AS row CREATE (t:BareTask {project: $project})
       SET t += row {.id, .title, .description, .requirements, .verificationCriteria, .status, .priority}""",
    "UNWIND $paths AS path CREATE (:BareFile {project: $project, id: path})",
    *(
        f"""UNWIND ${name} AS link MATCH (a:BareTask {{project: $project, id: link[0]}})
            MATCH (b:{label} {{project: $project, id: link[1]}}) CREATE (a)-[:{kind}]->(b)"""
        for name, label, kind in [
            ("parent", "BareTask", "UNDER"),
            ("dependencies", "BareTask", "NEEDS"),
            ("files", "BareFile", "EDITS"),
        ]
    ),
]


class Bench:
    """A local install, as a user has it."""

    def __init__(self, home):
        os.environ |= {"MIMIR_HOME": str(home), "MIMIR_RATE_LIMIT": "0"}  # one key sends flat out
        started = timed(lambda: self.mimir("up"))
        print(f"Cold start, with the jars cached and an empty home: {started:.1f} s", flush=True)
        self.database = LocalDatabase(home)
        self.connection = self.database.start()
        self.server = psutil.Process(LocalServer(Settings.load()).pid)
        self.auth = {"auth": ("neo4j", self.connection.password), "notifications_min_severity": "OFF"}
        self.driver = neo4j.GraphDatabase.driver(self.connection.uri, **self.auth)
        self.project = cache(self._project)
        self.print_memory("when idle")

    def mimir(self, *arguments):
        ran = subprocess.run(
            [Path(sys.executable).with_name("mimir"), *arguments], capture_output=True, check=False
        )
        assert ran.returncode == 0, ran.stderr.decode()

    def _project(self, count, name=""):
        client, tasks = Client(project=f"{name}{count}"), plans.tasks(count)
        for start in range(0, count, 25_000):
            client.plan_import({"tasks": tasks[start : start + 25_000]})
        return client

    def http(self, client, role="worker"):
        return Http(client.url, client.key_create(role, role).secret)

    def cypher(self, text, **parameters):
        return self.driver.execute_query(str(text), parameters, database_="neo4j")

    def print_memory(self, when):
        server, database = (
            it.memory_info().rss / 2**20 for it in (self.server, psutil.Process(self.database.pid))
        )
        print(f"Memory {when}: the server {server:.0f} MB, Neo4j {database:.0f} MB", flush=True)

    def imports(self):
        for label in ("BareTask", "BareFile"):
            self.cypher(
                f"CREATE CONSTRAINT IF NOT EXISTS FOR (n:{label}) REQUIRE (n.project, n.id) IS UNIQUE"
            )

        def ours(tasks):
            return lambda _: Client(project=f"import-{time.time_ns()}").plan_import({"tasks": tasks})

        def bare(_):
            links = {
                name: [[task["id"], it] for task in large for it in task.get(name, ())]
                for name in ("dependencies", "files")
            }
            links["parent"] = [[task["id"], task["parent"]] for task in large if "parent" in task]
            parameters = links | {
                "tasks": large,
                "paths": list({it for _, it in links["files"]}),
                "project": str(time.time_ns()),
            }
            with self.driver.session(database="neo4j") as session:
                session.execute_write(lambda tx: [tx.run(step, parameters).consume() for step in BARE_LOAD])

        large = plans.tasks(10_000)
        whole, floor, quarter = side_by_side(ours(large), bare, ours(plans.tasks(2_500)), repeats=3, warm=1)
        show("Importing 10,000 tasks, against a bare UNWIND", whole, floor, "at most 3", "s")
        show("The same, against 2,500 tasks", whole, quarter, "about 4", "s")

    def contexts(self):
        client, cypher = self.project(10_000), statement("contexts/worker")
        http = self.http(client)
        ours, floor = side_by_side(
            lambda turn: http(CONTEXT, id=f"t{turn}"),
            lambda turn: self.cypher(cypher, project="10000", taskIds=[f"t{turn}"], **OPTIONS),
            repeats=1000,
        )
        show("A worker's context over HTTP, against its Cypher", ours, floor, "at most 2.5")

        def in_python(_):
            [row] = self.cypher(
                statement("contexts/pm"), project="10000", taskIds=["t107"], **OPTIONS
            ).records
            whole = row["context"] | {"metadata": json.loads(row["context"]["metadata"])}
            manager.calculate_reduction(whole, manager.filter_for_agent(whole, "worker"))

        def fetch(_):
            http(CONTEXT, id="t107")

        def research(size):
            client.note_update(note.id, NotePatch(text=plans.text(size // 4)[:size]))

        manager, note = ContextManager(), client.note_create(NewNote(title="Research"), ["t107"])
        turns = [
            (research(size), *side_by_side(fetch, repeats=100))[1]
            for _ in range(5)
            for size in (1_000, 1_000_000)
        ]
        show("With 1 MB of research, against 1 kB", median(turns[1::2]), median(turns[::2]), "at most 1.2")
        show(
            "With 1 MB, against measuring the PM's view in Python",
            *side_by_side(fetch, in_python, repeats=20),
            "at most 0.1",
        )

    def command(self):
        self.project(10_000)
        ours, floor = side_by_side(
            lambda _: self.mimir("--project", "10000", "context", "t57", "--role", "worker", "--json"),
            lambda _: subprocess.run([sys.executable, "-c", "import typer, httpx"], check=True),
            repeats=15,
            warm=2,
        )
        show("`mimir context`, against importing typer and httpx", ours, floor, "at most 2")

    def crowd(self):
        client, [port] = self.project(10_000), free_ports(None)
        command = [
            sys.executable,
            "-m",
            "uvicorn",
            "tests.benchmarks.bare:app",
            f"--port={port}",
            "--log-level=error",
        ]
        variables = {"BARE_URI": self.connection.uri, "BARE_PASSWORD": self.connection.password}
        bare = subprocess.Popen(command, env=os.environ | variables)
        agents = [self.http(client) for _ in range(64)]

        def any_task():
            return {"id": f"t{random.randrange(9_000)}"}

        try:
            ours, errors = rate(
                [http.flat_out(CONTEXT, any_task, 60, b"reductionPercent") for http in agents]
            )
            query, http = (
                'query($id: String!) { context(project: "10000", id: $id) }',
                Http(f"http://127.0.0.1:{port}"),
            )
            floor, _ = rate([http.flat_out(query, any_task, 30, b"parts") for _ in agents])
        finally:
            bare.terminate()
        show(
            f"64 agents fetching contexts ({errors} errors), against bare Strawberry",
            ours,
            floor,
            "at least 0.6",
            "/s",
        )
        self.print_memory("after 64 agents")

    def claims(self):
        """The floor is the project's lock and the claim in one statement, with no key, event or HTTP."""
        client, floor_client = Client(project="claims"), Client(project="bare-claims")
        for it in (client, floor_client):
            it.plan_import(
                {"tasks": [{"id": str(n), "title": "T", "files": [f"{n}.py"]} for n in range(40_000)]}
            )
        fixed = {"project": "bare-claims", "stage": "work", "role": None}
        fixed |= {
            "seconds": 86400,
            "actor": "w",
            "token": "t",
            "agentToken": "u",
            "agentKey": "v",
            "key": "k",
        }

        async def bare(seconds):
            async with neo4j.AsyncGraphDatabase.driver(self.connection.uri, **self.auth) as driver:
                count, deadline = 0, time.monotonic() + seconds
                while time.monotonic() < deadline:
                    claimed = await driver.execute_query(BARE_CLAIM, fixed, database_="neo4j")
                    count += len(claimed.records)
                return count, 0

        agents = [self.http(client) for _ in range(16)]
        for _round in range(4):  # all but the last round warm Java up
            ours, errors = rate([http.flat_out(CLAIM, dict, 15, b"token") for http in agents])
            floor, _ = rate([bare(15) for _ in agents])
        show(
            f"16 agents claiming ({errors} errors), against the bare claim", ours, floor, "at least 0.6", "/s"
        )

    def sizes(self):
        clients = [self.project(100_000), self.project(1_000)]
        workers, planners = ([self.http(client, role) for client in clients] for role in ("worker", "pm"))
        for name, actions, repeats in [
            ("A context", [lambda turn, http=http: http(CONTEXT, id=f"t{turn}") for http in workers], 450),
            (
                "A context beside a hub",
                [lambda _, http=http: http(CONTEXT, id="t101") for http in workers],
                100,
            ),
            ("Claiming the next", [lambda _, http=http: http(CLAIM) for http in workers], 20),
            ("A page of 50", [lambda _, http=http: http(PAGE, after="100") for http in planners], 50),
        ]:
            show(
                f"{name} at 100,000 tasks, against 1,000",
                *side_by_side(*actions, repeats=repeats),
                "at most 1.5",
            )

    def stalls(self):
        with tempfile.TemporaryDirectory() as scratch:
            plan, code = Path(scratch, "plan.json"), Path(scratch, "code")
            plan.write_text(json.dumps({"tasks": plans.tasks(25_000, words=180)}))
            self.beside_contexts(
                f"Importing 25,000 tasks ({plan.stat().st_size / 1e6:.0f} MB)",
                lambda: self.mimir("--project", "large", "import", plan),
            )
            time.sleep(3)
            self.print_memory("after that import")

            shutil.copytree(Path(neo4j.__file__).parent, code)
            client = Client(project="code")
            files = [it.relative_to(code).as_posix() for it in code.rglob("*.py")]
            client.plan_import(
                {"tasks": [{"id": "all", "title": "Retry a failed transaction", "files": files}]}
            )
            self.mimir("--project", "code", "index", code)
            brief = partial(client.task_briefing, "all", "worker", 400_000, max_files=len(files))
            self.beside_contexts("Five briefings in a row", lambda: [brief() for _ in range(5)])
            print(f"Each held {brief().tokens:,} tokens.")

    def beside_contexts(self, name, job):
        """Time a job, and the contexts that an agent of another project fetches meanwhile."""
        http, waits = self.http(self.project(1_000)), []
        http(CONTEXT, id="t57")
        with ThreadPoolExecutor() as pool:
            running = pool.submit(timed, job)
            while not running.done():
                waits.append(timed(lambda: http(CONTEXT, id="t57")))
                time.sleep(0.05)
        print(f"{name} took {running.result():.0f} s. Meanwhile contexts took", end=" ")
        print(f"{median(waits) * 1000:.0f} ms at the median and {max(waits):.2f} s at worst.", flush=True)


def main(parts):
    with tempfile.TemporaryDirectory() as home, ExitStack() as stack:
        bench = Bench(Path(home))
        stack.callback(bench.mimir, "down")
        print("| What | Mimir | Floor | Ratio | Target |\n|---|--:|--:|--:|---|")
        for part in parts or ["contexts", "command", "crowd", "claims", "imports", "stalls", "sizes"]:
            getattr(bench, part)()
        bench.print_memory("at the end")
        if not parts:
            time.sleep(150)
            bench.print_memory("after two and a half quiet minutes")


if __name__ == "__main__":
    main(sys.argv[1:])
