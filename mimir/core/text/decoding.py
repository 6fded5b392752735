"""The one place where a user's bytes become text."""

import codecs
import re
import sys
from pathlib import Path

from mimir.core.base.errors import Refused

_MARKS = (  # UTF-32's first: one of them starts with UTF-16's
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_LEGACY = ["cp932", "euc_jp", "gb18030", "big5", "cp949", "cp1251", "koi8_r", "cp1253", "cp1252"]
# Windows-1252 for a byte that UTF-8 rejected, or Latin-1 for the five that it leaves undefined.
_WESTERN = {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)}
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_SAMPLE = 8192
_BINARY = "It holds binary data, not text."


def decode(data: bytes) -> str:
    """The text of a file however it was saved, with no byte order mark and with `\\n` ending its lines."""
    text = (_wide(data) or _narrow(data)).lstrip("\ufeff")
    # Among other line ends a lone CR is content: counting it would shift line numbers away from git's.
    return text.replace("\r\n" if "\n" in text else "\r", "\n")


def read_text(path: Path | str) -> str:
    """The text of a file, or of standard input for `-`."""
    piped = str(path) == "-"
    name = "standard input" if piped else path
    try:
        return decode(sys.stdin.buffer.read() if piped else Path(path).read_bytes())
    except OSError as error:
        raise Refused(f"Cannot read {name}: {(error.strerror or str(error)).lower()}.") from None
    except Refused as error:
        raise Refused(f"Cannot read {name}: i{str(error)[1:]}") from None


def _wide(data: bytes) -> str | None:
    """UTF-16 and UTF-32, known by their mark or by the side on which the zero bytes fall."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None:
        even, odd = data[:_SAMPLE:2].count(0), data[1:_SAMPLE:2].count(0)
        if max(even, odd) <= max(4 * min(even, odd), len(data[:_SAMPLE]) // 20):
            return None
        encoding = "utf-16-le" if odd > even else "utf-16-be"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        raise Refused(f"It is binary, or {encoding[:6].upper()} that was cut short.") from None
    return _checked(text)


def _narrow(data: bytes) -> str:
    if b"\0" in data[:_SAMPLE]:
        raise Refused(_BINARY)
    try:
        return data.decode()
    except UnicodeDecodeError:
        escaped = _checked(data.decode(errors="surrogateescape"))
    return _guess(data, escaped) or escaped.translate(_WESTERN)


def _guess(data: bytes, escaped: str) -> str | None:
    """Text in a legacy encoding of another script. A detector misreads the odd accent, so it is not asked."""
    foreign = re.findall(r"[^\x00-\x7f]", escaped)
    rejected = sum("\udc80" <= character <= "\udcff" for character in foreign)
    mostly_utf8 = 2 * rejected <= len(foreign)
    if mostly_utf8 or not re.search(rb"[\x80-\xff]{4}|(?:[\x81-\x84][\x40-\xfc]){3}", data):
        return None
    from charset_normalizer import from_bytes

    lines = b"".join(line for line in data.splitlines(keepends=True) if not line.isascii())
    for match in from_bytes(lines[: 8 * _SAMPLE].rsplit(b"\n", 1)[0], cp_isolation=_LEGACY):
        try:
            return data.decode(match.encoding)
        except UnicodeDecodeError:
            continue
    return None


def _checked(text: str) -> str:
    sample = text[:_SAMPLE]
    if "\0" in sample or len(_CONTROLS.findall(sample)) > len(sample) / 50:
        raise Refused(_BINARY)
    return text
