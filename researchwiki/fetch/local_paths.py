"""Works out what each file and folder on this computer holds."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from researchwiki.domain.identifiers import parse_arxiv_id, url_key
from researchwiki.domain.source import HIGHLIGHTS
from researchwiki.errors import UnreadableFile
from researchwiki.fetch.arrival import Arrival, Wanted, failing
from researchwiki.fetch.local import read_file, want_document
from researchwiki.fetch.originals import NOTES, TRANSCRIPTS, WEB_PAGES, parse_original
from researchwiki.fetch.research_directory import is_research_directory, want_research_directory
from researchwiki.fetch.tools import WorkspaceTools
from researchwiki.hashing import digest
from researchwiki.store.layout import is_workspace

_DOCUMENTS = (".pdf", *NOTES, *WEB_PAGES, *TRANSCRIPTS)
_EXPORTS = (".bib", ".bibtex", ".biblatex", ".ris", ".json")
_TABLES = (".csv", ".tsv")
_KINDS = "PDF, Markdown, text, HTML, SRT, VTT, BibTeX, RIS, CSL-JSON or Readwise CSV"
_OUR_PAGE = re.compile(rb"^researchwiki_id:", re.MULTILINE)
_CSL_FIELD = re.compile(rb'"(?:issued|container-title|citation-key|DOI|family)"\s*:')


def want_path(path: Path, tools: WorkspaceTools) -> list[Wanted]:
    if not path.is_dir() or is_research_directory(path):
        return want_one(path, tools)
    wanted = [item for found in walk(path, tools) for item in want_one(found, tools, is_named=False)]
    error = UnreadableFile("The folder holds nothing to add.", f"A source is a {_KINDS} file.")
    return wanted or [failing(str(path), error)]


def walk(top: Path, tools: WorkspaceTools) -> list[Path]:
    """Files of the kinds that we read, and research directories. Hidden files and our own are left out."""
    return sorted(_walk(top, tools), key=_reading_order)


def want_one(path: Path, tools: WorkspaceTools, *, is_named: bool = True) -> list[Wanted]:
    """What was only found in a folder is passed over in silence if it is plainly no source."""
    suffix = path.suffix.lower()
    try:
        if path.is_dir():
            return want_research_directory(path, tools)
        data = read_file(path, tools)
        if not is_named and _is_no_source(data, suffix):
            return []
        if suffix in _EXPORTS:
            from researchwiki.fetch.library_entries import want_export

            return want_export(path, data, tools)
        if suffix in _TABLES:
            return _want_highlights(data, tools)
        if _is_ours(data, suffix):
            raise UnreadableFile("This is one of researchwiki's own pages.", "Add the source that it was made from.")
        if suffix in _DOCUMENTS or data.startswith(b"%PDF-"):
            return [want_document(path, data, tools)]
        raise UnreadableFile("Files of this kind cannot be read.", f"A source is a {_KINDS} file.")
    except UnreadableFile as error:
        return [failing(str(path), error)]


def _walk(top: Path, tools: WorkspaceTools) -> Iterator[Path]:
    vault = tools.layout.vault
    ours = {vault / "raw", vault / "archive", vault / "imported", vault / "index.md", vault / "log.md"}
    for name, folders, files in os.walk(top):
        folder, real = Path(name), Path(name).resolve()
        if is_research_directory(folder):
            yield folder
            folders.clear()
            continue
        if is_workspace(folder):
            ours |= {real / own for own in ("records", "export", "config", "templates", "CONVENTIONS.md", "vault/raw")}
        if real in ours or not ours.isdisjoint(real.parents):
            folders.clear()
            continue
        # A browser saves a page's scripts and frames in a folder beside it.
        beside = {f"{Path(file).stem}_files" for file in files if file.lower().endswith(WEB_PAGES)}
        folders[:] = [sub for sub in folders if not sub.startswith(".") and sub != "node_modules" and sub not in beside]
        for file in files:
            if file.lower().endswith((*_DOCUMENTS, *_EXPORTS, *_TABLES)) and file[0] != "." and real / file not in ours:
                yield folder / file


def _reading_order(path: Path) -> tuple[int, str, int]:
    """Exports claim their attached files, and highlights look for their sources.

    A paper's newest version is first, so that no model is paid to read one that the same run replaces.
    """
    stage = 0 if path.suffix.lower() in _EXPORTS else 2 if path.suffix.lower() in _TABLES else 1
    paper = parse_arxiv_id(path.stem)
    return (stage, str(path.with_name(paper.id)), -(paper.version or 0)) if paper else (stage, str(path), 0)


def _is_no_source(data: bytes, suffix: str) -> bool:
    if suffix in _TABLES:
        return b"highlight" not in data[:4000].replace(b"\0", b"").lower()
    if suffix == ".json":
        return not _CSL_FIELD.search(data[:100_000].replace(b"\0", b""))
    return _is_ours(data, suffix)


def _is_ours(data: bytes, suffix: str) -> bool:
    has_properties = suffix in NOTES and data.removeprefix(b"\xef\xbb\xbf").startswith(b"---")
    return has_properties and bool(_OUR_PAGE.search(data.partition(b"\n---")[0]))


def _want_highlights(data: bytes, tools: WorkspaceTools) -> list[Wanted]:
    from researchwiki.parse.highlights import read_readwise

    wanted = []
    for work, highlights in read_readwise(data):
        paper = parse_arxiv_id(work.source_url or "")
        work = work.replace(arxiv_id=paper.id if paper else None)
        keys = (url_key(work.source_url),) if work.source_url else ()
        path = f"readwise://{digest(work.title, *work.authors)}"
        arrival = Arrival("readwise", path, work, keys=keys, highlights=highlights)
        wanted.append(Wanted(work.title, partial(_with_highlights_as_text, arrival, tools), metadata=work))
    return wanted


def _with_highlights_as_text(arrival: Arrival, tools: WorkspaceTools) -> Arrival:
    lines = "\n".join(highlight.text for highlight in arrival.highlights)
    return replace(arrival, text=parse_original(lines.encode(), HIGHLIGHTS, tools))
