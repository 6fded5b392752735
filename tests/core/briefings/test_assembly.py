from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from mimir.core.access.roles import AgentType
from mimir.core.base.errors import Refused
from mimir.core.briefings.assembly import assemble
from mimir.core.briefings.briefing import BriefingOptions
from mimir.core.briefings.material import Finished, Material
from mimir.core.briefings.ranking.suggestion import Suggestion
from mimir.core.compositions.composition import Selection
from mimir.core.contexts.scopes import NoteText, QCContext, WorkerContext
from mimir.core.text.llm_models import resolve_budget
from mimir.core.text.tokens import count_tokens
from mimir.core.work.workflow import Change
from tests.support.documents import CART, document

TASK = WorkerContext(task_id="7", title="Round the total", requirements="Round half up.", max_retries=2)
RETRY = {
    "attempt_number": 2,
    "error_context": {"feedback": "Off by a cent.", "required_fixes": ["Use Decimal"]},
}
FILES = {f"cart{n}.py": document(path=f"cart{n}.py") for n in range(700)}
FILES["README.md"] = document("# Shop\n\nRun it:\n\n```sh\nshop\n```\n\n````\n## Left out\n", "README.md")


def brief(budget, context=TASK, options=None, **material):
    role = AgentType.QC if isinstance(context, QCContext) else AgentType.WORKER
    given = Material(role, context, documents=FILES, feedback=context.error_context, **material)
    return assemble(given, resolve_budget(budget), BriefingOptions(budget=budget, **options or {}))


def chosen(count, view="full"):
    return [Selection(path=f"cart{n}.py", view=view) for n in range(count)]


def suggested(*paths):
    return [
        Suggestion(
            path=path, start_line=start, end_line=end, score=1, tokens=count_tokens(lines(path, start, end))
        )
        for path in paths
        for start, end, *_ in reversed(FILES[path].parsed.chunks)
    ]


def lines(path, start, end):
    return "\n".join(FILES[path].lines[start - 1 : end])


def levels(briefing):
    return {part.name: part.level for part in briefing.parts if "." in part.name}


def test_a_workers_briefing():
    briefing = brief(
        1000,
        WorkerContext(**TASK.given() | RETRY, description="Totals have ten decimals.", dependencies=["3"]),
        notes=[NoteText(id="money", title="Money", text="Never use floats.")],
        upstream=[Finished("3", "Add coupons", "Added Coupon.")],
        chosen=[Selection(path="cart0.py"), Selection(path="gone.py")],
        suggestions=[each for each in suggested("cart0.py", "cart1.py") if each.start_line >= 15],
    )
    assert briefing.text == WORKER


def test_what_is_stable_comes_first():
    material = {"chosen": chosen(3), "suggestions": suggested("cart9.py")}
    first, second = brief(2000, **material), brief(2000, WorkerContext(**TASK.given() | RETRY), **material)
    assert second.text.startswith(first.text)


def test_a_reviewer_gets_the_criteria_and_a_share_of_both_output_and_diff():
    context = QCContext(**TASK.given(), worker_output="I did it.\n" * 9000 + "Tests pass.")
    briefing = brief(
        1000, context, criteria="No floats.", change=Change(base="a", head="b", diff="+ added\n" * 9000)
    )
    parts = {part.name: part for part in briefing.parts}
    assert parts["criteria"].text == "## Verification criteria\nNo floats.\n\n"
    assert parts["output"].text.endswith("Tests pass.\n```\n\n")
    assert min(parts["output"].tokens, parts["diff"].tokens) > 300
    assert "- diff (shown as cut): mimir read --task 7 --part diff --lines 2-9001\n" in briefing.text


def test_files_step_down_before_one_is_dropped():
    assert set(levels(brief(600, chosen=chosen(3))).values()) == {"full"}
    assert levels(brief(330, chosen=chosen(3))) == {"cart0.py": "full", "cart1.py": "def", "cart2.py": "sig"}


