"""Joins what arrived to the source that it belongs to, or makes a new one, and stores its text."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from researchwiki.build.raw_files import erase_highlights
from researchwiki.domain.source import (
    HIGHLIGHTS,
    Metadata,
    Retry,
    Snapshot,
    Source,
    StateChange,
    Synced,
    distinct_highlights,
)
from researchwiki.domain.updates import says_withdrawn
from researchwiki.errors import InvalidRequest
from researchwiki.export.citation_keys import KeyGiver
from researchwiki.fetch.arrival import Arrival, Text, Wanted
from researchwiki.fetch.notebooklm import as_generated
from researchwiki.hashing import digest
from researchwiki.ingest.bundling import Bundle, bundle_of
from researchwiki.ingest.identity import arrival_keys, find_source, joined_keys
from researchwiki.ingest.source_history import with_journal, with_new_version, with_withdrawal
from researchwiki.render.snapshot import snapshot_text
from researchwiki.store.files import write_file
from researchwiki.store.layout import crop_uris, figure_uri, snapshot_uri
from researchwiki.store.stores import Stores
from researchwiki.store.tombstones import Tombstones, passage_hashes
from researchwiki.text.maths import find_maths
from researchwiki.text.plain import one_line, shortened
from researchwiki.text.titles import short_title
from researchwiki.vault.file_names import slug
from researchwiki.vault.months import is_there_or_fetched

_DAILY_RETRIES = 7
_LATER_RETRY = timedelta(days=30)
_ATTEMPTS_KEPT = 40
_LONGEST_TITLE = 1000


@dataclass(frozen=True)
class Registrar:
    stores: Stores
    run: str
    private: bool = False
    invented: bool = False

    def register(self, wanted: Wanted, arrival: Arrival) -> tuple[Source, Source | None]:
        """The source as stored, and as it was before if we had it."""
        library, clock = self.stores.library, self.stores.clock
        before = find_source(library, arrival)
        arrival = _as_its_kind(before, arrival)
        source = self.claim(before, wanted) if before else self._new(wanted, arrival)
        document = arrival.text and arrival.text.document
        if not source.private and self._was_private(arrival, before):
            source = source.replace(private=True)
        source = source.replace(
            metadata=_joined_metadata(source, arrival),
            imported_summary=arrival.imported_summary or source.imported_summary,
            generated=arrival.generated or source.generated,
            highlights=distinct_highlights(
                (*source.highlights, *arrival.highlights, *(document.highlights if document else ()))
            ),
            attempts=(*source.attempts, *arrival.attempts)[-_ATTEMPTS_KEPT:],
        )
        source = self._in_step(source, arrival.synced) if arrival.synced else source
        keys = tuple(key for key in joined_keys(source, arrival) if self._is_free(key, source))
        source = self._citation_keys.keyed(source.replace(keys=keys))
        source = self._with_texts(source, arrival)
        for uri, page in arrival.imported_pages:
            if not (self.stores.layout.vault / uri).exists():  # the reader may have edited it
                write_file(self.stores.layout.vault / uri, page)
        source = self._with_outcome(source, arrival)
        source = with_withdrawal(source, arrival, clock)
        moved = None
        if before:
            source, moved = with_new_version(library, clock, before, source)
            if arrival.metadata.submitted and _has_new_journal(before.metadata, source.metadata):
                source = with_journal(source, source.metadata, clock)
        library.save(source)
        if before and moved:  # only now, since a record must not name a text that its source lacks
            source = source.replace(retry=before.retry)
            source = source.entering("written", clock.now()) if source.state == "fetched" else source
            library.save(source, moved)
        return source, before

    def claim(self, source: Source, wanted: Wanted) -> Source:
        """A source that we hold, now also asked for in this run."""
        is_upkeep = not (wanted.chosen or wanted.pick)  # a retry or a new version, which --private does not mean
        private = source.private or (self.private and not is_upkeep)
        return source.replace(chosen=source.chosen or wanted.chosen, private=private)

    def _in_step(self, source: Source, item: Synced) -> Source:
        """Without the highlights and tags that the reader has since taken off the item."""
        now = (*(other for other in source.synced if other.name not in (item.name, *item.replaces)), item)
        erased = {h for old in source.synced for h in old.highlights}.difference(*(new.highlights for new in now))
        untagged = {tag for old in source.synced for tag in old.tags}.difference(*(new.tags for new in now))
        erase_highlights(self.stores.layout, source, erased)
        return source.replace(
            synced=now,
            highlights=tuple(each for each in source.highlights if each.id not in erased),
            metadata=source.metadata.replace(tags=tuple(tag for tag in source.metadata.tags if tag not in untagged)),
        )

    def _was_private(self, arrival: Arrival, held: Source | None) -> bool:
        """Removing a source does not release it. A source that we hold as public, though it fits, was released."""
        if not self._tombstones.private:
            return False
        keys, passages = arrival_keys(arrival), passage_hashes(arrival.text.document if arrival.text else None)
        stones = [stone for stone in self._tombstones.private if stone.fits(keys, passages)]
        if held and stones:
            passages = passage_hashes(self.stores.library.document(held, held.current) if held.current else None)
            return not all(stone.fits(held.keys, passages) for stone in stones)
        return bool(stones)

    @cached_property
    def _tombstones(self) -> Tombstones:
        return Tombstones(self.stores.layout)

    def _is_free(self, key: str, source: Source) -> bool:
        """A preprint's journal version may be a source of its own, and then keeps its DOI."""
        is_doi = key.startswith(("doi:", "doi-text:")) and key not in source.keys
        return not is_doi or self.stores.library.find([f"doi:{key.partition(':')[2]}"]) in (None, source.id)

    @cached_property
    def _citation_keys(self) -> KeyGiver:
        return KeyGiver(self.stores.library)

    def _new(self, wanted: Wanted, arrival: Arrival) -> Source:
        now = self.stores.clock.now()
        return Source(
            id=self.free_id(_plain(arrival.metadata.title), arrival.original_path),
            origin=arrival.origin,
            original_path=arrival.original_path,
            metadata=Metadata(),
            chosen=wanted.chosen,
            private=self.private,
            invented=self.invented,
            pick=wanted.pick,
            ingested=now,
            added=self.stores.clock.today(),
            run=self.run,
            history=(StateChange(state="fetched", at=now),),
        )

    def free_id(self, title: str, original_path: str) -> str:
        name, library = slug(title), self.stores.library
        free, telling = name, original_path
        while free in library or free in library.damaged or free in self.stores.index.hand_added():
            telling = digest(telling, length=6)
            free = f"{name}-{telling}"
        return free

    def _with_texts(self, source: Source, arrival: Arrival) -> Source:
        """The paper's, and those of its parts."""
        layout, library = self.stores.layout, self.stores.library
        text = arrival.text if arrival.text and _adds_text(source, arrival.text) else None
        if text and text.suffix == HIGHLIGHTS:
            text = _with_all_highlights(text, source)
        if not (text or arrival.parts or arrival.without):
            return source
        bundle = bundle_of(library, self._tombstones, source, arrival)
        if text:
            source = self._with_text(source, text, arrival.metadata.arxiv_version, bundle)
        if (held := source.current) and held.parts != bundle.parts and (document := library.document(source, held)):
            text = Text(b"", held.original_suffix, document)
            source = self._with_text(source, text, held.version, bundle, like=held)
        for each in arrival.parts:
            if each.part in source.parts and not layout.part_file(source, each.part).exists():
                write_file(layout.part_file(source, each.part), each.original)
        keys = [part.key for part in source.parts]
        kept = (key for key in source.keys if key in keys or not key.startswith("part:"))
        return source.replace(keys=tuple(dict.fromkeys((*kept, *keys))))

    def _with_text(
        self, source: Source, text: Text, version: int | None, bundle: Bundle, like: Snapshot | None = None
    ) -> Source:
        """Stores the original, then its Document and snapshot. An existing snapshot is never rewritten.

        With `like`, the original is that snapshot's, and the build crops its pictures again.
        """
        layout, document = self.stores.layout, bundle.after(text.document)
        label = text.suffix[1:] if document.abstract_only else f"v{version}" if version else "text"
        name = slug(short_title(source.title) or source.title, length=28)
        same = (
            held for held in source.snapshots if (held.text_sha256, held.version) == (document.text_sha256, version)
        )
        pictured = (block for block in document.blocks if block.pictured)
        crops = {block.id: text.crops[block.place] for block in pictured if block.place and block.place in text.crops}
        snapshot = next(same, None) or Snapshot(
            name=f"{name}-{label}-{digest(source.id, document.text_sha256, length=6)}",
            version=version,
            text_sha256=document.text_sha256,
            original_sha256=document.original_sha256,
            original_suffix=text.suffix,
            page_count=document.page_count,
            abstract_only=document.abstract_only,
            figure=like.figure if like else text.figure is not None,
            crops=like.crops if like else tuple(crops),
            parts=bundle.parts,
        )
        if not like and not layout.original_file(source, snapshot).exists():
            write_file(layout.original_file(source, snapshot), text.original)
        if text.html:
            self.stores.library.save_html(source, snapshot, text.html)
        self.stores.library.save_document(source, snapshot, document)
        if text.figure and not is_there_or_fetched(figure := layout.vault / figure_uri(source, snapshot)):
            write_file(figure, text.figure, durable=False)
        for block_id, uri in crop_uris(source, snapshot).items():
            if block_id in crops and not (layout.vault / uri).exists():
                write_file(layout.vault / uri, crops[block_id], durable=False)
        if not is_there_or_fetched(note := layout.vault / snapshot_uri(source, snapshot)):
            write_file(note, snapshot_text(source.title, document, snapshot))
        if source.current == snapshot:
            return source
        source = source.replace(snapshots=(*(held for held in source.snapshots if held != snapshot), snapshot))
        if source.current != snapshot or source.state == "retracted" or _stays_withdrawn(source, snapshot):
            return source
        return source.replace(retry=None).entering("fetched", self.stores.clock.now())

    def _with_outcome(self, source: Source, arrival: Arrival) -> Source:
        if source.generated:
            return source.entering("written", self.stores.clock.now())
        if arrival.problem is None or source.has_full_text or source.state in ("withdrawn", "retracted"):
            return source
        remedy, retry = arrival.problem.hint, None
        if arrival.retry:
            failures = source.retry.failures + 1 if source.retry else 1
            is_soon = failures < _DAILY_RETRIES
            wait = timedelta(days=1) if is_soon else _LATER_RETRY
            retry = Retry(step="fetch", not_before=self.stores.clock.today() + wait, failures=failures)
            remedy = f"The full text will be tried again {'the next day' if is_soon else 'each month'}."
            if not source.metadata.arxiv_version:
                remedy = f"{arrival.problem.hint} {remedy}"
        return source.replace(retry=retry).entering(
            "needs_attention", self.stores.clock.now(), arrival.problem.message, remedy
        )


