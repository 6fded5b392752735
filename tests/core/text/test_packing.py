import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mimir.core.base.errors import Refused
from mimir.core.text.formatting import cut
from mimir.core.text.packing import Item, Omission, Rendering, Section, Span, pack
from mimir.core.text.tokens import count_tokens

SECTIONS = [Section("task"), Section("notes", "## Notes", separator="\n"), Section("files", "## Files")]


def words(count, level="full"):
    return Rendering(" ".join(["word"] * count), level)


def levels(packed):
    return {part.name: part.level for part in packed.parts if part.name}


def test_sections_keep_their_order_whatever_the_priority():
    span = Span(path="a.py", start_line=1, end_line=1)
    packed = pack(
        [
            Item("files", "a.py", [Rendering("a = 1", spans=[span])]),
            Item("notes", "second", [Rendering("- two")], position=2),
            Item("notes", "first", [Rendering("- one")], position=1),
            Item("task", "task", [Rendering("# Do it")], required=True),
        ],
        SECTIONS,
        100,
    )
    assert packed.text == "# Do it\n\n## Notes\n\n- one\n- two\n## Files\n\na = 1\n\n"
    assert [(each.name, each.tokens) for each in packed.sections] == [("task", 4), ("notes", 9), ("files", 8)]
    assert (packed.tokens, packed.spans, packed.left_out) == (21, [span], [])


def test_an_item_is_stepped_down_before_its_neighbour_is_dropped():
    items = [Item("files", name, [words(90), words(40, "def"), words(20, "sig")]) for name in "abc"]
    assert levels(pack(items, SECTIONS, 110)) == {"a": "def", "b": "def", "c": "sig"}


def test_caps_bound_an_item_and_a_section():
    ladder = [words(90), words(10, "sig")]
    items = [Item("files", "a", ladder, cap=50), Item("files", "b", ladder), Item("files", "c", ladder)]
    assert levels(pack(items, [Section("files", cap=150)], 1000)) == {"a": "sig", "b": "full", "c": "sig"}


def test_required_items_that_cannot_fit_are_refused():
    with pytest.raises(Refused) as refusal:
        pack([Item("task", "the task", [words(50)], required=True)], SECTIONS, 20)
    assert str(refusal.value) == "A budget of 20 tokens is too small: what must be shown (the task) takes 51."


def test_a_huge_item_is_cut_and_named():
    text = "Some research.\n" * 350_000
    ladder = [Rendering(text), lambda room: Rendering(cut(text, room), "cut")]
    packed = pack([Item("notes", "Survey", ladder, ask="read note survey")], SECTIONS, 2000)
    assert 1900 < packed.tokens <= 2000
    assert packed.text.endswith("## Left out\n\n- Survey (shown as cut): read note survey\n")
    assert packed.left_out == [Omission(section="notes", name="Survey", shown="cut", ask="read note survey")]


def test_a_long_list_of_omissions_ends_in_a_count():
    packed = pack([Item("files", f"{n}.py", [words(30)], ask="read it") for n in range(700)], SECTIONS, 4096)
    listed = packed.text.count(": read it\n")
    assert listed > 10
    assert packed.text.endswith(f"- {len(packed.left_out) - listed} more, for lack of room\n")
    assert len(levels(packed)) + len(packed.left_out) == 700


texts = st.lists(st.sampled_from(["word ", "\n", " ", "/", ".", "語", "12", "'s"]), max_size=40).map("".join)
items = st.builds(
    Item,
    section=st.sampled_from(["task", "notes", "files"]),
    name=st.uuids().map(lambda value: value.hex[:8]),
    ladder=st.lists(texts.map(Rendering), min_size=1, max_size=3),
    required=st.sampled_from([False, False, False, True]),
    ask=st.sampled_from(["", "ask for it"]),
)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(items, max_size=12), st.integers(0, 200))
def test_the_budget_holds_and_everything_is_accounted_for(items, budget):
    try:
        packed = pack(items, SECTIONS, budget)
    except Refused:
        leanest = sum(count_tokens(item.ladder[-1].text) + 6 for item in items if item.required)
        assert leanest > budget
        return
    assert count_tokens(packed.text) == packed.tokens <= budget
    assert "".join(part.text for part in packed.parts) == packed.text
    assert {item.name for item in items if item.required} <= levels(packed).keys()
    assert {item.name for item in items} == levels(packed).keys() | {each.name for each in packed.left_out}


def test_a_share_is_lifted_once_the_others_are_served():
    text = "word " * 1000
    ladder = [Rendering(text), lambda room: Rendering(cut(text, room), "cut")]
    packed = pack([Item("task", "long", ladder, share=50), Item("task", "short", [words(99)])], SECTIONS, 400)
    long, short = packed.parts
    assert (long.level, short.level) == ("cut", "full")
    assert 290 <= long.tokens <= 300


def test_a_filler_is_told_what_is_left_and_what_is_shown():
    span = Span(path="a.py", start_line=1, end_line=2)

    def filler(room, shown):
        yield Item("task", "filler", [Rendering(f"{room} left after {shown[0].path}")])

    packed = pack([Item("task", "first", [Rendering("a b c", spans=[span])])], SECTIONS, 50, filler=filler)
    assert packed.text == "a b c\n\n46 left after a.py\n\n"
