"""Prices what a program used, where it gave no cost itself."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from mimir.core.base import limits
from mimir.core.text.formatting import one_line, printable
from mimir.core.work.spending import UNKNOWN_MODEL, ModelUsage


class Tokens(NamedTuple):
    """Of one or more requests to a model. `input` includes what was read from a cache or written to one."""

    model: str | None
    input: int
    output: int
    cache_read: int = 0
    cache_write: int = 0
    cost: float | None = None  # programs give 0 for a model that they have no price for
    requests: int = 1


def by_model(used: Iterable[Tokens]) -> list[ModelUsage]:
    groups: dict[str, list[Tokens]] = defaultdict(list)
    for tokens in (it for it in used if it.input or it.output):
        groups[printable(one_line(tokens.model or "", limits.ID_CHARACTERS)) or UNKNOWN_MODEL].append(tokens)
    return [_added_up(model, group) for model, group in groups.items()]


def _added_up(model: str, group: list[Tokens]) -> ModelUsage:
    costs = [it.cost or _listed_price(model, it) for it in group]
    return ModelUsage.parse(
        {
            "model": model,
            "input_tokens": sum(it.input for it in group),
            "cached_tokens": sum(it.cache_read for it in group),
            "output_tokens": sum(it.output for it in group),
            "cost_usd": None if None in costs else round(sum(filter(None, costs)), 8),
        }
    )


def _listed_price(model: str, tokens: Tokens) -> float | None:
    """A long request can cost more for each token, so a sum of many is priced by their average."""
    from genai_prices import Usage, calc_price  # here, since its tables take a while to load

    count = max(tokens.requests, 1)
    average = Usage(
        input_tokens=tokens.input / count,
        output_tokens=tokens.output / count,
        cache_read_tokens=tokens.cache_read / count,
        cache_write_tokens=tokens.cache_write / count,
    )
    try:
        return float(calc_price(average, model.rpartition("/")[2]).total_price) * count
    except (LookupError, ValueError):
        return None
