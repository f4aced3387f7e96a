"""Obsidian's settings for a vault that is ours alone: graph colours, and `raw/` kept out of search and the graph."""

import json

from researchwiki.store.files import write_file
from researchwiki.store.layout import Layout

_COLOURS = {"tag:#paper": 0x4C8BF5, "tag:#concept": 0xE8A33D, "tag:#entity": 0x3FB68B, "tag:#paper-digest": 0x9AA0A6}
_SETTINGS = {
    "app.json": {"userIgnoreFilters": ["raw/"]},
    "graph.json": {
        "search": "-path:raw/ -tag:#paper-listing -tag:#research-log",
        "colorGroups": [{"query": query, "color": {"a": 1, "rgb": rgb}} for query, rgb in _COLOURS.items()],
    },
}


def write_obsidian_settings(layout: Layout) -> None:
    """Adds the files that are absent.

    Only `vault/` in the workspace is known to be ours. A folder that the reader named may lie in a vault of theirs
    that Obsidian has not opened on this computer yet, and settings there would split that vault in two.
    """
    is_ours = layout.vault == layout.root / "vault"
    if not is_ours or any((folder / ".obsidian").is_dir() for folder in layout.vault.parents):
        return
    for name, settings in _SETTINGS.items():
        path = layout.vault / ".obsidian" / name
        if not path.exists():
            write_file(path, json.dumps(settings, indent=2) + "\n")