def _as_its_kind(held: Source | None, arrival: Arrival) -> Arrival:
    """A model's text stays a model's when its file comes in again as a plain one."""
    if held and held.generated and arrival.text:
        return as_generated(arrival, arrival.text.document.blocks, arrival.metadata.title)
    if held and arrival.generated and not held.generated:
        raise InvalidRequest(
            "The wiki has this file as a source that can be cited.",
            f"If a model wrote it, run `researchwiki remove {held.id}`, and then this command again.",
        )
    return arrival


def _stays_withdrawn(source: Source, snapshot: Snapshot) -> bool:
    """Only the text of the latest version brings a paper back."""
    work = source.metadata
    is_back = not snapshot.abstract_only and snapshot.version == work.arxiv_version
    return source.state == "withdrawn" and (not is_back or says_withdrawn(work.comment, work.abstract))


def _has_new_journal(before: Metadata, after: Metadata) -> bool:
    return bool((after.doi and not before.doi) or (after.publication and not before.publication))


def _adds_text(source: Source, text: Text) -> bool:
    """Highlights are a work's text only while we have no other, and an abstract until we have the whole."""
    has_other = source.origin != "readwise" or any(held.original_suffix != HIGHLIGHTS for held in source.snapshots)
    if text.suffix == HIGHLIGHTS and has_other:
        return False
    return bool(text.document.blocks) and not (text.document.abstract_only and source.has_full_text)


