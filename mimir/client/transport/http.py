"""What both clients share: finding the server, writing a request and reading its reply."""

import json
import logging
import secrets
import time
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlsplit

import httpx

import mimir
from mimir.core.base import limits
from mimir.core.base.connection import is_loopback
from mimir.core.base.errors import Busy, Code, MimirError, Refused, ServerError, Unavailable
from mimir.core.base.settings import Settings

TIMEOUT = httpx.Timeout(limits.LONG_QUERY_SECONDS + 30, connect=5)

_LONGEST_PAUSE_AFTER_500 = 0.2  # so two more tries: a 500 that lasts is the request's own
_BUSY_SECONDS = 300
_SAYING_SECONDS = 10

log = logging.getLogger(__name__)


class Retries:
    """The pauses between the tries of one request. A server that is only busy is given longer than one that is away."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._started = self._said = time.monotonic()
        self._pause = 0.05

    def after(self, error: Exception) -> float | None:
        """How long to wait before another try, or None to give up."""
        now = time.monotonic()
        if isinstance(error, Busy) and self._seconds:
            if now - self._said > _SAYING_SECONDS:
                log.warning("Still waiting, after %.0f s. %s", now - self._started, error)
                self._said = now
            return 1 if now - self._started < max(self._seconds, _BUSY_SECONDS) else None
        self._pause = min(self._pause * 2, 2)
        is_lasting = isinstance(error, ServerError) and self._pause > _LONGEST_PAUSE_AFTER_500
        return None if is_lasting or now - self._started >= self._seconds else self._pause


class Transport:
    """Where requests go, and as whom. Without a URL that is the local server, started on first use."""

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        project: str | None = None,
        *,
        retry_seconds: float = 3,
        settings: Settings | None = None,
    ) -> None:
        """Arguments that are left out come from MIMIR_URL, MIMIR_KEY and MIMIR_PROJECT, or mimir.toml.

        While the server or its database is away, a request is repeated for `retry_seconds`. Unless that is 0,
        one that is only busy is waited for up to five minutes. A mutation that is repeated takes effect once.
        """
        self.settings = settings or Settings.load(url=url, key=key, project=project)
        self.retry_seconds = retry_seconds
        if self.settings.url:
            _check_address(self.settings.url, self.settings.allow_http)
        self._address: tuple[str, str] | None = None
        self._version_checked = False

    @property
    def url(self) -> str:
        return self._locate()[0]

    def _locate(self) -> tuple[str, str]:
        if self._address is None:
            url, key = self.settings.url, self.settings.key and self.settings.key.get_secret_value().strip()
            if url is None:
                from mimir.local.server.local_server import ensure

                local = ensure(self.settings)
                url, key = local.url, key or local.admin_key
            elif not key:
                raise MimirError(f"The server at {url} needs a key: set MIMIR_KEY.")
            if not (key.isascii() and key.isprintable()):
                raise Refused(
                    "That key holds characters that no key has: check MIMIR_KEY.", Code.UNAUTHENTICATED
                )
            self._address = (url.rstrip("/").removesuffix("/graphql"), key)
        return self._address

    def _http_options(self) -> dict[str, Any]:
        """Plain HTTP to this machine needs no certificates, which are slow to load, and must use no proxy."""
        address = urlsplit(self.settings.url or "http://localhost")
        nearby = address.scheme == "http" and is_loopback(address.hostname or "")
        return {"timeout": TIMEOUT, "trust_env": not nearby, "verify": not nearby}

    def _tries(self, query: str, variables: Mapping[str, Any] | None) -> tuple[bytes, str, Retries]:
        """A request's body, the key that marks its repeats, and the pauses between them."""
        try:
            body = json.dumps(
                {"query": query, "variables": variables or {}}, ensure_ascii=False, allow_nan=False
            )
            content = body.encode()
        except UnicodeEncodeError:
            raise Refused("That text holds bytes that are not UTF-8, or half of a surrogate pair.") from None
        except (TypeError, ValueError) as error:
            raise Refused(f"The arguments are not plain JSON: {error}.") from None
        if len(content) > limits.IMPORT_BODY_BYTES:
            most = limits.IMPORT_BODY_BYTES // limits.MB
            raise Refused(f"The request is over the limit of {most} MB: send it in parts.", Code.TOO_LARGE)
        return content, secrets.token_hex(16), Retries(self.retry_seconds)

    def _request(self, content: bytes, repeat: str) -> dict[str, Any]:
        url, key = self._locate()
        headers = {
            "Authorization": f"Bearer {key}",
            "Content-Type": "application/json",
            "Idempotency-Key": repeat,
            "X-Mimir-Version": mimir.__version__,
        }
        if self.settings.project:
            headers["X-Mimir-Project"] = quote(self.settings.project, errors="replace")
        return {"url": f"{url}/graphql", "content": content, "headers": headers}

    def _data(self, response: httpx.Response) -> dict[str, Any]:
        if response.status_code == 500:
            raise ServerError(f"{self.url} answered 500: see the server's log.")
        version = response.headers.get("x-mimir-version")
        if version is None:
            kind = Unavailable if response.status_code in (502, 503, 504) else MimirError
            raise kind(
                f"{self.url} answered {response.status_code}, and not as a Mimir server: check MIMIR_URL."
            )
        self._check_version(version)
        if not response.headers.get("content-type", "").startswith("application/json"):
            raise MimirError(
                f"{response.url} answered {response.status_code}: check MIMIR_URL and the server's log."
            )
        reply = response.json()
        for error in reply.get("errors", ()):
            details = error.get("extensions", {})
            if details.get("code") in Code.__members__:
                raise Refused(error["message"], Code(details["code"]), details.get("field"))
            if details.get("busy"):
                raise Busy(error["message"])
            raise (Unavailable if response.status_code == 503 else ServerError)(error["message"])
        return dict(reply["data"])

    def _pause_after(self, error: Exception, retries: Retries) -> float:
        """How long to wait before another try. Out of time, it raises the error as Mimir's own."""
        url = self._address[0] if self._address else self.settings.url
        self._address = None  # the local server may need starting again, or may have moved
        if (pause := retries.after(error)) is not None:
            return pause
        if isinstance(error, MimirError):
            raise error
        raise Unavailable(
            f"The server at {url or self.url} is not answering: check that it is running, then retry."
        ) from None

    def _must_ask_version(self, query: str) -> bool:
        """A server of 0.1.0 carries out any client's write, so one that has not answered yet is asked first."""
        return not self._version_checked and "mutation" in query

    def _check_version(self, version: str) -> None:
        if version != mimir.__version__:
            from mimir.local.server.record import is_outdated

            there = "upgrade the server" if self.settings.url else "restart `mimir serve`"
            raise MimirError(
                f"The server at {self.url} runs Mimir {version}, and this is {mimir.__version__}: "
                f"{there if is_outdated(version) else 'upgrade Mimir here'}. Nothing was changed."
            )
        self._version_checked = True


def _check_address(url: str, allow_http: bool) -> None:
    if not url.startswith(("http://", "https://")):
        raise MimirError(f"The server's address must start with http:// or https://, unlike {url!r}.")
    try:
        httpx.URL(url), urlsplit(url).port
    except (httpx.InvalidURL, ValueError) as error:
        raise MimirError(f"{url!r} is not an address ({error}): check MIMIR_URL.") from None
    if url.startswith("http://") and not (allow_http or is_loopback(host := httpx.URL(url).host)):
        raise MimirError(
            f"Plain HTTP would show your key to the network between here and {host}: "
            "use https://, or set MIMIR_ALLOW_HTTP=1 on a network that you trust."
        )
