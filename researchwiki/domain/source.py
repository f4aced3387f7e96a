"""A work's identity, what is known about it, and where it stands in the pipeline."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Literal

from researchwiki.domain.base import Value
from researchwiki.domain.bundle import Part
from researchwiki.domain.updates import Update
from researchwiki.hashing import digest

Origin = str  # any, since a new kind of source or another release may bring its own
State = Literal["fetched", "written", "needs_attention", "withdrawn", "retracted"]

# The suffixes of the originals that stand in for a full text.
ABSTRACT = ".abstract"
HIGHLIGHTS = ".highlights"

GENERATED = "text:generated"  # a key of every source that a model wrote


class Reference(Value):
    """What a bibliography needs besides: the type of entry, and fields such as `pages`, by BibTeX's names."""

    type: str
    fields: tuple[tuple[str, str], ...] = ()
    imported: bool = False  # from the reader's own library, which outranks a catalogue


class Metadata(Value):
    """What a service, a library export or a first page says about a work."""

    title: str = ""
    authors: tuple[str, ...] = ()
    affiliations: tuple[str, ...] = ()
    abstract: str = ""
    published_date: str | None = None  # YYYY, YYYY-MM or YYYY-MM-DD: as exact as it is known
    submitted: datetime | None = None  # when arXiv received version 1
    publication: str | None = None
    source_url: str | None = None
    doi: str | None = None  # in lower case
    arxiv_id: str | None = None  # with no version
    arxiv_version: int | None = None
    categories: tuple[str, ...] = ()  # the primary one first
    comment: str | None = None
    citation_key: str | None = None
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()  # other names of a note
    reference: Reference | None = None

    def filled_from(self, other: "Metadata") -> "Metadata":
        """This metadata, with its gaps taken from `other`."""
        return Metadata(**{name: getattr(self, name) or getattr(other, name) for name in Metadata.model_fields})


class Pick(Value):
    """Why the feed took a paper."""

    score: float
    reasons: tuple[str, ...]  # plain text, each fit to follow "Picked for"
    announced: date | None = None


class StateChange(Value):
    state: State
    at: datetime
    reason: str = ""
    remedy: str = ""


class Snapshot(Value):
    """One immutable text of a source: a note under `raw/`, and the Document that it shows."""

    name: str  # the note's file name with no extension, unique in the vault
    version: int | None = None
    text_sha256: str
    original_sha256: str
    original_suffix: str = ".pdf"
    page_count: int | None = None
    abstract_only: bool = False
    figure: bool = False  # the main figure was cropped into `raw/assets/`
    crops: tuple[str, ...] = ()  # the blocks that the note shows as pictures
    marks: tuple[str, ...] = ()  # the ids of the highlights that were read from the vault's copy of the PDF
    parts: tuple[Part, ...] = ()  # whose blocks follow the paper's

    @property
    def files(self) -> str:
        """Equal for two parses of the same original and parts."""
        hashes = (self.original_sha256, *(part.sha256 for part in self.parts))
        return digest(*hashes, length=64) if self.parts else self.original_sha256

    def crop_name(self, block_id: str) -> str:
        return f"{self.name}-{block_id}.png"


class Highlight(Value):
    """Something that the reader marked or wrote in a source."""

    text: str = ""
    note: str = ""
    page: int | None = None
    link: str = ""  # opens it in the app where it was made

    @property
    def id(self) -> str:
        return digest(self.text, self.note, str(self.page), length=6)


def distinct_highlights(highlights: Iterable[Highlight]) -> tuple[Highlight, ...]:
    first: dict[str, Highlight] = {}
    for highlight in highlights:
        first.setdefault(highlight.id, highlight)
    return tuple(first.values())


class Synced(Value):
    """An item of Zotero or Readwise, and what it last gave to its source, which its next state replaces."""

    name: str  # such as `zotero://select/library/items/ABCD2345`
    state: str  # a hash of all that was read of it
    highlights: tuple[str, ...] = ()  # their ids
    tags: tuple[str, ...] = ()
    replaces: tuple[str, ...] = ()  # the names of items that have become part of it

    @property
    def key(self) -> str:
        """Leads to the source for as long as the item is unchanged."""
        return f"synced:{digest(self.name)}:{self.state}"


class GeneratedBlock(Value):
    text: str = ""
    level: int = 0  # of a heading
    rows: tuple[tuple[str, ...], ...] = ()  # of a table, with its header first


class Generated(Value):
    """Another tool's model wrote it. It is no snapshot, so nothing can cite it."""

    by: str
    blocks: tuple[GeneratedBlock, ...]


class Attempt(Value):
    """One try at getting a work's metadata or full text."""

    service: str
    at: datetime
    outcome: str


class Retry(Value):
    """Work that a later run finishes."""

    step: Literal["fetch", "write"]
    not_before: date
    failures: int = 0
    batch: bool = False  # the reader asked for a batch's price


class Source(Value):
    """One work, however it arrived."""

    id: str  # fixed for life
    origin: Origin
    original_path: str
    metadata: Metadata
    keys: tuple[str, ...] = ()  # every identifier that leads here, such as `arxiv:2210.03629` or `sha256:...`
    chosen: bool = False  # by the reader, and not by the feed
    private: bool = False
    invented: bool = False  # a sample paper
    pick: Pick | None = None
    ingested: datetime
    added: date  # the day of `ingested` in the workspace's time zone
    run: str
    history: tuple[StateChange, ...]
    snapshots: tuple[Snapshot, ...] = ()  # oldest first
    updates: tuple[Update, ...] = ()  # oldest first
    highlights: tuple[Highlight, ...] = ()
    synced: tuple[Synced, ...] = ()
    imported_summary: str = ""  # another tool wrote it, and it has no evidence to check
    generated: Generated | None = None
    attempts: tuple[Attempt, ...] = ()
    retry: Retry | None = None

    @property
    def state(self) -> State:
        return self.history[-1].state

    @property
    def month(self) -> str:
        """The folder that shards this source's files."""
        return f"{self.added:%Y-%m}"

    @property
    def title(self) -> str:
        return self.metadata.title

    @property
    def current(self) -> Snapshot | None:
        """The best text: full before abstract, then the highest version, then the latest."""
        return max(reversed(self.snapshots), key=lambda s: (not s.abstract_only, s.version or 0), default=None)

    @property
    def parts(self) -> tuple[Part, ...]:
        return self.current.parts if self.current else ()

    def file_of(self, part: Part) -> str:
        """Its name under `records/originals/` and in the vault."""
        return f"{self.id[:28].rstrip('-')}-{digest(self.id, part.sha256, length=8)}{part.suffix}"

    @property
    def has_full_text(self) -> bool:
        return any(not snapshot.abstract_only for snapshot in self.snapshots)

    def snapshot_of(self, text_sha256: str) -> Snapshot | None:
        return next((s for s in reversed(self.snapshots) if s.text_sha256 == text_sha256), None)

    def entering(self, state: State, at: datetime, reason: str = "", remedy: str = "") -> "Source":
        if (self.state, self.history[-1].reason) == (state, reason):
            return self
        return self.replace(history=(*self.history, StateChange(state=state, at=at, reason=reason, remedy=remedy)))
