"""What is wanted, and what arrives. Every kind of source enters the pipeline as these two values."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from researchwiki.domain.bundle import Part
from researchwiki.domain.document import Block, Document
from researchwiki.domain.placement import Piece
from researchwiki.domain.source import ABSTRACT, Attempt, Generated, Highlight, Metadata, Origin, Pick, Synced
from researchwiki.errors import ResearchWikiError
from researchwiki.parse.abstract import read_abstract


@dataclass(frozen=True)
class Text:
    """An original and its parse."""

    original: bytes
    suffix: str
    document: Document
    figure: bytes | None = None
    seconds: float = 0.0
    crops: dict[Piece, bytes] = field(default_factory=dict)  # by the place of a pictured block
    html: bytes | None = None  # arXiv's page, if the document's words are from it


@dataclass(frozen=True)
class ArrivedPart:
    part: Part
    original: bytes
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Arrival:
    origin: Origin
    original_path: str
    metadata: Metadata
    text: Text | None = None
    keys: tuple[str, ...] = ()  # identifiers besides those in the metadata
    highlights: tuple[Highlight, ...] = ()
    synced: Synced | None = None
    attempts: tuple[Attempt, ...] = ()
    problem: ResearchWikiError | None = None  # why the full text is missing
    retry: bool = False  # a later run may get it
    imported_summary: str = ""
    imported_pages: tuple[tuple[str, str], ...] = ()  # each one's place in the vault, and its text
    generated: Generated | None = None
    parts: tuple[ArrivedPart, ...] = ()
    without: tuple[str, ...] = ()  # the names of parts to take out
    missed: tuple[tuple[str, ResearchWikiError], ...] = ()  # parts that could not be had, by their labels

    @property
    def has_full_text(self) -> bool:
        return self.text is not None and bool(self.text.document.blocks) and not self.text.document.abstract_only

    def from_abstract(self, problem: ResearchWikiError, *, retry: bool) -> "Arrival":
        text = None
        if self.metadata.abstract.strip():
            text = Text(self.metadata.abstract.encode(), ABSTRACT, read_abstract(self.metadata))
        return replace(self, text=text, problem=problem, retry=retry)


@dataclass(frozen=True)
class Wanted:
    label: str  # how reports name it
    fetch: Callable[[], Arrival]  # runs in a thread, and raises ResearchWikiError if there is nothing to keep
    held_as: str | None = None  # the key of a source that needs no fetching again
    metadata: Metadata | None = None  # if known before the fetch
    pick: Pick | None = None
    chosen: bool = True
    downloads: bool = False
    may_lack_text: bool = False  # as most of a library does, which is no failure of the run
    error: ResearchWikiError | None = None  # what `fetch` is known to raise


def failing(label: str, error: ResearchWikiError) -> Wanted:
    """Something that is known to be unusable, and is reported in its turn."""

    def fetch() -> Arrival:
        raise error

    return Wanted(label, fetch, error=error)
