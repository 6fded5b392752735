"""The saved queries, as `mimir browser --cypher` prints them, against the API's answers."""

import pytest

from mimir.core.access.roles import AgentType
from mimir.core.base.resources import folder
from mimir.core.contexts.scopes import VIEWS
from mimir.core.work.workflow import Verdict
from mimir.local.neo4j.browser import SavedQuery, cypher
from tests.local.snapshot import PLAN, work

ODD = 'a"b\\u0022$project é😀'


@pytest.fixture(autouse=True)
def plan(admin):
    many = [{"id": f"d{number}", "title": "Done", "status": "done"} for number in range(7)]
    odd = {
        "id": ODD,
        "title": 'Quotes " and\ttabs',
        "description": "日本語\n",
        "workerRole": 'ré"viewer 日本😀',
        "qcRole": "QC",
        "parent": "print",
        "files": [f"src/é{number}.py" for number in range(12)],
        "dependencies": [task["id"] for task in many],
    }
    admin.plan_import({"tasks": [*PLAN["tasks"], *many, odd]})
    work(admin, "parse", Verdict(passed=False, issues=["No"]))


@pytest.fixture
def rows(bolt, project):
    return lambda query, task=None: bolt(cypher(SavedQuery(query), project, task)).records


def test_the_command_prints_each_file_with_the_project_filled_in(cli, bolt):
    assert {path.stem for path in (folder("cypher") / "browser").glob("*.cypher")} == set(SavedQuery)
    found = bolt(cli("browser", "tasks", "--cypher").stdout).records
    links = {(row["task"]["id"], row["link"].type, row["other"]["title"]) for row in found if row["other"]}
    assert len({row["task"]["id"] for row in found}) == 12
    assert {link for link in links if link[0] in ("epic", "total")} == {
        ("epic", "INFORMED_BY", "Rounding"),
        ("total", "SUBTASK_OF", "Invoices"),
        ("total", "DEPENDS_ON", "Parse amounts"),
    }


def test_blockers(rows):
    found = [(row["task"], row["blocker"]) for row in rows("blockers")]
    assert found == [("total", "parse"), ("print", "total"), (ODD, "total")]


@pytest.mark.parametrize("task", [None, "parse", ODD])
def test_roles_shows_what_the_api_does(rows, admin, task):
    [row] = rows("roles", task)
    for role in AgentType:
        context = row[role.lower()] | ({"metadata": {}} if role is AgentType.PM else {})
        assert VIEWS[role].model_validate(context) == admin.task_context(task or "epic", role).context


def test_reduction_agrees_with_the_api_to_the_byte(rows, admin):
    expected = {each.task_id: each.metrics for each in admin.each(admin.validations)}
    assert {
        row["task"]: row.values("pmBytes", "workerBytes", "reductionPercent") for row in rows("reduction")
    } == {
        id: [
            metrics.original_size,
            metrics.filtered_size,
            pytest.approx(metrics.reduction_percent, abs=0.051),
        ]
        for id, metrics in expected.items()
    }
