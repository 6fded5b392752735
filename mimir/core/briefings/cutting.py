"""Ladders for texts that can be cut to fit."""

from mimir.core.text.formatting import CUT_MARK, cut, fence
from mimir.core.text.packing import Rendering, Rung
from mimir.core.text.tokens import Tokenizer, count_tokens

_LEAST_CUT = 24  # a text cut shorter than this says nothing


def cuttable(heading: str, text: str, tokenizer: Tokenizer, *, fenced: bool = False) -> list[Rung]:
    """The whole text under its heading, or else its start and its end."""

    def dressed(body: str) -> str:
        return f"{heading}\n{fence(body) if fenced else prose(body)}".lstrip("\n")

    def shortened(room: int) -> Rendering | None:
        tokens = room - count_tokens(dressed(CUT_MARK), tokenizer)
        while tokens >= _LEAST_CUT:
            shown = dressed(cut(text, tokens, tail=0.25, tokenizer=tokenizer))
            if (excess := count_tokens(shown, tokenizer) - room) <= 0:
                return Rendering(shown, "cut")
            tokens -= excess
        return None

    return [Rendering(dressed(text)), shortened]


def prose(text: str) -> str:
    """Users' text for the briefing. It is fenced if it holds a fence, since an unclosed one would swallow the rest."""
    return fence(text) if "```" in text or "~~~" in text else text.strip()
