"""The files that a sentence says it will change."""

import re

from mimir.core.base.record import distinct

_EXTENSIONS = """
    astro bash c cc cfg cjs cmake conf cpp cs csproj css csv dart env erb ex exs go gradle graphql h hpp hs
    html ini ipynb java js json jsx kt kts lock lua md mdx mjs mod php plist prisma proto ps1 py r rb rs rst
    scala scss sh sql svelte swift tf toml ts tsx txt vue xml yaml yml zig
"""
_NAMES = r"Makefile|Dockerfile|Gemfile|\.(?:\w+ignore|env(?:\.\w+)?|editorconfig|\w+rc)"
_BARE_FILE = re.compile(rf"\w[\w.-]*\.(?:{'|'.join(_EXTENSIONS.split())})|{_NAMES}")
_PATH = re.compile(rf"(?:[\w.@+\[\]()$-]+/)+(?:[\w.\[\]+$-]*[\w\]]\.[a-z][a-z0-9]{{0,9}}|{_NAMES})")
_FOLDER = re.compile(r"(?:[\w.@-]+/)+")
_NOT_A_FILE = re.compile(r"[A-Z][A-Za-z0-9]*\.js$|(?:[\w-]+\.)+(?:com|org|net|io|dev)/|\.\./")
# A command that is run names its script without changing it, and so does a reference.
_ONLY_USED = re.compile(r"\b(?:run|execute|with|per|see|from)\s+(?:`[^`\n]*`|\S+)", re.IGNORECASE)
_LONGEST = 300


def mentioned_files(text: str) -> list[str]:
    """Paths and file names, where `Create a.py in src/` gives `src/a.py`."""
    words = [_trimmed(word) for word in re.split(r"[\s`\"',;]+|\*\*", _ONLY_USED.sub(" ", text)) if word]
    words = [word for word in words if 0 < len(word) <= _LONGEST and not _NOT_A_FILE.match(word)]
    files = []
    for word, preposition, folder in zip(words, [*words[1:], ""], [*words[2:], "", ""], strict=False):
        if _PATH.fullmatch(word):
            files.append(word)
        elif _BARE_FILE.fullmatch(word):
            files.append(folder + word if preposition == "in" and _FOLDER.fullmatch(folder) else word)
    placed = {file.rpartition("/")[2] for file in files if "/" in file}
    return distinct([file for file in files if file not in placed])


def _trimmed(word: str) -> str:
    word = word.rstrip(".:!?)").replace("\\", "/")
    opens_a_remark = word.count("(") > word.count(")")
    return re.sub(r":\d+(?:-\d+)?$", "", word.lstrip("(") if opens_a_remark else word).removeprefix("./")
