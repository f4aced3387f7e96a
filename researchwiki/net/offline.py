"""`RESEARCHWIKI_OFFLINE=1`: contact nothing but the base URLs that the user set."""

import ipaddress
import os
from urllib.parse import urlsplit


def is_offline() -> bool:
    return os.environ.get("RESEARCHWIKI_OFFLINE", "").strip().lower() not in ("", "0", "false", "no")


def is_loopback(url: str) -> bool:
    """Whether a URL names this computer, judged without a DNS look-up."""
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
