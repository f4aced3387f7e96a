"""Pages that are written once, and are the reader's from then on."""

from itertools import count
from pathlib import Path
from typing import Literal, get_args

from researchwiki.store.files import swap_file
from researchwiki.store.stores import Stores
from researchwiki.vault.file_names import slug
from researchwiki.vault.page_writer import with_id

Kind = Literal["question", "draft"]


def is_saved_page(page_id: str) -> bool:
    return page_id.partition(":")[0] in get_args(Kind)


def dated_name(stores: Stores, title: str) -> str:
    return f"{stores.clock.today()}-{slug(title)}"


def free_path(folder: Path, name: str) -> Path:
    """A note's path, with no file of any kind under its name."""
    names = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(folder / f"{name}.md" for name in names if not any(folder.glob(f"{name}.*")))


def save_page(folder: Path, name: str, kind: Kind, text: str) -> Path:
    """The id lets a search find what the reader later writes under My notes."""
    while True:
        path = free_path(folder, name)
        if swap_file(path, with_id(f"{kind}:{path.stem}", text).encode(), expected=None):
            return path
