import re

from playwright.sync_api import expect

from mimir import NewNote
from mimir.core.compositions.composition import CompositionChange, Owner

TASK = Owner(id="a")


def chosen(page):
    return page.locator(".chosen .path a")


def test_the_whitelist_shows_its_patterns_and_what_was_skipped(checkout, visit, pm, press, submit):
    page = visit("files")
    rows = page.locator(".tree li span")
    expect(rows).to_have_text(["src/", "deep/", "other.py", "greet.py", "README.md"])
    expect(page.get_by_role("region", name="Patterns")).to_contain_text("*.csv")
    expect(page.get_by_role("row", name="logo.dat")).to_contain_text("It is not text")
    press("Edit")
    submit("Save", {"Include": "src/\n"})
    assert (pm.whitelist().include, pm.whitelist().exclude) == (["src/"], ["*.csv"])

    page.get_by_role("button", name="src/").click()
    expect(rows).to_have_text(["src/", "README.md"])
    page.get_by_label("Filter files").fill("GREET")
    expect(rows).to_have_text(["src/", "greet.py"])
    page.get_by_role("link", name="greet.py").click()
    lines = page.locator("[data-line]")
    expect(lines.nth(3)).to_have_class("sig")
    expect(lines.nth(4)).to_have_class("def")
    expect(lines.nth(5).locator(".hljs-string")).to_have_text('"<b>hello</b> & "')
    assert lines.all_text_contents() == (checkout / "src/greet.py").read_text().splitlines()


def test_files_are_chosen_measured_sliced_and_previewed(checkout, visit, pm, press):
    page = visit("composer", id="a")
    page.get_by_label("All files").check()
    page.get_by_label("src/deep/", exact=True).uncheck()
    expect(chosen(page)).to_have_text(["README.md", "src/greet.py"])
    press("Remove README.md")
    views = page.get_by_role("group", name="View of src/greet.py")
    press("Sig", views)
    expect(views.get_by_role("button", pressed=True)).to_have_text("Sig")
    total = pm.composition(TASK).total
    expect(page.locator(".stat strong")).to_have_text(
        [*map(str, [1, total.lines, total.symbols, total.tokens])]
    )

    page.get_by_role("link", name="Slices of src/greet.py").click()
    page.locator("[data-line='7']").drag_to(page.locator("[data-line='6']"))
    page.get_by_label("Tag").fill("core")
    page.get_by_label("Comment").fill("Mind the <b>")
    press("Add slice")
    expect(page.get_by_label("Tag")).to_be_empty()
    page.get_by_label("First line").fill("11")
    page.keyboard.press("Enter")
    press("Edit slice 11")
    page.get_by_label("Last line").fill("12")
    press("Save slice")
    expect(page.get_by_role("button", name="Edit slice 11–12")).to_be_visible()
    (file,) = pm.composition(TASK).files
    slices = [(it.start_line, it.end_line, it.tag, it.comment) for it in file.slices]
    assert (file.view, slices) == ("custom", [(6, 7, "core", "Mind the <b>"), (11, 12, "", "")])
    press("Remove slice 11–12")
    press("Nothing")
    press("Done")

    press("Preview")
    row = page.get_by_role("row", name="Chosen files src/greet.py")
    expect(row.get_by_role("cell")).to_have_text(
        ["Chosen files", "src/greet.py", "slices", "6–7", re.compile(r"\d+")]
    )
    press("QC")
    press("Expanded")
    page.get_by_label("Budget").fill("300")
    briefing = pm.task_briefing("a", "QC", budget=300)
    expect(page.locator(".spent")).to_have_text(f"{briefing.tokens} of 300 tokens")
    assert page.get_by_role("region", name="Exact text").text_content() == briefing.text
    press("Copy")
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == briefing.text
    page.get_by_label("Budget").fill("1")
    expect(page.get_by_role("alert")).to_contain_text("budget")


def test_a_preset_is_saved_loaded_and_mended(checkout, cli, visit, pm, add, press, submit):
    add("b")
    pm.composition_update(TASK, CompositionChange(put=[{"path": "src/greet.py"}, {"path": "README.md"}]))
    page = visit("composer", id="a")
    press("Save as preset")
    submit("Save", {"Name": "core", "Description": "The heart of it"})
    (checkout / "src/greet.py").unlink()
    (checkout / "README.md").unlink()
    cli("index", ".")

    visit("composer", id="b")
    expect(page.get_by_text("No files are chosen")).to_be_visible()
    press("Load preset")
    expect(page.get_by_role("dialog")).to_contain_text("The heart of it")
    submit("Load")
    expect(page.locator(".missing .path")).to_have_text(["src/greet.py", "README.md"])
    press("Remove README.md")
    expect(page.locator(".missing")).to_have_count(1)
    press("Re-path")
    page.get_by_role("combobox", name="New path").fill("other")
    page.keyboard.press("Enter")
    submit("Re-path")
    expect(chosen(page)).to_have_text(["src/deep/other.py"])

    visit("presets")
    expect(page.get_by_role("row", name="core")).to_contain_text("2 missing")
    press("Delete core")
    submit("Delete")
    press("New view preset")
    submit("Save", {"Name": "outline"})
    press("New preset")
    submit("Save", {"Name": "fresh"})
    page.get_by_label("All files").check()
    page.get_by_label("View preset for src/deep/other.py").select_option("outline")
    expect(page.locator(".chosen").get_by_role("button", pressed=True)).to_have_text("Sig")
    assert [(it.name, [file.view for file in it.files]) for it in pm.presets().items] == [("fresh", ["sig"])]
    press("Preview")
    expect(page.get_by_role("row", name="src/deep/other.py")).to_contain_text("sig")


def test_a_worker_reads_the_code_and_its_own_briefing_but_changes_nothing(checkout, visit, admin):
    admin.composition_update(TASK, CompositionChange(put=[{"path": "src/greet.py"}]))
    page = visit("composer", admin.key_create("builder", "worker").secret, id="a")
    expect(chosen(page)).to_have_text(["src/greet.py"])
    expect(page.get_by_role("checkbox")).to_have_count(0)
    expect(page.get_by_role("button", name="Sig", exact=True)).to_be_disabled()
    visit("composer", id="a", tab="preview", role="PM")
    expect(page.get_by_role("group", name="Role").get_by_role("button")).to_have_text(["Worker"])
    expect(visit("files", path="README.md").get_by_role("region", name="Source")).to_contain_text("import os")


def test_the_ledger_gives_each_row_its_own_lines(checkout, visit, pm):
    """A note has no lines, even if it has the name of the file that follows it."""
    pm.note_create(NewNote(title="src/greet.py", text="About it", shared_with=["WORKER"]), task_ids=["a"])
    put = [{"path": "src/greet.py", "base": "name", "slices": [{"startLine": 6, "endLine": 7}]}]
    pm.composition_update(TASK, CompositionChange(put=put))
    page = visit("composer", id="a", tab="preview")
    expect(page.get_by_role("row", name="src/greet.py").locator("td.id")).to_have_text(["", "6–7"])
