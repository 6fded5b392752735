from playwright.sync_api import expect

from mimir import NewNote
from mimir.core.access.projects import ProjectPatch
from mimir.core.work.tasks import TaskPatch
from mimir.core.work.workflow import Change, Proposal, Verdict

MARKUP = '<img src=x onerror="alert(1)"> & </p>'
DIFF = "diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -7,2 +7,2 @@\n kept\n-old\n+new <b>\n"


def cards(page, column):
    return page.get_by_role("region", name=column, exact=True).locator(".card .id")


def test_the_board_follows_the_agents_and_outlasts_a_lost_connection(visit, add, worker):
    page = visit("board")
    expect(page.get_by_text("This project has no tasks yet")).to_be_visible()
    add("a")
    add("b", dependencies=["a"])
    expect(cards(page, "Ready")).to_have_text(["a"])
    expect(cards(page, "Blocked")).to_have_text(["b"])

    lease = worker.task_claim("a")
    expect(cards(page, "In progress")).to_have_text(["a"])
    expect(page.get_by_role("list", name="Leases")).to_contain_text("worker works on a")

    page.route("**/graphql", lambda route: route.abort())
    worker.task_submit("a", lease.token, "done")
    expect(page.get_by_role("note")).to_contain_text("The server is not answering")
    page.unroute("**/graphql")
    expect(cards(page, "In review")).to_have_text(["a"])
    expect(page.get_by_role("note")).to_be_hidden()

    page.get_by_label("Filter tasks").fill("task b")
    page.reload()
    expect(page.locator(".card .id")).to_have_text(["b"])


def test_a_task_is_taken_from_its_agent(visit, add, worker, press, submit):
    add("a")
    worker.task_claim("a")
    page = visit("board", task="a")
    press("Stop")
    submit("Stop", {"Reason": "Wrong track"})
    expect(page.locator(".drawer blockquote")).to_have_text("Wrong track")


def test_a_task_is_made_and_edited_and_its_text_stays_text(visit, add, pm, press, submit):
    add("a")
    page = visit("board")
    press("New task")
    page.get_by_label("Title").fill(MARKUP)
    page.get_by_label("Id", exact=True).fill("a")
    press("Create")
    expect(page.get_by_role("alert")).to_contain_text("already")
    page.get_by_role("combobox", name="Depends on").fill("task")
    page.get_by_role("option", name="Task a").click()
    submit("Create", {"Id": "b/#?", "Files that it will change": "x.py\n\ny.py\n"})
    expect(page.get_by_role("dialog").get_by_role("heading", level=1)).to_have_text(MARKUP)
    made = pm.task("b/#?")
    assert (made.title, made.dependencies, made.files) == (MARKUP, ["a"], ["x.py", "y.py"])

    press("Edit")
    page.locator("form").get_by_label("Requirements").fill("Mine")
    pm.task_update("b/#?", TaskPatch(description="Theirs"))
    press("Save")
    expect(page.get_by_role("alert")).to_contain_text("changed while you were editing")
    submit("Save")
    assert (pm.task("b/#?").requirements, pm.task("b/#?").description) == ("Mine", "Theirs")


def test_the_pm_clears_the_inbox(visit, add, pm, worker, press, submit):
    for id in ("answer", "revise", "retry", "cancel", "split"):
        add(id)
        worker.task_ask(id, worker.task_claim(id).token, f"How do I {id}?")
    proposed = worker.task_propose(Proposal(title="Task accept")).task_id
    page = visit("inbox")

    def act(name, id):
        press(name, page.get_by_role("article", name=f"Task {id}"))

    expect(page.get_by_role("link", name="Inbox")).to_contain_text("6")
    act("Answer", "answer")
    submit("Answer", {"Your answer": "Like this."})
    act("Revise", "revise")
    submit("Save and retry", {"Requirements": "Clearer"})
    act("Cancel task", "cancel")
    submit("Cancel task")
    act("Split", "split")
    submit("Split", {"Subtasks": "One\nTwo\n"})
    act("Retry", "retry")
    expect(page.get_by_role("article")).to_have_count(1)
    act("Accept", "accept")
    expect(page.get_by_text("Nothing waits for you")).to_be_visible()

    pending = dict.fromkeys(["answer", "revise", "retry", "split", "split.1", "split.2", proposed], "pending")
    assert {task.id: task.status for task in pm.tasks().items} == pending | {"cancel": "cancelled"}
    assert pm.task("answer").error_context.feedback.endswith("Like this.")
    assert pm.task("revise").requirements == "Clearer"