def _with_all_highlights(text: Text, source: Source) -> Text:
    """Two copies of a book, or two exports, each bring only some of them."""
    lines = [highlight.text for highlight in source.highlights if highlight.text]
    if set(lines) <= {block.text for block in text.document.blocks}:
        return text
    from researchwiki.parse.highlights import read_highlights

    data = "\n".join(lines).encode()
    return Text(data, HIGHLIGHTS, read_highlights(data))


def _joined_metadata(source: Source, arrival: Arrival) -> Metadata:
    """What we hold stands, unless this is a newer version or the first word from arXiv or another catalogue."""
    held, new = source.metadata, arrival.metadata
    is_newer = (new.arxiv_version or 0) > (held.arxiv_version or 0)
    is_better = new.submitted is not None and held.submitted is None
    if not held.submitted and not _is_catalogued(source.keys):
        is_edit = arrival.original_path == source.original_path and arrival.origin not in ("arxiv", "pdf")
        is_better = is_better or is_edit or _is_catalogued(arrival.keys)
    if arrival.synced and new.reference:  # Zotero is where the reader corrects a work, and gives it its key
        is_better = is_better or (arrival.synced.name in source.keys and not held.submitted)
        held = held.replace(citation_key=new.citation_key or held.citation_key)
    joined = (
        new.filled_from(held)
        if is_better or (is_newer and (new.submitted or not held.submitted))
        else held.filled_from(new)
    )
    # The reader's own library says how a work is cited. Of two entries for it, one that names a venue counts.
    if imported := [work for work in (new, held) if work.reference and work.reference.imported]:
        cited = max(imported, key=lambda work: bool(work.publication))
        joined = joined.replace(reference=cited.reference, publication=cited.publication or joined.publication)
    return joined.replace(
        title=shortened(_plain(joined.title), _LONGEST_TITLE) or "Untitled",
        arxiv_version=max(new.arxiv_version or 0, held.arxiv_version or 0) or None,
        comment=new.comment if is_newer and new.submitted else joined.comment,  # it is about one version
        tags=tuple(dict.fromkeys((*held.tags, *new.tags))),
    )


def _plain(title: str) -> str:
    """It names files and stands in links, where maths cannot be set."""
    if any(find_maths(title)):
        from researchwiki.parse.latex import with_plain_maths

        title = with_plain_maths(title)
    return one_line(title)


def _is_catalogued(keys: tuple[str, ...]) -> bool:
    return any(key.startswith("entry:") for key in keys)
