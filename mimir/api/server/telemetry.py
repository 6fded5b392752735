"""Logs and Prometheus metrics. Neither holds a key or the text of a task."""

import json
import logging
import os
import time
import traceback
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest, multiprocess
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from mimir.core.contexts.scopes import Metrics
from mimir.core.contexts.validation import TARGET
from mimir.graph.db.connection import Row

_REGISTRY = CollectorRegistry()
FIELD_SECONDS = Histogram(
    "mimir_field_seconds", "Time to answer a GraphQL field.", ["field"], registry=_REGISTRY
)
LAPSED_LEASES = Counter("mimir_lapsed_leases", "Leases that ran out.", registry=_REGISTRY)
_UNDER_TARGET = Counter(
    "mimir_contexts_under_target", "Worker contexts served under the target.", registry=_REGISTRY
)
_REDUCTION = Histogram(
    "mimir_context_reduction_percent",
    "The reduction of each worker context served.",
    buckets=(25, 50, 70, 80, 85, 90, 95, 99),
    registry=_REGISTRY,
)

_QUIET_SECONDS = 60
_STANDARD = vars(logging.makeLogRecord({})).keys() | {"color_message", "message"}
_warned: dict[str, tuple[float, int]] = {}  # by project: when it was last warned of, and the misses since

log = logging.getLogger(__name__)


def worker_context_served(project: str, task_id: str, metrics: Metrics) -> None:
    """Count it, and warn of one under the target, at most once a minute for each project."""
    _REDUCTION.observe(metrics.reduction_percent)
    if metrics.reduction_percent >= TARGET:
        return
    _UNDER_TARGET.inc()
    now = time.monotonic()
    last, unreported = _warned.get(project, (-float("inf"), 0))
    if now - last < _QUIET_SECONDS:
        _warned[project] = (last, unreported + 1)
        return
    _warned[project] = (now, 0)
    details = {
        "task": task_id,
        "reduction": round(metrics.reduction_percent, 2),
        "othersSinceLastWarning": unreported,
    }
    log.warning("A worker's context is under the target", extra={"project": project, **details})


def exposition(queues: Sequence[Row]) -> bytes:
    """The metrics of every process of this server, and the depth of each queue."""
    registry = CollectorRegistry()
    shared = "PROMETHEUS_MULTIPROC_DIR" in os.environ
    registry.register(multiprocess.MultiProcessCollector(None) if shared else _REGISTRY)  # type: ignore[no-untyped-call]
    registry.register(_Queues(queues))
    return generate_latest(registry)


class _Queues(Collector):
    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows

    def collect(self) -> Iterator[GaugeMetricFamily]:
        gauge = GaugeMetricFamily(
            "mimir_queue_depth", "Tasks that wait for a stage.", labels=["project", "stage"]
        )
        for row in self._rows:
            gauge.add_metric([row["project"], row["queue"]], row["tasks"])
        yield gauge


class JsonLines(logging.Formatter):
    """An exception is logged by its type and place, since its message may quote what a user wrote."""

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage().strip(),
        } | {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)
            entry["error"] = getattr(error, "code", None) or type(error).__name__
            entry["stack"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
            if os.environ.get("MIMIR_DEBUG"):
                entry["detail"] = str(error)
        return json.dumps(entry, default=str)
