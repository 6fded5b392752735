"""Running the project: what blocks what, ending tasks, rules, and what a change touches."""

import json

import pytest
from playwright.sync_api import expect

from mimir import AgentRun, Change, ModelUsage, NewNote, TaskPatch, Verdict

DIFF = "diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-old\n+new\n"


def rows(scope, title):
    return scope.get_by_role("region", name=title, exact=True).get_by_role("listitem")


def cards(page, column):
    return page.get_by_role("region", name=column, exact=True).locator(".card .id")


def test_focus_shows_every_blocker_and_the_critical_path(visit, add):
    add("far")
    add("near", dependencies=["far"])
    add("side")
    add("whole")
    add("whole.1", parent="whole", dependencies=["near"])
    add("epic", dependencies=["whole", "side"])
    add("goal", parent="epic")
    page = visit("graph", focus="goal")
    blockers = [
        "whole Task whole",
        "side Task side",
        "whole.1 Task whole.1",
        "near Task near",
        "far Task far",
    ]
    expect(rows(page, "Waits for").get_by_role("link")).to_contain_text(blockers[2:])
    expect(rows(page, "Waits for")).to_have_count(5)
    expect(rows(page, "What is next")).to_have_text(["side Task sideReady", "far Task farReady"])
    expect(rows(page, "Critical path").locator(".id")).to_have_text(
        ["far", "near", "whole.1", "whole", "goal"]
    )
    expect(page.locator(".node.critical")).to_have_count(5)

    visit("graph", critical="1", task="near")
    expect(rows(page, "Critical path").locator(".id").first).to_have_text("far")
    expect(rows(page.get_by_role("dialog"), "Waits for")).to_contain_text(["far Task far"])


def test_a_change_fetches_only_the_tasks_around_it(visit, pm, add):
    pm.plan_import({"tasks": [{"id": f"t{n}", "title": "Step", "status": "done"} for n in range(200)]})
    add("a")
    add("b", dependencies=["a"])
    add("c")
    add("c.1", parent="c")
    page, fetched = visit("board"), set()
    expect(cards(page, "Blocked")).to_have_text(["b", "c"])

    def note(response):
        if "taskSummaries" in (response.request.post_data or ""):
            fetched.update(it["id"] for it in json.loads(response.text())["data"]["taskSummaries"])

    page.on("response", note)
    pm.task_delete("a")
    expect(cards(page, "Ready")).to_have_text(["b", "c.1"])
    pm.task_update("c.1", TaskPatch(parent="b"))
    expect(cards(page, "Ready")).to_have_text(["c", "c.1"])
    assert fetched == {"b", "c", "c.1"}


def test_a_lease_that_ran_out_does_not_look_held(visit, add, worker):
    add("a")
    page = visit("board")
    expect(cards(page, "Ready")).to_have_text(["a"])
    worker.task_claim("a", lease_seconds=600)
    expect(page.locator(".card footer")).to_have_text("worker")
    page.route("**/graphql", lambda route: route.abort())  # as when the server is not there to end it
    page.clock.install()
    page.get_by_label("Filter tasks").fill("a")
    page.clock.fast_forward(700_000)
    expect(page.locator(".card footer")).to_have_text("Lease ran out")
    expect(page.get_by_role("list", name="Leases")).to_contain_text("worker lost its lease on a")


def test_the_palette_finds_the_start_of_a_word_and_enter_waits_for_it(visit, add):
    add("a", description="about walruses")
    add("b", description="about penguins")
    page = visit("board")
    page.get_by_role("button", name="Search").click()
    box = page.get_by_role("combobox", name="Search")
    box.fill("walr")
    expect(page.get_by_role("option")).to_contain_text(["Task a"])
    box.fill("peng")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog", name="Task b")).to_be_visible()