def test_a_change_is_declined_then_approved_with_its_attempts_on_show(
    visit, add, pm, worker, qc, press, submit
):
    def hand_in():
        worker.task_submit("a", worker.task_claim("a").token, "Built", Change(base="1", head="2", diff=DIFF))
        qc.task_review("a", qc.task_claim("a").token, Verdict(passed=True, feedback="Sound work"))

    add("a")
    pm.project_update(ProjectPatch(approve_merges=True))
    hand_in()
    page = visit("inbox")
    expect(page.locator(".diff .lines > div")).to_have_text(
        ["@@ -7,2 +7,2 @@", "77 kept", "8-old", "8+new <b>"]
    )
    press("Decline")
    submit("Decline", {"What must change": "Rename it"})
    assert pm.task("a").error_context.feedback == "Rename it"

    hand_in()
    visit("board", task="a", tab="attempts")
    expect(page.locator(".attempts .badge")).to_have_text(["Passed", "Submitted"] * 2)
    expect(page.locator(".attempts > li").first).to_contain_text("Sound work")
    press("Approve")
    press("History")
    expect(page.locator(".rows li").first).to_contain_text("Task approved by admin")
    assert pm.task("a").stage == "merge"


def test_research_is_written_shared_and_deleted(visit, add, pm, press, submit):
    add("a")
    page = visit("board", task="a")
    press("Add research")
    submit("Create", {"Title": "Findings", "Text": MARKUP})
    page.get_by_role("link", name="Findings").click()
    expect(page.locator("article .prose")).to_have_text(MARKUP)

    press("Edit")
    page.get_by_label("Worker").check()
    submit("Save", {"Text": "Better"})
    assert [(it.text, it.shared_with) for it in pm.notes(task_id="a").items] == [("Better", ["WORKER"])]
    press("Delete")
    submit("Delete")
    expect(page.get_by_text("No research yet")).to_be_visible()


def test_the_keyboard_searches_and_moves_around_the_board(visit, add, pm):
    add("a", description="about walruses")
    add("b", dependencies=["a"])
    pm.note_create(NewNote(title="Walruses"))
    page = visit("board")
    page.get_by_role("link", name="Task b").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog", name="Task a")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="Task a")).to_be_focused()

    page.keyboard.press("/")
    page.get_by_role("combobox", name="Search").press_sequentially("walruses")
    expect(page.get_by_role("listbox").locator(".badge")).to_have_text(["Note", "Task"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog", name="Task a")).to_contain_text("about walruses")


def test_the_graph_folds_subtasks_and_leaves_out_implied_edges(visit, add):
    add("constructor")
    add("b")
    add("b.1", parent="b", dependencies=["constructor"])
    add("c", dependencies=["constructor", "b.1"])
    page = visit("graph")
    expect(page.locator(".node .id")).to_have_text(["constructor", "b", "c"])
    expect(page.locator(".part > svg path")).to_have_count(2)
    page.get_by_role("link", name="Subtasks of b").click()
    expect(page.locator(".node .id")).to_have_text(["b.1"])


def test_a_graph_of_500_tasks_starts_at_the_work_in_hand(visit, pm):
    def task(n):
        status = "done" if n < 250 else "pending"
        return {"id": f"t{n}", "title": "Step", "status": status, "dependencies": [f"t{n - 1}"] if n else []}

    pm.plan_import({"tasks": [task(n) for n in range(500)]})
    page = visit("graph")
    expect(page.locator(".node")).to_have_count(60)
    expect(page.locator(".node.ready")).to_be_in_viewport()
    page.get_by_role("link", name="Show all").click()
    expect(page.locator(".node")).to_have_count(500)
    page.get_by_role("combobox", name="Focus on a task").fill("t40")
    page.keyboard.press("Enter")
    expect(page.locator(".node .id")).to_have_text([f"t{n}" for n in range(38, 43)])


def test_bad_links_say_what_is_wrong_and_the_theme_is_remembered(visit, add, press):
    add("a")
    page = visit("nowhere")
    expect(page.get_by_text("There is no such page")).to_be_visible()
    press("Dark theme")
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    expect(visit("board", task="zz").get_by_role("alert")).to_contain_text("zz")
