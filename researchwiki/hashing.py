"""Content hashes."""

import hashlib


def sha256(content: bytes | str) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def digest(*parts: str, length: int = 16) -> str:
    """A short key that changes when any part does."""
    return sha256("\x1f".join(parts))[:length]
