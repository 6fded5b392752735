"""From a file: scanning it again, what it reaches, and why a line is there."""

import threading

from playwright.sync_api import expect

from mimir import Indexer, NewNote, Verdict
from tests.support.repositories import Repository


def test_a_rescan_waits_for_a_process_that_holds_the_root(checkout, cli, visit, admin, press):
    (checkout / "findings.md").write_text("# Findings\nFirst.\n")
    cli("research", "add", "findings.md")
    (checkout / "findings.md").write_text("# Findings\nSecond.\n")
    (checkout / "new.py").write_text("x = 1\n")
    page = visit("files")
    press("Rescan")
    expect(page.get_by_role("note")).to_contain_text("none seems to be running")

    stop = threading.Event()
    watching = threading.Thread(target=lambda: list(Indexer(admin).watch(stop)))
    watching.start()
    try:
        expect(page.get_by_text("Rescanned")).to_be_visible()
    finally:
        stop.set()
        watching.join()
    expect(page.get_by_role("link", name="new.py")).to_be_visible()
    expect(page.get_by_role("note")).to_be_hidden()

    visit("notes").get_by_label("Only the 1 stale").check()
    expect(page.get_by_role("note")).to_contain_text("findings.md has changed")
    cli("research", "add", "findings.md")
    expect(page.get_by_text("No title matches.")).to_be_visible()


def test_a_line_leads_to_its_task_and_its_symbol_to_its_impact(tmp_path, visit, add, admin, worker, qc):
    repository = Repository(tmp_path / "shop")
    price = "def price(cents):\n    return cents\n"
    repository.commit(
        "Start",
        {
            "prices.py": price,
            "cart.py": "from prices import price\n\n\ndef total():\n    return price(1)\n",
            "test_cart.py": "from cart import total\n\n\ndef test_total():\n    assert total()\n",
            "test_two.py": "import cart\ndef test_a(): cart.total()\ndef test_b(): cart.total()\n",
        },
    )
    add("a", requirements="Round **down**")
    admin.note_create(NewNote(title="Why cents", text="Floats drift"), task_ids=["a"])
    change = repository.change("Round", {"prices.py": price.replace("return cents", "return int(cents)")})
    worker.task_submit("a", worker.task_claim("a").token, "Done", change)
    qc.task_review("a", qc.task_claim("a").token, Verdict(passed=True, feedback="Sound"))
    qc.task_merge("a", qc.task_claim("a", stage="merge").token, commit=change.head)
    repository.git("merge", "--quiet", change.head)
    Indexer(admin).index(repository.folder)

    page = visit("files", path="prices.py")
    page.locator("[data-line='2']").click()
    why = page.get_by_role("complementary", name="Line 2")
    for said in ("Task a", "Round down", "Why cents", "Floats drift", "Sound"):
        expect(why).to_contain_text(said)
    page.get_by_label("Who wrote line").fill("1")
    expect(page.get_by_role("complementary", name="Line 1")).to_contain_text("No task is known")

    page.get_by_role("link", name="Impact of price").click()
    expect(page.locator(".node p")).to_have_text(["price", "total", "test_total", "2 tests"])
    expect(page.locator(".part > svg path")).to_have_count(3)
