"""Builds conversations in each shape that Mimir reads."""

import json

from langchain_core.messages import convert_to_messages


def say(role, content):
    return {"role": role, "content": content}


def calling(*ids, tool="read", text=None):
    calls = [{"id": id, "type": "function", "function": {"name": tool, "arguments": "{}"}} for id in ids]
    return {"role": "assistant", "content": text, "tool_calls": calls}


def result(id, content):
    return {"role": "tool", "tool_call_id": id, "content": content}


def lines(count, label="line"):
    return "\n".join(f"{label} {number} of the output" for number in range(count))


def rounds(count, size=30, tool="read"):
    pairs = (
        (calling(f"{tool}{n}", tool=tool), result(f"{tool}{n}", lines(size, f"r{n}"))) for n in range(count)
    )
    return [message for pair in pairs for message in pair]


def as_anthropic(messages):
    shaped = []
    for message in messages:
        if message["role"] == "tool":
            part = {
                "type": "tool_result",
                "tool_use_id": message["tool_call_id"],
                "content": message["content"],
            }
            if shaped and shaped[-1]["role"] == "user" and isinstance(shaped[-1]["content"], list):
                shaped[-1]["content"].append(part)
            else:
                shaped.append(say("user", [part]))
        elif calls := message.get("tool_calls"):
            parts = [
                {"type": "tool_use", "id": c["id"], "name": c["function"]["name"], "input": {}} for c in calls
            ]
            shaped.append(say("assistant", parts))
        else:
            shaped.append(message)
    return shaped


def as_thinking(messages):
    """Anthropic's shape, where each reply starts with a signed thinking block."""
    shaped = as_anthropic(messages)
    for n, message in enumerate(shaped):
        if message["role"] == "assistant":
            parts = message["content"]
            parts = [{"type": "text", "text": parts}] if isinstance(parts, str) else parts
            shaped[n] = say(
                "assistant", [{"type": "thinking", "thinking": "Hm.", "signature": str(n)}, *parts]
            )
    return shaped


def as_responses(messages):
    shaped = []
    for message in messages:
        if message["role"] == "tool":
            id, output = message["tool_call_id"], message["content"]
            shaped.append({"type": "function_call_output", "call_id": id, "output": output})
        elif calls := message.get("tool_calls"):
            shaped.append({"type": "reasoning", "id": f"rs_{calls[0]['id']}", "summary": []})
            shaped.append({"type": "message", "role": "assistant", "content": "I will look."})
            shaped += [{"type": "function_call", "call_id": call["id"], **call["function"]} for call in calls]
        else:
            shaped.append(message)
    return shaped


SHAPES = {
    "openai": list,
    "anthropic": as_anthropic,
    "responses": as_responses,
    "langchain": convert_to_messages,
}


def call_and_result_ids(messages):
    """Found without Mimir's own reader, so that a fault in that cannot hide."""
    calls, results = [], []

    def visit(node):
        if "id" in node and node.get("type") in ("function", "tool_use", "tool_call"):
            calls.append(node["id"])
        elif "call_id" in node:
            (calls if node["type"] == "function_call" else results).append(node["call_id"])
        elif answered := node.get("tool_call_id") or node.get("tool_use_id"):
            results.append(answered)

    json.loads(json.dumps(messages, default=lambda message: message.model_dump()), object_hook=visit)
    return calls, results
