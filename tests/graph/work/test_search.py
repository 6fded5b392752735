import pytest

from mimir import NewNote, NewTask, TaskPatch
from tests.support.helpers import ids


def test_search_finds_parts_of_identifiers_and_ranks_titles_first(pm, worker, add):
    add("body", requirements="Call parseHTTPDate first")
    add("title", title="Parse dates")
    pm.note_create(NewNote(id="note", title="調査", text="日付の解析 parse"))
    assert ids(pm.search("PARSE"))[0] == "title"
    assert ids(pm.search("http")) == ["body"]
    assert ids(pm.search("解析")) == ids(pm.search("parse", kind="note")) == ["note"]
    assert sorted(hit.id for hit in pm.each(pm.search, "parse", first=1)) == ["body", "note", "title"]

    pm.task_update("body", TaskPatch(requirements="Something else"))
    assert (worker.search("http").items, ids(pm.search("http"))) == ([], ["body"])  # as first written


def test_search_keeps_to_its_project(pm, connect, project):
    other = connect(project=f"{project}-other")
    other.note_create(NewNote(id="theirs", title="Zebra"))
    other.task_create(NewTask(title="Zebra"))
    pm.note_create(NewNote(id="ours", title="Zebra"))
    assert ids(pm.search("zebra")) == ["ours"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("causes/solutions", ["a"]),
        ("foo(", ["a"]),
        ("a:b", ["a"]),
        ("AND", ["a"]),
        ('"', []),
        ("", []),
        ("*:* OR terms:/.*/ \\", []),
        ("foo " + " ".join(f"w{n}" for n in range(3000)), ["a"]),
    ],
    ids=lambda value: str(value)[:16],
)
def test_any_text_is_a_query(text, found, pm, add):
    add("a", description="causes and solutions of foo")
    assert ids(pm.search(text)) == found
