"""Replies as they arrived, so that none is paid for twice."""

import json
from pathlib import Path
from urllib.parse import quote

from researchwiki.hashing import digest
from researchwiki.llm.call import Json, Reply
from researchwiki.store.files import read_value, write_value


class ReplyStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def find(self, source: str, body: Json) -> Reply | None:
        """The reply to exactly this request, if one arrived whole."""
        path = self._path(source, body)
        reply = read_value(path, Reply) if path.exists() else None
        return reply if reply and reply.ending != "cut_off" else None

    def keep(self, source: str, body: Json, reply: Reply) -> None:
        path = self._path(source, body)
        # A second try that fails must not cost the user the good reply from the first.
        if reply.ending == "done" or not path.exists() or read_value(path, Reply).ending != "done":
            write_value(path, reply)

    def _path(self, source: str, body: Json) -> Path:
        return self._folder / quote(source, safe="") / f"{digest(json.dumps(body, sort_keys=True))}.json"
