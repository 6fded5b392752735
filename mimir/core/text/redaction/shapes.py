"""Credentials that need no name: vendors' keys, private keys, and passwords in URLs, commands and SQL."""

import re
from collections.abc import Iterator
from itertools import chain

from mimir.core.text.redaction.text import GAP, QUOTE, STRING, Span, last_group, pattern
from mimir.core.text.redaction.values import is_placeholder, looks_random

_BODY = r"[\w-]{20,}+"
# What each vendor's keys start with, and what follows. A prefix has a fixed length.
_VENDORS = {
    "mimir_": r"(?:[a-z2-7]{48}\b|(?=[\w-]{0,60}[A-Z0-9])[\w-]{32,}+)",
    "sk-": rf"(?=[\w-]{{0,60}}[A-Z0-9]){_BODY}",  # OpenAI, Anthropic
    "[sr]k_live_": _BODY,  # Stripe
    "[sr]k_test_": _BODY,
    "whsec_": _BODY,
    "gh[opsur]_": _BODY,  # GitHub
    "github_pat_": _BODY,
    "glpat-": _BODY,  # GitLab
    "gl[dr]t-": _BODY,
    "xox[abeprs]-": r"[A-Za-z0-9-]{10,}+",  # Slack
    "xapp-": _BODY,
    "GOCSPX-": _BODY,  # Google
    "hf_": r"[A-Za-z0-9]{34,}+",
    "npm_": r"[A-Za-z0-9]{36,}+",
    "pypi-": r"Ag[\w-]{50,}+",
    "gsk_": r"[A-Za-z0-9]{40,}+",  # Groq
    "shp(?:at|ca|pa|ss)_": r"[a-f0-9]{32,}+",  # Shopify
    "do[opr]_v1_": r"[a-f0-9]{64,}+",  # DigitalOcean
    "dckr_pat_": _BODY,  # Docker
    "glsa_": _BODY,  # Grafana
    "AGE-SECRET-KEY-": _BODY,
}
# The last group of each is where the key starts. A search is fastest from a rare character, so several start
# inside the prefix and look back.
_KEYS = [
    # One pass finds all the prefixes that end in `_`, and another those that end in `-`.
    *(
        pattern(
            rf"{end}(?=[\w-]{{16}})(?:"
            + "|".join(f"(?<=({prefix})){rest}" for prefix, rest in _VENDORS.items() if prefix.endswith(end))
            + ")"
        )
        for end in "_-"
    ),
    pattern(r"(A)(?:[KS]IA[A-Z0-9]{16}\b|Iza[\w-]{35,}+)"),  # AWS, Google
    pattern(r"9(?<=(ya29))\.[\w.-]{20,}(?<!\.)"),  # Google
    pattern(r"G(?<=(SG))\.[\w-]{22}\.[\w-]{43,}+"),  # SendGrid
    pattern(r"J(?<=(eyJ))[\w-]{8,4000}+\.[\w-]{2,}+\.[\w-]*+"),  # a JSON Web Token
]
# A key starts a word, though an escape such as `\n`, `%3D` or a terminal's colour may be glued to its front.
_WORD_STARTS = pattern(r"(?<![A-Za-z0-9]) | (?<=\\[nrt]) | (?<=%3D) | (?<=\dm)")

# Shapes that are proof enough, even if the key can be read as words.
_ISSUED = pattern(r"mimir_[a-z2-7]{48} | AKIA\w+ | (?:eyJ|ya29|SG)[\w-]*+\..* | .*[_-](?=\D*+\d)[^\W_]{16,}+")

# A word of a command or a statement, quoted or not.
_ARGUMENT = rf"""(?:{STRING}|([^\s"'`\\;&|<>-][^\s"'`\\;&|<>]{{0,200}}+))"""
# What comes before the password in a call that connects to a database.
_ADDRESS_AND_USER = rf"""(?:(?:"[^"\n]{{0,200}}+"|'[^'\n]{{0,200}}+'|[\w.$]{{1,40}}+),{GAP}){{2}}"""

# In each of these, the last group that matches is the credential.
_IN_CONTEXT = [
    pattern(r"""://(?:[^\s:/'"]{0,200}+:([^\s/'"]{1,200})@(?=[\w\[${])
        | hooks\.slack\.com/services/([\w/]{20,}+) | [\w.]{1,40}+/api/webhooks/\d++/([\w-]{30,}+))"""),
    pattern(r"jdbc:oracle:\w{1,8}:\w{1,40}/([^\s@]{1,100}+)@"),
    pattern(r"Bearer\ ++((?=[\w.~+/-]{0,60}\d)[\w.~+/-]{16,}+=*)"),
    pattern(r"""zation\W{1,6}(?i:basic|bearer|token|apikey)\ ++
        ((?=[\w.~+/-]{0,60}(?:[\d=]|[a-z][A-Z]{2}[a-z]))[\w.~+/-]{8,}+=*)"""),
    pattern(rf"IDENTIFIED\ (?:WITH\ \w{{1,40}}\ )?BY{GAP}(?:PASSWORD\ )?+(?!RANDOM){_ARGUMENT}"),
    # In lower case the same words are prose, unless the statement ends there.
    pattern(
        rf"fied\ (?<=identified\ )(?:with\ \w{{1,40}}\ )?by\ "
        rf"(?:(?<=['\"]\ identified\ by\ )|(?=[^\s;]{{1,200}}+;)){_ARGUMENT}"
    ),
    pattern(rf"Connection\((?<=[gG]etConnection\(){_ADDRESS_AND_USER}{STRING}\)"),
    pattern(rf"PDO\({_ADDRESS_AND_USER}{STRING}"),
    pattern(rf"qli?(?:(?<=mysqli)|(?<=mysql))(?:_connect)?\({_ADDRESS_AND_USER}{STRING}"),
]
# Go's MySQL driver takes user:password@tcp(host)
_TCP = re.compile(r"@tcp\(")
_BEFORE_TCP = pattern(r"""(?<![\w:/])\w++:([^\s"'`]++)\Z""")