def test_seven_hundred_files_fit_with_their_headers():
    briefing = brief(4096, chosen=chosen(700))
    assert 4000 < count_tokens(briefing.text) <= 4096
    assert len(levels(briefing)) + sum(each.shown is None for each in briefing.left_out) == 700
    assert briefing.text.endswith("more, for lack of room\n")


def test_a_note_of_five_megabytes_is_named_as_left_out():
    briefing = brief(2000, notes=[NoteText(id="survey", title="Survey", text="A finding. " * 480_000)])
    assert briefing.text.endswith("## Left out\n\n- Survey (shown as name): mimir read --note survey\n")


def test_caps_on_the_number_of_files_and_on_the_size_of_each():
    material = {"chosen": chosen(2), "suggestions": suggested("cart5.py", "cart6.py")}
    assert list(levels(brief(4000, options={"max_files": 1}, **material))) == ["cart0.py"]
    assert list(levels(brief(4000, options={"max_files": 3}, **material))) == [
        "cart0.py",
        "cart1.py",
        "cart5.py",
    ]
    capped = brief(4000, options={"max_file_tokens": 60}, **material)
    assert [part.tokens <= 60 for part in capped.parts if "." in part.name] == [True] * 4


def test_a_budget_too_small_for_the_requirements_is_refused():
    with pytest.raises(Refused) as refusal:
        brief(10)
    assert str(refusal.value) == (
        "A budget of 10 tokens is too small: what must be shown (title, requirements) takes 16."
    )


texts = st.lists(st.sampled_from(["Some words. " * 9, "\n", "```\n", "~~~\n", "語", "/"]), max_size=30).map(
    "".join
)
paths = st.lists(st.sampled_from(["README.md", *list(FILES)[:9]]), unique=True, max_size=6)


@pytest.mark.slow
@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(texts, texts, paths, paths, st.integers(16, 1500), st.sampled_from([None, "gpt-4"]))
def test_the_budget_holds_and_every_span_is_verbatim_in_order_and_fenced(
    text, note, picked, ranked, tokens, model
):
    material = Material(
        AgentType.WORKER,
        WorkerContext(**TASK.given(), description=text, error_context={"feedback": note}),
        notes=[NoteText(id="n", title=note or "Note", text=note)],
        upstream=[Finished("1", "Before", text)],
        chosen=[Selection(path=path) for path in picked],
        suggestions=suggested(*ranked),
        documents=FILES,
    )
    budget = resolve_budget(tokens + 4, model)
    options = BriefingOptions(budget=budget.tokens)
    briefing = assemble(material, budget, options)
    assert count_tokens(briefing.text, budget.tokenizer) == briefing.tokens <= budget.tokens
    assert assemble(replace(material), budget, options) == briefing
    fenced = "\0".join(token.content for token in MarkdownIt().parse(briefing.text) if token.type == "fence")
    at = 0
    for span in briefing.spans:
        body = lines(span.path, span.start_line, span.end_line)
        at = fenced.index(body, at) + len(body)


WORKER = f"""\
# Task 7: Round the total

## Description
Totals have ten decimals.

## Requirements
Round half up.

Depends on: 3

## Notes

### Money
```
Never use floats.
```

## Finished work that it builds on

### Task 3: Add coupons
```
Added Coupon.
```

## Files to read
After `@@ N` comes line N.

### cart0.py
```
{CART}```

### gone.py
Missing: it is not in the index.

## Related code
Found by search. After `@@ N` comes line N.

### cart1.py
```
@@ 15
    def clear(self):
        self.items = []
        return None

    def close(self):
        self.closed = True
        return None
```

To ask the PM: `mimir task ask 7 QUESTION`, or MCP `release` with ask_pm. Then stop.

## Attempt 2 of 3

## Feedback on the last attempt
Off by a cent.

Required fixes:
- Use Decimal

"""
