"""The entries of a reference manager's export, each with its attached file or else an open copy."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from researchwiki.domain.identifiers import ArxivId, is_web_url, url_key
from researchwiki.domain.likeness import are_two_works, shows_work
from researchwiki.domain.source import Metadata
from researchwiki.errors import PaperNotFound, ResearchWikiError, SourceUnavailable, UnreadableFile
from researchwiki.fetch.arrival import Arrival, Wanted, failing
from researchwiki.fetch.arxiv import fetch_paper
from researchwiki.fetch.kinds.web_addresses import fetch_url
from researchwiki.fetch.local import read_file
from researchwiki.fetch.source_kind import FileRole, SourceKind
from researchwiki.fetch.tools import NO_TEXT, WorkspaceTools
from researchwiki.fetch.works import described, fetch_work
from researchwiki.hashing import digest, sha256

if TYPE_CHECKING:
    from researchwiki.parse.libraries.entry import Entry

_CSL_FIELD = re.compile(rb'"(?:issued|container-title|citation-key|DOI|family|itemType)"\s*:')


class LibraryExports(SourceKind):
    suffixes = (".bib", ".bibtex", ".biblatex", ".ris", ".nbib", ".json")
    formats = ("BibTeX", "RIS", "CSL-JSON")
    role = FileRole.LIBRARY

    def want_file(self, path: Path, data: bytes, tools: WorkspaceTools) -> list[Wanted]:
        from researchwiki.parse.library_export import read_export

        return want_entries(read_export(data, path.suffix.lower()), path, tools)

    def passes_over(self, path: Path, data: bytes) -> bool:
        return path.suffix.lower() == ".json" and not _CSL_FIELD.search(data[:100_000].replace(b"\0", b""))


def want_entries(entries: "Sequence[Entry | UnreadableFile]", path: Path, tools: WorkspaceTools) -> list[Wanted]:
    """One for each entry, in order. Attached files are also looked for beside `path`."""
    from researchwiki.parse.libraries.entry import Entry

    works = [entry.metadata for entry in entries if isinstance(entry, Entry)]
    missing = [ArxivId(work.arxiv_id) for work in works if work.arxiv_id and not _held_key(work, tools)]
    try:  # all at once, since each request costs three seconds
        on_arxiv = tools.arxiv.lookup(missing) if missing else {}
    except SourceUnavailable:
        on_arxiv = {}
    wanted = []
    listing: defaultdict[str, list[Metadata]] = defaultdict(list)
    for file, work in ((file, entry.metadata) for entry in entries if isinstance(entry, Entry) for file in entry.files):
        listing[file].append(work)
    for number, entry in enumerate(entries, 1):
        if isinstance(entry, UnreadableFile):
            wanted.append(failing(str(path), entry))
        elif any((entry.metadata.title, entry.metadata.doi, entry.metadata.arxiv_id, entry.metadata.source_url)):
            others = (other for file in entry.files for other in listing[file])
            entry = entry._replace(shares_file=any(are_two_works(entry.metadata, other) for other in others))
            wanted.append(_want_entry(entry, path, on_arxiv.get(ArxivId(entry.metadata.arxiv_id or "")), tools))
        else:
            message = f"Entry {entry.metadata.citation_key or number} has no title, DOI or URL."
            wanted.append(failing(str(path), UnreadableFile(message, "Complete it, and export the library again.")))
    return wanted


def _want_entry(entry: "Entry", export: Path, paper: Metadata | None, tools: WorkspaceTools) -> Wanted:
    work = entry.metadata
    label = work.citation_key or work.title or work.doi or work.arxiv_id or work.source_url or ""
    key = f"entry:{digest(work.model_dump_json())}"
    attached = _attached_pdf(entry, export)
    held = _held_key(work, tools) or _held_file(attached, work, tools)

    def fetch() -> Arrival:
        arrival = replace(described(work), keys=(held,)) if held else _fetch_entry(entry, attached, paper, tools)
        address = (url_key(work.source_url),) if work.source_url and not (work.doi or work.arxiv_id) else ()
        return replace(arrival, keys=(*arrival.keys, key, *address))

    return Wanted(label, fetch, key if held else None, work, downloads=not (held or attached))


def _fetch_entry(entry: "Entry", attached: Path | None, paper: Metadata | None, tools: WorkspaceTools) -> Arrival:
    work, attempts = entry.metadata, []
    if paper:
        work = paper.filled_from(work).replace(
            doi=work.doi or paper.doi, publication=work.publication or paper.publication
        )
    if attached:
        try:
            return _with_file(work, attached, tools, is_shared=entry.shares_file)
        except UnreadableFile as error:
            attempts.append(tools.attempt("attached file", f"{attached.name}: {error.message}"))
    if paper:
        return fetch_paper(work, tools)
    is_link_only = work.source_url and not (work.doi or work.arxiv_id)
    if work.source_url and is_link_only and (entry.is_web_page or not work.title):
        return _from_web(work, work.source_url, tools)
    links = [link for link in (*entry.files, work.source_url if is_link_only else "") if link and is_web_url(link)]
    arrival = fetch_work(work, tools, links)
    if arrival.problem and attempts:
        message = f"{arrival.problem.message} Its attached file was no use. {attempts[0].outcome}"
        arrival = replace(arrival, problem=PaperNotFound(message, arrival.problem.hint))
    return replace(arrival, attempts=(*attempts, *arrival.attempts))


def _with_file(work: Metadata, path: Path, tools: WorkspaceTools, *, is_shared: bool) -> Arrival:
    text = tools.read_pdf(read_file(path, tools))
    if not text.document.blocks:
        raise NO_TEXT
    if is_shared and not shows_work(text.document, work):  # as a whole book is, which is attached to each chapter
        raise UnreadableFile("It is attached to other works too, and page 1 does not show this one.")
    own = text.document.metadata
    work = work.filled_from(own).filled_from(Metadata(title=path.stem))
    version = own.arxiv_version if own.arxiv_id == work.arxiv_id else None
    return replace(described(work.replace(arxiv_version=version)), text=text)


def _from_web(work: Metadata, url: str, tools: WorkspaceTools) -> Arrival:
    try:
        page = fetch_url(url, tools, typed=False)
    except ResearchWikiError as error:
        if not work.title:
            raise
        arrival = replace(described(work), origin="web")
        return arrival.from_abstract(error, retry=isinstance(error, SourceUnavailable))
    return replace(page, metadata=work.filled_from(page.metadata))


def _attached_pdf(entry: "Entry", export: Path) -> Path | None:
    """Where the export says, or beside it when the library has moved to another computer."""
    for name in entry.files:
        name = re.sub(r"^file://(?:localhost)?|^internal-pdf://", "", unquote(name)) if "://" in name else name
        parts = name.replace("\\", "/").split("/")
        in_endnote = f"{export.stem}.Data/PDF/{name}"
        places = (name, "/".join(parts), f"/{name}", in_endnote, f"PDF/{name}", "/".join(parts[-2:]), parts[-1])
        for path in (export.parent / place for place in places if name.lower().endswith(".pdf")):
            if os.path.isfile(path):  # noqa: PTH113 (Path raises on a name that is too long)
                return path
    return None


def _held_key(work: Metadata, tools: WorkspaceTools) -> str | None:
    """A key under which we have the work's full text."""
    keys = (work.arxiv_id and f"arxiv-pdf:{work.arxiv_id}", work.doi and f"doi-text:{work.doi}")
    return next((key for key in keys if key and tools.holds(key, work)), None)


def _held_file(path: Path | None, work: Metadata, tools: WorkspaceTools) -> str | None:
    try:
        key = path and f"sha256:{sha256(read_file(path, tools))}"
    except UnreadableFile:
        return None
    return key if key and tools.holds(key, work) else None
