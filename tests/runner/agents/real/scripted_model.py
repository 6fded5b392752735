"""A stand-in for a model, which speaks Anthropic's, OpenAI's and Google's protocols and follows a script.

It plays the step whose number is the count of tool results in the request. A step is one of:

    ("write", path, text)    ("shell", line)    ("mimir", tool, arguments)
    ("say", text)            ("verdict", fields)    ("error", status)    ("hang",)
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

INPUT, CACHED, OUTPUT = 1_000, 400, 50  # the tokens of each request; the cached are among the input
_ERRORS = {
    401: ("authentication_error", "UNAUTHENTICATED", "Invalid API key."),
    429: ("rate_limit_error", "RESOURCE_EXHAUSTED", "You exceeded your current quota."),
}


class ScriptedModel(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script = lambda request: [("say", "Hello.")]  # given the request as JSON text
        self.requests = []
        self.hanging, self.closing = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        text = self.rfile.read(int(self.headers["content-length"])).decode()
        request = json.loads(text)
        if "count_tokens" in self.path or ":countTokens" in self.path:
            return self._send(200, {"input_tokens": INPUT, "totalTokens": INPUT})
        protocol = next(it for mark, it in _PROTOCOLS.items() if mark in self.path)(request)
        steps = self.server.script(text)
        if protocol.is_aside and steps[0][0] != "error":
            step = ("say", protocol.aside)
        else:
            self.server.requests.append(text)
            step = steps[min(protocol.results, len(steps) - 1)]
        if step[0] == "hang":
            self.server.hanging.set()
            return self.server.closing.wait()
        if step[0] == "error":
            kind, status, message = _ERRORS[step[1]]
            error = {"type": kind, "code": step[1], "status": status, "message": message}
            return self._send(step[1], {"type": "error", "error": error})
        return self._send(200, protocol.reply(*step))

    def _send(self, status, body):
        """A list is a stream of events."""
        streamed = isinstance(body, list)
        data = ("".join(map(_event, body)) if streamed else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("content-type", "text/event-stream" if streamed else "application/json")
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


def _event(data):
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n"


class _Anthropic:
    """For Claude Code, opencode and Aider, which is offered no tools and edits through its text."""

    aside = "A title"

    def __init__(self, request):
        self.request = request
        self.tools = {it["name"] for it in request.get("tools", [])}
        self.is_aside = (
            not self.tools and "SEARCH/REPLACE" not in str(request) and "analyst" not in str(request)
        )
        parts = (part for it in request["messages"] for part in it["content"] if isinstance(part, dict))
        self.results = sum(part["type"] == "tool_result" for part in parts)

    def reply(self, kind, *given):
        block = self._block(kind, *given)
        usage = {"input_tokens": INPUT - CACHED, "cache_read_input_tokens": CACHED, "output_tokens": OUTPUT}
        message = {"id": f"msg_{self.results}", "type": "message", "role": "assistant", "usage": usage}
        message |= {"model": self.request["model"], "content": [], "stop_reason": None}
        ending = {"stop_reason": "end_turn" if block["type"] == "text" else "tool_use"}
        if not self.request.get("stream"):
            return message | ending | {"content": [block]}
        if block["type"] == "text":
            start, delta = block | {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            start = block | {"input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        return [
            {"type": "message_start", "message": message},
            {"type": "content_block_start", "index": 0, "content_block": start},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": ending, "usage": usage},
            {"type": "message_stop"},
        ]

    def _block(self, kind, first, second=None):
        is_claude = "Read" in self.tools
        if kind == "write" and not self.tools:
            edit = f"{first}\n```\n<<<<<<< SEARCH\n=======\n{second}>>>>>>> REPLACE\n```\nDone."
            return {"type": "text", "text": edit}
        if kind == "say" or (kind == "verdict" and "StructuredOutput" not in self.tools):
            return {"type": "text", "text": first if kind == "say" else json.dumps(first)}
        name, arguments = {
            "write": ("Write", {"file_path": first, "content": second})
            if is_claude
            else ("write", {"filePath": first, "content": second}),
            "shell": ("Bash" if is_claude else "bash", {"command": first, "description": "Run it"}),
            "mimir": (f"mcp__mimir__{first}" if is_claude else f"mimir_{first}", second),
            "verdict": ("StructuredOutput", first),
        }[kind]
        return {"type": "tool_use", "id": f"toolu_{self.results}", "name": name, "input": arguments}


class _Responses:
    """For Codex, whose model calls its tools through JavaScript."""

    is_aside = False

    def __init__(self, request):
        self.results = sum(it.get("type", "").endswith("_call_output") for it in request["input"])

    def reply(self, kind, first, second=None):
        if kind in ("say", "verdict"):
            text = first if kind == "say" else json.dumps(first)
            item = {
                "type": "message",
                "role": "assistant",
                "content": [{"type": "output_text", "text": text}],
            }
        else:
            added = "".join(f"+{line}\n" for line in str(second).splitlines())
            tool, argument = {
                "write": ("apply_patch", f"*** Begin Patch\n*** Add File: {first}\n{added}*** End Patch"),
                "shell": ("exec_command", {"cmd": first}),
                "mimir": (f"mcp__mimir__{first}", second),
            }[kind]
            item = {"type": "custom_tool_call", "name": "exec", "namespace": "functions"}
            item |= {
                "call_id": f"call_{self.results}",
                "input": f"text(await tools.{tool}({json.dumps(argument)}))",
            }
        usage = {"input_tokens": INPUT, "output_tokens": OUTPUT, "total_tokens": INPUT + OUTPUT}
        usage |= {"input_tokens_details": {"cached_tokens": CACHED}}
        id = f"resp_{self.results}"
        return [
            {"type": "response.created", "response": {"id": id}},
            {"type": "response.output_item.done", "item": item | {"id": f"item_{self.results}"}},
            {"type": "response.completed", "response": {"id": id, "usage": usage}},
        ]


class _Google:
    """For Gemini CLI, which first asks a router for JSON."""

    aside = (
        '{"complexity_reasoning": "Simple.", "complexity_score": 1, "reasoning": "", "model_choice": "flash"}'
    )

    def __init__(self, request):
        self.is_aside = "responseJsonSchema" in request.get("generationConfig", {})
        self.results = sum("functionResponse" in part for it in request["contents"] for part in it["parts"])

    def reply(self, kind, first, second=None):
        if kind in ("say", "verdict"):
            part = {"text": first if kind == "say" else json.dumps(first)}
        else:
            name, arguments = {
                "write": ("write_file", {"file_path": first, "content": second}),
                "shell": ("run_shell_command", {"command": first}),
                "mimir": (f"mcp_mimir_{first}", second),
            }[kind]
            part = {"functionCall": {"name": name, "args": arguments}}
        usage = {"promptTokenCount": INPUT, "cachedContentTokenCount": CACHED, "candidatesTokenCount": OUTPUT}
        chunk = {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": usage | {"totalTokenCount": INPUT + OUTPUT},
        }
        return chunk if self.is_aside else [chunk]


_PROTOCOLS = {"/messages": _Anthropic, "/responses": _Responses, "enerateContent": _Google}
