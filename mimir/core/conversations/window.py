"""`ContextWindow`: the one call that makes a conversation fit, and the record of those calls."""

import hashlib
import inspect
import logging
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Protocol, Self

from mimir.core.base.errors import Refused
from mimir.core.conversations.compaction import Compaction, Summarizer
from mimir.core.conversations.counting import PER_REPLY, Counter
from mimir.core.conversations.fitting import fit_messages, reachable, sent_beside
from mimir.core.conversations.messages import as_json, read_all
from mimir.core.conversations.monitor import Monitor
from mimir.core.conversations.records import Cut, Fit, Ledger, Snapshot, Trigger, WindowStats
from mimir.core.conversations.settings import CompactionSettings, MonitorSettings
from mimir.core.conversations.thread import Entry, entries_of
from mimir.core.text.decoding import read_text
from mimir.core.text.llm_models import ModelSettings, WindowShare, resolve_budget, shares_of

log = logging.getLogger(__name__)

_HISTORY = 1_000


class CutStore(Protocol):
    """Somewhere to keep what is cut, such as a `mimir.Client`."""

    def cut_save(self, cuts: list[Cut]) -> object: ...


class ContextWindow:
    """Keeps one agent's conversation within a model's window, or within a number of tokens.

    Settings are read as everywhere else, from `settings_file` if one is named. Keyword arguments override
    those of `[compaction]`, and those that start with `monitor_` the ones of `[monitor]`.
    """

    def __init__(
        self,
        model: str | None = None,
        *,
        budget: int | None = None,
        summarizer: Summarizer | None = None,
        store: CutStore | None = None,
        settings_file: Path | str | None = None,
        **overrides: Any,
    ) -> None:
        file = Path(settings_file) if settings_file else None
        prefixed = [name for name in overrides if name.startswith("monitor_")]
        monitor = MonitorSettings.load(file, **{name[8:]: overrides.pop(name) for name in prefixed})
        self.settings = CompactionSettings.load(file, **overrides)
        self.budget = resolve_budget(budget, model, ModelSettings.load(file))
        self.stats = WindowStats()
        self.history: deque[Snapshot] = deque(maxlen=_HISTORY)
        self._summarizer = summarizer
        self._store = store
        self._stored: set[str] = set()
        self._monitor = Monitor(monitor.path, monitor) if monitor.path else None
        self._callbacks: list[Callable[[Snapshot], object]] = []
        self._exact = Counter(self.budget.tokenizer, budget=self.budget.tokens)
        heuristic = self.settings.counting == "heuristic"
        self._counter = (
            Counter(self.budget.tokenizer, heuristic=True, budget=self.budget.tokens)
            if heuristic
            else self._exact
        )

    def fit(
        self,
        messages: Sequence[Any],
        *,
        system: str | Sequence[Any] = "",
        tools: Sequence[Any] = (),
        memory: str = "",
        trigger: Trigger | str = Trigger.TURN,
    ) -> Fit:
        """The messages to send beside `system`, `tools` and `memory`, or `Refused` if nothing can fit."""
        if trigger not in list(Trigger):
            raise Refused(f"The trigger must be one of {', '.join(Trigger)}.", field="trigger")
        trigger, tools = Trigger(trigger), [_schema(tool) for tool in tools or ()]
        self._counter.next_turn()
        beside = sent_beside(system, tools, memory, self._counter)
        fit, compaction = fit_messages(
            messages,
            self.budget,
            self.settings,
            self._counter,
            trigger=trigger,
            beside=beside,
            summarizer=self._summarizer,
            storing=self._store is not None,
        )
        self._keep(compaction.cuts.values(), fit.messages)
        if self._counter.heuristic and self.settings.validate_counts:
            self._validate(fit, sent_beside(system, tools, memory, self._exact))
        snapshot = Snapshot(
            at=datetime.now(UTC),
            trigger=trigger,
            model=self.budget.model,
            messages=len(fit.messages),
            tools=len(tools),
            messages_hash=_digest(fit.messages),
            system_hash=_digest([system, memory]),
            tools_hash=_digest(tools),
            tokens=fit.tokens_after,
            utilization=fit.utilization,
            ledger=fit.ledger,
            steps=fit.steps,
        )
        self._record(fit, snapshot, entries_of(compaction.thread))
        return fit

    @property
    def snapshot(self) -> Snapshot | None:
        """A record of what the last call to `fit` returned."""
        return self.history[-1] if self.history else None

    def on_snapshot(self, callback: Callable[[Snapshot], object]) -> Callable[[Snapshot], object]:
        """Call this with each snapshot. It works as a decorator."""
        self._callbacks.append(callback)
        return callback

    def tool_budget(self, tool: str) -> int | None:
        """The most tokens that one output of this tool may take. None for a protected tool with no budget set."""
        default = None if tool in self.settings.protected_tools else self.settings.tool_output_tokens
        return self.settings.tool_budgets.get(tool, default)

    def set_tool_budget(self, tool: str, tokens: int) -> None:
        if tokens < 1:
            raise Refused(f"A tool's budget must be at least 1 token, not {tokens}.", field="tokens")
        self.settings.tool_budgets[tool] = tokens

    def cut_output(self, tool: str, output: str) -> str:
        """A tool's output within that tool's budget: its head and its tail."""
        compaction = Compaction([], 0, self.settings, self._counter, storing=self._store is not None)
        text = compaction.shortened(output, self.tool_budget(tool) or 2**31)
        self._keep(compaction.cuts.values(), text)
        return text

    def flush(self) -> None:
        """Wait until the monitor file is written."""
        if self._monitor:
            self._monitor.flush()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.flush()

    def _keep(self, cuts: Iterable[Cut], sent: object) -> None:
        """Store the cuts before any reference to them is handed out."""
        if self._store and (
            new := [cut for cut in reachable(cuts, sent) if cut.reference not in self._stored]
        ):
            if inspect.iscoroutine(pending := self._store.cut_save(new)):
                pending.close()
                raise Refused("A window cannot await its store: give it a Client, not an AsyncClient.")
            self._stored.update(cut.reference for cut in new)

    def _validate(self, fit: Fit, beside: Ledger) -> None:
        exact = beside.total + PER_REPLY + sum(map(self._exact.message, read_all(fit.messages)))
        self._exact.next_turn()
        if abs(exact - fit.tokens_after) > exact * self.settings.tolerance or exact > self.budget.tokens:
            self.stats.mismatches += 1
            fit.warnings.append(
                f"The heuristic counted {fit.tokens_after:,} tokens, but there are {exact:,}."
            )
            log.warning(fit.warnings[-1])

    def _record(self, fit: Fit, snapshot: Snapshot, entries: list[Entry]) -> None:
        self.history.append(snapshot)
        self.stats.calls += 1
        self.stats.compactions += fit.changed
        self.stats.tokens_saved += fit.tokens_saved
        self.stats.peak_tokens = max(self.stats.peak_tokens, fit.tokens_before)
        if self._monitor:
            self._monitor.record(snapshot, entries, fit.warnings)
        for callback in self._callbacks:
            try:
                callback(snapshot)
            except Exception:
                log.exception("A snapshot callback failed.")


def window_shares(
    models: Iterable[str], prompt: str = "", files: Iterable[Path | str] = ()
) -> list[WindowShare]:
    """The share of each model's window that a prompt and some files would take."""
    return shares_of([prompt, *map(read_text, files)], [models] if isinstance(models, str) else models)


def _schema(tool: Any) -> Any:
    """A tool's definition as it is sent to the model. A LangChain tool is converted to OpenAI's form."""
    if not hasattr(tool, "tool_call_schema"):
        return tool
    from langchain_core.utils.function_calling import convert_to_openai_tool

    return convert_to_openai_tool(tool)


def _digest(value: object) -> str:
    return hashlib.sha256(as_json(value, canonical=True).encode(errors="replace")).hexdigest()
