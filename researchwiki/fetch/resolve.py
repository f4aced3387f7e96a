"""Works out what each argument of `ingest` is."""

import os
from collections.abc import Sequence
from pathlib import Path

from researchwiki.domain.identifiers import parse_arxiv_id
from researchwiki.errors import PaperNotFound
from researchwiki.fetch.arrival import Wanted, failing
from researchwiki.fetch.arxiv import want_ids
from researchwiki.fetch.files import want_path
from researchwiki.fetch.tools import Tools


def resolve(arguments: Sequence[str], tools: Tools) -> list[Wanted]:
    wanted, arxiv_ids = [], []
    for argument in dict.fromkeys(arguments):
        path = os.path.expanduser(argument)  # noqa: PTH111 (Path raises on `~name` and on long URLs)
        if os.path.exists(path):  # noqa: PTH110
            wanted += want_path(Path(path), tools)
        elif paper := parse_arxiv_id(argument):
            arxiv_ids.append(paper)
        else:
            error = PaperNotFound("There is no such file, and this is no arXiv id or URL.", "Check the spelling.")
            wanted.append(failing(argument, error))
    return wanted + want_ids(list(dict.fromkeys(arxiv_ids)), tools)
