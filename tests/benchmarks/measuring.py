"""Timing two things side by side, and load from many clients that is light on the client's own cores."""

import asyncio
import http.client
import json
import statistics
import time
from urllib.parse import urlsplit


def side_by_side(*actions, repeats=300, warm=None):
    """The median seconds of each action, taken in turns so that all meet the same noise."""
    times = [[] for _ in actions]
    warm = repeats if warm is None else warm
    for turn in range(warm + repeats):
        for action, taken in zip(actions, times, strict=True):
            started = time.perf_counter()
            action(turn)
            taken.append(time.perf_counter() - started)
    return [statistics.median(taken[warm:]) for taken in times]


def timed(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def show(name, ours, floor, target, unit="ms"):
    """A row of a table: one figure beside another, their ratio and its target."""
    scale = 1000 if unit == "ms" else 1
    print(
        f"| {name} | {ours * scale:,.1f} {unit} | {floor * scale:,.1f} {unit} | {ours / floor:.2f} | {target} |",
        flush=True,
    )


class Http:
    """GraphQL over one kept connection."""

    def __init__(self, url, key=""):
        self._address, self._key = urlsplit(url), key
        self._connection = http.client.HTTPConnection(self._address.netloc)

    def __call__(self, query, **variables):
        body = json.dumps({"query": query, "variables": variables}).encode()
        headers = {"Authorization": f"Bearer {self._key}", "Content-Type": "application/json"}
        self._connection.request("POST", "/graphql", body, headers)
        reply = json.loads(self._connection.getresponse().read())
        assert "errors" not in reply, reply
        return reply["data"]

    async def flat_out(self, query, variables, seconds, good):
        """Repeat a request on a connection of its own. Gives the numbers of good and bad replies."""
        reader, writer = await asyncio.open_connection(self._address.hostname, self._address.port)
        head = f"POST /graphql HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {self._key}\r\n"
        counts, deadline = [0, 0], time.monotonic() + seconds
        while time.monotonic() < deadline:
            body = json.dumps({"query": query, "variables": variables()})
            writer.write(
                f"{head}Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
            )
            headers = (await reader.readuntil(b"\r\n\r\n")).lower()
            reply = await reader.readexactly(int(headers.split(b"content-length:")[1].split()[0]))
            counts[good not in reply or b'"errors"' in reply] += 1
        writer.close()
        return counts


def rate(clients):
    """Good replies a second, and the number of bad ones, from coroutines that each give both counts."""

    async def together():
        return await asyncio.gather(*clients)

    started = time.perf_counter()
    good, bad = map(sum, zip(*asyncio.run(together()), strict=True))
    return good / (time.perf_counter() - started), bad
