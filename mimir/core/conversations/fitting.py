"""Fits one conversation into a budget. It reads no settings and keeps no state, so the server uses it too."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from mimir.core.base.errors import Code, Refused
from mimir.core.conversations.compaction import Compaction, Summarizer
from mimir.core.conversations.counting import PER_REPLY, Counter, is_linked_document
from mimir.core.conversations.messages import as_json, read, read_all
from mimir.core.conversations.records import CompactionStep, Cut, Fit, Ledger, Trigger
from mimir.core.conversations.settings import CompactionSettings, Strategy
from mimir.core.conversations.thread import Entry, entries_of, weave
from mimir.core.text.llm_models import Budget

_AFTER_OVERFLOW = 0.95  # the provider refused what we counted, so the same again will not do
_REFERENCE = re.compile(r"cut-[0-9a-f]{12}")


def fit_messages(
    sources: Sequence[Any],
    budget: Budget,
    settings: CompactionSettings,
    counter: Counter,
    *,
    trigger: Trigger = Trigger.TURN,
    beside: Ledger | None = None,
    summarizer: Summarizer | None = None,
    storing: bool = False,
) -> tuple[Fit, Compaction]:
    """Fit the messages into the budget, and return the result with the compaction that made it.

    `beside` counts what is sent with the messages, such as the system prompt and the tools.
    """
    messages, beside = read_all(sources), beside or Ledger()
    thread, warnings = weave(messages, counter)
    work = Compaction(thread, beside.total + PER_REPLY, settings, counter, summarizer, storing)
    before = work.tokens
    if any(map(is_linked_document, (part for it in messages for part in it.attachments))):
        work.warnings.append(
            f"A linked document's size is not known: each counts as {counter.linked_document:,} tokens."
        )
    if warnings and (given := work.fixed + sum(map(counter.message, messages))) > before:
        work.steps.append(CompactionStep(name="drop_stray_results", tokens_before=given, tokens_after=before))
        before = given
    limit = (
        min(budget.tokens, int(before * _AFTER_OVERFLOW)) if trigger is Trigger.OVERFLOW else budget.tokens
    )
    _check_system(_ledger(beside, entries_of(thread)), budget.tokens)
    work.cap_outputs()
    if trigger in (Trigger.MANUAL, Trigger.OVERFLOW):
        work.shrink(min(budget.tokens, work.tokens), limit)
    elif work.tokens > budget.tokens * settings.threshold:
        work.shrink(budget.tokens, limit)
    work.drop_stale_thinking()
    if work.tokens > limit:
        raise _too_large(work, limit)
    if work.tokens > budget.tokens * settings.threshold:
        work.warnings.append(f"The conversation still takes {work.tokens / budget.tokens:.0%} of its budget.")
    entries = entries_of(work.thread)
    fit = Fit(
        messages=[entry.written() for entry in entries],
        sources=[entry.source_index for entry in entries],
        changed=any(not step.undone for step in work.steps),
        tokens_before=before,
        tokens_after=work.tokens,
        tokens_saved=before - work.tokens,
        utilization=round(work.tokens / budget.tokens, 4),
        warnings=[*budget.assumptions, *warnings, *work.warnings],
        ledger=_ledger(beside, entries),
        budget=budget,
        steps=work.steps,
    )
    return fit, work


def sent_beside(system: str | Sequence[Any], tools: Sequence[Any], memory: str, counter: Counter) -> Ledger:
    source = system if hasattr(system, "content") else {"role": "system", "content": system}
    return Ledger(
        system=counter.message(read(source)) if system else 0,
        tools=sum(counter.text(as_json(tool)) for tool in tools),
        memory=counter.text(memory),
    )


def reachable(cuts: Iterable[Cut], sent: object) -> list[Cut]:
    """The cuts that `sent` refers to, directly or through other cuts. The others come from undone steps."""
    unseen = {cut.reference: cut for cut in cuts}
    found, texts = [], [as_json(sent)] if unseen else []
    while texts:
        for reference in _REFERENCE.findall(texts.pop()):
            if cut := unseen.pop(reference, None):
                found.append(cut)
                texts.append(cut.text)
    return found


def _ledger(beside: Ledger, entries: Sequence[Entry]) -> Ledger:
    system, history, outputs = beside.system, PER_REPLY, 0
    for entry in entries:
        outputs += entry.output_tokens
        if entry.message.speaker == "system":
            system += entry.speech_tokens
        else:
            history += entry.speech_tokens
    return beside.model_copy(update={"system": system, "history": history, "tool_output": outputs})


def _check_system(ledger: Ledger, budget: int) -> None:
    if (needed := ledger.system + ledger.tools + ledger.memory) > budget:
        what = (
            "The system prompt alone takes"
            if needed == ledger.system
            else "The system prompt, tools and memory take"
        )
        raise Refused(
            f"{what} {needed:,} tokens, more than the budget of {budget:,}.", Code.TOO_LARGE, "budget"
        )


def _too_large(work: Compaction, limit: int) -> Refused:
    if work.settings.strategy is Strategy.PRUNE_TOOL_OUTPUTS:
        cause = f"Pruning tool outputs leaves {work.tokens:,} tokens"
        remedy = "raise the budget, or use the smart strategy"
    else:
        cause = f"The system prompt, the goal and the latest turn take {work.tokens:,} tokens"
        remedy = "raise the budget, or shorten them"
    return Refused(f"{cause}, more than the {limit:,} allowed: {remedy}.", Code.TOO_LARGE, "budget")
