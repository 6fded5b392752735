"""Sends requests, blocking or awaited, and repeats them while the server is away."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from functools import cached_property
from typing import Any, Self, TypeVar

import httpx

from mimir.client.transport.http import Transport
from mimir.client.transport.operations import Call
from mimir.core.base.errors import ServerError, Unavailable
from mimir.core.base.record import Page

T = TypeVar("T")

_LARGE = 100_000  # characters, which take about a millisecond to encode or to parse
_called: set[str] = set()


class Sender(Transport):
    def execute(self, query: str, variables: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Send any GraphQL, and return its data."""
        if self._must_ask_version(query):
            self.execute("{ __typename }")
        content, repeat, retries = self._tries(query, variables)
        while True:
            request = self._request(content, repeat)
            try:
                return self._data(self._http.post(**request))
            except (httpx.TransportError, Unavailable, ServerError) as error:
                time.sleep(self._pause_after(error, retries))

    def _send(self, call: Call[T]) -> T:
        return call.result(self.execute(call.query, call.variables))

    def each(self, method: Callable[..., Page[T]], *args: Any, **kwargs: Any) -> Iterator[T]:
        """Every item of a paged list: `client.each(client.tasks)`."""
        while True:
            page = method(*args, **kwargs)
            yield from page.items
            if page.cursor is None:
                return
            kwargs["after"] = page.cursor

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _http(self) -> httpx.Client:
        return httpx.Client(**self._http_options())


class AsyncSender(Transport):
    async def execute(self, query: str, variables: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Send any GraphQL, and return its data."""
        import asyncio

        if self._must_ask_version(query):
            await self.execute("{ __typename }")
        content, repeat, retries = await _off_the_loop(_is_large(variables), self._tries, query, variables)
        while True:
            await _off_the_loop(self._address is None or "_http" not in vars(self), self._connect)
            try:
                response = await self._http.post(**self._request(content, repeat))
                return await _off_the_loop(len(response.content) > _LARGE, self._data, response)
            except (httpx.TransportError, Unavailable, ServerError) as error:
                await asyncio.sleep(self._pause_after(error, retries))

    def _connect(self) -> object:
        """Starting the local server takes seconds, and loading certificates a part of one."""
        return self._locate(), self._http

    async def _send(self, call: Call[T]) -> T:
        is_first = call.field not in _called  # which reads the operations' files, and builds a validator
        _called.add(call.field)
        data = await self.execute(await _off_the_loop(is_first, lambda: call.query), call.variables)
        return await _off_the_loop(is_first or _is_large(data), call.result, data)

    async def each(
        self, method: Callable[..., Awaitable[Page[T]]], *args: Any, **kwargs: Any
    ) -> AsyncIterator[T]:
        """Every item of a paged list: `client.each(client.tasks)`."""
        while True:
            page = await method(*args, **kwargs)
            for item in page.items:
                yield item
            if page.cursor is None:
                return
            kwargs["after"] = page.cursor

    async def close(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @cached_property
    def _http(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(**self._http_options())


async def _off_the_loop(is_slow: bool, work: Callable[..., T], *arguments: Any) -> T:
    """Quick work is done at once, since a thread would cost more than the work."""
    import asyncio  # here, so that commands which never await start sooner

    return await asyncio.to_thread(work, *arguments) if is_slow else work(*arguments)


def _is_large(data: object) -> bool:
    """It looks at no more of the JSON data than it takes to tell."""
    size, unseen = 0, [data]
    while unseen and size <= _LARGE:
        item = unseen.pop()
        if isinstance(item, dict | list):
            size += 100 * len(item)
            unseen += () if size > _LARGE else item.values() if isinstance(item, dict) else item
        elif isinstance(item, str):
            size += len(item)
    return size > _LARGE
