"""What a person typed or chose is kept, or they are asked, and can undo."""

import pytest
from playwright.sync_api import expect

from mimir import CompositionChange, Owner, TaskPatch, ViewPreset

A, PRESET = Owner(id="a"), Owner(kind="preset", id="p")
GREET = "src/greet.py"


def sliced(path, line, tag):
    return {"path": path, "addSlices": [{"startLine": line, "endLine": line, "tag": tag}]}


@pytest.fixture
def compose(checkout, pm):
    return lambda owner, *put: pm.composition_update(owner, CompositionChange(put=list(put)))


@pytest.fixture
def tags(pm):
    return lambda owner=A: {it.path: [each.tag for each in it.slices] for it in pm.composition(owner).files}


def badges(page):
    return page.locator(".chosen .path .badge.accent")


def test_removing_all_and_loading_a_preset_can_be_undone(compose, tags, pm, visit, press, submit):
    pm.preset_save("p")
    compose(PRESET, sliced(GREET, 11, "theirs"), {"path": "README.md"})
    compose(A, sliced(GREET, 6, "mine"))
    page = visit("composer", id="a")
    press("Load preset")
    submit("Load")
    assert tags() == {GREET: ["mine", "theirs"], "README.md": []}
    press("Remove all")
    expect(page.get_by_text("No files are chosen")).to_be_visible()
    press("Undo")
    expect(badges(page)).to_have_text(["6 mine", "11 theirs"])
    press("Undo")
    expect(badges(page)).to_have_text(["6 mine"])
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()

    press("Load preset")
    page.get_by_label("Keep the 1 file chosen already").uncheck()
    submit("Load")
    expect(badges(page)).to_have_text(["11 theirs"])
    press("Undo")
    expect(badges(page)).to_have_text(["6 mine"])


def test_a_subtask_keeps_its_parents_slices_under_a_preset_and_an_edit_is_asked_about(
    compose, tags, add, pm, visit, press, submit
):
    add("a.1", parent="a")
    pm.preset_save("p")
    compose(PRESET, sliced(GREET, 11, "preset"))
    compose(A, sliced(GREET, 6, "parent"))
    page = visit("composer", id="a.1")
    press("Load preset")
    expect(page.get_by_label("Preset", exact=True)).to_be_visible()
    submit("Load")
    assert tags(Owner(id="a.1")) == {GREET: ["parent", "preset"]}

    visit("composer", id="a.1", path=GREET)
    press("Edit slice 6")
    page.get_by_label("Comment").fill("Half a thought")
    press("Edit slice 11")  # the question is dismissed
    expect(page.get_by_label("Comment")).to_have_value("Half a thought")


def test_a_stale_tab_adds_to_what_another_did_and_overwrites_none_of_it(compose, tags, pm, visit, press):
    pm.preset_save("p")  # a preset's edits are no events, so the page stays stale
    compose(PRESET, sliced(GREET, 6, "first"))
    page = visit("composer", kind="preset", id="p", path=GREET)
    page.get_by_label("First line").fill("7")
    page.get_by_label("Tag").fill("here")
    compose(PRESET, sliced(GREET, 11, "elsewhere"))
    press("Add slice")
    expect(page.get_by_role("button", name="Remove slice 11")).to_be_enabled()

    compose(PRESET, sliced(GREET, 12, "later"))
    press("Remove slice 6")
    expect(page.get_by_text("changed elsewhere, so nothing was saved")).to_be_visible()
    expect(page.get_by_role("button", name="Remove slice 12")).to_be_visible()
    assert tags(PRESET) == {GREET: ["first", "here", "elsewhere", "later"]}


