import json
import re

import pytest

from tests.support.chats import as_anthropic, lines, rounds, say

MESSAGES = [say("user", "Fix the café's page."), *rounds(30)]


@pytest.fixture
def chat(tmp_path):
    (path := tmp_path / "chat.json").write_text(json.dumps(MESSAGES))
    return path


def test_compact_needs_no_server_and_reads_a_file_however_it_was_saved(cli, chat, tmp_path):
    fit = cli("compact", chat, "--budget", 1_000, "--json", MIMIR_URL="", MIMIR_HOME=str(tmp_path / "home"))
    assert fit["tokensAfter"] <= 1_000 < fit["tokensBefore"]
    assert (fit["messages"][0], (tmp_path / "home").exists()) == (MESSAGES[0], False)
    chat.write_text("\r\n".join(json.dumps(it, ensure_ascii=False) for it in MESSAGES), "utf-16")
    assert json.loads(cli("compact", chat, "--budget", 1_000).stdout) == fit["messages"]


def test_compact_reads_a_whole_request_and_the_nearest_settings(cli, tmp_path):
    (tmp_path / "mimir.toml").write_text(
        "[compaction]\nthreshold = 0.5\n[models.limits]\nmine.window = 20000"
    )
    request = {"model": "mine", "system": "Be brief.", "messages": as_anthropic(MESSAGES)}
    fit = cli("compact", "-", "--json", input=json.dumps(request))
    assert (fit["budget"]["tokens"], fit["ledger"]["system"], fit["changed"]) == (12_000, 7, True)
    assert re.search(r"threshold +0\.5 +/", cli("config").stdout)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("[{", "is not valid JSON"),
        ("", "is empty"),
        ("```json\n5\n```", "must hold a JSON list"),
        (json.dumps([say("system", lines(99))]), "alone takes"),
    ],
)
def test_compact_refuses_in_a_sentence(cli, text, problem):
    assert problem in cli("compact", "-", "--budget", 100, input=text, status=2).stderr


def test_tokens_compares_models(cli, chat):
    assert [it["model"] for it in cli("tokens", chat, "--json")] == ["gpt-5", "claude", "gemini", "amazon-q"]


def test_a_stored_conversation_from_start_to_end(cli, chat, admin):
    cli("conversation", "save", "c", "--budget", 10_000)
    for messages in (MESSAGES[:21], MESSAGES[21:41]):
        admin.conversation_append("c", messages)
    assert "A checkpoint is due" in cli("conversation", "append", "c", chat).stdout
    assert cli("conversation", "compact", "c", "--budget", 4_000, "--json")["tokens"] <= 4_000
    cli("conversation", "checkpoint", "c", "--pending", "Its tests")
    drawn = cli("conversation", "stats", "c").stdout
    assert re.search(
        r"10,000 ┤┄┄█┄┄┄ limit\n.*8,000 ┤┄┄█┄┄┄ warning\n.*└───\^\^─ iterations 1 to 3", drawn, re.DOTALL
    )
    usage = cli("conversation", "stats", "c", "--json")["usage"]
    assert [it["kind"] for it in usage] == ["append"] * 3 + ["compaction", "checkpoint"]
    assert "prune_tool_outputs" in cli("conversation", "history", "c").stdout
    resumed = cli("conversation", "resume", "c").stdout
    assert "Its tests" in resumed
    assert "of the output" in cli("conversation", "cut", re.findall(r"cut-\w+", resumed)[0]).stdout


def test_memory_from_start_to_end(cli, worker):
    cli("memory", "remember", "port is 8000", "--key", "port")
    stored = cli("memory", "remember", "port is 9000", "--key", "port", "--everyone", "--json")
    assert [it.id for it in worker.memories().items] == [stored["id"]]
    assert "port: port is 9000" in cli("memory", "recall", "Which port?").stdout
    assert re.search(r"superseded.*8000.*\n.*9000", cli("memory", "history", "port").stdout)
    assert cli("memory", "forget", stored["id"], "--json") == [stored["id"], stored["supersedes"]]
