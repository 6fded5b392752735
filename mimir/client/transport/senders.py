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


class Sender(Transport):
    def execute(self, query: str, variables: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Send any GraphQL, and return its data."""
        if self._must_ask_version(query):
            self.execute("{ __typename }")
        content, repeat, pauses = self._tries(query, variables)
        while True:
            request = self._request(content, repeat)
            try:
                return self._data(self._http.post(**request))
            except (httpx.TransportError, Unavailable, ServerError) as error:
                time.sleep(self._pause_after(error, pauses))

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
        import asyncio  # here, so that commands which never await start sooner

        if self._must_ask_version(query):
            await self.execute("{ __typename }")
        content, repeat, pauses = self._tries(query, variables)
        while True:
            if self._address is None:
                await asyncio.to_thread(self._locate)  # starting the local server takes seconds
            request = self._request(content, repeat)
            try:
                return self._data(await self._http.post(**request))
            except (httpx.TransportError, Unavailable, ServerError) as error:
                await asyncio.sleep(self._pause_after(error, pauses))

    async def _send(self, call: Call[T]) -> T:
        return call.result(await self.execute(call.query, call.variables))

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
