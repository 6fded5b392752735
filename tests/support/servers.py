"""Real `mimir serve` processes, for tests and benchmarks."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx

from mimir.local.process import free_ports

ADMIN_KEY = "mimir_admin_key_of_the_tests"
SHARED = Path(__file__).parents[3] / "shared"


class Server:
    def __init__(self, connection, home, *arguments):
        [self.port] = free_ports(None)
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = Path(home) / f"serve-{self.port}.log"
        self.process = None
        self._command = [sys.executable, "-m", "mimir", "serve", "--port", str(self.port), *arguments]
        self._environment = os.environ | {
            "MIMIR_HOME": str(Path(home) / str(self.port)),
            "MIMIR_ADMIN_KEY": ADMIN_KEY,
            **connection.variables(),
        }

    def launch(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(self._command, env=self._environment, stdout=log, stderr=log)
        return self

    def wait(self):
        while self.process.poll() is None:
            try:
                httpx.get(f"{self.url}/health/live", timeout=120, trust_env=False, verify=False)
                return self
            except httpx.TransportError:
                time.sleep(0.1)
        raise AssertionError(f"The server ended:\n{self.log.read_text()}")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return (self if self.process else self.launch()).wait()

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(30)


class FlakyProxy(ThreadingHTTPServer):
    """Passes requests on to a server, but answers 500 to those whose body `fails`."""

    def __init__(self, url, fails):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                reply = httpx.Response(500, text="Internal Server Error")
                with suppress(httpx.TransportError):
                    if not fails(body.decode()):
                        reply = upstream.post(url + self.path, content=body, headers=dict(self.headers))
                with suppress(ConnectionError):
                    self.send_response_only(reply.status_code)
                    for header in reply.headers.items():
                        self.send_header(*header)
                    self.end_headers()
                    self.wfile.write(reply.content)

        upstream = httpx.Client(timeout=60, trust_env=False, verify=False)
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.socket.close()
