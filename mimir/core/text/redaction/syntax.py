"""Finds the value that a name is given, in whatever language or file format."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mimir.core.text.redaction import names, unquoted
from mimir.core.text.redaction.names import Bar, Name
from mimir.core.text.redaction.text import (
    BEFORE_STRING,
    GAP,
    QUOTE,
    STRING,
    Span,
    last_group,
    line_before,
    pattern,
)
from mimir.core.text.redaction.values import is_secret

_STRING = pattern(STRING)
# A string that is passed through a constructor or brackets, as in `SecretStr("...")` or `[]byte("...")`.
_WRAPPER = rf"""(?:(?:new\ )?(?:Secret\w{{0,8}}|String|\[\]byte|Some|Buffer\.from|sensitive|ConvertTo-SecureString)
    (?:::\w{{3,4}})?[(\ ]{GAP} | \((?=\r?\n){GAP})?"""
_CLOSE = rf"{QUOTE}?\]?"
# The type in a declaration, as in `password: str =` or `password[] =`.
_TYPE = r"(?::\ ?[&\w][\w\ '|.\[\]<>?]{0,30}?(?=\ ?=)|\ string(?=\ =)|\[\w{0,20}\]|\ As\ String)?"

# How far a value without quotes goes, in each place where there can be one.
_SHELL_WORD = pattern(r"""(?P<value>[^\s"'`\\;&|<>]{1,2000}+)""")
_PARAMETER = pattern(r"""(?P<value>[^\s"'`\\;&<>]{1,2000}+)""")
_DEFAULT = pattern(r"""(?P<value>[^\s"'{}]{1,200}+)\}""")
_ELEMENT = pattern(
    rf"(?:<!\[CDATA\[)?(?P<value>(?<=\[).{{1,200}}?(?=\]\])|[^<\r\n]{{1,2000}}+)(?:\]\]>)?{GAP}</"
)
_SCALAR = pattern(
    r"""(?P<value>[^\s"'`!&*\[{|>](?:(?!\\n|,\s|\}(?:[\s,\]]|\Z)|\ \#|\ \})[^\r\n]){0,2000}+)"""
)


class Form(NamedTuple):
    """One way to write that a name has a value."""

    link: str  # what stands between the name and the value
    lead: re.Pattern[str] | None  # what must stand before the name on its line
    bare: re.Pattern[str] | None  # how far a value without quotes goes, if there can be one
    bar: Bar


def _form(link: str, lead: str = "", bare: re.Pattern[str] | None = None, bar: Bar = Bar.WORD) -> Form:
    return Form(
        link if bare else link + BEFORE_STRING, pattern(rf"(?:{lead})\Z") if lead else None, bare, bar
    )


# A function that takes a name and then its value.
_SETTER = (
    r"(?i:define|env\w*|environ\.get|fetch|config|default|else|put|set\w*|property|option|header|\badd\w*)"
)
# The key that holds the value in a mapping, and the keys or XML attributes that may come before it.
_VALUE_KEY = rf"{QUOTE}?(?:[Vv]alue|ParameterValue|[Dd]efault(?:Value)?){QUOTE}?[ \t]*+[:=][ \t]*+"
_OTHER_KEY = "(?i:type|description|sensitive|nullable|noecho)"
_OTHER_KEYS = (
    rf"""(?:(?:"{_OTHER_KEY}":\ ?(?:"[^"\n]{{0,200}}+"|\w++),|{_OTHER_KEY}\b[^\n]{{0,200}}+){GAP}){{0,4}}"""
)
_ATTRIBUTES = (
    rf"(?:{GAP}(?!(?:\w+:)?value=)[\w:.-]{{1,30}}+=(?:\"[^\"<]{{0,100}}+\"|'[^'<]{{0,100}}+')){{0,5}}+"
)
# The words between a name and its value in prose.
_IS = r"(?:(?:\ (?:for|of|on)(?:\ [\w.@-]{1,30}){1,3}?)?\ is:?\ |:\*\*\ |\*\*:\ )"
_NAMING_ATTRIBUTE = rf"(?i:name|key)={QUOTE}[\w:]*"

_FORMS = [
    # password = "...", "password": "...", 'password' => '...', password: str = SecretStr("...")
    _form(rf"{_CLOSE}{_TYPE}[ \t]{{0,60}}+(?:(?:[:?]|\|\|)?=>?+(?!=){GAP}|(?::|<-)[ \t]{{0,60}}+){_WRAPPER}"),
    # define('DB_PASSWORD', '...'), getenv("DB_PASSWORD", "..."), props.put("password", "...")
    _form(rf"{QUOTE}\ ?,{GAP}(?:default[=:]\ ?)?", lead=rf"{_SETTER}\(\s*{QUOTE}-*"),
    # password = getenv("DB_LOGIN", "...")
    _form(rf"{_CLOSE}\ ?(?::?=>?|:)\ ?[\w.]{{0,12}}?(?i:env|environ\.get)\({QUOTE}\w{{1,60}}+{QUOTE},\ ?"),
    # In any other list, the next string may be just another name.
    _form(rf"{QUOTE}\ ?,{GAP}", lead=rf"[(,]\s*{QUOTE}-*|^\W*", bar=Bar.RANDOM),
    # process.env.DB_PASSWORD || "...", getenv("DB_PASSWORD") or "..."
    _form(rf"(?:{QUOTE}[\])]{{1,2}})?{GAP}(?:\|\||\?[?:]|or\b|\.(?:unwrap_or|orElse|getOrElse)\(){GAP}(?!`)"),
    _form(rf"{QUOTE}\)\ \{{\ ", lead=rf"fetch\({QUOTE}"),
    # ${DB_PASSWORD:-...}, ${db.password:...}
    _form(r":[-=]?+(?![?+$])", lead=r"\$\{", bare=_DEFAULT),
    # password == "..."
    _form(rf"{_CLOSE}(?:\ ?[!=]==?\ ?|\.equals\()", bar=Bar.MIXED),
    # <password>...</password>, <entry key="password">...</entry>
    _form(rf"{_ATTRIBUTES}>{GAP}", lead=r"<(?:\w+:)?", bare=_ELEMENT),
    _form(rf"{QUOTE}{_ATTRIBUTES}>{GAP}(?:<value>)?", lead=_NAMING_ATTRIBUTE, bare=_ELEMENT),
    # <add key="Password" value="..."/>
    _form(rf"{QUOTE}{_ATTRIBUTES}{GAP}(?:\w+:)?(?i:value|defaultValue)=", lead=_NAMING_ATTRIBUTE),
    # <key>Password</key><string>...</string>, <name>password</name><value>...</value>
    _form(
        rf"</[\w-]{{0,20}}(?i:key|name)>{GAP}(?:<[\w-]{{0,20}}type>[\w.]{{1,40}}</[\w-]{{1,24}}>{GAP})?"
        rf"<(?:string|[\w-]{{0,20}}[Vv]alue)>{GAP}",
        bare=_ELEMENT,
    ),
    # - name: DB_PASSWORD
    #   value: ...
    _form(
        rf"{QUOTE}?,?(?:\ +\#[^\n]{{0,100}})?{GAP}{_OTHER_KEYS}{_VALUE_KEY}",
        lead=rf"(?i:name|key){QUOTE}?\s*[:=]\s*{QUOTE}?[\w/:]*",
        bare=_SCALAR,
    ),
    # variable "db_password" { default = "..." }, and the same in YAML
    _form(rf"{QUOTE}?\ ?[:=]?\ ?\{{{GAP}{_OTHER_KEYS}{_VALUE_KEY}"),
    _form(rf":(?=\r?\n){GAP}{_OTHER_KEYS}{_VALUE_KEY}", bare=_SCALAR),
    # storePassword "...", #define PASSWORD "...", CREATE ROLE app PASSWORD '...'
    _form(
        r"(?<!\b[Pp]ass)[ \t]{1,40}+(?!`)",
        lead=r"^[+-]?\s*(?:\#\s*define\s+)?|[{;]\ |(?i:\b(?:with|encrypted|login|(?:user|role)\ \S+)\ )",
    ),
    # ENV DB_PASSWORD ..., --password ...
    _form(r"[ \t]{1,40}+(?![-=])", lead=r"^[+-]?\s*(?:ENV|setenv|SetEnv|set\ -\w+)\s+", bare=_SHELL_WORD),
    _form(r"\ (?![-=])", lead=r"[\w\"'/]\ --|^[+-]?\s+--", bare=_SHELL_WORD, bar=Bar.MIXED),
    # A plain word after an option may be prose, unless the command also names a user.
    _form(
        r"\ (?![-=])",
        lead=r"\ --?(?:user(?:name)?|u)[\ =]\S+\ --?|(?:keytool|redis-server)\ .*-|\bmachine\ \S+\ login\ \S+\ ",
        bare=_SHELL_WORD,
    ),
    # Server=db;Password=...;, ?user=app&password=..., --password=..., host=db password=...
    _form(
        r"=(?![=>])",
        lead=r"=[^=]*;\ ?|[\w/][?&;]|[\"']|(?:^|[\s\"'])--|\s-(?:[\w-]++[\ =])?|\w=[^\s,=]++\ ",
        bare=_PARAMETER,
    ),
    # The password for staging is ..., **Password:** ...
    _form(_IS, bare=unquoted.WORD, bar=Bar.MIXED),
    _form(_IS),
]

# The opening of a call, or of the pair in `auth=("user", "...")`.
_CALL = pattern(rf"(?:(?<=auth)\ ?=\ ?)?\({GAP}")
_TAKES_A_USER = pattern(r"(?:^auth|basicauth|credentials?)\Z")
_USER = pattern(rf"""(?:"[^"\n]{{0,100}}+"|'[^'\n]{{0,100}}+'|[\w.]{{1,40}}+),{GAP}""")
_PASSWORD = Name(("password",), "password", Bar.WORD)

# Tries every form in one match, with a group for each.
_LINKS = pattern("".join(f"(?:(?=({form.link}))|)" for form in _FORMS))

# value="..." name="password", and the same in YAML and JSON
_NAME_COMES_SECOND = pattern(rf"\b(?i:name|key){QUOTE}?[:=]\ ?{QUOTE}?[\w:]*\Z")
_VALUE_COMES_FIRST = pattern(
    rf"""(?:<[\w:]+\s+|-\ |\{{{GAP})"?value"?[:=]\ ?(?:"([^"\n]++)"|([^\s,]++)),?
    {GAP}"?(?i:name|key)"?[:=]\ ?"?[\w:]*\Z"""
)

# A digit is near, or a long word is next.
_MAY_BE_RANDOM = pattern(r"[^0-9]{0,120}+[0-9] | \W{1,8}+[A-Za-z]{16}")


def named_secrets(text: str) -> Iterator[Span]:
    """The credentials that are given to names such as `password`."""
    done = 0
    for start, end in sorted(set(names.find(text))):
        if start >= done and (name := names.parse(text[start:end])) and _is_promising(name, text, end):
            for span in _secrets_of(name, text, start, end):
                done = max(done, span[1])
                yield span


def _is_promising(name: Name, text: str, end: int) -> bool:
    """A quick check that rules out most mentions of `token` and `key` before the slower search for a value."""
    return name.bar < Bar.RANDOM or name.noun not in ("token", "key") or bool(_MAY_BE_RANDOM.match(text, end))


def _secrets_of(name: Name, text: str, start: int, end: int) -> Iterator[Span]:
    lead = line_before(text, start)
    links = _LINKS.match(text, end)
    if links and links.lastindex:
        for form, link in zip(_FORMS, links.groups(), strict=True):
            if link is not None and (not form.lead or form.lead.search(lead)):
                for position in _versions(text, end, end + len(link)):
                    yield from _read(text, position, form.bare, name, form.bar)
    if call := _CALL.match(text, end):
        yield from _in_call(name, text, call)
    else:
        yield from unquoted.secrets(name, text, start, end)
    if _NAME_COMES_SECOND.search(lead[-40:]):
        yield from _given_before(name, text, start)


def _versions(text: str, name_end: int, position: int) -> Iterator[int]:
    """Where the value starts. A diff that changes a value on a line below its name has two: the old and the new."""
    yield position
    line = text.rfind("\n", name_end, position)
    if line >= 0 and text.startswith("-", line + 1):
        added = "\n+" + text[line + 2 : position]
        if (found := text.find(added, position, position + 1000)) >= 0:
            yield found + len(added)


def _read(text: str, position: int, bare: re.Pattern[str] | None, name: Name, bar: Bar) -> Iterator[Span]:
    found = _STRING.match(text, position) or (bare and bare.match(text, position))
    if found:
        value = found["value"] if found.re is _STRING else found["value"].rstrip()
        if is_secret(value, name, bar):
            yield found.start("value"), found.start("value") + len(value)


def _given_before(name: Name, text: str, start: int) -> Iterator[Span]:
    found = _VALUE_COMES_FIRST.search(text, max(0, start - 300), start)
    if found and is_secret(found[1] or found[2], name):
        yield last_group(found)


def _in_call(name: Name, text: str, call: re.Match[str]) -> Iterator[Span]:
    """The credential among a call's arguments.

    It is the first in `setPassword("...")` and the second in `BasicAuth(user, "...")`. The argument of
    `getSecret("...")` is only a name.
    """
    if _TAKES_A_USER.search("".join(name.words)):
        if user := _USER.match(text, call.end()):
            yield from _read(text, user.end(), None, _PASSWORD, Bar.WORD)
    elif "=" not in call[0]:
        if name.words == ("password",) or not {"set", "with"}.isdisjoint(name.words):
            bar = Bar.WORD
        else:
            bar = Bar.MIXED if name.noun.startswith("pass") else Bar.RANDOM
        yield from _read(text, call.end(), None, name, bar)
