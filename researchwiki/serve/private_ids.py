"""The sources that `index.yaml` marks as private, which the reader may have typed since the last export."""

import re
from pathlib import Path

import yaml

from researchwiki.errors import WorkspaceError
from researchwiki.store.files import read_if_present
from researchwiki.store.index_reader import load_index

_OUR_LIST = b"\nsources:\n- "
_NEXT_AT_MARGIN = re.compile(rb"\n(?=[^\s#])")
_KEY = re.compile(rb"private['\"]?\s*:")


def private_ids(path: Path) -> frozenset[str]:
    """Parsing a large index takes seconds. While it has our layout, only the entries with the key are parsed."""
    text = (read_if_present(path) or b"").replace(b"\r\n", b"\n")
    if not _KEY.search(text):
        return frozenset()
    if _OUR_LIST not in text:
        return frozenset(entry["id"] for entry in load_index(path)["sources"] if entry.get("private"))
    marked = [part for part in _NEXT_AT_MARGIN.split(text) if part.startswith(b"- ") and _KEY.search(part)]
    try:
        entries = yaml.load(b"\n".join(marked), yaml.CSafeLoader) or []
        return frozenset(str(entry["id"]) for entry in entries if entry.get("private"))
    except (yaml.YAMLError, ValueError, AttributeError, KeyError) as error:
        # The parser's own message would quote the private entry.
        raise WorkspaceError(f"{path} cannot be read.", "`researchwiki doctor` names the line.") from error
