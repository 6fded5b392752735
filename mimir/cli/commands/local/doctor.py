"""`mimir doctor`: checks the set-up, and says how to mend it."""

import re
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import typer

import mimir
from mimir.cli.support import session
from mimir.cli.support.output import AsJson, report
from mimir.client.clients import Client
from mimir.client.code.indexer import Indexer
from mimir.core.base.errors import Code, MimirError, Refused
from mimir.core.base.settings import Settings
from mimir.local.neo4j.release import Release
from mimir.local.neo4j.settings import LocalSettings
from mimir.local.repository.git import Git
from mimir.local.server.record import is_outdated
from mimir.local.server.status import status

_OLDEST_GIT = (2, 31)


class Verdict(StrEnum):
    OK = "ok"
    SKIPPED = "skipped"
    WARNING = "warning"  # only some commands are affected
    FAILED = "failed"


class Finding(NamedTuple):
    verdict: Verdict
    message: str


def doctor(as_json: AsJson = False) -> None:
    """Check Java, the server, its version, the index and git, and say how to mend each. Exits 1 on a failure.

    It starts the local server if need be, since that is the test. Example: `mimir doctor`
    """
    findings = dict(_findings(session.client()))
    ok = all(finding.verdict is not Verdict.FAILED for finding in findings.values())
    checks = [{"name": name, **finding._asdict()} for name, finding in findings.items()]
    lines = (f"{name:<9}{verdict:<9}{message}" for name, (verdict, message) in findings.items())
    report({"ok": ok, "checks": checks}, "\n".join(lines), as_json)
    raise typer.Exit(0 if ok else 1)


def _findings(client: Client) -> Iterator[tuple[str, Finding]]:
    unreached = Finding(Verdict.SKIPPED, "This needs the server.")
    yield "java", _java(client.settings)
    yield "server", (server := _server(client))
    version = status(client.settings).version
    yield "version", _version(version, client.settings) if version else unreached
    yield "index", _index(client) if server.verdict is Verdict.OK else unreached
    yield "git", _git(Path.cwd())


def _java(settings: Settings) -> Finding:
    if settings.url or settings.neo4j_uri:
        return Finding(Verdict.SKIPPED, "Only a local Neo4j needs Java.")
    try:
        java = Release(LocalSettings.load()).java
    except MimirError as error:
        return Finding(Verdict.FAILED, str(error))
    return Finding(Verdict.OK, f"Java {java.version} is at {java.path}.")


def _server(client: Client) -> Finding:
    try:
        key = client.me()
    except MimirError as error:
        return Finding(Verdict.FAILED, str(error))
    found = status(client.settings)
    if not found.healthy:
        return Finding(
            Verdict.FAILED, f"{found.url} answers, but its Neo4j does not: check that it is running."
        )
    return Finding(Verdict.OK, f"{found.url} and its Neo4j answer, and the key has the role {key.role}.")


def _version(version: str, settings: Settings) -> Finding:
    if version == mimir.__version__:
        return Finding(Verdict.OK, f"The server and this command are both {version}.")
    if not is_outdated(version):
        mend = "upgrade Mimir here"
    else:
        mend = "upgrade Mimir on the server" if settings.url else "restart `mimir serve`"
    return Finding(Verdict.FAILED, f"The server is {version}, and this command {mimir.__version__}: {mend}.")


def _index(client: Client) -> Finding:
    try:
        whitelist = client.whitelist()
        scan = Indexer(client).refresh(dry_run=True)
    except MimirError as error:
        denied = isinstance(error, Refused) and error.code is Code.FORBIDDEN
        return Finding(Verdict.SKIPPED if denied else Verdict.FAILED, str(error))
    if whitelist.root is None:
        return Finding(Verdict.WARNING, "No code is indexed, so briefings show none: run `mimir index .`")
    if scan is None:
        return Finding(
            Verdict.WARNING, f"{whitelist.root} was not indexed from here, or is gone: run `mimir index .`"
        )
    if not whitelist.complete:
        return Finding(Verdict.WARNING, "The last scan was cut short: run `mimir index`.")
    if scan.differences:
        return Finding(
            Verdict.WARNING, f"Files changed since the last scan ({scan.differences:,}): run `mimir index`."
        )
    return Finding(Verdict.OK, f"Up to date with {scan.folder} (files: {scan.file_count:,}).")


def _git(folder: Path) -> Finding:
    found = re.search(r"(\d+)\.(\d+)", Git(folder).attempt("--version") or "")
    if not found or (int(found[1]), int(found[2])) < _OLDEST_GIT:
        problem = "Install git {}.{} or later".format(*_OLDEST_GIT)
    elif not (top := Git(folder).attempt("rev-parse", "--show-toplevel")):
        problem = "This folder is in no repository that git accepts: run `git init` and commit"
    elif not Git(folder).attempt("rev-parse", "--verify", "HEAD"):
        problem = "The repository has no commit: make one"
    else:
        return Finding(Verdict.OK, f"Git {found[0]} is installed, and {top.strip()} is a repository.")
    return Finding(Verdict.WARNING, f"{problem}, for `mimir work --merge`.")
