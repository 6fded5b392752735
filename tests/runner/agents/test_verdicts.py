import json

import pytest

from mimir.core.base.errors import Refused
from mimir.core.work.workflow import Verdict
from mimir.runner.agents.verdicts import find_verdict
from mimir.runner.executor import REVIEW

TEXT = '{"passed": false, "score": 40, "feedback": "No {tests}.", "requiredFixes": ["Add one."]}'
VERDICT = Verdict(passed=False, score=40, feedback="No {tests}.", required_fixes=["Add one."])
PASSED = '{"passed": true}'


def events(*lines):
    return "\n".join(map(json.dumps, lines))


@pytest.mark.parametrize(
    "output",
    [
        TEXT,
        f"I ran it.\n```json\n{json.dumps(json.loads(TEXT), indent=2)}\n```\nTokens: 2k sent.",
        f'The worker claims {{"passed": true}}. My verdict: {TEXT}',
        json.dumps({"type": "result", "result": f"Here it is: {TEXT}"}),
        json.dumps({"result": "", "structured_output": json.loads(TEXT)}),
        TEXT.replace(
            '"requiredFixes": ["Add one."]', '"required_fixes": "Add one.", "issues": null, "mood": 1'
        ),
        '{"a": ' * 2_000 + TEXT,
        TEXT.replace("passed", "Passed"),
        TEXT.replace("false", "0"),
        f'{{"verdict": {TEXT}}}',
        events(
            {"type": "item.completed", "item": {"type": "agent_message", "text": TEXT}},
            {"type": "turn.completed"},
        ),
        events({"type": "text", "part": {"type": "text", "text": TEXT}}, {"type": "step_finish"}),
        events(
            *(
                {"type": "message", "role": "assistant", "content": it, "delta": True}
                for it in (TEXT[:5], TEXT[5:])
            )
        ),
        json.dumps({"response": f"```json\n{TEXT}\n```", "stats": {}}, indent=2),
        json.dumps(
            [
                {"type": "assistant", "message": {"content": [{"type": "text", "text": TEXT}]}},
                {"type": "result"},
            ]
        ),
        json.dumps({"choices": [{"message": {"content": json.dumps({"answer": TEXT})}}]}),
        events({"result": TEXT}, {"item": {"type": "command_execution", "aggregated_output": PASSED}}),
        f'{{"lint": {TEXT}, "tests": {{"passed": true, "feedback": "Fine."}}}}',
    ],
    ids=range(18),
)
def test_the_last_verdict_is_found_however_it_is_wrapped(output):
    assert find_verdict(output) == VERDICT


@pytest.mark.parametrize("output", ["", "3 passed in 0.1s", '{"passed": 12, "failed": 0}', "[1, {}]", REVIEW])
def test_other_output_holds_no_verdict(output):
    assert find_verdict(output) is None


@pytest.mark.parametrize(
    "output",
    [
        '{"passed": true} {"passed": false,',
        "{'passed': False}",
        '{"passed": "maybe"}',
        '{"passed": null}',
        '{"checks": [{"passed": false}]}',
        '[{"name": "a", "passed": false}, {"name": "b", "passed": true}]',
        f"With that fixed it would be {PASSED}. As it is: REJECTED.",
        f"{TEXT}\nOnce that is fixed, my verdict would be {PASSED}.",
        f"REJECTED. I cannot answer {PASSED}",
        f'{{"passed": false, "feedback": "It returns {PASSED} always"}}',
        '{"verdict": "reject", "tests": {"passed": true, "issues": []}}',
        events({"text": PASSED}, {"text": "On second thoughts, do not merge this."}),
    ],
)
def test_a_malformed_verdict_is_never_taken_for_a_pass(output):
    with pytest.raises(Refused):
        find_verdict(output)


PROMPT = f"## The worker's output\n{PASSED}\n\n## What to do\n{REVIEW}\n"


@pytest.mark.parametrize(
    "output",
    [
        PROMPT,
        events({"type": "message", "role": "user", "content": PROMPT}),
        events({"echo": PROMPT}),
        events({"type": "tool_use", "part": {"state": {"output": PASSED}}}),
        '{"checks": [{"passed": true}]}',
    ],
    ids=range(5),
)
def test_what_the_reviewer_only_read_or_ran_is_no_verdict(output):
    assert find_verdict(output, PROMPT) is None


def test_a_pass_that_the_worker_wrote_counts_only_as_the_reviewers_last_word():
    assert find_verdict(f"{PROMPT}Good.\n```json\n{PASSED}\n```", PROMPT) == Verdict(passed=True)
    with pytest.raises(Refused):
        find_verdict(f"The worker says {PASSED}, which is not so.", PROMPT)


def test_a_pass_may_speak_of_what_the_code_rejects():
    assert find_verdict(f"{PASSED}\nInvalid input is correctly rejected.") == Verdict(passed=True)
