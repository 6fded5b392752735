"""Tells a credential from the other things that a name such as `password` is given: labels, routes, rules."""

import re

from mimir.core.text.redaction.names import ABOUT, Bar, Name, words
from mimir.core.text.redaction.text import MASK, pattern, word_set

_SHORTEST = 4
_JUDGED = 200  # a longer value is judged by this many characters

_PLACEHOLDER = pattern(r"""
    .*(?:\$[{(] | \{[{%] | <[%?] | \#\{ | \{[\w.\[\]]*(?:![rs])?\})       # a template
  | .*(?:%\(\w+\) | (?<![A-Za-z0-9])%(?:\d\$)?[sdvq]\b)                   # a format
  | .*(?:\.\.\. | \*\*\* | (?i:xxxxx)) | (?:[\W_]|[xX])+\Z                # something left out
  | \$\$?(?:env:)?(?:[A-Z_][A-Z0-9_]*|[A-Za-z_.:-]+\d?|\d+)\Z             # a variable
  | (?:%[\w.():]+% | @[\w.]+@ | __\w+__ | [:@][A-Za-z_]+)\Z
  | (?:<[^<>]*> | \[[\w\ .-]*\] | \{[\w\ .:-]*\} | \(\(?[\w\ .-]*\)?\))\Z # words in brackets
  | (?i:(?:your|insert|replace|enter|put)[_\ -][a-z_\ -]+ | [a-z_\ -]+[_\ -]here)\Z
  | ENC[(\[] | \{cipher\} | \$ANSIBLE_VAULT                               # encrypted
  | (?:env|file|vault|arn|urn|classpath|ssm):                             # where to look
""")
_NOT_A_CREDENTIAL = pattern(r"""(?:
    [a-z][\w+.-]*://.*                                                    # a URL
  | (?:~|\.\.?)?(?:/[a-z_.:<{][\w.:<>{}-]*)+/? | [A-Za-z]:\\.*            # a path
  | [\w./-]+\.(?:pem|key|crt|json|txt|ya?ml|html?|php|jsx?|tsx?|vue|png|svg|p12|jks)
  | [A-Z]+\d?(?:_[A-Z]+\d{0,3}[A-Z]?)+                                    # the name of a constant or a variable
  | @{0,2}[A-Za-z_-]+(?:(?:/:?|\.|::?|\\\\?)(?:v\d|[A-Za-z_-]+))+/?       # a route, an action type, a message's key
  | [+.)]*[A-Za-z_$.]+\([bf]?\{? | [+.]\$?[\w.()\[\]]+[+.]                # code between two strings
  | \*+[A-Za-z_]+\*+[.:]? | [a-z]+_                                       # Markdown's emphasis, a prefix
  | [a-z_]+(?::[^|]*)?(?:\|[a-z_]+(?::[^|]*)?)+                           # validation rules
  | (?:min|max|size|between|digits|exists|unique|in):[\w,]+
  | [a-z]*(?:[\#.][a-z][A-Za-z_-]*+|\[[a-z_-]+(?:[*^]?=[^\]]+)?\])+       # a CSS selector, a form's field
  | --[a-z][a-z-]*                                                        # a command's option
  | //[\w*]+\[.*                                                          # XPath
  | \#[0-9a-fA-F]{3,8} | \d+(?:\.\d+)?(?:px|r?em|ms|[smhd])               # a colour, a size, a time
  | [~^<>=v]*\d+(?:\.[\dx]+)+(?:-[\w.]+)?                                 # a version
  | (?i:(?:u?int|float|bytes)\d+ | (?:var)?char\(\d+\))                   # a type
  | (?i:(?:sha|md|base|utf|argon|pbkdf|[hre]s|aes|oauth)[_-]?\d+(?:id|_\w+)?)  # an algorithm
)\Z""")
_ESCAPED_LETTER = re.compile(r"\\(?:u[0-9A-Fa-f]{4}|x[89A-Fa-f][0-9A-Fa-f])")
_REGEX = re.compile(r"a-z|A-Z|0-9|\\[wdsSb]|\(\?[:=!<P]")
_WORDS_ONLY = re.compile(r"[_-]*(?:[^\W\d_]++[_'’.-]*+)++[:?!…]?\Z")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_UNPRONOUNCEABLE = re.compile(r"[^aeiouy]+\Z|.*[^aeiouy]{5}|[a-f]+\Z|.{1,2}\Z", re.IGNORECASE)

# What schemas, casts and options say about a credential.
_KEYWORDS = word_set("""
    absent allow always array auth authorization auto base bcrypt binary blank blob bool boolean buffer bytes char
    confirmed create default deny disable disabled empty enable enabled encrypted error fail false field filled
    filtered float function hash hashed hidden icon ignore include input integer invalid list login manual mask
    masked missing never none null nullable number object omit optional other pass passed plain plaintext present
    private prompt public raw read redacted removed required scrypt sensitive skip sometimes string success text
    todo true undefined unknown unset value varchar void write""")
