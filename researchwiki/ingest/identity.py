"""Which source an arrival belongs to, so that one work is one source however it arrives."""

from collections.abc import Iterator, Sequence

from researchwiki.domain.identifiers import ArxivId
from researchwiki.domain.likeness import are_two_works, folded_title, identifiers_differ, is_same_work, shows_work
from researchwiki.domain.source import GENERATED, Metadata, Source
from researchwiki.fetch.arrival import Arrival
from researchwiki.hashing import digest
from researchwiki.store.library import Library
from researchwiki.store.source_table import ids_with_key

_DESCRIBED = ("file:", "entry:")  # keys of what came with a title of its own, and was not only fetched from a URL


def identity_keys(metadata: Metadata) -> tuple[str, ...]:
    named = (("arxiv", metadata.arxiv_id), ("doi", metadata.doi))
    return tuple(f"{kind}:{value}" for kind, value in named if value)


def find_source(library: Library, arrival: Arrival) -> Source | None:
    certain = [key for key in arrival.keys if not key.startswith("url:")]
    if known := find_work(library, arrival.metadata, [_path_key(arrival), *certain, *_text_keys(arrival)]):
        return known
    if arrival.synced and (source_id := library.find([arrival.synced.name])):  # however much the item was corrected
        return library.source(source_id)
    for key in (*(key for key in arrival.keys if key not in certain), _title_key(arrival.metadata)):
        fits = _fits_by_url if key.startswith("url:") else _fits_by_title
        if known := next((held for held in _holders(library, key, arrival.metadata) if fits(held, arrival)), None):
            return known
    return None


def find_work(library: Library, work: Metadata, keys: Sequence[str] = ()) -> Source | None:
    """By its identifiers or one of `keys`. Of chapters that share a DOI, it is the one with its title."""
    if work.doi and not work.arxiv_id:
        for source in _holders(library, _title_key(work), work):
            if source.metadata.doi == work.doi:
                return source
    return next((source for key in (*identity_keys(work), *keys) for source in _holders(library, key, work)), None)


def _holders(library: Library, key: str, work: Metadata) -> Iterator[Source]:
    sources = map(library.source, ids_with_key(library.catalog, key))
    return (source for source in sources if not are_two_works(source.metadata, work))


def arrival_keys(arrival: Arrival) -> tuple[str, ...]:
    """All that the arrival could be known by."""
    titled = (_title_key(arrival.metadata),) if arrival.metadata.authors else ()
    return (*identity_keys(arrival.metadata), _path_key(arrival), *arrival.keys, *_text_keys(arrival), *titled)


def joined_keys(source: Source, arrival: Arrival) -> tuple[str, ...]:
    """The source's keys, and those that now lead to it too."""
    held, new = list(source.keys), [*identity_keys(arrival.metadata), *arrival.keys, *_text_keys(arrival)]
    for key in arrival.keys:
        if key.startswith(("file:", "synced:")):  # so that one put back to its earlier text is read again
            held = [old for old in held if old == key or not old.startswith(key.rpartition(":")[0])]
    # A second copy of a note does not claim its place, since the two may be edited apart.
    if arrival.origin != "obsidian" or not source.snapshots:
        new.append(_path_key(arrival))
    if source.metadata.doi and (source.has_full_text or arrival.has_full_text):
        new.append(f"doi-text:{source.metadata.doi}")
    if arrival.generated:
        new.append(GENERATED)
    if arrival.metadata.authors or arrival.metadata.reference:
        new.append(_title_key(arrival.metadata))
    return tuple(dict.fromkeys((*held, *new)))


def _fits_by_url(source: Source, arrival: Arrival) -> bool:
    """Chapters may all cite their book's address, and several notes may name one page."""
    if identifiers_differ(source.metadata, arrival.metadata):
        return False
    held_suffix = source.current and source.current.original_suffix
    if _is_file(arrival.keys) and (identity_keys(source.metadata) or held_suffix == ".pdf"):
        return False  # a clipping of a paper's page
    if _is_file(source.keys) and (identity_keys(arrival.metadata) or (arrival.text and arrival.text.suffix == ".pdf")):
        return False
    if not all(any(key.startswith(_DESCRIBED) for key in keys) for keys in (source.keys, arrival.keys)):
        return True
    shorter, longer = sorted(map(folded_title, (source.title, arrival.metadata.title)), key=len)
    return shorter in longer


def _fits_by_title(source: Source, arrival: Arrival) -> bool:
    if not (is_same_work(source.metadata, arrival.metadata) or _is_shown(source.metadata, arrival)):
        return False
    if arrival.origin == "readwise":
        return True
    origins = {source.origin, arrival.origin}
    is_paper = bool(identity_keys(source.metadata) or identity_keys(arrival.metadata))
    if source.has_full_text and arrival.has_full_text:
        # Two files whose titles differ in any way are two works, unless a catalogue gave one of the titles.
        return origins <= {"arxiv", "pdf", "readwise"} and (is_paper or source.title == arrival.metadata.title)
    # A note or a post that borrows a paper's title is not that paper.
    if "obsidian" in origins:
        return source.origin == "readwise" and not is_paper
    return not is_paper or origins <= {"arxiv", "pdf", "readwise"}


def _is_shown(work: Metadata, arrival: Arrival) -> bool:
    """For a PDF whose authors could not be picked out, it is enough that page 1 names one of the work's."""
    if arrival.text is None or arrival.metadata.authors or identifiers_differ(work, arrival.metadata):
        return False
    return bool(work.authors) and shows_work(arrival.text.document, work)


def _is_file(keys: tuple[str, ...]) -> bool:
    return any(key.startswith("file:") for key in keys)


def _path_key(arrival: Arrival) -> str:
    return f"path:{arrival.original_path}"


def _title_key(metadata: Metadata) -> str:
    return f"title:{digest(folded_title(metadata.title))}"


def _text_keys(arrival: Arrival) -> tuple[str, ...]:
    """Keys that say "we hold this very text", so that it is not fetched or parsed again."""
    if arrival.text is None or not arrival.has_full_text:
        return ()
    keys = [f"sha256:{arrival.text.document.original_sha256}"]
    if arxiv_id := arrival.metadata.arxiv_id:
        keys += [f"arxiv-pdf:{ArxivId(arxiv_id, arrival.metadata.arxiv_version)}", f"arxiv-pdf:{arxiv_id}"]
    return tuple(keys)
