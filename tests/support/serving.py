"""`researchwiki serve` in a child process."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import requests


@contextmanager
def serving(root, *options):
    """Yields its base URL."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "researchwiki", "-w", str(root), "serve", "--port", str(port), *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            while not _is_up(f"http://127.0.0.1:{port}/static/icon.svg"):
                assert process.poll() is None, "the server did not start"
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def _is_up(url):
    try:
        return requests.get(url, timeout=60).ok
    except requests.ConnectionError:
        return False