# "Password" and "secret" as translation files have them. Words outside ASCII need no list.
_TRANSLATIONS = word_set("""
    adgangskode clave contrasenya contrasinal cyfrinair geheim geheimnis geslo haslo heslo jelszo kennwort kodeord
    lozinka nenosiri palavra parol parola parole parool pasahitza pasfhocal passord passwort pasvorto salasana
    salasanat sandi secreto segredo segreto senha wachtwoord wagwoord zaporka""")
# `user_password` names a field, but somebody chose `my_password`.
_CHOSEN = word_set("admin change changeme dev insecure my prod root secret secure strong super test top very")
_PROSE = word_set("""
    a an and are at be by can cannot characters de del des di do du el en enter for has if in invalid is la le may
    must no not of on or please required should that the this to too use was with you your""")


def is_secret(value: str, name: Name, bar: Bar = Bar.WORD) -> bool:
    """Whether a literal given to this name is a credential. `bar` is raised where the syntax leaves a doubt."""
    value, bar = _ESCAPED_LETTER.sub("é", value[: 6 * _JUDGED])[:_JUDGED], max(bar, name.bar)
    if len(value) < (20 if bar is Bar.LONG_RANDOM else _SHORTEST):
        return False
    if _is_noise(value):
        return True
    if bar >= Bar.RANDOM and not looks_random(value):
        return False
    if is_placeholder(value) or _REGEX.search(value):
        return False
    if _NOT_A_CREDENTIAL.match(value) and not _is_base64(value):
        return False
    if name.bar is Bar.MIXED and set(name.words) <= set(words(value)):  # RESET_PASSWORD = "reset-password-2"
        return False
    if len(value.split()) > 1 or value != value.strip():
        return bar is Bar.WORD and _is_passphrase(value, name)
    if looks_random(value):
        return True
    if _WORDS_ONLY.match(value) or not any(map(str.isascii, value)):
        return bar is Bar.WORD and _is_chosen_word(value, name)
    return value.isascii() or any(map(str.isdigit, value))


def is_placeholder(value: str) -> bool:
    """Whether it stands for a value that is kept elsewhere, as `${DB_PASSWORD}` and `<password>` do."""
    return not value or value == MASK or bool(_PLACEHOLDER.match(value[:_JUDGED]))


def looks_random(value: str) -> bool:
    """Whether it was generated rather than named: little of it can be read as words."""
    value = value[:_JUDGED]
    if not value.isascii() or not re.search(r"[A-Za-z0-9+/]{8}", value) or not re.search("[A-Za-z]", value):
        return False
    numbers = len(re.findall(r"\d+", value))
    humps = len(re.findall("[a-z][A-Z]", value))
    return numbers >= 3 or (
        (numbers > 0 or (humps >= 2 and len(value) >= 16)) and _share_of_words(value) < 0.6
    )


def _share_of_words(value: str) -> float:
    pieces = _PIECE.findall(value)
    return sum(len(piece) for piece in pieces if not _UNPRONOUNCEABLE.match(piece)) / len(
        "".join(pieces) or " "
    )


def _is_noise(value: str) -> bool:
    """Whether the value is a long random mix of letters and punctuation, such as a WordPress salt."""
    return (
        len(value) >= 32
        and len(set(re.findall(r"[!-/:-@\[-`{-~]", value))) >= 8
        and value.isascii()
        and value.count(" ") * 10 < len(value)
        and _share_of_words(value) < 0.45
        and MASK not in value
        and not _REGEX.search(value)
    )


def _is_base64(value: str) -> bool:
    """Whether the value is base64, which its slashes could otherwise make look like a path."""
    return bool(re.fullmatch(r"[A-Za-z0-9+/]{20,}=*", value)) and _share_of_words(value) < 0.6


def _is_passphrase(value: str, name: Name) -> bool:
    parts = value.split(" ")
    if name.noun == "passphrase" and "pass" not in value.lower() and value.isascii() and all(parts):
        return value.islower() or _PROSE.isdisjoint(words(value))
    return (
        len(parts) >= 3
        and all(re.fullmatch("[a-z0-9]+", part) for part in parts)
        and name.noun[:4] not in value
        and _PROSE.isdisjoint(parts)
    )


def _is_chosen_word(value: str, name: Name) -> bool:
    """Whether plain words are a weak password, rather than a label, a keyword or the name again."""
    parts = words(value)
    if (
        not value.isascii()
        or value[-1] in ":?"
        or _KEYWORDS.issuperset(parts)
        or _TRANSLATIONS.intersection(parts)
    ):
        return False
    if value.endswith("!"):
        return True
    if "".join(name.words).endswith("".join(parts)) or "".join(parts) in (name.noun + "s", "password"):
        return False
    if name.noun == "key" and len(parts) > 1 and (*parts, "key") == name.words:  # gpgSignKey = "gpgSign"
        return False
    if name.noun not in parts and "password" not in parts:
        return True
    extra = set(parts) - set(name.words)
    if extra & _CHOSEN:
        return True
    return bool(extra) and not set(name.words) <= set(parts) and extra.isdisjoint(ABOUT | {"user"})
