import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mimir.core.code.outline import Lines
from mimir.core.compositions.anchors import follow, marks, place
from tests.support.documents import CART, document

TOTAL, SUMS, FIRST_RETURN = Lines(9, 13), Lines(11, 12), Lines(17, 17)
CLEAR = "    def clear(self):\n        self.items = []\n        return None\n\n"
NET = "        net = sum(item.price for item in self.items)\n"
DISCOUNT = "        discount = self.coupon.value if self.coupon else 0\n"


@pytest.mark.parametrize(
    ("lines", "edited", "expected"),
    [
        (SUMS, CART, SUMS),
        (SUMS, "import os\nimport re\n" + CART, (13, 14)),
        (SUMS, CART.replace("import decimal\n\n", ""), (9, 10)),
        (SUMS, CART.replace("    ", "\t"), SUMS),
        (SUMS, CART.replace("def total", "def gross"), SUMS),
        (SUMS, CART.replace("item.price", "item.cost"), SUMS),
        (SUMS, CART.replace(NET, NET + "        log(net)\n"), (11, 13)),
        (SUMS, CART.replace(NET + DISCOUNT, "") + "\n    def net(self):\n" + NET + DISCOUNT, (22, 23)),
        (TOTAL, CART.replace(NET + DISCOUNT, "        pass\n"), (9, 12)),
        (TOTAL, CART.replace(" / 100\n", " / 100\n        unreachable()\n"), (9, 14)),
        (FIRST_RETURN, "import os\n" + CART, (18, 18)),
        (FIRST_RETURN, CART.replace(CLEAR, "") + "\n" + CLEAR, (21, 21)),
        (SUMS, CART.replace(NET + DISCOUNT, ""), None),
        (SUMS, CART.replace(NET + DISCOUNT, "        raise NotImplementedError\n"), None),
        (FIRST_RETURN, CART.replace(CLEAR, ""), None),
        (
            Lines(21, 21),
            CART.replace("    def close(self):\n        self.closed = True\n        return None\n", ""),
            None,
        ),
        (SUMS, "", None),
    ],
)
def test_a_slice_follows_its_code_or_is_lost(lines, edited, expected):
    assert follow(document(edited), place(document(), lines)) == expected


def test_an_anchor_knows_its_lines_and_holds_no_code():
    anchor = place(document(), SUMS)
    assert [marks(anchor, SUMS), marks(anchor, TOTAL), marks("nonsense", SUMS)] == [True, False, False]
    assert not any(word in anchor for word in ("coupon", "total"))


BODIES = ["    return None", "    value = load()", "    save(value)", "    check(value, strict=True)"]


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.lists(st.sampled_from(BODIES), min_size=1, max_size=4), min_size=2, max_size=6), st.data())
def test_among_look_alikes_a_slice_never_lands_in_another_function(bodies, data):
    functions = [[f"def function_number_{n}():", *body] for n, body in enumerate(bodies)]
    target = data.draw(st.sampled_from(functions))
    start = data.draw(st.integers(1, len(target) - 1))
    end = data.draw(st.integers(start, len(target) - 1))
    kept = data.draw(st.lists(st.sampled_from(functions), unique_by=id))

    def laid_out(chosen):
        rows = [row for function in chosen for row in function]
        first = rows.index(target[0]) + 1 if target in chosen else None
        return document("\n".join(rows) + "\n"), first and Lines(first + start, first + end)

    after, expected = laid_out(kept)
    assert follow(after, place(*laid_out(functions))) in (expected, None)
