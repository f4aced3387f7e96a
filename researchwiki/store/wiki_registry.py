"""The user's wikis by name: a file for each, which holds the workspace's path. So registering needs no lock."""

import os
import re
from itertools import count
from pathlib import Path

from platformdirs import user_config_path

from researchwiki.errors import InvalidRequest

EVERY_WIKI = "all"  # no wiki has this name

_LONGEST_NAME = 60


def registry_folder() -> Path:
    return Path(os.environ.get("RESEARCHWIKI_WIKIS") or user_config_path("researchwiki") / "wikis").expanduser()


def registered_wikis() -> dict[str, Path]:
    """Those whose folder is gone too: its drive may come back."""
    files = sorted(registry_folder().glob("*.path"))
    lines = {file.stem: file.read_bytes().decode("utf-8-sig", "surrogateescape").strip("\r\n") for file in files}
    return {name: Path(line).expanduser() for name, line in lines.items() if line}


def register_wiki(root: Path, name: str | None = None) -> str:
    """Returns its name, which by default is its folder's. A wiki that is registered keeps its name, or takes `name`."""
    from researchwiki.store.files import swap_file

    wikis = registered_wikis()
    earlier = [held for held, path in wikis.items() if path == root]
    stem = re.sub(r"\W+", "-", (name or root.name).lower()).strip("-")[:_LONGEST_NAME] or "wiki"
    if earlier and (not name or stem in earlier):
        return stem if name else earlier[0]
    for number in count(1):
        free = stem if number == 1 else f"{stem}-{number}"
        if free != EVERY_WIKI and swap_file(_file(free), os.fsencode(root) + b"\n", expected=None):
            break
        if name:
            raise InvalidRequest(f"The name {stem} is taken.", "Choose another. `researchwiki wikis` lists them.")
    for held in earlier:
        forget_wiki(held)
    return free


def forget_wiki(name: str) -> None:
    named_wiki(name)
    _file(name).unlink(missing_ok=True)


def named_wiki(name: str) -> Path:
    wikis = registered_wikis()
    if name not in wikis:
        raise InvalidRequest(f"No wiki is called {name}.", f"The names are: {', '.join(wikis) or 'none yet'}.")
    return wikis[name]


def _file(name: str) -> Path:
    return registry_folder() / f"{name}.path"
