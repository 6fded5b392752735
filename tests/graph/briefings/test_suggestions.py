"""Finding a task's code from its text."""

import pytest

from mimir import Indexer
from tests.support.trees import write

SHOP = {
    "shop/cart.py": """class Cart:
    def add_item(self, item):
        self.items.append(item)

    def applyDiscount(self, coupon):
        if coupon.expired:
            raise ValueError("this offer has run out")
""",
    "shop/mail.py": "def send_receipt(order):\n    return deliver(order)\n\n\ndef deliver(message):\n    pass\n",
    "shop/stock.py": "def reserve(item):\n    # 在庫を予約する\n    return item\n",
    "web/checkout.js": "function submitOrder(form) {\n  return post(form);\n}\n\nfunction post(data) {}\n",
    "tests/test_cart.py": "def test_apply_discount(cart, coupon):\n    cart.applyDiscount(coupon)\n",
    "docs/discounts.md": "# Discounts\n\nApply a discount with a coupon.\n",
}


@pytest.fixture
def suggest(pm, add, worker, tmp_path):
    Indexer(pm).index(write(tmp_path / "shop", SHOP))
    ids = map(str, range(100))
    return lambda title, **fields: worker.task_suggestions(add(next(ids), title=title, **fields).id)


def test_the_best_hit_follows_from_what_the_task_says(suggest):
    python = 'File "/srv/shop/mail.py", line 9, in deliver\n    pass\nKeyError'
    cases = {
        ("Applying discounts with a coupon fails", ""): "Cart.applyDiscount",
        ("Confusing message", 'It says "this offer has run out".'): "Cart.applyDiscount",
        ("Crash", python): "deliver",
        ("Crash", "TypeError\n    at submitOrder (/app/web/checkout.js:2:10)"): "submitOrder",
        ("在庫の予約", ""): "reserve",
        ("Add tests for applying a discount", ""): "test_apply_discount",
        ("Document discounts", ""): "Discounts",
    }
    assert {case: suggest(case[0], description=case[1])[0].symbol for case in cases} == cases


def test_a_file_that_the_task_will_change_comes_first_whatever_its_words(suggest):
    best = suggest("Speed it up", files=["shop/stock.py", "not/there.py"])[0]
    assert best.dump(exclude={"score", "reasons"}) == {
        "path": "shop/stock.py",
        "startLine": 1,
        "endLine": 3,
        "symbol": "reserve",
        "tokens": 15,
    }
    assert best.reasons[0] == "the task will change its file"


def test_what_a_worker_may_not_see_is_not_searched_for(suggest):
    assert suggest("Zzz", verification_criteria="Applying discounts works") == []


def test_any_text_gives_results_or_none(suggest):
    many = " ".join(f"word{'abcdefghij'[n % 10]}{n}x" for n in range(3000))
    texts = [
        "causes/solutions",
        "foo(",
        "a:b",
        "AND",
        '"',
        "the",
        "/a.py ./ ..",
        "<!--" * 9000,
        "a." * 50_000,
        many,
    ]
    assert [suggest("?", description=text) for text in texts] == [[]] * len(texts)


def test_neither_another_project_nor_an_index_s_history_changes_the_result(
    suggest, pm, connect, project, tmp_path
):
    before = suggest("Apply the coupon to each item of an order")
    crowd = {f"coupon{n}.py": "def coupon(item):\n    return coupon\n" for n in range(30)}
    Indexer(connect(project=f"{project}-other")).index(write(tmp_path / "other", crowd))
    for files in (dict.fromkeys(SHOP, "order = 1\n"), SHOP):
        Indexer(pm).index(write(tmp_path / "shop", files))
    assert len(before) > 5
    assert suggest("Apply the coupon to each item of an order") == before


def test_the_command_shows_the_reasons(suggest, cli):
    suggest("send_receipt() is slow")
    assert "shop/mail.py:1-2" in cli("suggest", "0", "--limit", "1").stdout
    assert "There is no task '9'" in cli("suggest", "9", status=2).stderr
