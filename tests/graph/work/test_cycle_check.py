"""A batch is checked for cycles once, however many links it makes."""

import asyncio

import pytest

from mimir import Operation
from mimir.graph.db.connection import Database
from mimir.graph.db.transaction import Graph, Transaction
from mimir.graph.work import batches
from tests.support.helpers import refused


def update(id, **patch):
    return Operation.parse({"taskUpdate": {"id": f"{id}", "patch": patch}})


def plan(count, chained=0):
    links = {n: {"dependencies": [f"{n - 1}"]} for n in range(1, chained)}
    return {"tasks": [{"id": f"{n}", "title": "T"} | links.get(n, {}) for n in range(count)]}


def test_chaining_tasks_reads_each_once(pm, neo4j, project, monkeypatch):
    pm.plan_import(plan(30))
    read, run = [], Transaction.run

    async def counted(tx, name, /, **parameters):
        rows = await run(tx, name, **parameters)
        read.extend(rows if name == "work/tasks/awaited" else ())
        return rows

    async def chain():
        operations = [update(n, dependencies=[f"{n - 1}"]) for n in range(1, 30)]
        async with Database(neo4j) as database:
            await Graph(database, project, pm.me()).write(lambda tx: batches.apply(tx, operations))

    monkeypatch.setattr(Transaction, "run", counted)
    asyncio.run(chain())
    assert len(read) == 30


def test_a_long_cycle_is_blamed_on_its_last_link_and_nothing_is_written(pm):
    pm.plan_import(plan(252, chained=250))
    operations = [update(250, dependencies=["249"]), update(0, dependencies=["250"]), update(251, parent="5")]
    with refused(
        "CYCLE", r"^operations\[1\].taskUpdate: .{60,120} -> \.\.\. -> .{20,40}, 251 links in all\.$"
    ):
        pm.batch_apply(operations)
    assert [pm.task(id).version for id in ("0", "250", "251")] == [1, 1, 1]


@pytest.mark.parametrize("patch", [{"parent": "1"}, {"dependencies": ["1"]}, {"dependencies": ["2"]}])
def test_a_cycle_through_subtasks_is_refused_in_a_batch(patch, pm):
    pm.plan_import(plan(3))
    with refused("CYCLE", r"^operations\[2\]"):
        pm.batch_apply([update(1, parent="0"), update(2, dependencies=["1"]), update(0, **patch)])
    assert pm.task("1").parent is None
