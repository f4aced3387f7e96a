"""Replies as they arrived, so that none is paid for twice."""

import json
from pathlib import Path
from urllib.parse import quote

from researchwiki.hashing import digest, sha256
from researchwiki.llm.task import Json, Reply
from researchwiki.store.files import move_file, read_value, write_value
from researchwiki.store.reserve import write_or_use_reserve


class ReplyStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def find(self, source: str, body: Json) -> Reply | None:
        """The reply to exactly this request, if one arrived whole."""
        path = self._path(source, request_name(body))
        reply = read_value(path, Reply) if path.exists() else None
        return reply if reply and reply.ending != "cut_off" else None

    def keep(self, source: str, body: Json, reply: Reply) -> None:
        self.keep_as(source, request_name(body), reply)

    def keep_as(self, source: str, request: str, reply: Reply) -> None:
        write_or_use_reserve(self._folder.parent, lambda: write_value(self._path(source, request), reply))

    def set_aside(self, source: str, request: str = "*") -> None:
        """Keeps one reply or all of a source's, but out of `find`'s sight, so that the model is asked again."""
        for path in (self._folder / quote(source, safe="")).glob(f"{request}.json"):
            move_file(path, path.parent / "earlier" / f"{path.stem}-{sha256(path.read_bytes())[:8]}.json")

    def _path(self, source: str, request: str) -> Path:
        return self._folder / quote(source, safe="") / f"{request}.json"


def request_name(body: Json) -> str:
    return digest(json.dumps(body, sort_keys=True))


def task_id(kind: str, body: Json) -> str:
    return f"{kind}-{request_name(body)[:8]}"