def test_a_name_in_use_is_asked_about_and_its_preset_comes_back(compose, tags, pm, visit, press, submit):
    pm.preset_save("p", description="The old one")
    compose(PRESET, sliced(GREET, 11, "old"))
    compose(A, {"path": "README.md"})
    pm.view_preset_save(ViewPreset(name="outline", view="def"))
    page = visit("composer", id="a")
    press("Save as preset")
    page.get_by_label("Name").fill("p")
    page.get_by_label("Description").fill("The new one")
    press("Save")
    expect(page.get_by_role("alert")).to_contain_text("There is a preset of that name already")
    submit("Replace it")
    assert tags(PRESET) == {"README.md": []}
    press("Undo", page.locator(".toast"))
    expect(page.get_by_text("Undone.")).to_be_visible()
    assert (tags(PRESET), pm.presets().items[0].description) == ({GREET: ["old"]}, "The old one")

    visit("presets")
    press("New view preset")
    page.get_by_label("Name").fill("outline")
    press("Save")
    expect(page.get_by_role("button", name="Replace it")).to_be_visible()
    assert pm.view_presets().items[0].view == "def"


def test_a_view_preset_holds_slices_and_goes_to_many_files(compose, tags, visit, press, submit):
    compose(A, sliced(GREET, 6, "mine"), {"path": "src/deep/other.py"}, {"path": "README.md"})
    page = visit("presets")
    press("New view preset")
    press("Add slice")
    submit("Save", {"Name": "heads", "First line": "1", "Last line": "2", "Tag": "imports"})
    visit("composer", id="a")
    press("Apply a view preset")
    submit("Apply", {"Only paths that hold": ".py"})
    expect(badges(page)).to_have_count(3)
    assert tags() == {GREET: ["imports", "mine"], "src/deep/other.py": ["imports"], "README.md": []}


def test_a_typed_dependency_is_taken_or_asked_about(visit, add, pm, press, submit):
    add("a")
    page = visit("board")
    press("New task")
    page.get_by_label("Title").fill("Next")
    needs = page.get_by_role("combobox", name="Depends on")
    needs.fill("nothing like it")
    press("Create")
    expect(needs).to_have_accessible_description("Choose “nothing like it” from the list, or clear it.")
    needs.fill("a")
    submit("Create")
    assert pm.task("1").dependencies == ["a"]


def test_a_filled_form_outlasts_escape_and_a_reload_until_it_is_discarded(visit, press):
    page = visit("board")
    press("New task")
    title = page.get_by_label("Title")
    title.fill("Half a thought")
    for _ in range(3):  # the question is dismissed each time
        page.keyboard.press("Escape")
    expect(title).to_have_value("Half a thought")
    page.reload()
    press("New task")
    expect(title).to_have_value("Half a thought")

    page.once("dialog", lambda question: question.accept())
    page.keyboard.press("Escape")
    press("New task")
    expect(title).to_be_empty()


def test_a_restored_draft_warns_before_it_overwrites_a_later_edit(visit, add, pm, press, submit):
    add("a")
    page = visit("board", task="a")
    press("Edit")
    page.get_by_label("Description").fill("Mine")
    pm.task_update("a", TaskPatch(description="Theirs"))
    page.reload()
    press("Edit")
    press("Save")
    expect(page.get_by_role("alert")).to_contain_text("This changed while you were editing")
    submit("Save")
    assert pm.task("a").description == "Mine"


def test_a_write_whose_reply_is_lost_happens_once(visit, pm, press, submit):
    def lose_the_reply(route):
        if "taskCreate" not in route.request.post_data:
            return route.continue_()
        route.fetch()
        return route.abort()

    page = visit("board")
    press("New task")
    page.get_by_label("Title").fill("Once")
    page.route("**/graphql", lose_the_reply)
    press("Create")
    expect(page.get_by_role("alert")).to_contain_text("not answering")
    page.unroute_all(behavior="ignoreErrors")
    submit("Create")
    assert [task.title for task in pm.tasks().items] == ["Once"]

    press("Close")
    press("New task")
    submit("Create", {"Title": "Once"})
    assert len(pm.tasks().items) == 2
