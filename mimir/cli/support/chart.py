"""A conversation's usage over time, drawn in a few lines of text."""

from collections.abc import Sequence

from mimir.core.conversations.stored import Conversation, Usage, UsageKind

_HEIGHT, _WIDTH = 10, 60
_BLOCKS = " ▁▂▃▄▅▆▇█"


def chart(conversation: Conversation, history: Sequence[Usage]) -> str:
    """A column for each change, or for the peak of several. `^` marks where it was made smaller."""
    each = -(-len(history) // _WIDTH)
    columns = [history[start : start + each] for start in range(0, len(history), each)]
    peaks = [max(usage.tokens for usage in column) for column in columns]
    step = max(conversation.budget, *peaks) / _HEIGHT
    lines = {"warning": conversation.warn_at * conversation.budget, "limit": conversation.budget}
    # A line stands at the foot of its row, so that a bar reaches it only by passing it.
    marked = {round(tokens / step) + 1: (name, tokens) for name, tokens in lines.items()}
    rows = []
    for row in range(max(_HEIGHT, *marked), 0, -1):
        bars = "".join(_BLOCKS[min(max(round((peak / step - row + 1) * 8), 0), 8)] for peak in peaks)
        if row in marked:
            name, tokens = marked[row]
            rows.append(f"{tokens:>9,.0f} ┤{bars.replace(' ', '┄')}┄ {name}")
        else:
            rows.append(f"{'':>9} │{bars}".rstrip())
    axis = "".join("─" if all(it.kind is UsageKind.APPEND for it in column) else "^" for column in columns)
    return "\n".join([*rows, f"{0:>9} └{axis}─ iterations {history[0].iteration} to {history[-1].iteration}"])
