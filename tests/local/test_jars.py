"""Downloads, from a small Maven repository served on loopback."""

import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from mimir import MimirError
from mimir.local.neo4j import jars
from mimir.local.neo4j.release import LOCKS

JARS = {"org.example:plain:1.0": b"plain" * 9000, "org.example:native:2.0:linux": b"native" * 9000}
PLAIN = "/maven/org/example/plain/1.0/plain-1.0.jar"
NATIVE = "/maven/org/example/native/2.0/native-2.0-linux.jar"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if (body := self.server.files.get(self.path)) is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        cut = self.path == PLAIN and self.server.asked.count(PLAIN) <= self.server.cuts
        return self.wfile.write(body[:100] if cut else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def repository():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked, server.cuts = (
            dict(zip((PLAIN, NATIVE), JARS.values(), strict=True)),
            [],
            0,
        )
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def install(repository, tmp_path):
    lock = tmp_path / "1.0.txt"
    rows = (f"{name} {len(data)} {hashlib.sha256(data).hexdigest()}\n" for name, data in JARS.items())
    lock.write_text("".join(rows))
    mirror = f"http://me:hunter22@127.0.0.1:{repository.server_port}/maven"
    return lambda: [path.read_bytes() for path in jars.install(lock, tmp_path / "cache", mirror)]


def test_each_jar_is_fetched_once_however_many_ask(install, repository, capsys):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: install(), range(4))) == [list(JARS.values())] * 4
    assert sorted(repository.asked) == [NATIVE, PLAIN]
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("Downloading Neo4j 1.0")) == ("", 1)


def test_a_dropped_connection_is_retried(install, repository):
    repository.cuts = 2
    assert install() == list(JARS.values())


def test_an_interrupted_download_leaves_no_half_jar_and_carries_on_later(install, repository, tmp_path):
    repository.cuts = jars.ATTEMPTS
    with pytest.raises(MimirError, match=r"Cannot download org\.example:plain:1\.0 from 127\.0\.0\.1"):
        install()
    assert list(tmp_path.glob("cache/jars/*plain*")) == []
    assert install() == list(JARS.values())


def test_a_damaged_jar_in_the_cache_is_replaced(install, repository, tmp_path):
    install()
    repository.asked.clear()
    next(tmp_path.glob("cache/jars/*plain*")).write_bytes(b"half")
    assert install() == list(JARS.values())
    assert repository.asked == [PLAIN]


@pytest.mark.parametrize(("served", "cause"), [(b"other", "checksum is not the locked"), (None, "HTTP 404")])
def test_a_wrong_answer_is_named_without_the_mirrors_password(install, repository, served, cause):
    repository.files[PLAIN] = served
    with pytest.raises(MimirError, match=cause) as refusal:
        install()
    assert "hunter22" not in str(refusal.value)


def test_the_locks_hold_the_server_and_browser_and_no_address():
    for lock in LOCKS.iterdir():
        text = lock.read_text()
        assert f"org.neo4j:neo4j:{lock.stem} " in text
        assert "neo4j-browser" in text
        assert "://" not in text
