"""A real HTTP server on a free loopback port. Subclasses speak one service's format."""

import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict  # names in lower case
    body: bytes
    at: float


@dataclass
class Response:
    body: bytes | str = b""
    status: int = 200
    content_type: str = "application/json"
    headers: dict = field(default_factory=dict)
    delay: float = 0.0


class Loopback:
    """Use in a `with` block. Pass `respond`, or override it."""

    def __init__(self, respond=None):
        self.requests = []
        if respond:
            self.respond = respond
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def respond(self, request):
        return Response(status=404)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        if len(body) < int(headers.get("content-length", 0)):
            return  # the client was killed
        request = Request(self.command, url.path, dict(parse_qsl(url.query)), headers, body, time.monotonic())
        self.server.owner.requests.append(request)
        response = self.server.owner.respond(request)
        time.sleep(response.delay)
        data = response.body.encode() if isinstance(response.body, str) else response.body
        sent = {"Content-Type": response.content_type, "Content-Length": str(len(data)), **response.headers}
        try:
            self.send_response(response.status)
            for name, value in sent.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)
        except ConnectionError:
            pass  # the client timed out, as the test meant it to

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass
