"""Where in `export/` each thing is."""

import re
from typing import Literal

from researchwiki.hashing import digest

Folder = Literal["sources", "comparisons", "conflicts", "tables", "questions", "explanations"]

_PLAIN = re.compile(r"\w[\w.-]{0,79}")


def file_name(folder: Folder, item_id: str) -> str:
    """An id that was typed into the index may be no file name."""
    name = item_id if folder == "sources" else item_id.partition(":")[2]
    return f"{name if _PLAIN.fullmatch(name) else digest(name)}.json"
