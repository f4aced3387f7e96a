"""`records/bases/`: each page as we last rendered it, which is how the reader's edits are told from ours.

A new base is first written as *pending*, then the page, and then it is renamed into place. After a crash between
those steps, the page itself shows whether it was written.
"""

import os
from difflib import SequenceMatcher
from pathlib import Path

from pydantic import Field

from researchwiki.domain.base import Value
from researchwiki.domain.edits import Offer, Overruled
from researchwiki.hashing import digest
from researchwiki.store.files import read_value, write_file, write_value
from researchwiki.store.layout import Layout
from researchwiki.store.stamps import stamps_under
from researchwiki.text.notes import decode
from researchwiki.text.plain import storable


class Revision(Value):
    """How a rendering differed from the one before it, as fingerprints with spaces between them."""

    added: str
    dropped: str
    edited: str = ""  # a fingerprint of the whole page that it was merged into, if the reader had edited that


class Base(Value):
    id: str
    path: str  # relative to the vault
    text: str
    links: dict[str, str] = Field(default_factory=dict)  # page id -> how `text` links to it
    offers: tuple[Offer, ...] = ()
    overruled: tuple[Overruled, ...] = ()
    revisions: tuple[Revision, ...] = ()  # oldest first
    struck: str = ""  # fingerprints of our lines that the reader deleted
    taken: str = ""  # and of those that they moved, or held on to when we dropped them
    was_deleted: bool = False  # by the reader, so an older copy of the vault is no reason to make it again


class _Pending(Base):
    before: str | None = None
    after: str


class Bases:
    def __init__(self, layout: Layout) -> None:
        self._vault = layout.vault
        self._folder = layout.records / "bases" / "pages"
        self._pending = layout.records / "bases" / "pending.json"
        self._restoring = layout.records / "bases" / "restoring"
        self._older_copy = layout.records / "bases" / "older-copy"
        self._retired = layout.records / "bases" / "retired"

    def get(self, page_id: str) -> Base | None:
        path = self._file(page_id)
        return read_value(path, Base) if path.exists() else None

    def ids(self) -> list[str]:
        names = (name for _, _, files in os.walk(self._folder) for name in files)  # much cheaper than paths
        return [name.removesuffix(".json").replace("--", ":") for name in names if name.endswith(".json")]

    def stamps(self) -> dict[str, str]:
        """By page id."""
        found = stamps_under(self._folder, (".json",)).items()
        return {path.rpartition("/")[2].removesuffix(".json").replace("--", ":"): stamp for path, stamp in found}

    def has(self, page_id: str) -> bool:
        return self._file(page_id).exists()

    def save(self, base: Base) -> None:
        write_value(self._file(base.id), base)

    def delete(self, page_id: str) -> None:
        self._file(page_id).unlink(missing_ok=True)

    def retire(self, base: Base) -> None:
        """Keeps the revisions of a page that is no longer made, since an older copy of the vault may bring it back."""
        # A note is found by the id that it holds, so nothing here need name a removed source.
        nameless = base.replace(id="", path=".md") if base.path.endswith(".md") else base
        write_value(self._retired / f"{digest(base.id)}.json", nameless)

    def retired(self, page_id: str) -> Base | None:
        path = self._retired / f"{digest(page_id)}.json"
        return read_value(path, Base).replace(id=page_id) if path.exists() else None

    def all_retired(self) -> list[Base]:
        return [read_value(path, Base) for path in sorted(self._retired.glob("*.json"))]

    @property
    def is_older_copy(self) -> bool:
        """While this holds, also after a crash, what the vault lacks may be newer than the vault."""
        return self._older_copy.exists()

    def note_older_copy(self) -> None:
        write_file(self._older_copy, "")

    @property
    def is_restoring(self) -> bool:
        """While this holds, also after a crash, a missing page was not deleted by the reader."""
        return self._restoring.exists()

    def begin_restoring(self) -> None:
        write_file(self._restoring, "")

    def end_restoring(self) -> None:
        self._restoring.unlink(missing_ok=True)
        self._older_copy.unlink(missing_ok=True)

    def announce(self, base: Base, *, before: str | None, after: str) -> None:
        write_value(self._pending, _Pending(**dict(base), before=before, after=after))

    def confirm(self, base: Base) -> None:
        self.save(base)
        self.withdraw()

    def withdraw(self) -> None:
        self._pending.unlink(missing_ok=True)

    def recover(self) -> None:
        if not self._pending.exists():
            return
        pending = read_value(self._pending, _Pending)
        page = self._vault / pending.path
        if page.exists():
            found = storable(decode(page.read_bytes()))
            if pending.before is None or _likeness(found, pending.after) >= _likeness(found, pending.before):
                self.save(Base(**{name: getattr(pending, name) for name in Base.model_fields}))
        self.withdraw()

    def _file(self, page_id: str) -> Path:
        return self._folder / digest(page_id, length=2) / f"{page_id.replace(':', '--')}.json"


def _likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, first.splitlines(), second.splitlines(), autojunk=False).ratio()