# A short option means a password only to some programs: `mysql -psecret` has one, `mkdir -p folder` has none.
_OPTION = pattern(r"-(?<=\s-)(?:[paPw]|[A-Za-z]{0,4}u|-user|-proxy-user)")
_PASSWORD_OPTIONS = [
    (
        pattern(rf"(?<!\w)(?<!\S-)(?:{programs})(?:\.exe)?(?=\s)(?:[^\n|;&]|(?<=\\)\n|(?<=\\\r)\n)*+\Z"),
        pattern(option),
    )
    for programs, option in {
        "curl": rf"""(?:-[A-Za-z]*u\ ?|--(?:proxy-)?user[\ =]){QUOTE}?[^\s:]{{0,100}}+:([^\s"'`\\]{{1,200}}+)""",
        r"mysql\w*|mariadb[\w-]*": rf"-p(?!\d+:\d|ass(?:in|out)){_ARGUMENT}",
        r"sshpass(?=\ -p\ ?\Z|\ \Z)": rf"-p\ ?{_ARGUMENT}",
        r"mongo(?:sh|dump|restore|export|import)?|cypher-shell": rf"-p\ (?![\d.]+:\d){_ARGUMENT}",
        r"(?:docker|podman|registry|az|oc|cf)\ login": rf"-p\ {_ARGUMENT}",
        "redis-cli": rf"-a\ {_ARGUMENT}",
        "sqlcmd|bcp|mosquitto_[ps]ub": rf"-P\ ?{_ARGUMENT}",
        r"ldap(?:search|add|modify|delete)": rf"-w\ {_ARGUMENT}",
        "openssl": rf"-pass(?:in|out|word)?\ pass:{_ARGUMENT}",
    }.items()
]

_KEY_EDGE = re.compile(r"-----(?P<edge>BEGIN|END) [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----")
_BASE64 = "[A-Za-z0-9+/=]"
# Between the first line and the key there may be headers, the punctuation of a string, or a log's timestamp.
_KEY_STARTS = pattern(
    rf"""(?:\\[rn]|[\s'",+.>\#*-]|[A-Z][\w-]{{1,20}}:\ [^\n\\]{{1,80}}+){{0,300}}+{_BASE64}{{16}}
    | [^\n]{{0,10}}+\n[^\n]{{0,100}}?{_BASE64}{{60}}"""
)
_KEY_GOES_ON = pattern(rf"(?:(?:\r?\n|\\n)[ \t>\#+-]{{0,40}}+{_BASE64}{{15,}}+|{_BASE64}++)*+")
# Matched against the reversed text, from the line that ends a key.
_WHOLE_LINES_BACKWARDS = pattern(
    rf"[ \t+-]*+\n\r?(?P<lines>{_BASE64}*+(?:(?:[ \t]++[+-]?|-)?+\n\r?{_BASE64}{{60,}}+)++)"
)
_LONGEST_KEY = 20_000


def find(text: str) -> Iterator[Span]:
    yield from _vendor_keys(text)
    yield from _private_keys(text)
    for found in chain(_in_context(text), _in_addresses(text), _in_commands(text)):
        start, end = last_group(found)
        if not is_placeholder(text[start:end]):
            yield start, end


def _vendor_keys(text: str) -> Iterator[Span]:
    for shape in _KEYS:
        for key in shape.finditer(text):
            start = last_group(key)[0]
            if _WORD_STARTS.match(text, start) and _is_issued(text[start : key.end()]):
                yield start, key.end()


def _is_issued(key: str) -> bool:
    """Whether it is a real key, and not `ghp_xxxx...` or a name that happens to start like one."""
    return looks_random(key) or bool(_ISSUED.fullmatch(key[:100]))


def _in_context(text: str) -> Iterator[re.Match[str]]:
    for context in _IN_CONTEXT:
        yield from context.finditer(text)


def _in_addresses(text: str) -> Iterator[re.Match[str]]:
    for host in _TCP.finditer(text):
        if found := _BEFORE_TCP.search(text, max(0, host.start() - 100), host.start()):
            yield found


def _in_commands(text: str) -> Iterator[re.Match[str]]:
    for option in _OPTION.finditer(text):
        start = option.start()
        for command, password in _PASSWORD_OPTIONS:
            if (found := password.match(text, start)) and command.search(text, max(0, start - 300), start):
                yield found


def _private_keys(text: str) -> Iterator[Span]:
    """The body of each PEM block. A log or a diff may show only the start of one, or only its end."""
    edges = list(_KEY_EDGE.finditer(text))
    for previous, edge, following in zip([None, *edges], edges, [*edges[1:], None], strict=False):
        if edge["edge"] == "END":
            start = max(previous.end() if previous else 0, edge.start() - _LONGEST_KEY)
            if tail := _WHOLE_LINES_BACKWARDS.match(text[start : edge.start()][::-1]):
                first = edge.start() - tail.end("lines")
                yield first + text.startswith("+", first), edge.start() - tail.start("lines")
        elif opening := _KEY_STARTS.match(text, edge.end()):
            if following and following["edge"] == "END" and following.start() - edge.end() <= _LONGEST_KEY:
                yield edge.end(), following.start()
            elif rest := _KEY_GOES_ON.match(text, opening.end()):
                yield edge.end(), rest.end()
