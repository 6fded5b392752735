"""What a briefing knows from the history, and how little code it shows when no budget is named."""

from mimir import NewNote, Verdict

ORDER = "from cart import Cart\n\n\ndef place():\n    return Cart().total()\n"
TEST = "from order import place\n\n\ndef test_place():\n    assert place() == 0\n"


def test_the_default_is_numbered_definitions_a_map_and_the_tests(repository, scan, add, worker):
    filler = "".join(f"def other{n}():\n    return {n}\n\n\n" for n in range(300))
    repository.commit("More", {"order.py": f"{ORDER}\n\n{filler}", "tests/test_order.py": TEST})
    scan()
    add("a", title="Refuse to place an order whose total is 0", files=["order.py"])
    briefing = worker.task_briefing("a")
    assert "### order.py\n```\n4\tdef place():\n5\t    return Cart().total()\n" in briefing.text
    assert "## Other places\ncart.py" in briefing.text
    assert "## Tests\nRun them with: pytest -q\nNearest: tests/test_order.py\n" in briefing.text
    assert "import Cart" not in briefing.text and "other200" not in briefing.text
    lines = (repository.folder / "order.py").read_text().split("\n")
    numbers = [n for span in briefing.spans for n in range(span.start_line, span.end_line + 1)]
    assert all(f"\n{n}\t{lines[n - 1]}\n" in briefing.text for n in numbers)
    assert "other200" in worker.task_briefing("a", budget=8_000).text


def test_a_retry_sees_its_own_change_and_not_the_lines_that_it_replaced(scan, add, attempt, worker, cart):
    scan()
    add("a", title="Mend the Cart total", files=["cart.py"])
    attempt("a", {"cart.py": cart.replace("sum(", "float(")}, feedback="Not floats")
    text = worker.task_briefing("a").text
    assert text.index("Not floats") < text.index("## Your last change") < text.index("+        return float(")
    assert "6\t        return sum(" not in text
    assert (
        "## Files to change, as it was before your last change"
        in worker.task_briefing("a", budget=4_000).text
    )


def test_a_dependent_sees_the_signatures_that_changed(scan, add, attempt, worker, cart):
    add("a")
    add("b", dependencies=["a"])
    changed = cart.replace("total(self)", "total(self, rate)").replace("def add", "def put")
    attempt("a", {"cart.py": changed, "tax.py": "def tax(\n    price: int,\n) -> int:\n    return 0\n"})
    scan()
    assert (
        "cart.py\n  new: def put(self, item): (in Cart)\n  changed: def total(self, rate): (in Cart)\n"
        "  removed: Cart.add\ntax.py\n  new: def tax( price: int, ) -> int:\n\nDone\n"
    ) in worker.task_briefing("b").text


def test_a_reviewer_sees_impact_undeclared_files_tests_and_rules(repository, scan, add, pm, worker, qc, cart):
    repository.commit("More", {"order.py": ORDER, "tests/test_order.py": TEST})
    scan()
    add("a", title="Mend the Cart total", files=["cart.py"])
    pm.note_create(NewNote.rule("Taxes are cents", paths=["tax.py"]))
    change = repository.change("Do", {"cart.py": cart.replace("sum(", "max("), "tax.py": "RATE = 1\n"})
    worker.task_submit("a", worker.task_claim("a").token, "Done", change)
    briefing = qc.task_briefing("a")
    for words in (
        "- cart.py (changed)\n- tax.py (added; not declared in the task)",
        "Direct callers:\n  order.py: place 4-5",
        "tests/test_order.py: test_place",
        "Run them with: pytest -q",
        "- In tax.py: Taxes are cents",
    ):
        assert words in briefing.text
    assert briefing.spans == []
    assert "max(" not in worker.task_briefing("a").text
    assert "as it was before the change" in qc.task_briefing("a", budget=4_000).text


def test_a_rejection_reaches_later_work_in_a_file_that_it_changed_undeclared(
    scan, add, worker, qc, repository
):
    scan()
    add("a")
    add("b", files=["cart.py"])
    change = repository.change("Do", {"cart.py": "x = 1\n"})
    worker.task_submit("a", worker.task_claim("a").token, "Done", change)
    qc.task_review("a", qc.task_claim("a").token, Verdict(passed=False, feedback="It lost the items"))
    assert 'QC rejected "Task a" on cart.py: It lost the items' in worker.task_briefing("b").text


def test_validate_shows_what_the_worker_reads(add, cli, pm):
    add("a")
    tokens = pm.task_briefing("a", "worker").tokens
    assert cli("validate", "--target", "0", "--json")["tasks"][0]["briefingTokens"] == tokens
    assert f"its briefing: {tokens} tokens." in cli("validate", "--target", "0").stdout
