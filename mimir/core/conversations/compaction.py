"""The strategies that make a conversation smaller, and the loop that applies them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from mimir.core.conversations import summaries
from mimir.core.conversations.counting import PER_MESSAGE, Counter
from mimir.core.conversations.messages import Output, as_json
from mimir.core.conversations.records import CompactionStep, Cut
from mimir.core.conversations.settings import CompactionSettings, Strategy
from mimir.core.conversations.thread import (
    NOTE_MARK,
    Exchange,
    Thread,
    entries_of,
    is_note,
    is_request,
    note,
    without_stale_thinking,
)
from mimir.core.text.formatting import cut
from mimir.core.text.tokens import Tokenizer

Summarizer = Callable[[list[Any], int], str]

_TAIL = 0.4  # commands print their verdict last
_LEAST_OUTPUT = 40
_NOTE_TOKENS = 40
_SUMMARY_TOKENS = 1_000


def head_and_tail(text: str, tokens: int, pointer: str, tokenizer: Tokenizer) -> str:
    """Both ends of a tool's output, within `tokens`."""
    return cut(text, tokens, tail=_TAIL, mark=f"\n[… cut{pointer} …]\n", tokenizer=tokenizer) or "…"


@dataclass
class Compaction:
    """The state of one conversation while it is compacted. `fixed` is the tokens of the rest of the prompt."""

    thread: Thread
    fixed: int
    settings: CompactionSettings
    counter: Counter
    summarizer: Summarizer | None = None
    storing: bool = False
    steps: list[CompactionStep] = field(default_factory=list)
    cuts: dict[str, Cut] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.tokens = self._weigh(self.thread)

    def cap_outputs(self) -> None:
        """Hold each tool output to its tool's budget."""
        settings = self.settings
        budgets = dict.fromkeys(settings.protected_tools, 2**31) | settings.tool_budgets
        least = min([settings.tool_output_tokens, *budgets.values()])

        def capped(tool: str, output: Output) -> Output:
            return self._shortened(output, budgets.get(tool, settings.tool_output_tokens))

        thread = [self._rewritten(each, capped) if each.tokens > least else each for each in self.thread]
        self._adopt("tool_budgets", thread)

    def shrink(self, full: int, limit: int) -> None:
        """Compact towards the target share of `full` tokens. If it is still over `limit`, truncate where allowed."""
        settings = self.settings
        floor = self._weigh([exchange for exchange in self.thread if exchange.pinned])
        # Where what must stay is already past the target, some history is still worth its room.
        goal = int(max(full * settings.aim, floor + (full - floor) * settings.aim / 2))
        steps = {
            Strategy.PRUNE_TOOL_OUTPUTS: self._prune,
            Strategy.SUMMARIZE: self._summarize,
            Strategy.SLIDING_WINDOW: self._slide,
            Strategy.TRUNCATE: self._truncate,
        }
        smart = [Strategy.PRUNE_TOOL_OUTPUTS, Strategy.SUMMARIZE]
        for attempt in range(settings.max_attempts):
            spared = 1 - attempt / max(settings.max_attempts - 1, 1)
            for name in smart if settings.strategy is Strategy.SMART else [settings.strategy]:
                if self.tokens > goal:
                    self._adopt(name, steps[name](goal, spared), settings.min_gain, limit)
        if self.tokens > limit and settings.strategy is not Strategy.PRUNE_TOOL_OUTPUTS:
            room = _NOTE_TOKENS * self.storing
            self._adopt(Strategy.TRUNCATE, self._drop(self._oldest(limit - room, protect=False)))
            if self.tokens > limit:  # not even the note fits
                self._adopt(Strategy.TRUNCATE, [exchange for exchange in self.thread if exchange.pinned])
        if self.tokens > limit:
            self._adopt("cut_latest_outputs", self._squeeze(limit))

    def drop_stale_thinking(self) -> None:
        self._adopt("drop_stale_thinking", without_stale_thinking(self.thread, self.counter))

    def shortened(self, text: str, tokens: int) -> str:
        if self.counter.text(text) <= tokens:
            return text
        return self.counter.remember(head_and_tail, text, tokens, self._pointer(text), self.counter.tokenizer)

    def _adopt(self, name: str, thread: Thread, min_gain: float = 0, limit: int = 0) -> None:
        if len(thread) == len(self.thread) and all(a is b for a, b in zip(thread, self.thread, strict=True)):
            return
        before, after = self.tokens, self._weigh(thread)
        kept = before - after >= before * min_gain or before > limit >= after
        self.steps.append(
            CompactionStep(name=str(name), tokens_before=before, tokens_after=after, undone=not kept)
        )
        if kept:
            self.thread, self.tokens = thread, after

    def _prune(self, goal: int, spared: float) -> Thread:
        """Replace old tool outputs by a one-line notice, oldest first, until the conversation is down to `goal`."""

        def pruned(tool: str, output: Output) -> Output:
            tokens = self.counter.output(output)
            if tokens <= _LEAST_OUTPUT or tool in self.settings.protected_tools:
                return output
            whole = as_json([output.text, *output.attachments]) if output.attachments else output.text
            return Output(
                output.call_id, f"[Output pruned: {tokens:,} tokens{self._pointer(whole)}]", (), output.place
            )

        thread, excess = list(self.thread), self.tokens - goal
        for place, exchange in self._old(round(self.settings.keep_recent * spared)):
            if excess <= 0:
                break
            if len(exchange.entries) > 1:
                thread[place] = self._rewritten(exchange, pruned)
                excess -= exchange.tokens - thread[place].tokens
        return thread

    def _summarize(self, goal: int, spared: float) -> Thread:
        """Replace the oldest exchanges by a summary: a quarter of `goal`, or up to half to hold the user's words."""
        keep = round(self.settings.keep_recent * spared)
        room = min(self.settings.summary_tokens or _SUMMARY_TOKENS, goal // 4)
        asked = self._requested(self._oldest(goal - room, keep))
        least = min(asked, goal // 2, self.settings.summary_tokens or goal)
        room = max(room, least)
        doomed = self._oldest(goal - room, keep)
        left = self.tokens - sum(self.thread[place].tokens for place in doomed)
        return self._drop(doomed, summary_tokens=min(room, max(goal - left, room // 2, least)))

    def _requested(self, places: Sequence[int]) -> int:
        """The size of a summary that holds just what the user asked in these exchanges."""
        messages = (entry.message for entry in entries_of(self.thread[place] for place in places))
        asked = summaries.extract((it for it in messages if is_request(it) or is_note(it)), self.counter)
        return _NOTE_TOKENS + sum(self.counter.text(it) + 2 for it in asked.get(summaries.REQUESTS, ()))

    def _slide(self, goal: int, spared: float) -> Thread:
        return self._drop(self._oldest(0, keep=round(self.settings.window_messages * spared)))

    def _truncate(self, goal: int, spared: float) -> Thread:
        return self._drop(self._oldest(goal - _NOTE_TOKENS * self.storing))

    def _squeeze(self, limit: int) -> Thread:
        """Cut the latest turn's tool outputs to a common size: the largest at which the conversation fits `limit`."""
        sizes = sorted(
            self.counter.text(output.text)
            for exchange in self.thread
            for entry in exchange.entries
            for output in entry.outputs
            if exchange.tools[output.call_id] not in self.settings.protected_tools
        )
        room = limit - self.tokens + sum(sizes)
        while sizes and sizes[0] * len(sizes) <= room:
            room -= sizes.pop(0)
        size = max(room // max(len(sizes), 1), _LEAST_OUTPUT)

        def squeezed(tool: str, output: Output) -> Output:
            return output if tool in self.settings.protected_tools else self._shortened(output, size)

        return [self._rewritten(exchange, squeezed) for exchange in self.thread]

    def _old(self, keep: int) -> Iterator[tuple[int, Exchange]]:
        """The exchanges that may change, oldest first: all but the pinned and the last `keep` messages."""
        end = len(self.thread)
        while end and (keep := keep - len(self.thread[end - 1].entries)) >= 0:
            end -= 1
        return ((place, each) for place, each in enumerate(self.thread[:end]) if not each.pinned)

    def _oldest(self, goal: int, keep: int = 0, protect: bool = True) -> list[int]:
        """The indexes of the oldest exchanges to drop to get down to `goal`.

        Those that call a protected tool are kept, or with `protect` off are dropped last. So is what a harness says
        before the goal, such as AGENTS.md.
        """
        protected = set(self.settings.protected_tools)
        plain, last = list[int](), list[int]()
        goal_at = next((n for n, it in enumerate(self.thread) if is_request(it.entries[0].message)), 0)
        for place, exchange in self._old(keep):
            is_protected = protected and protected & set(exchange.tools.values())
            is_preamble = place < goal_at and exchange.entries[0].message.is_from_harness
            (last if is_protected or is_preamble else plain).append(place)
        doomed, excess = [], self.tokens - goal
        for place in plain if protect else plain + last:
            if excess <= 0:
                break
            doomed.append(place)
            excess -= self.thread[place].tokens
        return sorted(doomed)

    def _drop(self, places: Sequence[int], summary_tokens: int = 0) -> Thread:
        """The thread without some exchanges, and with a note in their place if there is anything to say."""
        gone = entries_of(self.thread[place] for place in places)
        if not gone or (summary_tokens and len(gone) == 1 and is_note(gone[0].message)):
            return self.thread
        doomed = set(places)
        thread = [exchange for place, exchange in enumerate(self.thread) if place not in doomed]
        sources = [entry.message.source for entry in gone]
        pointer = self._pointer(as_json(sources)) if self.storing else ""
        text = f"{NOTE_MARK}, {'summarized' if summary_tokens else 'left out'}{pointer}]"
        room = summary_tokens - self.counter.text(text) - PER_MESSAGE - 1
        summary = self._supplied_summary(sources, room) if room > 0 else ""
        if room > 0 and not summary:
            lines = summaries.extract((entry.message for entry in gone), self.counter)
            summary = summaries.summarize(lines, room, self.counter.tokenizer)
        if summary or pointer:
            thread.insert(places[0], note(f"{text}\n{summary}".strip(), gone[0], self.counter))
        return thread

    def _supplied_summary(self, sources: list[Any], tokens: int) -> str:
        if self.summarizer is None:
            return ""
        try:
            return cut(self.summarizer(sources, tokens).strip(), tokens, tokenizer=self.counter.tokenizer)
        except Exception as error:  # the caller's model is down, and the conversation must still fit
            self.warnings.append(f"The summarizer failed ({error!r}), so the summary is extractive.")
            self.summarizer = None
            return ""

    def _rewritten(self, exchange: Exchange, change: Callable[[str, Output], Output]) -> Exchange:
        tools, entries = exchange.tools, list(exchange.entries)
        for place, entry in enumerate(entries):
            outputs = [change(tools[output.call_id], output) for output in entry.outputs]
            if outputs != entry.outputs:
                entries[place] = entry.holding(outputs, self.counter)
        return exchange if entries == exchange.entries else Exchange(entries, exchange.pinned)

    def _shortened(self, output: Output, tokens: int) -> Output:
        return output._replace(text=self.shortened(output.text, tokens))

    def _pointer(self, text: str) -> str:
        if not self.storing:
            return ""
        piece = self.counter.remember(Cut.of, text)
        self.cuts[piece.reference] = piece
        return f"; stored as {piece.reference}"

    def _weigh(self, thread: Thread) -> int:
        return self.fixed + sum([exchange.tokens for exchange in thread])
