import pytest

from mimir import NewNote, Refused, blame


@pytest.fixture
def merged(add, attempt, pm, cart):
    add("epic")
    add("a", requirements="Totals are in cents", parent="epic", verification_criteria="hidden")
    pm.note_create(NewNote(id="why", title="No floats", text="They round", kind="decision"), ["a"])
    pm.note_create(NewNote(id="tax", title="Tax law", text="Per item", shared_with=["worker"]), ["epic"])
    attempt("a", {"cart.py": cart.replace("sum(", "float(")}, feedback="Not floats")
    return attempt("a", {"cart.py": cart.replace("sum(", "cents(")})


def test_a_line_leads_to_its_task_verdicts_and_notes(merged, cli, repository):
    found = cli("blame", "cart.py:6", "--json", cwd=repository.folder)
    assert (found["commit"], found["taskId"], found["requirements"]) == (merged, "a", "Totals are in cents")
    assert [(it["id"], it["title"]) for it in found["notes"]] == [("why", "No floats"), ("tax", "Tax law")]
    assert cli("blame", "cart.py:6", cwd=repository.folder).stdout.split("\n")[1:] == [
        "  Do a",
        "Task a: Task a",
        "Requirements:",
        "  Totals are in cents",
        "Verdicts:",
        "  rejected: Not floats",
        "  passed: Meets the hidden criteria",
        "Notes:",
        "  decision why: No floats | They round",
        "  research tax: Tax law | Per item",
        "",
    ]


def test_a_worker_sees_rejections_and_shared_notes_alone(merged, worker, qc, repository):
    found = blame(worker, repository.folder / "cart.py", 6)
    assert [(it.passed, it.feedback, it.score) for it in found.verdicts] == [
        (False, "Not floats", None),
        (True, "", None),
    ]
    assert [note.id for note in found.notes] == ["tax"]
    assert blame(qc, repository.folder / "cart.py", 6).notes == []


def test_a_worker_is_not_told_of_a_commit_that_is_not_accepted(add, attempt, worker, qc):
    add("a")
    head = attempt("a", {"new.py": "x = 1\n"}, feedback="No")
    assert (worker.provenance(head, "a").task_id, qc.provenance(head[:8]).task_id) == (None, "a")


def test_a_commit_that_no_scan_has_seen_goes_by_its_trailer(add, repository, cli):
    add("a")
    repository.git("checkout", "--quiet", "-b", "side")
    head = repository.commit("By hand\n\nMimir-Task: a", {"src/new.py": "x = 1\n"})
    assert cli("blame", "new.py:1", "--json", cwd=repository.folder / "src")["taskId"] == "a"
    repository.git("checkout", "--quiet", "main")
    assert cli("blame", "src/new.py:1", "--rev", "side", "--json", cwd=repository.folder)["commit"] == head


def test_a_line_of_no_task_or_of_no_commit(pm, repository, cart):
    (repository.folder / "cart.py").write_text(f"# new\n{cart}")
    (repository.folder / "untracked.py").write_text("x = 1\n")
    found = blame(pm, repository.folder / "cart.py", 2)
    assert (found.message, found.author, found.task_id) == ("Start the shop", "Ada", None)
    assert [blame(pm, repository.folder / name, 1).commit for name in ("cart.py", "untracked.py")] == [
        None
    ] * 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["cart.py"], "Give a path and a line"),
        (["cart.py:0"], "from 1 up"),
        (["cart.py:99"], "has only 6 lines"),
        (["none.py:1"], "There is no file none.py"),
        (["cart.py:1", "--rev=--all"], "no revision '--all'"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause, cli, repository):
    assert cause in cli("blame", *arguments, cwd=repository.folder, status=2).stderr


def test_outside_git_there_is_no_blame(pm, tmp_path):
    (tmp_path / "a.py").write_text("x = 1\n")
    with pytest.raises(Refused, match="not in a git checkout"):
        blame(pm, tmp_path / "a.py", 1)
