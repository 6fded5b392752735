"""The one place where a user's bytes become text."""

import re
import sys
from contextlib import suppress
from pathlib import Path

from mimir.core.base.errors import Refused, as_clause

# Each further candidate takes some short texts from these. chardet's shift_jis_2004 also reads `\` as `¥`.
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "koi8-r"),
    *("cp932", "euc_jp", "gb18030", "big5", "cp949"),
]
_LATER_ASCII_LINES = re.compile(rb"(?<=[\r\n])[\t -~]*+[\r\n]")
_HEAD = 8192  # as in git, a NUL near the start marks a file as binary


def decode(data: bytes) -> str:
    """The text of a file, in whichever encoding it was saved. Binary data is refused."""
    evidence = data
    if b"\0" not in data[:_HEAD]:  # neither UTF-16, UTF-32 nor plainly binary
        # Valid UTF-8 needs no guess. chardet takes 0.16 s to load, and calls a coloured log binary.
        with suppress(UnicodeDecodeError):
            return normalized(data.decode())
        evidence = _LATER_ASCII_LINES.sub(b"", data)  # or the code would outweigh a few Russian comments
    import chardet

    found = chardet.detect(evidence, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
    if found is None or "\0" in (text := data.decode(found, "replace"))[:_HEAD]:
        raise Refused("It holds binary data, not text.")
    return normalized(text)


def normalized(text: str) -> str:
    """The text with no byte order mark, and with `\\n` ending its lines."""
    # Among other line ends a lone CR is content: counting it would shift line numbers away from git's.
    return text.lstrip("\ufeff").replace("\r\n" if "\n" in text else "\r", "\n")


def repair_surrogates(text: str) -> str:
    """Join each surrogate pair, and replace a lone half, which UTF-8 cannot hold, by U+FFFD."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def read_text(path: Path | str) -> str:
    """The text of a file, or of standard input for `-`."""
    piped = str(path) == "-"
    name = "standard input" if piped else path
    try:
        return decode(sys.stdin.buffer.read() if piped else Path(path).read_bytes())
    except OSError as error:
        raise Refused(f"Cannot read {name}: {(error.strerror or str(error)).lower()}.") from None
    except Refused as error:
        raise Refused(f"Cannot read {name}: {as_clause(error)}") from None
