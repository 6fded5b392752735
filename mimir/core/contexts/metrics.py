"""Sizes of contexts: measured directly, or put together from parts that were measured when stored."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from mimir.core.access.roles import AgentType
from mimir.core.base.record import compact
from mimir.core.contexts.scopes import Metrics, WorkerContext, scope
from mimir.core.text.tokens import count_tokens

_LISTS = {"files", "dependencies", "research", "planningNotes", "architectureDecisions", "allFiles"}
# What the worker's and the PM's contexts always have alike, and so is measured from the one in hand.
_COMMON = frozenset(scope(AgentType.WORKER).fields) - {"files", "dependencies", "errorContext"}


class Size(NamedTuple):
    bytes: int
    tokens: int

    @classmethod
    def of(cls, value: object) -> "Size":
        """The size of a value as compact JSON."""
        text = compact(value)
        return cls(len(text.encode()), count_tokens(text))


class Part(NamedTuple):
    """Some values of one field: how many, and their sizes added up."""

    items: int
    bytes: int
    tokens: int


def total(*sizes: Size) -> Size:
    return Size(*map(sum, zip(*sizes, strict=True)))


def reduction(original: int, filtered: int) -> float:
    return (original - filtered) * 100 / original


def compare(original: WorkerContext, filtered: WorkerContext) -> Metrics:
    """The metrics of two contexts in memory."""
    data = original.as_measured()
    return metrics_of(filtered.as_measured(), Size.of(data), list(data))


def metrics_of(filtered: Mapping[str, Any], original: Size, original_fields: list[str]) -> Metrics:
    size = Size.of(filtered)
    return Metrics(
        original_size=original.bytes,
        filtered_size=size.bytes,
        reduction_percent=reduction(original.bytes, size.bytes),
        original_tokens=original.tokens,
        filtered_tokens=size.tokens,
        fields_removed=[field for field in original_fields if field not in filtered],
        fields_retained=list(filtered),
    )


class Baseline:
    """The size of the PM's context, worked out from any role's context and the parts that Cypher added up."""

    def __init__(self, context: Mapping[str, Any], parts: Mapping[str, Part]) -> None:
        common = {field: value for field, value in context.items() if field in _COMMON}
        self.entries = {
            field: entry(field, _array(part) if field in _LISTS else Size(part.bytes, part.tokens))
            for field, part in parts.items()
            if field not in ("nodes", "edges")
        }
        self.entries["fullSubgraph"] = entry("fullSubgraph", _subgraph(context["taskId"], parts))
        self.size = total(Size.of(common), *self.entries.values())
        self.fields = [field for field in _pm_fields() if field in common or field in self.entries]

    def bytes_without(self, field: str) -> int:
        return self.size.bytes - self.entries.get(field, Size(0, 0)).bytes


def entry(field: str, value: Size) -> Size:
    """What one more field adds to an object: `,"field":value`."""
    return total(_frame(f',"{field}":'), value)


def _array(part: Part) -> Size:
    """Brackets, and a comma between items. A comma nearly always shares a token with its neighbours."""
    return Size(part.bytes + part.items + 1, part.tokens + 1)


def _subgraph(task_id: str, parts: Mapping[str, Part]) -> Size:
    itself = Size.of({"id": task_id, "kind": "task"})
    others = parts.get("nodes", Part(0, 0, 0))
    nodes = Part(others.items + 1, others.bytes + itself.bytes, others.tokens + itself.tokens)
    size = total(_frame('{"nodes":}'), _array(nodes))
    if edges := parts.get("edges"):
        frame = _frame('{"source":,"type":"","target":}')
        framed = Part(
            edges.items, edges.bytes + edges.items * frame.bytes, edges.tokens + edges.items * frame.tokens
        )
        size = total(size, entry("edges", _array(framed)))
    return size


@cache
def _frame(text: str) -> Size:
    return Size(len(text), count_tokens(text))


@cache
def _pm_fields() -> list[str]:
    return scope(AgentType.PM).fields
