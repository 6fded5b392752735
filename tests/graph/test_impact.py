import pytest

from mimir import ImpactRequest, Indexer, Refused
from mimir.core.base import limits
from tests.support.repositories import Repository

MONEY = "def cents(price):\n    return round(price * 100)\n\n\ndef euros(amount):\n    return amount / 100\n"
CODE = {
    "money.py": MONEY,
    "cart.py": "from money import cents\n\n\ndef total(items):\n    return sum(map(cents, items)) + cents(1)\n",
    "order.py": "from cart import total\n\n\ndef place(items):\n    return total(items)\n",
    "api.py": "from order import place\n\n\ndef post(items):\n    return place(items)\n",
    "app.py": "from api import post\n\n\ndef main():\n    return post([])\n",
    "report.py": "from money import euros\n\n\ndef show():\n    return euros(1)\n",
    "tests/test_shop.py": (
        "from app import main\nfrom cart import total\nfrom money import cents\n\n\n"
        "def test_total():\n    assert total([1]) == cents(2)\n\n\ndef test_main():\n    assert main()\n"
    ),
    "notes.txt": "Words\n",
}


@pytest.fixture
def repository(tmp_path, pm):
    made = Repository(tmp_path)
    made.commit("Start", CODE)
    Indexer(pm).index(tmp_path)
    return made


def reached(client, **request):
    return [(it.name, it.depth) for it in client.impact(ImpactRequest(**request)).callers]


def test_callers_tests_and_tasks(repository, add, cli):
    add("near", files=["order.py"])
    add("far", files=["app.py", "report.py"])
    add("done", files=["cart.py"], status="done")
    found = cli("impact", "money.py", "--symbol", "cents", "--json")
    assert [
        [it[key] for key in ("path", "name", "startLine", "endLine", "depth")] for it in found["callers"]
    ] == [
        ["cart.py", "total", 4, 5, 1],
        ["order.py", "place", 4, 5, 2],
        ["api.py", "post", 4, 5, 3],
    ]
    assert [it["name"] for it in found["tests"]] == ["test_total", "test_main"]
    assert (found["tasks"], found["truncated"]) == (["near"], False)
    assert cli("impact", "money.py", "--depth", "1").stdout.split("\n") == [
        "Impact of cents, euros",
        "Direct callers:",
        "  cart.py: total 4-5",
        "  report.py: show 4-5",
        "Tests:",
        "  tests/test_shop.py: test_total, test_main",
        "Open tasks in these files: far",
        "",
    ]


def test_a_diff_is_placed_whether_the_index_holds_the_code_before_it_or_after(repository, pm):
    (repository.folder / "money.py").write_text(f"import math\n\n\n{MONEY.replace('/ 100', '/ 100.0')}")
    diff = repository.git("diff")
    assert reached(pm, diff=diff) == [("show", 1)]
    Indexer(pm).refresh()
    assert reached(pm, diff=diff) == [("show", 1)]


def test_a_task_goes_by_its_change_where_the_role_may_see_that(repository, add, worker, qc):
    add("a", files=["order.py"])
    change = repository.change("Do a", {"money.py": MONEY.replace("/ 100", "/ 10")})
    worker.task_submit("a", worker.task_claim("a").token, "Done", change)
    assert reached(qc, task_id="a") == [("show", 1)]
    assert reached(worker, task_id="a", depth=1) == [("post", 1)]


def test_a_hub_gives_a_bounded_answer_that_says_so(tmp_path, pm, cli):
    callers = "".join(f"def f{n}():\n    hub()\n" for n in range(limits.IMPACT_CALLERS + 5))
    (tmp_path / "hub.py").write_text(f"def hub():\n    f0()\n{callers}")
    Indexer(pm).index(tmp_path)
    found = pm.impact(ImpactRequest(symbol="hub"))
    assert (len({it.name for it in found.callers}), found.truncated) == (limits.IMPACT_CALLERS, True)
    assert "There is more than this" in cli("impact", "--symbol", "hub").stdout


def test_a_file_with_no_definitions_is_not_called_safe(repository, cli):
    assert (
        cli("impact", "notes.txt").stdout
        == "The index knows no definitions in notes.txt: search for their uses.\n"
    )


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"path": "none.py"}, "none.py is not in the index"),
        ({"path": "cart.py", "symbol": "cents"}, "cart.py defines no symbol cents"),
        ({"diff": "hello"}, "not a diff"),
        ({"path": "cart.py", "task_id": "a"}, "give one of these"),
        ({}, "give one of these"),
    ],
)
def test_a_bad_request_names_its_cause(fields, cause, repository, pm):
    with pytest.raises(Refused, match=cause):
        pm.impact(ImpactRequest.parse(fields))
