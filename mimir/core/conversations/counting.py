"""Counts the tokens of messages. Counts are cached from one turn to the next, so only new text is counted."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

from mimir.core.conversations.messages import Message, Output, strings
from mimir.core.text.tokens import DEFAULT_TOKENIZER, Tokenizer, count_tokens

T = TypeVar("T")

# What a provider's chat format adds around the text.
PER_MESSAGE = 4
PER_CALL = 8
PER_REPLY = 3

# A provider charges for an image by its pixels, which its size in bytes only hints at.
_SMALL_IMAGE, _LINKED_IMAGE, _LARGE_IMAGE = 85, 800, 1_600
_ENCODED_CHARACTERS_PER_TOKEN = 40
_PAGE, _LINKED_PAGES = 1_500, 10  # a linked document is taken for so many pages, or fewer in a small budget
_ENCODED = frozenset({"data", "base64", "file_data", "signature", "encrypted_content"})


class Counter:
    """Counts exactly, or with `heuristic` from the length alone."""

    def __init__(
        self, tokenizer: Tokenizer = DEFAULT_TOKENIZER, *, heuristic: bool = False, budget: int = 2**31
    ) -> None:
        self.linked_document = max(_PAGE, min(_LINKED_PAGES * _PAGE, budget // 4))
        self.tokenizer = tokenizer
        self.heuristic = heuristic
        self._recent: dict[Hashable, Any] = {}
        self._earlier: dict[Hashable, Any] = {}

    def next_turn(self) -> None:
        """Start a turn, and drop the cached results that the last turn did not use."""
        self._earlier, self._recent = self._recent, {}

    def remember(self, compute: Callable[..., T], *arguments: Hashable) -> T:
        """`compute(*arguments)`, cached for this turn and the next."""
        key = (compute, arguments)
        found: T | None = self._recent.get(key)
        if found is None:
            found = self._earlier.get(key)
            found = self._recent[key] = compute(*arguments) if found is None else found
        return found

    def text(self, text: str) -> int:
        if not text:
            return 0
        return estimate(text) if self.heuristic else self.remember(count_tokens, text, self.tokenizer)

    def message(self, message: Message) -> int:
        return self.speech(message) + sum(map(self.output, message.outputs))

    def speech(self, message: Message) -> int:
        """The tokens of a message, less those of the tool outputs in it."""
        tokens = PER_MESSAGE + self.text(message.text)
        for call in message.calls:
            tokens += PER_CALL + self.text(call.tool) + self.text(call.arguments)
        for part in message.attachments:
            tokens += self._attachment(part)
        return tokens

    def output(self, output: Output) -> int:
        return PER_MESSAGE + self.text(output.text) + sum(map(self._attachment, output.attachments))

    def _attachment(self, part: Mapping[str, Any]) -> int:
        if is_linked_document(part):
            return self.linked_document
        found = list(strings(part))
        source = part.get("source")
        plain = isinstance(source, Mapping) and source.get("type") == "text"
        encoded = [text for key, text in found if (key in _ENCODED and not plain) or text.startswith("data:")]
        weight = sum(map(len, encoded)) // _ENCODED_CHARACTERS_PER_TOKEN
        if "image" not in str(part.get("type")):
            return weight + sum(self.text(text) for _, text in found if text not in encoded)
        if ("detail", "low") in found:
            return _SMALL_IMAGE
        return min(_SMALL_IMAGE + weight, _LARGE_IMAGE) if encoded else _LINKED_IMAGE


def is_linked_document(part: Mapping[str, Any]) -> bool:
    """Whether it names a file that the provider will fetch, such as a PDF, and holds none of it."""
    if part.get("type") not in ("document", "file", "input_file"):
        return False
    return any(
        key in ("url", "file_url", "file_id") and not text.startswith("data:") for key, text in strings(part)
    )


def estimate(text: str) -> int:
    """An estimate of the tokens in a text, at four bytes each."""
    return -(-(len(text) if text.isascii() else len(text.encode(errors="replace"))) // 4)
