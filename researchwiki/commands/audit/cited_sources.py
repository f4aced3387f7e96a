"""Which source of the wiki a citation means."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path

from researchwiki.commands.audit.citing_text import DraftCitation
from researchwiki.commands.audit.pairing import CitedWork
from researchwiki.domain.identifiers import is_web_url, parse_arxiv_id, parse_doi, url_key
from researchwiki.domain.likeness import folded_title, identifiers_differ, surnames
from researchwiki.domain.names import split_name
from researchwiki.domain.source import Metadata, Source
from researchwiki.export.citation_keys import sources_by_key
from researchwiki.graph.concepts.concept_queries import is_public_concept
from researchwiki.graph.gist_queries import ids_by_snapshot
from researchwiki.ingest.identity import find_work, identity_keys
from researchwiki.store import source_table
from researchwiki.store.files import read_if_present
from researchwiki.store.stamps import stamps_under
from researchwiki.store.stores import Stores
from researchwiki.text.notes import ID_PROPERTY, decode, property_text
from researchwiki.text.titles import short_title
from researchwiki.text.words import words


class CitedSources:
    def __init__(self, stores: Stores, hidden: Collection[str] = ()) -> None:
        """A `hidden` source is unknown in the same words as one that never was."""
        self._layout = stores.layout
        self._library = stores.library
        self._hidden = hidden

    def find(self, citation: DraftCitation, bibliography: Mapping[str, Metadata]) -> str | None:
        if citation.kind == "key":
            work = bibliography.get(citation.target.casefold())
            found = self._described(work) if work else self._by_key(citation.target)
        elif citation.kind == "link" and re.match(r"\w\w+:", citation.target):
            found = self._identified(citation.target)
        else:
            found = self._by_name(_note_name(citation))
        return found if found and found in self._library and found not in self._hidden else None

    def is_no_citation(self, citation: DraftCitation, folder: Path | None) -> bool:
        """For what is no source: a link to a concept, to a note of the reader's, or to a site that is no paper."""
        target = citation.target
        if citation.kind == "key":
            return False
        if citation.kind == "link" and re.match(r"\w\w+:", target):
            return not (parse_arxiv_id(target) or parse_doi(target))
        if not (name := _note_name(citation)):
            return True
        if self._hidden or folder is None:  # whether a file exists could tell of a private source
            return is_public_concept(self._library.catalog, name)
        file = target.partition("#")[0]
        is_beside = any(os.path.exists(folder / f"{file}{end}") for end in ("", ".md"))  # noqa: PTH110 (long names)
        return is_beside or _folded(name) in self._files

    def _by_key(self, key: str) -> str | None:
        return self._keys.get(key.casefold()) or (key if key in self._library else self._identified(key))

    def _identified(self, text: str) -> str | None:
        paper, doi = parse_arxiv_id(text), parse_doi(text.partition("#")[0])
        keys = identity_keys(Metadata(arxiv_id=paper.id if paper else None, doi=doi))
        return self._library.find([*keys, f"path:{text}", *([url_key(text)] if is_web_url(text) else [])])

    def _described(self, work: Metadata) -> str | None:
        """The draft's own .bib says what a key means, whatever the wiki calls by that key."""
        if found := find_work(self._library, work):
            return found.id
        for source_id in self._titles.get(folded_title(work.title), ()):
            held = self._library.source(source_id).metadata
            ours, theirs = surnames(held), surnames(work)
            if not identifiers_differ(held, work) and (ours & theirs or not (ours and theirs)):
                return source_id
        return self._identified(work.source_url) if work.source_url else None

    def _by_name(self, name: str) -> str | None:
        for path in self._files.get(_folded(name), ()):
            data = read_if_present(self._layout.obsidian_root / path) if path.endswith(".md") else None
            if data and (page_id := property_text(decode(data), ID_PROPERTY)):
                return None if ":" in page_id else page_id
        if snapshot := self._snapshots.get(name.removesuffix(".pdf")) or self._holder_of_old(name.removesuffix(".pdf")):
            return snapshot
        titled = self._titles.get(folded_title(name)) or self._short_titles.get(folded_title(name), [])
        return titled[0] if len(titled) == 1 else self._by_key(name.removeprefix("@"))

    def _holder_of_old(self, name: str) -> str | None:
        """A link may lead into the snapshot of an earlier version."""
        lead = re.fullmatch(r"(.+)-\w+-[0-9a-f]{6}", name)
        alike = (source for other, source in self._snapshots.items() if lead and other.startswith(lead[1]))
        return next((s for s in alike if any(held.name == name for held in self._library.source(s).snapshots)), None)

    @cached_property
    def _keys(self) -> dict[str, str]:
        return {key.casefold(): source_id for key, source_id in sources_by_key(self._library.catalog).items()}

    @cached_property
    def _snapshots(self) -> dict[str, str]:
        return ids_by_snapshot(self._library.catalog)

    @cached_property
    def _titles(self) -> dict[str, list[str]]:
        return self._by_title(short=False)

    @cached_property
    def _short_titles(self) -> dict[str, list[str]]:
        return self._by_title(short=True)

    def _by_title(self, *, short: bool) -> dict[str, list[str]]:
        titles = defaultdict(list)
        for source_id, title in source_table.titles(self._library.catalog).items():
            if source_id not in self._hidden and (key := folded_title((short_title(title) or "") if short else title)):
                titles[key].append(source_id)
        return titles

    @cached_property
    def _files(self) -> dict[str, list[str]]:
        """The reader may have renamed a page since the last run, so the vault itself is asked."""
        layout, files = self._layout, defaultdict(list)
        for path in stamps_under(layout.obsidian_root, ("",), [layout.vault / "raw", layout.records]):
            files[_folded(posixpath.basename(path).removesuffix(".md"))].append(path)
        return files


def cited_work(source: Source) -> CitedWork:
    metadata = source.metadata
    families = [split_name(author).family for author in metadata.authors]
    names = words(" ".join([source.title, *metadata.authors, (metadata.published_date or "")[:4]]))
    authors = " and ".join(families) if len(families) <= 2 else f"{families[0]} et al."
    return CitedWork(authors or "The authors", frozenset(map(str.lower, names)))


def _note_name(citation: DraftCitation) -> str:
    return posixpath.basename(citation.target.partition("#")[0]).removesuffix(".md").strip()


def _folded(name: str) -> str:
    return folded_title(name) or name
