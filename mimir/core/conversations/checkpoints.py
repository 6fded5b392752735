"""Works out how a checkpoint, an archiving or a compaction changes a stored conversation."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from mimir.core.base.record import distinct
from mimir.core.conversations import summaries
from mimir.core.conversations.counting import Counter
from mimir.core.conversations.fitting import fit_messages, reachable
from mimir.core.conversations.messages import read_all, user_message, without_thinking
from mimir.core.conversations.records import CompactionStep, Cut, Ledger, Trigger
from mimir.core.conversations.settings import CompactionSettings
from mimir.core.conversations.stored import (
    Checkpoint,
    CheckpointItems,
    Conversation,
    Resumption,
    StoredMessage,
)
from mimir.core.conversations.thread import NOTE_MARK, entries_of, is_note, is_request, weave
from mimir.core.text.llm_models import Budget
from mimir.core.text.redaction import redact

_HEADINGS = {
    "completed": summaries.COMPLETED,
    "in_progress": summaries.UNDER_WAY,
    "pending": summaries.PENDING,
    "errors": summaries.ERRORS,
}
# What was under way or wrong long ago is seldom so still.
_LATEST = {"completed": 100, "in_progress": 3, "pending": 50, "errors": 10}
_LEAST_TOKENS, _MOST_TOKENS = 200, 2_000


class Addition(NamedTuple):
    """A message that Mimir adds, with the position and iteration of the stored one that it follows or replaces."""

    message: dict[str, Any]
    position: int
    iteration: int


class Revision(NamedTuple):
    archived: Sequence[StoredMessage]
    added: Sequence[Addition] = ()
    steps: Sequence[CompactionStep] = ()
    cuts: Sequence[Cut] = ()
    checkpoint: Checkpoint | None = None


def archive(live: Sequence[StoredMessage], through: int) -> Revision:
    """Archive the iterations up to `through`.

    Pinned messages, Mimir's notes, and tool calls whose results come in a later iteration stay.
    """
    thread, _ = weave(read_all([each.message for each in live]), Counter(heuristic=True))
    kept = {
        entry.source_index
        for exchange in thread
        if exchange.pinned
        or is_note(exchange.entries[0].message)
        or live[exchange.entries[-1].source_index].iteration > through
        for entry in exchange.entries
    }
    return Revision(
        [each for index, each in enumerate(live) if index not in kept and each.iteration <= through]
    )


def checkpoint(
    conversation: Conversation, live: Sequence[StoredMessage], given: CheckpointItems | None = None
) -> Revision:
    """Put one summary in the place of the old iterations, and of earlier summaries."""
    messages = read_all([each.message for each in live])
    taken = take_stock(conversation, live, given)
    notes = [each for each, message in zip(live, messages, strict=True) if each.derived and is_note(message)]
    old = archive(live, conversation.iteration - conversation.keep_iterations).archived
    spoken = [
        (message, each.position) for each, message in zip(live, messages, strict=True) if not each.derived
    ]
    goal = next((position for message, position in spoken if is_request(message)), None)
    position = goal or max(
        (position for message, position in spoken if message.speaker == "system"), default=0
    )
    added = Addition(user_message(taken.text), position, conversation.iteration)
    return Revision([*notes, *old], [added], checkpoint=taken)


def take_stock(
    conversation: Conversation, live: Sequence[StoredMessage], given: CheckpointItems | None = None
) -> Checkpoint:
    """Build a checkpoint from the items that the agent gives, or else from its messages.

    Items completed earlier are kept, unless the agent now lists them as pending or in progress.
    """
    lines = summaries.extract(read_all([each.message for each in live]), Counter(heuristic=True))
    items = {field: lines.get(heading, [])[-_LATEST[field] :] for field, heading in _HEADINGS.items()}
    if given:
        said = {field: [redact(line) for line in value] for field, value in given}
        earlier = [line for line in items["completed"] if line not in said["pending"] + said["in_progress"]]
        items = said | {"completed": distinct(earlier + said["completed"])[-_LATEST["completed"] :]}
        lines = {}
    lines |= {heading: items[field] for field, heading in _HEADINGS.items()}
    tokens = min(max(conversation.budget // 10, _LEAST_TOKENS), _MOST_TOKENS)
    summary = summaries.summarize(lines, tokens, conversation.tokenizer)
    text = f"{NOTE_MARK}, as of iteration {conversation.iteration}]\n{summary}".strip()
    return Checkpoint(**items, iteration=conversation.iteration, text=text)


def compact(
    conversation: Conversation,
    live: Sequence[StoredMessage],
    settings: CompactionSettings,
    trigger: Trigger,
    budget: int | None,
) -> Revision:
    fit, work = fit_messages(
        [each.message for each in live],
        _budget(conversation, budget),
        settings,
        Counter(conversation.tokenizer),
        trigger=trigger,
        beside=Ledger(system=conversation.overhead),
        storing=True,
    )
    placed = [(message, live[index]) for message, index in zip(fit.messages, fit.sources, strict=True)]
    kept = {stored.id for message, stored in placed if message is stored.message}
    added = [Addition(message, it.position, it.iteration) for message, it in placed if it.id not in kept]
    cuts = reachable(work.cuts.values(), fit.messages)
    return Revision([each for each in live if each.id not in kept], added, fit.steps, cuts)


def resume(
    conversation: Conversation, live: Sequence[StoredMessage], latest: Checkpoint | None, budget: int | None
) -> Resumption:
    """The unarchived messages, fitted to the budget.

    Last tool calls that have no results, as after a crash, are left out: a provider would refuse them.
    """
    sources, counter, warnings = [each.message for each in live], Counter(conversation.tokenizer), []
    if conversation.messages_archived:  # what came before its thinking blocks has changed
        bare = (without_thinking(it.source) if it.has_thinking else it.source for it in read_all(sources))
        sources = [it for it in bare if it is not None]
    last = entries_of(weave(read_all(sources), counter)[0][-1:])
    if sum(len(entry.message.calls) - len(entry.outputs) for entry in last):
        sources = sources[: last[0].source_index]
        warnings.append("The last tool calls never got their results, and were left out.")
    beside = Ledger(system=0 if budget else conversation.overhead)
    fit, _ = fit_messages(
        sources, _budget(conversation, budget), CompactionSettings(), counter, beside=beside
    )
    return Resumption(
        messages=fit.messages, tokens=fit.tokens_after, checkpoint=latest, warnings=warnings + fit.warnings
    )


def _budget(conversation: Conversation, tokens: int | None) -> Budget:
    tokens = tokens or conversation.budget
    return Budget(tokens=tokens, window=tokens, tokenizer=conversation.tokenizer)
