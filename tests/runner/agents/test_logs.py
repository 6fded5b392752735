"""The logs that coding agents leave on disk, in today's layouts and older ones."""

import json
from pathlib import Path

import pytest

from mimir.core.conversations.messages import read_all
from mimir.runner.agents.conversation_file import read_request
from tests.support.chats import call_and_result_ids

RECORDED = Path(__file__).with_name("recorded")


def claude(uuid, parent, role, content, id=None, **rest):
    message = {"role": role, "content": content} | ({"id": id} if id else {})
    return {"type": role, "uuid": uuid, "parentUuid": parent, "sessionId": "s", "message": message, **rest}


def use(id):
    return [{"type": "tool_use", "id": id, "name": "Read", "input": {}}]


def answer(id):
    return [{"type": "tool_result", "tool_use_id": id, "content": "ok"}]


CLAUDE = [
    {"type": "queue-operation", "sessionId": "s", "content": "Mend it."},
    claude("1", None, "user", "Mend it."),
    {"type": "attachment", "uuid": "2", "parentUuid": "1"},
    claude("rewound", "2", "assistant", [{"type": "text", "text": "No."}], "m0"),
    claude("3", "2", "assistant", use("a"), "m1"),
    claude("4", "3", "assistant", use("b"), "m1"),
    claude("5", "3", "user", answer("a")),
    claude("aside", None, "user", "Look.", isSidechain=True),
    claude("6", "4", "user", answer("b")),
    {"type": "system", "uuid": "7", "parentUuid": None, "logicalParentUuid": "6"},
    claude("8", "7", "assistant", [{"type": "text", "text": "Done."}], "m2"),
    {"type": "summary", "summary": "Mending", "leafUuid": "8"},
]
ITEMS = [
    {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Mend it."}], "id": None},
    {"type": "function_call", "call_id": "a", "name": "shell", "arguments": "{}"},
    {"type": "function_call_output", "call_id": "a", "output": {"content": "ok", "success": True}},
    {"type": "ghost_snapshot"},
    {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]},
]
RESPONSE = [{"functionResponse": {"id": "a", "name": "read", "response": {"output": "ok"}}}]
CHAT = [
    {"id": "1", "type": "user", "content": "Mend it."},
    {
        "id": "2",
        "type": "gemini",
        "content": "",
        "toolCalls": [{"id": "a", "name": "read", "args": {}, "result": RESPONSE}],
    },
    {"id": "3", "type": "info", "content": "An update is out."},
    {"id": "4", "type": "gemini", "content": "Done."},
]
SESSION = {"sessionId": "s", "projectHash": "p"}
LOGS = {
    "claude": CLAUDE,
    "codex": [
        {"type": "session_meta", "payload": {}},
        *({"type": "response_item", "payload": it} for it in ITEMS),
    ],
    "codex, bare": [{"id": "s", "timestamp": "t", "instructions": None}, {"record_type": "state"}, *ITEMS],
    "codex, whole": [{"session": {"id": "s"}, "items": ITEMS}],
    "gemini": [
        *(
            SESSION,
            CHAT[0],
            {"id": "2", "type": "gemini", "content": ""},
            CHAT[1],
            {"$set": {"lastUpdated": "t"}},
        ),
        *({"id": "r", "type": "user", "content": RESPONSE}, {"id": "x", "type": "gemini", "content": "No."}),
        *({"$rewindTo": "x"}, CHAT[3]),
    ],
    "gemini, whole": [SESSION | {"messages": CHAT}],
    "gemini, saved": [
        [
            {"role": "user", "parts": [{"text": "Mend it."}]},
            {
                "role": "model",
                "parts": [{"text": "Hm.", "thought": True}, {"functionCall": {"name": "read"}}],
            },
            {"role": "user", "parts": [{"functionResponse": {"name": "read", "response": {"output": "ok"}}}]},
            {"role": "model", "parts": [{"text": "Done."}]},
        ]
    ],
}


def written(records, folder, ending="\n"):
    (folder / "log.jsonl").write_text("\n".join(map(json.dumps, records)) + ending)
    return folder / "log.jsonl"


@pytest.mark.parametrize("ending", ["", '\n{"type": "half writ'])
@pytest.mark.parametrize("name", LOGS)
def test_only_the_messages_are_read(name, ending, tmp_path):
    sources = read_request(written(LOGS[name], tmp_path, ending))["messages"]
    first, calling, answering, last = read_all(sources)
    assert (first.text, last.text, {it.text for it in answering.outputs}) == ("Mend it.", "Done.", {"ok"})
    calls, results = call_and_result_ids(sources)
    assert calls == results and len(calls) == len(calling.calls) == (2 if name == "claude" else 1)


@pytest.mark.parametrize("name", ["claude", "codex", "gemini", "opencode"])
def test_the_events_that_a_program_printed_are_read_as_the_runner_reads_them(name, tmp_path):
    lines = (RECORDED / f"{name}-work.events").read_text().splitlines()
    events = [json.loads(it) for it in lines if it.startswith("  {")]
    assert read_all(read_request(written(events, tmp_path))["messages"])[-1].text == "Wrote first.txt."


def test_the_commands_take_a_log_and_a_whole_request(cli, pm, tmp_path):
    key = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    log = written(CLAUDE, tmp_path)
    fit = cli("compact", log, "--budget", 2000, "--json")
    assert cli("tokens", log, "--model", "gpt-5", "--json")[0]["tokens"] == fit["tokensBefore"] - 3

    assert cli("conversation", "import", log, "--json")["messagesStored"] == 4
    written([*CLAUDE, claude("9", "8", "user", f"Use {key}.")], tmp_path)
    assert cli("conversation", "import", log, "--json")["messagesStored"] == 5
    assert key not in str(pm.conversation_messages("log"))
    assert (
        "holds other messages" in cli("conversation", "import", written(ITEMS[:1], tmp_path), status=2).stderr
    )

    request = written([{"instructions": "Be brief.", "input": "Mend it."}], tmp_path)
    fit = cli("compact", request, "--budget", 2000, "--json")
    assert (fit["messages"], fit["ledger"]["system"]) == ([{"role": "user", "content": "Mend it."}], 7)
