import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mimir.core.plans.plan import Plan
from mimir.core.plans.repair import repair
from mimir.core.work.cycles import Links, find_cycle


def plan_of(*tasks):
    return Plan.parse({"tasks": [{"title": "T"} | task for task in tasks]})


def stored(plan, existing):
    links = dict(existing)
    for task in plan.tasks:
        given = {name: value for name, value in task.given().items() if name in Links._fields}
        links[task.id] = links.get(task.id, Links(None, []))._replace(**given)
    return links


def messages(*tasks, existing=None):
    return [each.message for each in repair(plan_of(*tasks), existing or {})[1]]


def test_each_duplicate_becomes_a_task_of_its_own():
    plan, repairs = repair(plan_of(*({"id": name} for name in ["5", "5", "5-dup2", "5"])), {})
    assert [task.id for task in plan.tasks] == ["5", "5-dup3", "5-dup2", "5-dup4"]
    assert [(each.kind, each.task_id) for each in repairs] == [
        ("duplicate_id", "5-dup3"),
        ("duplicate_id", "5-dup4"),
    ]


def test_a_link_may_name_a_stored_task_but_not_a_missing_one():
    assert messages(
        {"id": "a", "parent": "x", "dependencies": ["old", "y"]}, existing={"old": Links(None, [])}
    ) == [
        "Dropped that a is a subtask of x: there is no task x.",
        "Dropped that a depends on y: there is no task y.",
    ]


def test_a_circle_loses_the_link_that_points_forward():
    tasks = [{"id": a, "dependencies": [b]} for a, b in ["ac", "ba", "cb"]]
    assert messages(*tasks) == ["Dropped that a depends on c: it closes the circle c -> b -> a -> c."]


def test_an_epic_that_depends_on_its_children_loses_only_that():
    assert messages(
        {"id": "epic", "dependencies": ["b"]},
        {"id": "a", "parent": "epic"},
        {"id": "b", "parent": "epic", "dependencies": ["a"]},
    ) == ["Dropped that epic depends on b: a task already waits for its subtasks."]


def test_a_stored_link_stays_unless_the_plan_replaces_it():
    existing = {"a": Links(None, ["b"]), "b": Links(None, [])}
    turned = {"id": "b", "dependencies": ["a"]}
    assert messages(turned, {"id": "a"}, existing=existing) == [
        "Dropped that b depends on a: it closes the circle b -> a -> b."
    ]
    assert messages(turned, {"id": "a", "dependencies": []}, existing=existing) == []


@pytest.mark.timeout(60)
def test_thousands_of_long_circles_are_each_reported_briefly():
    tasks = [{"id": f"{n}", "dependencies": [f"{max(n - 1, 0)}", "4999"]} for n in range(5000)]
    found = messages(*tasks)
    assert len(found) == 5001
    assert max(map(len, found)) < 400


ids = st.sampled_from("abcdefg")
parents, dependencies = st.none() | ids, st.lists(ids, max_size=3)
plans = st.lists(
    st.fixed_dictionaries({"id": ids}, optional={"parent": parents, "dependencies": dependencies})
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(plans, plans)
def test_any_plan_over_any_project_ends_sound_and_repeats_alike(first, second):
    existing = stored(repair(plan_of(*first), {})[0], {})
    written = plan_of(*second)
    plan, repairs = repair(written, existing)
    after = stored(plan, existing)

    assert not find_cycle(after)
    assert all({*links.dependencies, links.parent} <= {*after, None} for links in after.values())
    assert len({task.id for task in plan.tasks}) == len(second)
    assert [task.model_fields_set for task in plan.tasks] == [task.model_fields_set for task in written.tasks]
    assert stored(repair(written, after)[0], after) == after
    if any(each.kind == "cycle" for each in repairs):
        renamed = [
            old.model_copy(update={"id": new.id}) for old, new in zip(written.tasks, plan.tasks, strict=True)
        ]
        assert find_cycle(stored(Plan(tasks=renamed), existing))


def test_open_subtasks_of_a_cancelled_task_are_cancelled():
    tasks = [
        {"id": "a", "status": "cancelled"},
        {"id": "b", "parent": "a", "status": "done"},
        {"id": "c", "parent": "b"},
        {"id": "d"},
    ]
    plan, repairs = repair(plan_of(*tasks), {})
    assert [task.status for task in plan.tasks] == ["cancelled", "done", "cancelled", "pending"]
    assert [each.message for each in repairs] == ["Cancelled c, as a task above it is cancelled."]


def test_a_long_circle_is_reported_by_its_ends_and_its_length():
    tasks = [{"id": f"{n}", "dependencies": [f"{(n - 1) % 100}"]} for n in range(100)]
    circle = "99 -> 98 -> 97 -> 96 -> 95 -> ... -> 3 -> 2 -> 1 -> 0 -> 99, 100 links in all"
    assert messages(*tasks) == [f"Dropped that 0 depends on 99: it closes the circle {circle}."]
