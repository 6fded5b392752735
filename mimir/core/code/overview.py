"""A map of the code within a token budget, for a planner."""

from collections.abc import Mapping, Sequence

from mimir.core.text.formatting import cut, one_line
from mimir.core.text.packing import Item, Rendering, Section, pack

TOKENS_A_FILE = 32  # a path and a few names: more files than that would leave room for paths alone
_FEWEST_NAMES = 3
_SECTIONS = [Section("files", separator="\n"), Section("folders", separator="\n")]


def overview(files: Mapping[str, Sequence[str]], others: Mapping[str, int], budget: int) -> str:
    """`files` has the names that each defines, and `others` counts the rest by folder. Both start with the best."""
    positions = {path: at for at, path in enumerate(sorted(files))}
    items = [
        Item(
            "files", path, [_line(path, names), _line(path, names[:_FEWEST_NAMES])], position=positions[path]
        )
        for path, names in files.items()
    ]
    if others:
        folders = ", ".join(f"{one_line(folder) or './'} {count}" for folder, count in others.items())
        ladder = [lambda tokens: Rendering(cut(f"More files, by folder: {folders}", tokens, mark=" …"))]
        items.insert(0, Item("folders", "folders", ladder, share=budget // 8))
    return pack(items, _SECTIONS, budget).text


def _line(path: str, names: Sequence[str]) -> Rendering:
    """Members follow their owner: `cart.py: Cart (pay, add), total`."""
    members: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        owner, _, member = name.rpartition(".")
        members.setdefault(owner or member, []).extend([member] if owner else [])
    listed = ", ".join(f"{owner} ({', '.join(own)})" if own else owner for owner, own in members.items())
    return Rendering(one_line(f"{path}: {listed}" if listed else path, 600))
