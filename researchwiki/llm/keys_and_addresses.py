"""Keys and addresses, as people set them."""

import os
from urllib.parse import urlsplit

from researchwiki.errors import ConfigError, ModelUnusable
from researchwiki.llm.providers.base import Provider
from researchwiki.net.offline import is_offline


def read_key(variable: str) -> str:
    key = os.environ.get(variable, "").strip().strip("\"'")
    if not (key.isascii() and key.isprintable()):
        raise ConfigError(f"{variable} holds a character that no API key has.", "Copy the key again.")
    return key


def read_url(variable: str, otherwise: str) -> str:
    return os.environ.get(variable, "").strip() or otherwise.strip()


def checked_url(url: str, origin: str) -> str:
    """The URL with no slash at its end. It is kept out of the message, as it may hold a password."""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise ConfigError(f"{origin} is not a web address.", "Write it like http://127.0.0.1:8080.")
    return url.rstrip("/")


def require_online(provider: Provider) -> None:
    if is_offline() and not provider.allowed_offline:
        raise ModelUnusable(
            f"RESEARCHWIKI_OFFLINE is set, so {provider.contact.host} was not contacted.",
            "Unset it, or use --writer extractive.",
        )


def host_of(url: str) -> str:
    return urlsplit(url).netloc.rpartition("@")[2]
