import pytest

from mimir.core.briefings.ranking.pool import Candidate, Found
from mimir.core.briefings.ranking.purposes import purpose_of
from mimir.core.briefings.ranking.query import Query
from mimir.core.briefings.ranking.rank import rank, weigh
from mimir.core.briefings.ranking.terms import search_text
from mimir.core.code.index import IndexedFile
from mimir.core.code.parsing import parse

PURPOSES = {
    "source": "app/test/client.py src/main/java/com/example/Cart.java src/latest.rs run.sh Makefile App.kt",
    "test": "tests/a.py a/b_test.go a.spec.ts src/test/java/A.java CartTests.cs spec/a.rb conftest.py",
    "docs": "README.md docs/conf.py LICENSE examples/a.py",
    "data": "package.json config/app.yaml",
    "generated": "package-lock.json a.min.js vendor/a.go locale/de.po",
}


def test_a_path_tells_what_a_file_is_for():
    expected = {path: purpose for purpose, paths in PURPOSES.items() for path in paths.split()}
    assert {path: purpose_of(path) for path in expected} == expected


@pytest.mark.parametrize(
    ("trace", "file"),
    [
        ('  File "/srv/app/cart.py", line 3, in pay\n    raise Declined', "cart.py"),
        ("~/app/cart.py in pay(self, card)", "cart.py"),
        ("app/cart.rb:3:in 'Cart#pay'", "cart.rb"),
        ("    at Cart.pay (/srv/app/cart.js:3:9)", "cart.js"),
        ("\tat org.shop.Cart.pay(Cart.java:3)", "Cart.java"),
        ("   at Shop.Cart.pay(Card card) in C:\\shop\\Cart.cs:line 3", "Cart.cs"),
        ("shop.(*Cart).pay(0x1, 0x2)\n\t/srv/shop/cart.go:3 +0x1d", "cart.go"),
        ("   4: shop::cart::pay\n             at ./src/cart.rs:3:9", "cart.rs"),
        ("#0  0x5555 in pay (card=0x0) at src/cart.c:3", "cart.c"),
    ],
)
def test_a_traceback_gives_its_frames(trace, file):
    assert Query("Crash", trace).frames == {(file, "pay"): 1}


def test_the_middle_of_a_long_function_comes_with_its_signature_and_no_line_comes_twice():
    text = "def settle(\n    order,\n):\n" + "    step()\n" * 70 + "    refund(coupon)\n"
    parsed = parse("a.py", text)
    candidate = Candidate(IndexedFile("a.py", "", text, parsed), search_text("a.py", text, parsed).terms, [])
    odds = weigh(Query("Refund the coupon", ""), Found([candidate], {"refund": 1, "coupon": 1}, 10))
    ranking = rank(odds, 10_000)
    assert [(each.start_line, each.end_line) for each in ranking] == [(38, 74), (1, 3), (4, 37)]
