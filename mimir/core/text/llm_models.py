"""How many tokens a model can be sent, and what had to be assumed to say so. The windows are from genai-prices."""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from mimir.core.base.errors import Refused
from mimir.core.base.record import Record
from mimir.core.base.settings import Section
from mimir.core.text.tokens import DEFAULT_TOKENIZER, Tokenizer, count_tokens

Tokens = Annotated[int, Field(ge=1, lt=2**31)]

_LARGE_WINDOW = 400_000


class ModelLimits(Record):
    """A row of the table. In an override, what is left out stays as it was."""

    window: Tokens | None = None
    input: Tokens | None = None
    tokenizer: Tokenizer | None = None
    reserve: int | None = Field(None, ge=0)
    headroom: float | None = Field(None, ge=0, lt=1)


class ModelSettings(Section):
    """The limits of language models."""

    table = "models"

    limits: dict[str, ModelLimits] = Field({}, description="Rows to add to the model table, or to change.")
    reserve: int = Field(
        8_000, ge=0, description="Tokens kept for the answer; at most a quarter of a window."
    )
    unknown_window: Tokens = Field(32_000, description="The window assumed for a model not in the table.")
    headroom: float = Field(0.2, ge=0, lt=1, description="The share left free where a tokenizer is unknown.")


class Budget(Record):
    """How many tokens may be sent."""

    tokens: int = Field(description="The window, less the reserve and the headroom.")
    model: str | None = None
    window: int
    reserve: int = Field(0, description="Tokens kept for the answer.")
    headroom: int = Field(0, description="Tokens left free because the model's own tokenizer is not public.")
    tokenizer: Tokenizer = DEFAULT_TOKENIZER
    assumptions: list[str] = []


class WindowShare(Record):
    """How much of one model's window some text would take."""

    model: str
    tokens: int
    window: int
    percent: float
    fits: bool = Field(description="Whether it leaves the reserve and the headroom free.")
    tokenizer: Tokenizer
    assumptions: list[str] = []


def resolve_budget(
    tokens: int | None = None, model: str | None = None, settings: ModelSettings | None = None
) -> Budget:
    """The budget for a number of tokens, for a model, or the smaller of both. Only a model's has a reserve."""
    if tokens is not None and tokens < 1:
        raise Refused(f"The budget must be at least 1 token, not {tokens}.", field="budget")
    if model is not None:
        budget = model_budget(model, settings)
        return budget if tokens is None else budget.model_copy(update={"tokens": min(tokens, budget.tokens)})
    if tokens is None:
        raise Refused("Give a budget in tokens, or the name of a model.", field="budget")
    return Budget(tokens=tokens, window=tokens)


def model_budget(model: str, settings: ModelSettings | None = None) -> Budget:
    """What can be sent to a model, named as any provider names it: `us.anthropic.claude-opus-4-1-v1:0`."""
    settings = settings or ModelSettings.load()
    row = _row(model, settings.limits)
    assumptions = []
    window = row.window or settings.unknown_window
    if row.window is None:
        assumptions.append(
            f"The model {model} is unknown, so a window of {window:,} tokens was assumed: "
            "set its own under [models.limits] in mimir.toml."
        )
    reserve = min(settings.reserve, window // 4) if row.reserve is None else row.reserve
    room = min(window - reserve, row.input or window)
    share = row.headroom if row.headroom is not None else 0 if row.tokenizer else settings.headroom
    if row.tokenizer is None:
        assumptions.append(
            f"The tokenizer of {model} is not available, so tokens were counted with {DEFAULT_TOKENIZER} "
            f"and {share:.0%} was left as headroom."
        )
    headroom = round(room * share)
    if room - headroom < 1:
        raise Refused(
            f"The reserve of {model}, {reserve:,} tokens, leaves nothing of its window of {window:,}."
        )
    return Budget(
        tokens=room - headroom,
        model=model,
        window=window,
        reserve=reserve,
        headroom=headroom,
        tokenizer=row.tokenizer or DEFAULT_TOKENIZER,
        assumptions=assumptions,
    )


def shares_of(
    texts: Iterable[str],
    models: Iterable[str],
    settings: ModelSettings | None = None,
    beside: Callable[[Tokenizer], int] = lambda _: 0,
) -> list[WindowShare]:
    """The share of each model's window that the texts would take, with the tokens that go `beside` them."""
    texts, settings = list(texts), settings or ModelSettings.load()
    budgets = [model_budget(model, settings) for model in models]
    tokenizers = {budget.tokenizer for budget in budgets}
    counts = {name: sum(count_tokens(text, name) for text in texts) + beside(name) for name in tokenizers}
    return [
        WindowShare(
            tokens=(tokens := counts[budget.tokenizer]),
            percent=round(100 * tokens / budget.window, 2),
            fits=tokens <= budget.tokens,
            **budget.model_dump(include={"model", "window", "tokenizer", "assumptions"}),
        )
        for budget in budgets
    ]


def _row(model: str, overrides: Mapping[str, ModelLimits]) -> ModelLimits:
    matches = [name for name in overrides if _words(name) in _words(model)]
    given = overrides[max(matches, key=len)].given() if matches else {}
    fields: dict[str, Any] = {}
    for name in sorted(_built_in(), key=len):
        if fnmatchcase(_words(model), f"*{'*'.join(map(_words, name.split('*'))).replace('-*-', '-*')}*"):
            fields |= _built_in()[name]
    output, most = fields.pop("output", 0), fields.pop("most", 2**31)
    if "window" not in given and (window := _listed_window(model) or fields.get("window")):
        fields["window"] = window = min(window, most)
        fields |= {"input": window - output} if output and window >= _LARGE_WINDOW else {}
    return ModelLimits(**fields | given)


@lru_cache(maxsize=256)
def _listed_window(model: str) -> int | None:
    """The library knows a model by its maker's own name, without what a cloud or a router puts around that."""
    from genai_prices import data_snapshot  # here, since its tables take a while to load

    name = re.sub(r"^.*/|^(?:[a-z]+\.)+(?=[a-z])|(?:-v\d+)?:\w+$|@\w+$", "", model.lower().strip())
    for spelling in (name, name.replace(".", "-")):
        with suppress(LookupError):
            return (
                data_snapshot.get_snapshot().find_provider_model(spelling, None, None, None)[1].context_window
            )
    return None


def _words(name: str) -> str:
    return "-" + re.sub(r"[\W_]+", "-", name.lower()).strip("-") + "-"


@cache
def _built_in() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
