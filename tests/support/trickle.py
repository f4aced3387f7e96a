"""A loopback server that answers each request well, but from some point on a few bytes at a time."""

import socketserver
import threading
from contextlib import contextmanager, suppress
from http.client import parse_headers

SIZED = b"HTTP/1.1 200 OK\r\nContent-Length: 300\r\n\r\n"
# What is sent at once, and what trickles after it.
WAYS = {
    "headers": (b"HTTP/1.1 200 OK\r\n", b"X-Padding: " + b"x" * 300 + b"\r\nContent-Length: 0\r\n\r\n"),
    "body": (SIZED, b" " * 300),
    "body of no length": (b"HTTP/1.0 200 OK\r\n\r\n", b" " * 300),
    "body of a redirect": (b"HTTP/1.1 302 Found\r\nLocation: /\r\nContent-Length: 300\r\n\r\n", b" " * 300),
}


@contextmanager
def trickling(*replies, step=1):
    """Gives `replies` in turn on each connection. `hung_up` is set once a client has left in the middle of one."""
    stopped = threading.Event()

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            for at_once, slowly in replies:
                with suppress(OSError):
                    self.rfile.readline()
                    self.rfile.read(int(parse_headers(self.rfile).get("Content-Length", 0)))
                    self.wfile.write(at_once)
                    for start in range(0, len(slowly), step):
                        stopped.wait(0.02)
                        self.wfile.write(slowly[start : start + step])
                    continue
                server.hung_up.set()

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.hung_up = f"http://127.0.0.1:{server.server_address[1]}", threading.Event()
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            stopped.set()
            server.shutdown()
