"""Fits a conversation of 1,000 messages with Mimir, and with LangChain's `trim_messages`.

    python -m tests.benchmarks.conversations

Both get the same LangChain messages, the same budget and the same tokenizer, already loaded. The text is
real code and prose, from Python's standard library. Each later turn adds two messages to the whole history.
"""

import json
import os
import random
import statistics
import sysconfig
import time
from pathlib import Path
from pydoc_data.topics import topics

from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    HumanMessage,
    SystemMessage,
    ToolMessage,
    trim_messages,
)

from mimir import ContextWindow
from mimir.core.text.tokens import encoding

MESSAGES, TURNS, RUNS = 1_000, 10, 5


def conversation(count):
    chance = random.Random(1)
    code = "".join(
        path.read_text("utf-8") for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    )
    prose = "".join(topics.values())

    def some(text, least, most):
        start = chance.randrange(len(text) - most)
        return text[start : start + chance.randint(least, most)]

    messages = [SystemMessage(some(prose, 2_000, 2_001))]
    while len(messages) < count:
        messages.append(HumanMessage(some(prose, 50, 400)))
        for _ in range(chance.randint(0, 4)):
            call = {"name": "read", "args": {"path": f"file{len(messages)}.py"}, "id": f"call{len(messages)}"}
            messages.append(AIMessage(some(prose, 0, 200), tool_calls=[call]))
            messages.append(ToolMessage(some(code, 200, 4_000), tool_call_id=call["id"]))
        messages.append(AIMessage(some(prose, 100, 1_200)))
    return messages[:count]


def trimmer(budget):
    encode = encoding().encode_ordinary

    def count(message: BaseMessage):
        calls = (call["name"] + json.dumps(call["args"]) for call in getattr(message, "tool_calls", ()))
        return 4 + len(encode(message.content)) + sum(len(encode(call)) for call in calls)

    return lambda messages: trim_messages(
        messages, max_tokens=budget, token_counter=count, include_system=True, start_on="human"
    )


def measure(make, messages):
    """The median milliseconds of processor time for a first call, and for a later turn."""
    first, later = [], []
    for _ in range(RUNS):
        fit = make()
        for turn in range(TURNS + 1):
            start = time.process_time()
            fit(messages[: MESSAGES + 2 * turn])
            (later if turn else first).append(1000 * (time.process_time() - start))
    return statistics.median(first), statistics.median(later)


def main():
    messages = conversation(MESSAGES + 2 * TURNS)
    tokens = ContextWindow(budget=10**9).fit(messages[:MESSAGES]).tokens_before
    print(f"{MESSAGES:,} messages, {tokens:,} tokens; load average {os.getloadavg()[0]:.1f}")
    print("| budget | fitted by | first call | later turn |\n|---|---|---|---|")
    for budget in (8_000, 32_000, 120_000):
        theirs = measure(lambda budget=budget: trimmer(budget), messages)
        print(f"| {budget:,} | `trim_messages` | {theirs[0]:.0f} ms | {theirs[1]:.0f} ms |")
        for strategy in ("smart", "truncate"):
            ours = measure(lambda b=budget, s=strategy: ContextWindow(budget=b, strategy=s).fit, messages)
            cells = (f"{mine:.0f} ms ({other / mine:.1f}×)" for mine, other in zip(ours, theirs, strict=True))
            print(f"| {budget:,} | Mimir, {strategy} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
