"""A team works through a plan while its agents, a server and Neo4j are killed, and then its history is audited.

The suite runs a short form. The long one: python -m tests.chaos
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from mimir import Client, Refused, TaskFilter, Unavailable, Verdict
from mimir.local.neo4j.database import LocalDatabase
from mimir.testing.server import ADMIN_KEY, Server

PROJECT = "chaos"
LEASE_SECONDS = 8
STARTS = {"task_claimed", "task_review_claimed"}


def agent(url, key, name, journal):
    """Works or reviews until it is killed, noting each write once the server has acknowledged it."""
    client, chance = Client(url, key, retry_seconds=600), random.Random(name)
    with Path(journal).open("a", buffering=1) as acknowledged:
        while True:
            if (lease := client.task_claim(lease_seconds=LEASE_SECONDS)) is None:
                time.sleep(0.5)
                continue
            text = f"{name} {lease.token}"
            print(json.dumps([lease.task_id, lease.attempt, name, None]), file=acknowledged)
            time.sleep(chance.random() * 0.3)
            with suppress(Refused):
                client.task_heartbeat(lease.task_id, lease.token)
                if lease.stage == "work" and chance.random() < 0.15:
                    client.task_ask(lease.task_id, lease.token, text)
                elif lease.stage == "work":
                    client.task_submit(lease.task_id, lease.token, text)
                else:
                    verdict = Verdict(passed=chance.random() > 0.1, feedback=text)
                    client.task_review(lease.task_id, lease.token, verdict)
                print(json.dumps([lease.task_id, lease.attempt, name, text]), file=acknowledged)


def plan(size):
    """Each task depends on up to two earlier ones, and may be tried ten times, so that few strand the rest."""
    chance = random.Random(1)
    earlier = [chance.sample(range(n), min(n, 2)) if n > size // 8 else [] for n in range(size)]
    tasks = [
        {"id": str(n), "title": "T", "maxRetries": 9, "dependencies": list(map(str, earlier[n]))}
        for n in range(size)
    ]
    return {"tasks": tasks}


class Team:
    def __init__(self, home, servers, workers, reviewers):
        admin = Client(servers[0].url, ADMIN_KEY, PROJECT)
        names = [(f"worker-{n}", "worker") for n in range(workers)] + [
            (f"qc-{n}", "qc") for n in range(reviewers)
        ]
        self.journals = home / "journals"
        self.journals.mkdir()
        self._arguments = {
            name: [servers[n % 2].url, admin.key_create(name, role).secret, name, str(self.journals / name)]
            for n, (name, role) in enumerate(names)
        }
        self._processes = {name: self._start(name) for name in self._arguments}

    def _start(self, name):
        command = [sys.executable, "-m", "tests.chaos", *self._arguments[name]]
        return subprocess.Popen(command, cwd=Path(__file__).parent.parent)

    def crash(self, name):
        self._processes[name].kill()
        self._processes[name].wait()
        self._processes[name] = self._start(name)

    def stop(self):
        for process in self._processes.values():
            process.kill()
            process.wait()

    def acknowledged(self):
        return [
            json.loads(line) for path in self.journals.iterdir() for line in path.read_text().splitlines()
        ]


def answer_questions(pm):
    asked = [it for it in pm.tasks(TaskFilter(status="needs_pm")).items if it.question.startswith("worker-")]
    return [pm.task_retry(task.id, f"Yes, {task.question}") for task in asked]


def run(home, database, tasks, workers, reviewers, rounds):
    """Returns counts of what happened, after asserting that nothing went wrong."""
    connection, kills, watched, chance = database.start(), Counter(), [], random.Random(2)
    with ExitStack() as stack:
        servers = [Server(connection, home).launch() for _ in range(2)]
        clients = [Client(stack.enter_context(server).url, ADMIN_KEY, PROJECT) for server in servers]
        clients[0].plan_import(plan(tasks))
        team = Team(home, servers, workers, reviewers)
        stack.callback(team.stop)

        def crash_server():
            server = chance.choice(servers)
            server.kill()
            server.launch().wait()

        def crash_database():
            psutil.Process(database.pid).kill()
            while database.pid:
                time.sleep(0.05)
            assert database.start() == connection

        disasters = [crash_server, crash_database] * rounds
        while True:
            with suppress(Unavailable):
                client = chance.choice(clients)
                new = client.events(len(watched), first=1000, wait_seconds=1).items
                watched += new
                progress = client.progress()
                if (
                    not answer_questions(client)
                    and progress.state != "working"
                    and progress.cursor == len(watched)
                ):
                    break
                if (
                    new
                    and new[-1].kind in STARTS
                    and kills["agents"] < 4 * rounds * progress.done / tasks + 1
                ):
                    team.crash(new[-1].actor)
                    kills["agents"] += 1
                if disasters and progress.done > tasks * (2 * rounds + 1 - len(disasters)) / (2 * rounds + 2):
                    kills[disasters[0].__name__.removeprefix("crash_")] += 1
                    disasters.pop(0)()
        team.stop()
        history = clients[0].plan_export()
    assert watched == history.events, "a watcher that changed servers missed an event"
    audit(history, team.acknowledged())
    statuses = Counter(task.status.value for task in history.tasks)
    outcomes = Counter(attempt.outcome.value for attempt in history.attempts)
    return {"kills": kills, "tasks": statuses, "attempts": outcomes, "acknowledged": len(team.acknowledged())}


def audit(history, acknowledged):
    dependencies = {task.id: task.dependencies for task in history.tasks}
    leased, done = {}, set()
    for event in (event for event in history.events if event.attempt):
        if event.kind in STARTS:
            assert event.task_id not in leased, f"two live leases at {event}"
            assert done >= set(dependencies[event.task_id]), f"started before its dependencies at {event}"
            leased[event.task_id] = event.attempt
        else:
            assert leased.pop(event.task_id) == event.attempt, f"a result without its lease at {event}"
        if event.to_status == "done":
            done.add(event.task_id)

    attempts = {(attempt.task_id, attempt.id): attempt for attempt in history.attempts}
    for task_id, id, name, text in acknowledged:
        stored = attempts[task_id, id]
        assert stored.agent == name
        said = stored.verdict.feedback if stored.verdict else stored.output or stored.reason
        assert text in (None, said), f"lost {text}"
    for task in history.tasks:
        asked = [it.reason for it in history.attempts if it.task_id == task.id and it.outcome == "asked"]
        assert [it.question for it in task.answers] == asked, f"{task.id} lost an answer, or has one twice"
    assert {task.status for task in history.tasks} <= {"done", "needs_pm"}


def main():
    with tempfile.TemporaryDirectory() as folder:
        database, started = LocalDatabase(Path(folder)), time.monotonic()
        try:
            counts = run(Path(folder), database, tasks=300, workers=16, reviewers=4, rounds=2)
        finally:
            database.stop()
    print(json.dumps(counts | {"seconds": round(time.monotonic() - started)}))


if __name__ == "__main__":
    agent(*sys.argv[1:]) if sys.argv[1:] else main()
