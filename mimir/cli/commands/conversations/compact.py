"""`mimir compact` and `mimir tokens`, which need no server."""

from pathlib import Path
from typing import Annotated

import typer

from mimir.cli.support.output import AsJson, print_json, print_table, say
from mimir.core.conversations.counting import Counter
from mimir.core.conversations.messages import read_all
from mimir.core.conversations.records import Trigger
from mimir.core.conversations.settings import Strategy
from mimir.core.conversations.window import ContextWindow
from mimir.core.text.decoding import read_text
from mimir.core.text.llm_models import shares_of
from mimir.runner.agents.conversation_file import logged_messages, read_request


def compact(
    file: Annotated[Path, typer.Argument(help="A JSON list of messages, or `-` for standard input.")],
    budget: Annotated[int | None, typer.Option(help="The most tokens that the result may take.")] = None,
    model: Annotated[str | None, typer.Option(help="Fit this model's window, less its reserve.")] = None,
    strategy: Annotated[Strategy | None, typer.Option(help="How to make it smaller.")] = None,
    threshold: Annotated[float | None, typer.Option(help="The share of the budget to start at.")] = None,
    trigger: Annotated[
        Trigger, typer.Option(help="`manual` compacts below the threshold too.")
    ] = Trigger.TURN,
    protect: Annotated[list[str] | None, typer.Option(help="A tool whose output is never pruned.")] = None,
    settings: Annotated[Path | None, typer.Option(help="Read this in place of mimir.toml.")] = None,
    as_json: AsJson = False,
) -> None:
    """Fit a conversation into a budget, and print the messages to send.

    FILE holds OpenAI or Anthropic messages, a whole request, or a session's log of Claude Code, Codex or Gemini CLI.

    Example: `mimir compact chat.json --budget 8000 > smaller.json`
    """
    request = read_request(file)
    with ContextWindow(
        model or (request.get("model") if budget is None else None),
        budget=budget,
        settings_file=settings,
        strategy=strategy,
        threshold=threshold,
        protected_tools=protect or None,
    ) as window:
        fit = window.fit(
            request["messages"],
            system=request.get("system", ""),
            tools=request.get("tools", ()),
            trigger=trigger,
        )
    print_json(fit if as_json else fit.messages)
    if not as_json:
        for warning in fit.warnings:
            say(warning)
        say(
            f"{len(request['messages']):,} messages of {fit.tokens_before:,} tokens became "
            f"{len(fit.messages):,} of {fit.tokens_after:,}: {fit.utilization:.0%} of the budget."
        )


def tokens(
    files: Annotated[list[Path] | None, typer.Argument(help="Files to count; `-` is standard input.")] = None,
    prompt: Annotated[str, typer.Option(help="Text to count with them.")] = "",
    model: Annotated[list[str] | None, typer.Option(help="A model to compare; may be repeated.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show the share of each model's window that a prompt and some files would take.

    Of a coding agent's log, only the messages count.
    Example: `mimir tokens README.md src/*.py --model gpt-5 --model claude-sonnet-4-5`
    """
    texts, messages = [prompt], []
    for file in files or ():
        logged = logged_messages(text := read_text(file), file)
        texts += [text] if logged is None else []
        messages += read_all(logged or [])
    models = model or ["gpt-5", "claude", "gemini", "amazon-q"]
    shares = shares_of(texts, models, beside=lambda tokenizer: sum(map(Counter(tokenizer).message, messages)))
    if as_json:
        return print_json(shares)
    rows = [(each.model, each.tokens, each.window, f"{each.percent:.1f}%", each.fits) for each in shares]
    print_table(["Model", ">Tokens", ">Window", ">Share", "Fits"], rows)
    for assumption in (assumption for share in shares for assumption in share.assumptions):
        say(assumption)
    return None
