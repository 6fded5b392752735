import asyncio
from types import SimpleNamespace

import discord
import pytest
from langchain_core.messages import AIMessage, HumanMessage

from mimir import ContextWindow, Recall
from mimir.core.text.tokens import count_tokens
from tests.support.chats import calling, result, say


def giving(*items):
    async def provider(_):
        return items

    return provider


async def profiles(ids):
    return [{"text": f"Profile of {id}", "about": id} for id in ids]


def recaller(**providers):
    return Recall(**{"messages": giving(), "profiles": profiles, "episodes": giving("A lesson")} | providers)


@pytest.mark.parametrize("failing", ["messages", "profiles", "episodes"])
@pytest.mark.parametrize("reason", ["It raised ZeroDivisionError.", "It timed out."])
def test_a_provider_that_fails_is_named_and_the_rest_arrive(failing, reason):
    async def broken(_):
        return await asyncio.sleep(60) if "timed" in reason else 1 / 0

    reported = []
    providers = {"messages": giving(say("user", "Earlier")), failing: broken}
    recall = recaller(**providers, timeout=0.05, on_error=lambda name, error: reported.append(name))
    found = asyncio.run(recall("Hello", author="42"))
    assert (reported, [it.dump() for it in found.failures]) == (
        [failing],
        [{"provider": failing, "reason": reason}],
    )
    arrived = {
        "messages": len(found.messages) == 2,
        "profiles": "Profile of 42" in found.system,
        "episodes": "A lesson" in found.system,
    }
    assert arrived == {name: name != failing for name in arrived}


def test_providers_run_side_by_side_and_profiles_come_in_one_batch():
    batches = []

    async def main():
        both = asyncio.Barrier(2)

        async def messages(turn):
            await both.wait()
            return [{"message": say("user", "Ask <@77> or [123456]"), "author": {"id": "5"}}]

        async def episodes(turn):
            await both.wait()
            return []

        async def batch(ids):
            batches.append(ids)
            return []

        return await recaller(messages=messages, episodes=episodes, profiles=batch)("Hello", author="42")

    assert (asyncio.run(main()).failures, batches) == ([], [["42", "5", "77", "123456"]])


def test_cancellation_reaches_the_providers_and_the_caller():
    stopped, reported = [], []

    async def main():
        started = asyncio.Barrier(3)

        async def slow(_):
            try:
                await started.wait()
                await asyncio.sleep(60)
            finally:
                stopped.append(True)

        task = asyncio.create_task(
            recaller(messages=slow, episodes=slow, on_error=lambda *it: reported.append(it))("Hi")
        )
        await started.wait()
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    asyncio.run(main())
    assert (stopped, reported) == ([True, True], [])


def test_a_bad_result_or_a_bad_hook_breaks_nothing():
    found = asyncio.run(recaller(messages=giving(5), on_error=lambda *_: 1 / 0)("Hi"))
    assert ([it.provider for it in found.failures], found.messages) == (["messages"], [say("user", "Hi")])


@pytest.mark.parametrize("budget", [1, 10, 40, 100, 300, 1_000, 5_000])
def test_text_and_messages_fit_the_budget_together(budget):
    history = [result("gone", "x"), *[say("user", "word " * 50), calling("a"), result("a", "ok")] * 4]
    many = [f"Lesson {n} " + "word " * 90 for n in range(30)]
    recall = recaller(
        messages=giving(*history), episodes=giving(*many), profiles=giving(*map(str.upper, many))
    )
    found = asyncio.run(recall("question " * 60, author="42", budget=budget))
    fit = ContextWindow(budget=10**6).fit(found.messages)
    assert (fit.changed, fit.warnings) == (False, [])
    assert count_tokens(found.system) + fit.tokens_after - 3 == found.tokens <= budget
    assert budget < 1_000 or ("Lesson 0" in found.system and "LESSON 0" in found.system)


def test_a_discord_message_with_its_channels_history():
    """The library's own objects, built from the payloads that Discord sends. Only its HTTP call is replaced."""
    state = discord.Client(intents=discord.Intents.default())._connection
    bot, ada = (
        {"id": id, "username": name, "discriminator": "0", "avatar": None}
        for id, name in (("1", "bot"), ("123456", "ada"))
    )
    state.user = discord.ClientUser(state=state, data=bot)
    guild = discord.Guild(state=state, data={"id": "9", "name": "Team"})
    guild._add_member(discord.Member(state=state, guild=guild, data={"user": bot, "roles": [], "flags": 0}))
    channel = discord.TextChannel(
        state=state, guild=guild, data={"id": "7", "type": 0, "name": "help", "position": 0}
    )
    files = [
        {
            "id": "1",
            "size": 1,
            "filename": name,
            "url": f"https://cdn.example/{name}",
            "proxy_url": "",
            "content_type": kind,
        }
        for name, kind in (("a.png", "image/png"), ("b.pdf", None))
    ]
    payloads = [
        {"id": "30", "type": 0, "author": ada, "content": "See, <@555555>", "attachments": files},
        {"id": "20", "type": 0, "author": bot, "content": "Show me."},
        {"id": "10", "type": 0, "author": ada, "content": "It broke."},
    ]

    async def logs_from(*_, **__):
        return payloads

    state.http = SimpleNamespace(logs_from=logs_from)
    message = discord.Message(state=state, channel=channel, data=payloads[0])
    found = asyncio.run(recaller(messages=Recall.discord_history)(message))

    assert [(it.id, it.name) for it in found.participants] == [
        ("123456", "ada"),
        ("1", "bot"),
        ("555555", ""),
    ]
    assert "Channel: help\n" in found.system
    assert found.langchain_messages() == [
        HumanMessage("ada [123456]: It broke."),
        AIMessage("Show me."),
        HumanMessage(
            [
                {"type": "text", "text": "ada [123456]:"},
                {"type": "text", "text": "See, <@555555>"},
                {"type": "image_url", "image_url": {"url": "https://cdn.example/a.png"}},
                {"type": "text", "text": "[Attachment b.pdf: https://cdn.example/b.pdf]"},
            ]
        ),
    ]
