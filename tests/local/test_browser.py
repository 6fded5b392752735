"""The saved queries, as `mimir browser --cypher` prints them, against the API's answers."""

import pytest

from mimir import Indexer
from mimir.core.access.roles import AgentType
from mimir.core.base.resources import folder
from mimir.core.contexts.scopes import VIEWS
from mimir.core.work.workflow import Verdict
from mimir.local.neo4j.browser import SavedQuery, cypher
from tests.local.snapshot import PLAN, work
from tests.support.repositories import Repository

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
    files = (folder("cypher") / "browser").glob("*.cypher")
    assert {path.stem.upper() for path in files} == set(SavedQuery.__members__)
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


def test_the_critical_path_is_that_of_the_schedule(rows, admin):
    assert [row["id"] for row in rows("critical-path")] == admin.schedule().critical_path
    assert admin.schedule().critical_path == ["parse", "total", ODD, "print"]


def test_blame_impact_and_hot_spots(cli, bolt, tmp_path, pm, worker, qc, add):
    def rows(*arguments):
        return bolt(cli("browser", *arguments, "--cypher").stdout).records

    repository = Repository(tmp_path)
    code = "def low():\n    return 1\n\n\ndef high():\n    return low()\n"
    first = repository.commit(
        "Start", {"a.py": code, "b.py": "from a import high\n\n\ndef top():\n    high()\n"}
    )
    add("fix")
    for number, passed in enumerate([False, False, True], 2):
        change = repository.change("Fix", {"a.py": code.replace("1", str(number)), f"try{number}.py": ""})
        worker.task_submit("fix", worker.task_claim("fix").token, "Done", change)
        qc.task_review("fix", qc.task_claim("fix").token, Verdict(passed=passed))
    qc.task_merge("fix", qc.task_claim("fix", stage="merge").token, commit=change.head)
    Indexer(pm).index(tmp_path)

    assert {(row["id"], row["taskId"]) for row in rows("blame", "--path", "a.py")} == {
        (change.head, "fix"),
        (first, None),
    }
    assert [row["subject"] for row in rows("blame", "--path", "a.py", "--symbol", "low")] == ["Fix"]
    found = rows("impact", "--path", "a.py", "--symbol", "low")
    assert [row.values("file", "name", "depth") for row in found] == [["a.py", "high", 1], ["b.py", "top", 2]]
    hot = [row.values("file", "rejections", "tasks") for row in rows("hot-spots")]
    assert hot[0] == ["a.py", 2, ["fix"]]
    assert {row[0] for row in hot if row[2] == ["fix"]} == {"a.py", "try2.py", "try3.py"}
    assert "give --path" in cli("browser", "impact", "--cypher", status=2).stderr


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