def test_a_task_is_deferred_marked_done_and_deleted_from_its_page(visit, add, pm, worker, press, submit):
    add("a")
    add("b")
    add("b.1", parent="b")
    worker.task_submit("a", worker.task_claim("a").token, "Built", Change(base="1", head="2", diff=DIFF))
    page = visit("board", task="a")
    press("Mark done")
    expect(page.get_by_label("What was done")).to_be_visible()
    press("Mark done")
    page.get_by_label("Its change").select_option("leave")
    submit("Mark done", {"What was done": "By hand"})
    assert (pm.task("a").status, pm.task("a").worker_output) == ("done", "By hand")

    visit("board", task="b")
    expect(page.get_by_role("heading", name="Task b", exact=True)).to_be_visible()
    press("Defer")
    expect(cards(page, "Deferred")).to_have_text(["b"])
    press("Delete")
    expect(page.locator("dialog form")).to_contain_text("1 subtask")
    submit("Delete")
    expect(page.locator(".card .id")).to_have_text(["a"])


def test_the_inbox_says_who_why_and_since_when(visit, add, pm, worker, qc):
    add("asked")
    add("spent", max_retries=0)
    worker.task_ask("asked", worker.task_claim("asked").token, "Which way?")
    worker.task_submit("spent", worker.task_claim("spent").token, "Built")
    qc.task_review("spent", qc.task_claim("spent").token, Verdict(passed=False, feedback="No"))
    pm.task_update("asked", TaskPatch(priority="high"))
    expect(visit("inbox").locator(".reason")).to_have_text(
        ["worker asked a question, just now.", "qc rejected its last try, just now."]
    )


def test_an_error_stands_beside_its_field_in_plain_words(visit, add, press):
    add("a")
    add("b", dependencies=["a"])
    page = visit("board", task="a")
    press("Edit")
    title = page.get_by_label("Title")
    title.fill("  ")
    press("Save")
    expect(title).to_have_accessible_description("This must not be blank.")
    expect(title).to_be_focused()
    title.fill("Fine")
    page.get_by_role("combobox", name="Depends on").fill("b")
    press("Save")
    expect(page.locator(".picker .problem")).to_contain_text("would close a cycle")


def test_markdown_is_rendered_and_brings_no_markup_of_its_own(visit, pm):
    text = """# Plan
**Bold** and `a<b>` of List<String> in __init__.py, src/*.py or lib/*.py
- [x] one
- [site](https://example.com) [run](javascript:alert(1)) ![picture](https://example.com/x.png)

<script>alert(1)</script>

| A |
|---|
| 1 |

```
<i>code</i>
```
"""
    pm.note_create(NewNote(title="Notes", text=text))
    prose = visit("notes").locator("article .prose")
    expect(prose.locator("strong")).to_have_text("Bold")
    expect(prose).to_contain_text("in __init__.py, src/*.py or lib/*.py")
    made = set(prose.locator("*").evaluate_all("all => all.map((it) => it.localName)"))
    assert made == {
        "h3",
        "p",
        "strong",
        "code",
        "ul",
        "li",
        "a",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
        "pre",
    }
    assert prose.locator("a").evaluate_all("all => all.map((it) => it.href)") == ["https://example.com/"]
    for kept in (
        "List<String>",
        "☑ one",
        "<script>alert(1)</script>",
        "[run](javascript:alert(1))",
        "<i>code</i>",
    ):
        expect(prose).to_contain_text(kept)


def test_a_rule_shows_what_it_binds_and_a_change_what_it_touches(visit, add, pm, worker, press, submit):
    add("done", files=["prices.py"])
    add("next", dependencies=["done"])
    add("later", files=["prices.py"])
    pm.task_close("done")
    worker.task_claim("next")
    page = visit("rules")
    press("New rule")
    page.get_by_label("Title").fill("No floats")
    page.get_by_label("Files that it binds").fill("prices.py\n")
    press("Create")
    expect(page.locator(".question .id")).to_have_text(["done", "next"])
    assert pm.notes().items == []
    submit("Create anyway")
    expect(page.get_by_role("article").locator("details .id")).to_contain_text(["done", "later"])

    visit("inbox")
    expect(page.get_by_role("article")).to_contain_text("Changed since it was done: rule no-floats.")
    press("Keep as it is")
    expect(page.get_by_text("Nothing waits for you")).to_be_visible()

    visit("board", task="next")
    press("Edit")
    page.locator("form").get_by_label("Requirements").fill("More")
    press("Save")
    expect(page.locator(".question")).to_contain_text("Their agents will be told")
    assert pm.task("next").requirements == ""
    submit("Save anyway")
    assert pm.task("next").requirements == "More"

    pm.task_close("later")
    pm.note_create(NewNote(kind="rule", title="For every task"))
    visit("inbox")
    press("Keep all 2")
    submit("Keep")
    expect(page.get_by_text("Nothing waits for you")).to_be_visible()


