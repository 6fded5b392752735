"""A proxy that fails on purpose."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx


class FlakyProxy(ThreadingHTTPServer):
    """Passes requests on to a server, but answers 500 to those whose body `fails`. It can claim a `version`."""

    def __init__(self, url, fails=lambda _: False, version=None):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                reply = httpx.Response(500, text="Internal Server Error")
                with suppress(httpx.TransportError):
                    if not fails(body.decode()):
                        reply = upstream.post(url + self.path, content=body, headers=dict(self.headers))
                reply.headers.update({"x-mimir-version": version} if version else {})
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
