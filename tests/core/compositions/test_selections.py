import pytest

from mimir.core.base.errors import Refused
from mimir.core.compositions import selections
from mimir.core.compositions.composition import CompositionChange, Selection, View
from mimir.core.compositions.presets import ViewPreset
from mimir.core.compositions.views import Level
from mimir.core.text.tokens import count_tokens
from tests.support.documents import CART, document

FILES = {"cart.py": document(), "shop/basket.py": document("import os\n" + CART, "shop/basket.py")}
SUMS = {"startLine": 11, "endLine": 12, "tag": "bug", "comment": "Rounds\ntoo early"}


def change(before=(), presets=(), **edits):
    return selections.changed(before, CompositionChange.parse(edits), FILES, presets, View.DEF)


def shown(selection, source):
    selection = selections.followed(selection, source)
    return selections.render(selection, source, selections.levels(selection, source)[0]).text


def test_each_view():
    assert shown(Selection(path="cart.py"), document()) == f"### cart.py\n```\n{CART}```"
    assert shown(Selection(path="cart.py", view="sig"), document()) == SIG
    assert shown(Selection(path="cart.py", view="def"), document()) == DEF


def test_a_custom_view_shows_its_slices_where_they_are_now():
    [selection] = change(put=[{"path": "cart.py", "base": "name", "slices": [SUMS]}])
    assert shown(selection, document("import os\n" + CART)) == (
        "### cart.py (slices)\n"
        "- Lines 12-13: [bug] Rounds too early\n"
        "```\n"
        "@@ 12\n"
        "        net = sum(item.price for item in self.items)\n"
        "        discount = self.coupon.value if self.coupon else 0\n"
        "```"
    )


def test_a_lost_slice_is_flagged_and_stays_lost_when_it_is_sent_back():
    [selection] = change(put=[{"path": "cart.py", "base": "name", "slices": [SUMS]}])
    rewritten = document("x = 1\n" * 30)
    assert shown(selection, rewritten) == (
        "### cart.py (slices)\n"
        "- Lost: the code that was on lines 11-12 cannot be found again. [bug] Rounds too early"
    )
    sent = {"path": "cart.py", "slices": selections.followed(selection, rewritten).slices}
    [again] = selections.changed([], CompositionChange(put=[sent]), {"cart.py": rewritten}, [], View.FULL)
    assert [each.lost for each in again.slices] == [True]
    assert [each.lost for each in selections.followed(again, document()).slices] == [False]


def test_sizes_are_those_of_what_is_shown():
    sizes = selections.sizes(document())
    assert sizes.full.dump() == {
        "lines": 21,
        "symbols": 5,
        "tokens": count_tokens(f"### cart.py\n```\n{CART}```\n\n"),
    }
    assert (sizes.sig.symbols, sizes.sig.tokens) == (4, count_tokens(SIG + "\n\n"))


def test_text_with_no_structure_steps_down_to_its_opening():
    source = document("".join(f"row {n}\n" for n in range(50)), "data.txt")
    assert selections.levels(Selection(path="data.txt"), source) == [Level.FULL, Level.DEF]
    assert source.at(Level.DEF) == [(1, 10)]


def test_a_new_file_starts_from_a_view_preset_or_the_default():
    presets = [
        ViewPreset(name="python", pattern="*.py", view="sig"),
        ViewPreset(
            name="shop", pattern="shop/*.py", view="custom", slices=[{"startLine": 20, "endLine": 99}]
        ),
        ViewPreset(name="whole"),
    ]
    cart, basket = change(presets=presets, put=[{"path": path} for path in FILES])
    assert (cart.view, basket.view, basket.slices[0].end_line) == (View.SIG, View.CUSTOM, 22)
    assert change([cart], presets, put=[{"path": "cart.py", "viewPreset": "whole"}])[0].view is View.FULL
    assert change(put=[{"path": "cart.py"}])[0].view is View.DEF


def test_a_moved_file_keeps_its_view_and_its_slices_follow():
    before = change(put=[{"path": "cart.py", "slices": [SUMS]}])
    [moved] = change(before, move=[{"path": "cart.py", "to": "shop/basket.py"}])
    assert (moved.path, moved.view, moved.base) == ("shop/basket.py", View.CUSTOM, Level.DEF)
    assert [(each.start_line, each.end_line, each.tag) for each in moved.slices] == [(12, 13, "bug")]


def test_slices_are_added_or_replaced():
    before = change(put=[{"path": "cart.py", "slices": [SUMS]}])
    top = [{"startLine": 1, "endLine": 3}]
    assert [
        each.start_line for each in change(before, put=[{"path": "cart.py", "addSlices": top}])[0].slices
    ] == [1, 11]
    assert [
        each.start_line for each in change(before, put=[{"path": "cart.py", "slices": top}])[0].slices
    ] == [1]


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ({"put": [{"path": "gone.py"}]}, "gone.py is not on the project's whitelist"),
        ({"put": [{"path": "cart.py", "slices": [{"startLine": 20, "endLine": 22}]}]}, "has 21 lines"),
        ({"put": [{"path": "cart.py", "slices": [{"startLine": 5, "endLine": 2}]}]}, "end before they start"),
        ({"put": [{"path": "cart.py", "viewPreset": "nope"}]}, "no view preset nope"),
        ({"remove": ["cart.py"]}, "not one of this composition's own files"),
    ],
)
def test_bad_edits_are_refused(edits, message):
    with pytest.raises(Refused, match=message):
        change(**edits)


SIG = """\
### cart.py (sig)
```
@@ 6
class Cart:
@@ 9
    def total(self):
@@ 15
    def clear(self):
@@ 19
    def close(self):
```"""

DEF = '''\
### cart.py (def)
```
@@ 3
TAX = 20


class Cart:
    """What a customer is about to buy."""

    def total(self):
        """The price with tax."""
@@ 15
    def clear(self):
@@ 19
    def close(self):
```'''