@pytest.fixture
def merged(add, worker, qc):
    """A task that a priced worker and an unpriced reviewer took to its merge."""
    add("a")
    token = worker.task_claim("a").token
    call = {"id": "1", "type": "function", "function": {"name": "bash", "arguments": "ls"}}
    said = [
        {"role": "user", "content": "Do it"},
        {"role": "assistant", "content": None, "tool_calls": [call]},
    ]
    worker.task_record_run("a", token, AgentRun(models=[ModelUsage(model="big", cost_usd=1.5)]), said)
    worker.task_submit("a", token, "Built", Change(base="1", head="2", diff=DIFF))
    qc.task_review("a", qc.task_claim("a").token, Verdict(passed=True))
    qc.task_merge("a", qc.task_claim("a", stage="merge").token, commit="2")


def test_the_report_plots_known_costs_and_counts_the_unknown(merged, visit, add, worker):
    add("b")
    worker.task_ask("b", worker.task_claim("b").token, "Which way?")
    page = visit("report")
    expect(rows(page, "What was merged")).to_contain_text(["Task a"])
    expect(rows(page, "What waits for you")).to_contain_text(["Which way?"])
    expect(page.get_by_role("group", name="Cost")).to_contain_text("$1.50 + 2 unpriced")
    plotted = (
        "it => { const { data } = Chart.getChart(it).config; return [data.labels, data.datasets[0].data] }"
    )
    charts = page.locator("canvas[width]")
    expect(charts).to_have_count(3)
    assert [it.evaluate(plotted) for it in charts.all()] == [
        [[name], [1.5]] for name in ("a Task a", "worker", "big")
    ]


def test_steps_come_live_and_a_transcript_stands_beside_its_diff(merged, visit, add, worker):
    add("b")
    token = worker.task_claim("b").token
    page = visit("activity")
    expect(page.get_by_role("article", name="Task b")).to_contain_text("No steps yet")
    worker.task_record_steps("b", token, "> bash <b>pytest</b>")
    expect(page.get_by_role("log")).to_have_text("> bash <b>pytest</b>")

    visit("board", task="a", tab="attempts").get_by_role("link", name="Read its transcript").click()
    expect(page.get_by_role("region", name="Transcript").locator(".prose")).to_have_text(
        ["Do it", "> bash ls"]
    )
    expect(page.get_by_role("region", name="Diff").locator(".added")).to_contain_text("+new")


def test_every_page_fits_a_phone_and_is_reached_by_the_keyboard(merged, visit, pm, cli, tmp_path):
    (tmp_path / "a.py").write_text("new\n")
    cli("index", ".")
    pm.note_create(NewNote.rule("Prices are never floats", paths=["src/**"]))
    pm.conversation_append("chat", [{"role": "user", "content": "Hello"}])
    page = visit("board")
    page.set_viewport_size({"width": 375, "height": 700})
    cut_off = """() => [...document.querySelectorAll("body :is(a, button, input, select, h1, h2, p)")].filter((it) => {
      return !it.closest(".scrolls, .viewport, .board, nav") && it.getBoundingClientRect().right > innerWidth;
    }).map((it) => it.outerHTML)"""
    links = page.get_by_role("navigation", name="Pages").get_by_role("link")
    expect(links).to_have_count(15)
    for link in links.all():
        link.press("Enter")
        expect(link).to_have_attribute("aria-current", "page")
        expect(page.locator(".page-head")).to_be_visible()
        expect(page.locator(".loading")).to_have_count(0)
        assert page.evaluate(cut_off) == [], page.url
    for name, parameters in (
        ("board", {"task": "a"}),
        ("graph", {"focus": "a"}),
        ("files", {"path": "a.py", "line": 1}),
    ):
        expect(visit(name, **parameters).locator(":is(main aside, .facts)")).to_be_visible()
        assert page.evaluate(cut_off) == [], page.url
