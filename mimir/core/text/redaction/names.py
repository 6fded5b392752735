"""Finds the names that suggest a credential, such as `DB_PASSWORD`, and says how strongly each does."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from mimir.core.text.redaction.text import Span, word_set
from mimir.core.text.word_cache import word_cache


class Bar(IntEnum):
    """How much a value must look like a credential to be masked. A vague name, such as `token`, asks for more."""

    WORD = 0  # swordfish
    MIXED = 1  # hunter2
    RANDOM = 2  # x7Kq2mZp
    LONG_RANDOM = 3  # the same, of 20 characters or more


class Name(NamedTuple):
    words: tuple[str, ...]  # ("db", "password")
    noun: str  # "password"
    bar: Bar


# Most mentions, such as `check(password, user)` or `token.type`, are followed by nothing that could be a value.
_VALUE_MAY_FOLLOW = rb"""(?=[\\"'`\]<>:=?|*&\r\n] | \[\w*\] | \([^)\n]{0,45}?["'\n] | ,\ value | \.equals
    | [ \t]{1,60}+(?!(?:a|an|and|are|as|by|from|i[fn]|not|that|the|to|was|will|with)\ )[^ \t\r\n])"""
# Each of these is a pass over the text in lower case, so `secret` shares one with `credential`, and `token` with
# `key`. A `key` that stands alone is too common to follow up unless a long value comes next.
_STEMS = [
    re.compile(rb"%b[\w-]{0,40}+%b" % (stem, _VALUE_MAY_FOLLOW), re.VERBOSE)
    for stem in (
        rb"p(?:ass(?!e[ds]|ing)|(?:wd?|sk)(?![a-z]))",
        rb"cre(?:(?<=secre)t|dentials?(?![a-z]))",
        rb"k(?:(?<=tok)en|(?<=[\w.-]k)ey|ey(?=\W{1,5}b?\W?[\w+/=-]{20}))(?![a-z])",
        rb"salt(?![a-z])",
        rb"auth(?![\w-])",
    )
]
_NAME_BACKWARDS = re.compile(r"(?:[\w.-](?!\\)){0,60}", re.ASCII)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# The noun may be run together with the word before it, as in `PGPASSWORD` or `apikey`.
_NOUN = re.compile(
    r"(.*?)(password|passwd|passphrase|passcode|pass|pwd|pw|psk|secret|token|key|salt|credentials?|auth)"
)

_SECRET_KEYS = word_set("""
    access account admin aes api app application auth cipher client consumer crypt crypto decrypt decryption enc
    encrypt encryption fernet hmac jwt licence license master mimir priv private secret security shared sign
    signing subscription validation webhook""")
_OPEN_KEYS = word_set("""
    cache foreign gpg host idempotency index object partition primary pub public publishable row site sort""")
_SECRET_TOKENS = word_set("access admin api auth bearer bot private refresh secret")
_NOT_PASSWORDS = word_set(
    "by com compiler first last multi next one over render second single sur tres under"
)
# `RESET_PASSWORD` and `invalidApiKey` name a page, an action or a message about the credential.
ABOUT = word_set("""
    action allow ask att attr attribute bad btn button change changed changing check choose col column confirm
    convert create delete edit empty enter err error event expired extra field find forget forgot forgotten
    generate get has header hide hint incorrect input invalid is label lbl lost message missing msg need no page
    param parameter placeholder pref prompt prop property read recover remember remove repeat request require
    required reset retype route save selector show title toggle txt update use validate verify view weak wrong""")
# `PASSWORD_PROD` is still a password, but `PASSWORD_FILE` is not. After any other word, the value decides.
_VARIANTS = word_set("""
    again b base confirm confirmation default dev development hex live local new old plain prod production raw
    staging str string test value""")
_PROPERTIES = word_set("""
    algorithm alias alphabet arn at characters chars class date dir endpoint field file fingerprint format header
    id ids label len length name names path pattern prefix re ref regex regexp size time type uid uri url uuid
    version""")


def find(text: str) -> Iterator[Span]:
    """Each name that holds a word such as `pass` or `key`."""
    lowered = text.encode("ascii", "replace").lower()  # unlike str.lower, this keeps every offset
    for stem in _STEMS:
        for found in stem.finditer(lowered):
            start, end = found.span()
            lead = _NAME_BACKWARDS.match(text[max(0, start - 60) : start][::-1])
            yield start - (len(lead[0].rstrip("-.")) if lead else 0), end


def words(text: str) -> list[str]:
    """`dbPassword`, `DB_PASSWORD` and `db.password` all give `db` and `password`."""
    return [word.lower() for word in _WORD.findall(text)]


@word_cache(4096)
def parse(name: str) -> Name | None:
    """What the name says about its value, or None if it suggests no credential."""
    parts = words(name)
    for index in reversed(range(len(parts))):
        if found := _NOUN.fullmatch(parts[index]):
            before, noun, after = [*parts[:index], *filter(None, [found[1]])], found[2], parts[index + 1 :]
            bar = _bar(before[-1] if before else "", noun)
            if bar is None or _PROPERTIES.intersection(after):
                return None
            if not _VARIANTS.issuperset(after):
                bar = Bar.RANDOM if bar is Bar.WORD else Bar.LONG_RANDOM
            if ABOUT.intersection(before) and name != "requirepass":
                bar = max(bar, Bar.MIXED)
            return Name((*before, noun, *after), noun, bar)
    return None


def _bar(qualifier: str, noun: str) -> Bar | None:
    match noun:
        case "key" if qualifier in _OPEN_KEYS:
            return None
        case "key":
            return Bar.WORD if qualifier in _SECRET_KEYS else Bar.LONG_RANDOM
        case "token":  # parsers have tokens too
            return Bar.WORD if qualifier in _SECRET_TOKENS else Bar.RANDOM
        case "pass" if qualifier in _NOT_PASSWORDS:
            return None
        case "secret" if qualifier in (
            "existing",
            "pull",
            "tls",
        ):  # Kubernetes refers to a Secret by its name
            return None
        case "salt" | "auth" | "credential" | "credentials":
            return Bar.RANDOM
    return Bar.WORD
