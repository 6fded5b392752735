"""Declares MCP tools from plain async functions.

    @tool(AgentType.WORKER)
    async def submit(agent: Agent, lease: str, output: str) -> str:
        '''Hand in your work.'''

Every word of a tool is sent to the model on every turn, so a test holds each role's list to a cap.
"""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from functools import cached_property
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from mimir.core.access.roles import AgentType
from mimir.core.base import limits
from mimir.core.base.errors import MimirError, invalid
from mimir.core.base.record import Page
from mimir.core.text.formatting import count_within, cut
from mimir.mcp.agents import Agent

T = TypeVar("T")
Function = Callable[..., Awaitable[str]]
F = TypeVar("F", bound=Function)

TOOLS: dict[AgentType, dict[str, "Tool"]] = {role: {} for role in AgentType}
RUNNER_TOOLS: dict[AgentType, dict[str, "Tool"]] = {role: {} for role in AgentType}  # under `mimir work`
TEXT_TOKENS = limits.MCP_REPLY_TOKENS - 500  # what a tool may fill, leaving room for a line of its own

_RESULTS = ("submit", "review")  # these wait until the agent has been told of any change to its task
_PAGE_SIZE = 100
_CUT_MARK = "\n[Cut: a reply has a limit. Ask for less, or use `read` with a range of lines.]"
_KEYWORDS = ("type", "description", "enum", "items", "properties", "required")


class Arguments(BaseModel):
    """The base of a tool's arguments, and of the objects among them."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)


class Tool:
    def __init__(self, function: Function, name: str, read_only: bool) -> None:
        _, *parameters = inspect.signature(function).parameters.values()
        fields: dict[str, Any] = {
            it.name: (it.annotation, ... if it.default is it.empty else it.default) for it in parameters
        }
        self.name = name
        self.description = " ".join((function.__doc__ or "").split())
        self.read_only = read_only
        self._function = function
        self._arguments = create_model(name, __base__=Arguments, **fields)

    @cached_property
    def schema(self) -> dict[str, Any]:
        whole = self._arguments.model_json_schema()
        return _lean(whole, whole.get("$defs", {}))

    async def call(self, agent: Agent, arguments: Mapping[str, Any]) -> str:
        try:
            checked = self._arguments.model_validate(
                {name: it for name, it in arguments.items() if it is not None}
            )
        except ValidationError as error:
            raise invalid(error) from None
        changes = await agent.changes()
        changes = changes and cut(changes, TEXT_TOKENS // 4)
        if changes and self.name in _RESULTS:
            return (
                f"{changes}\n\nNothing was handed in. Take that into account, then call `{self.name}` again."
            )
        try:
            reply = await self._function(agent, **dict(checked))
        except MimirError as error:
            raise MimirError(f"{changes}\n\n{error}") if changes else error from None
        return f"{changes}\n\n{reply}" if changes else reply


def tool(
    *roles: AgentType, name: str = "", read_only: bool = False, under_runner: bool | None = None
) -> Callable[[F], F]:
    """Offer a function to these roles. Its docstring describes it, and its parameters make its schema.

    `under_runner` offers it only to the agents that `mimir work` starts, or only to the others.
    """

    def declare(function: F) -> F:
        declared = Tool(function, name or function.__name__, read_only)
        for role in roles:
            if under_runner is not True:
                TOOLS[role][declared.name] = declared
            if under_runner is not False:
                RUNNER_TOOLS[role][declared.name] = declared
        return function

    return declare


def bounded(reply: str) -> str:
    """Cut a reply to the size limit. Most tools page their own replies, and never reach it."""
    return reply if fits(reply) else cut(reply, limits.MCP_REPLY_TOKENS, mark=_CUT_MARK)


async def listing(fetch: Callable[[int], Awaitable[Page[T]]], line: Callable[[T], str]) -> str:
    """A page of a list that fits in a reply, and the cursor of the next."""
    first = _PAGE_SIZE
    while True:
        page = await fetch(first)
        text = "\n".join(map(line, page.items)) or "None."
        if first == 1 or fits(text, TEXT_TOKENS):
            return f'{text}\nThere are more: call again with after="{page.cursor}".' if page.cursor else text
        first //= 2


def fits(text: str, tokens: int = limits.MCP_REPLY_TOKENS) -> bool:
    """No token is shorter than a byte, which spares most sessions from loading the tokenizer."""
    return len(text.encode(errors="replace")) <= tokens or count_within(text, tokens) is not None


def _lean(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """A JSON schema without references, titles, bounds or nulls, which cost tokens and tell a model little."""
    if "anyOf" in schema:
        inner, schema = schema["anyOf"][0], {key: it for key, it in schema.items() if key != "anyOf"}
        return _lean(inner | schema, definitions)
    if "$ref" in schema:
        named = definitions[schema["$ref"].rpartition("/")[2]]
        schema = {key: it for key, it in named.items() if key != "description"} | schema
    lean = {key: schema[key] for key in _KEYWORDS if key in schema}
    if schema.get("default"):
        lean["default"] = schema["default"]
    if "items" in lean:
        lean["items"] = _lean(lean["items"], definitions)
    if "properties" in lean:
        lean["properties"] = {name: _lean(it, definitions) for name, it in lean["properties"].items()}
    return lean
