"""What providers insist on, and what harnesses put among the user's words."""

import pytest

from mimir import ContextWindow
from tests.support.chats import lines, rounds, say


@pytest.mark.parametrize(
    "preamble",
    [
        "# AGENTS.md instructions for /shop\n\n<INSTRUCTIONS>\nUse tabs.\n</INSTRUCTIONS>",
        "<environment_context>\n<cwd>/shop</cwd>\n</environment_context>",
        "<command-name>/clear</command-name>\n<command-args></command-args>",
    ],
)
def test_the_goal_is_the_first_real_request(preamble):
    goal = say("user", "<system-reminder>Today is Monday.</system-reminder>\n<task>Mend the footer.</task>")
    messages = [say("user", preamble), goal, *rounds(30), say("user", "Go on.")]
    assert ContextWindow(budget=400).fit(messages).messages[:2] == messages[:2]
    messages[0] = say("user", preamble.replace("\n", "\n" + " \t" * 2000, 1))
    assert ContextWindow(budget=400).fit(messages).messages[0] == goal


def test_the_users_own_words_come_first_in_a_summary():
    instruction = (
        "The two caches need keys and lifetimes of their own. " * 12 + "Write no code until I approve."
    )
    noise = [
        say("assistant", f"Fixed part {n}. ValueError: {n}\n" + "It looks ordinary. " * 40) for n in range(40)
    ]
    messages = [say("user", "Plan it."), say("user", instruction), *noise, say("user", "Go on.")]
    assert instruction in ContextWindow(budget=1500).fit(messages).messages[1]["content"]
    assert "Write no code until I approve." in ContextWindow(budget=500).fit(messages).messages[1]["content"]


def test_unknown_items_pass_and_the_outputs_of_shells_and_patches_keep_their_shapes():
    outcome = {"outcome": {"type": "exit", "exit_code": 1}}
    messages = [
        {"type": "compaction", "encrypted_content": "A" * 4000},
        say("user", "Mend it."),
        {"type": "not_invented_yet", "id": "x", "detail": "word " * 50},
        {"type": "shell_call", "call_id": "a", "action": {"commands": ["make"]}},
        {
            "type": "shell_call_output",
            "call_id": "a",
            "output": [{"stdout": lines(500), "stderr": "E", **outcome}],
        },
        {"type": "local_shell_call", "call_id": "b", "action": {"command": ["ls"]}},
        {"type": "local_shell_call_output", "id": "b", "output": lines(500)},
        {"type": "apply_patch_call", "call_id": "c", "operation": {"diff": "+x"}},
        {"type": "apply_patch_call_output", "call_id": "c", "status": "failed", "output": lines(500)},
        {"type": "computer_call", "call_id": "d", "action": {"type": "screenshot"}},
        {
            "type": "computer_call_output",
            "call_id": "d",
            "output": {"type": "computer_screenshot", "file_id": "f"},
        },
        say("user", "Go on."),
    ]
    fit = ContextWindow(budget=1000, strategy="prune_tool_outputs").fit(messages)
    assert (fit.warnings, fit.ledger.history > 50, fit.ledger.system > 100) == ([], True, True)
    changed = [it["output"] for it, given in zip(fit.messages, messages, strict=True) if it != given]
    assert changed[0] == [{"stdout": changed[0][0]["stdout"], "stderr": "", **outcome}]
    assert (
        all(it.startswith("[Output pruned") for it in (changed[0][0]["stdout"], *changed[1:]))
        and len(changed) == 3
    )
    assert ContextWindow(budget=150, strategy="truncate").fit(messages).messages[0] == messages[0]


@pytest.mark.parametrize(
    "part",
    [
        {"type": "document", "source": {"type": "url", "url": "https://example.com/a.pdf"}},
        {"type": "input_file", "file_url": "https://example.com/a.pdf"},
        {"type": "file", "file": {"file_id": "file-1"}},
    ],
)
def test_a_linked_document_is_estimated_and_named(part):
    fit = ContextWindow(budget=100_000).fit([say("user", [part])])
    assert fit.tokens_before > 15_000 and "size is not known" in fit.warnings[0]
