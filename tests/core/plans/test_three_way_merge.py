from hypothesis import given
from hypothesis import strategies as st

from mimir.core.plans.plan import Kind, Side
from mimir.core.plans.snapshots import Key
from mimir.core.plans.three_way_merge import merge

letters = st.sampled_from("abc")
records = st.fixed_dictionaries(
    {"title": letters}, optional={"description": letters, "files": st.lists(letters, min_size=1, unique=True)}
)
snapshots = st.dictionaries(letters.map(lambda id: Key(Kind.TASK, id)), records)


@given(snapshots, snapshots)
def test_a_change_on_one_side_reaches_the_other(base, changed):
    for merged in (merge(base, changed, base), merge(base, base, changed)):
        assert (merged.base, merged.file, merged.graph, merged.conflicts) == (changed, changed, changed, [])


@given(snapshots, snapshots, snapshots)
def test_no_new_text_is_lost_and_a_second_merge_changes_nothing(base, file, graph):
    merged = merge(base, file, graph)
    for before, after in ((file, merged.file), (graph, merged.graph)):
        for key, record in before.items():
            for name in record.keys() - {"files"}:
                assert record[name] in (base.get(key, {}).get(name), after.get(key, {}).get(name))
    assert (merged.file == merged.graph) == (not merged.conflicts)
    assert merge(merged.base, merged.file, merged.graph) == merged


@given(snapshots, snapshots, snapshots, st.sampled_from(Side))
def test_a_preference_settles_everything(base, file, graph, side):
    merged = merge(base, file, graph, {"a"}, side)
    assert merged.base == merged.file == merged.graph
