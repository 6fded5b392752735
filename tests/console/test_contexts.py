from playwright.sync_api import expect

from mimir import NewNote

CHART = """canvas => {
  const { data, options } = Chart.getChart(canvas).config;
  return [data.datasets[0].data, options.plugins.levels.lines.map((line) => line.value)];
}"""


def charted(page):
    """The points of the page's chart, and the heights of its level lines."""
    return page.locator("canvas[width]").evaluate(CHART)


def test_roles_stand_side_by_side_with_the_apis_own_figures(visit, add, pm):
    add("a", verification_criteria="It works")
    add("bare")
    pm.note_create(NewNote(title="Long", text="word " * 2000), task_ids=["a"])
    page = visit("roles", id="a")
    criteria = page.get_by_role("row", name="verificationCriteria").get_by_role("cell")
    expect(criteria).to_have_text(["It works", "Removed", "It works"])
    sizes = [pm.task_context("a", role).metrics for role in ("PM", "WORKER", "QC")]
    expect(page.locator(".size p")).to_have_text(
        [f"{it.filtered_size:,} bytes {it.filtered_tokens:,} tokens" for it in sizes]
    )
    expect(page.get_by_text("Meets 90%")).to_be_visible()

    page.get_by_role("link", name="Reductions").click()
    expect(page.get_by_role("group", name="Meet 90%")).to_contain_text("1 of 2")
    assert charted(page) == [sorted(it.metrics.reduction_percent for it in pm.validations().items), [90]]
    page.get_by_role("link", name="Task bare").click()
    expect(page.get_by_text("Misses 90%")).to_be_visible()


def test_a_conversation_is_charted_against_its_warning_and_its_limit(visit, pm):
    page = visit("conversations")
    expect(page.get_by_text("No conversations yet")).to_be_visible()
    pm.conversation_save("chat", budget=1000)
    message = {"role": "user", "content": "word " * 280}
    sizes = [pm.conversation_append("chat", [message]).tokens for _ in range(3)]

    expect(page.locator("tbody tr")).to_have_count(3)
    expect(page.locator(".title .badge")).to_have_text("Warning")
    page.reload()
    assert charted(page) == [[{"x": n, "y": size} for n, size in enumerate(sizes, 1)], [800, 1000]]


def test_roles_shows_what_is_shared_through_the_briefing(visit, add, pm):
    add("a", verification_criteria="It works", share_criteria=True)
    pm.note_create(NewNote(title="Open", text="for workers", shared_with=["WORKER"]), task_ids=["a"])
    pm.note_create(NewNote(title="Closed", text="for nobody", kind="decision"), task_ids=["a"])
    page = visit("roles", id="a")

    def cells(field):
        return (
            page.get_by_role("row").filter(has=page.get_by_role("rowheader", name=field)).get_by_role("cell")
        )

    expect(cells("verificationCriteria").nth(1)).to_have_text("Shared, in its briefingIt works")
    expect(cells("research")).to_contain_text(["for workers", "for workers", "Removed"])
    expect(cells("architectureDecisions")).to_contain_text(["for nobody", "Removed", "Removed"])
    briefing = pm.task_briefing("a", "WORKER")
    assert cells("Briefing").nth(1).locator(".prose").text_content() == briefing.text


def test_a_compaction_shows_what_it_removed_and_kept(visit, pm):
    pm.conversation_save("chat", keep_iterations=1)
    for role, text in (
        ("user", "The goal"),
        ("assistant", "Early"),
        ("user", "Go on"),
        ("assistant", "Late"),
    ):
        pm.conversation_append("chat", [{"role": role, "content": text}])
    pm.conversation_checkpoint("chat", pending=["The rest"])
    live = [
        it.message["content"]
        for it in pm.conversation_messages("chat", archived=False).items
        if not it.derived
    ]
    gone = [it.message["content"] for it in pm.conversation_messages("chat", archived=True).items]
    pm.conversation_append("chat", [{"role": "user", "content": "Afterwards"}])
    pm.conversation_archive("chat", keep=1)
    page = visit("conversations")
    page.get_by_role("link", name="Checkpoint").click()

    def texts(title):
        return page.get_by_role("region", name=title).locator(".prose")

    assert "Early" in gone
    expect(texts("Removed")).to_have_text(gone)
    expect(texts("Kept")).to_have_text(live)
    expect(texts("Written in their place")).to_contain_text(["The rest"])
