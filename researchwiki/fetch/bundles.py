"""A paper together with its supplements, code and data."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote, urlsplit

from researchwiki.domain.bundle import InPart, Part
from researchwiki.domain.document import Block
from researchwiki.domain.identifiers import parse_doi
from researchwiki.domain.source import Source
from researchwiki.errors import InvalidRequest, PaperNotFound, ResearchWikiError, UnreadableFile
from researchwiki.fetch.arrival import Arrival, ArrivedPart, Wanted
from researchwiki.fetch.kinds.github import Repositories
from researchwiki.fetch.kinds.web_addresses import WebAddresses, shown_address
from researchwiki.fetch.local import read_file
from researchwiki.fetch.registry import parse_original
from researchwiki.fetch.resolve import resolve, want_again
from researchwiki.fetch.tools import NO_TEXT, Tools, WorkspaceTools
from researchwiki.hashing import sha256
from researchwiki.net.services import DOI
from researchwiki.parse import sheets
from researchwiki.store.library import Library
from researchwiki.store.lookup import find_source
from researchwiki.text.plain import one_line

_READABLE = (".pdf", *sheets.SUFFIXES, ".md", ".markdown", ".txt", ".html", ".htm")
_FORMATS = "A part is a PDF, .xlsx, .csv, .tsv, Markdown, text or HTML file. Unpack an archive, and name its folder."
_MOST_PARTS = 50


def want_bundle(
    paper: str, named: Sequence[str], without: Sequence[str], library: Library, tools: WorkspaceTools
) -> Wanted:
    """`paper` is anything that `ingest` takes for one source, or a source of the wiki."""
    parts = [part for name in dict.fromkeys(named) for part in _named_parts(name, tools)]
    if len(parts) > _MOST_PARTS:
        raise InvalidRequest(f"These are {len(parts)} files, and a run takes {_MOST_PARTS}.", "Name those that matter.")
    wanted = _want_paper(paper, library, tools)

    def fetch() -> Arrival:
        arrival = wanted.fetch()
        arrived: dict[str, ArrivedPart] = {}
        missed = []
        for label, read in parts:
            try:
                each = read()
                if arrived.setdefault(each.part.name, each).part != each.part:
                    raise UnreadableFile("Another part has the same name.", "Rename one of them.")
            except ResearchWikiError as error:
                missed.append((label, error))
        return replace(arrival, parts=tuple(arrived.values()), without=tuple(without), missed=tuple(missed))

    return replace(wanted, fetch=fetch, held_as=None)


def _want_paper(name: str, library: Library, tools: WorkspaceTools) -> Wanted:
    with suppress(PaperNotFound):
        source = library.source(find_source(library, name))
        # A version that was asked for may be another than the one that we hold.
        if not re.search(r"\dv\d+$", name) and tools.holds(f"path:{source.original_path}"):
            return _as_held(name, source)
        if name == source.id:
            return _as_held(name, source) if source.generated else want_again(source, tools)
    found = resolve([name], tools)
    if len(found) != 1:
        raise InvalidRequest(
            f"{name} holds {len(found)} sources.", "Name the paper itself, and its folder with --with."
        )
    key = found[0].held_as
    return _as_held(name, library.source(library.find([key]) or "")) if key and tools.holds(key) else found[0]


def _as_held(label: str, source: Source) -> Wanted:
    arrival = Arrival(source.origin, source.original_path, source.metadata)
    return Wanted(label, lambda: arrival, metadata=source.metadata)


def _named_parts(name: str, tools: Tools) -> list[tuple[str, Callable[[], ArrivedPart]]]:
    """Each with its label. What names nothing stops the run before anything is paid for."""
    place = os.path.expanduser(name)  # noqa: PTH111 (Path raises on `~name` and on long URLs)
    if os.path.exists(place):  # noqa: PTH110
        path = Path(place)
        # Every checkout has a README, and one must not take the place of another.
        lead = Path(path.resolve().name if (path / ".git").exists() else "")
        files = {one_line((lead / file.relative_to(path)).as_posix()): file for file in _files_in(path)}
        if path.is_dir() and not files:
            raise InvalidRequest(f"The folder {name} holds nothing to add.", _FORMATS)
        files = files or {one_line(path.name): path}
        return [(str(file), partial(_from_file, file, known_as, tools)) for known_as, file in files.items()]
    doi = parse_doi(name)
    if url := f"https://doi.org/{quote(doi)}" if doi else WebAddresses().claims_argument(name.strip()):
        return [(shown_address(url), partial(_from_address, url, tools))]
    raise InvalidRequest(f"There is no file {name}, and this is no DOI or URL.", "Check the spelling.")


def _files_in(top: Path) -> Iterator[Path]:
    """Of a checkout of code, only the README."""
    for name, folders, files in os.walk(top):
        is_checkout = ".git" in (*folders, *files)
        folders[:] = [] if is_checkout else sorted(sub for sub in folders if not sub.startswith((".", "__MACOSX")))
        for file in sorted(files):
            is_wanted = file.lower().startswith("readme") if is_checkout else not file.startswith((".", "~$"))
            if is_wanted and _suffix(Path(file)) in _READABLE:
                yield Path(name, file)


def _suffix(file: Path) -> str:
    return ".txt" if file.name.lower() in ("readme", "readme.rst") else file.suffix.lower()


def _from_file(path: Path, name: str, tools: Tools) -> ArrivedPart:
    if _suffix(path) not in _READABLE:
        raise UnreadableFile("Files of this kind cannot be read.", _FORMATS)
    data = read_file(path, tools)
    return _read(Part(name=name, sha256=sha256(data), suffix=_suffix(path)), data, tools)


def _from_address(url: str, tools: Tools) -> ArrivedPart:
    """A dataset that cannot be read is still linked to."""
    address, code = shown_address(url), Repositories()
    if (name := code.claims_address(url)) and (text := code.fetch_address(name, tools).text):
        part = Part(name=name, sha256=sha256(text.original), suffix=text.suffix, url=address)
        return _placed(part, text.original, "code", text.document.blocks)
    file, doi = PurePosixPath(unquote(urlsplit(url).path)), parse_doi(url)
    suffix = asked = "" if doi else _suffix_at(url)
    name = one_line(file.name) if suffix else address.partition("//")[2].rstrip("/")
    try:
        download = tools.web.download(f"{DOI.own_url or DOI.public_url}/{quote(doi)}" if doi else url, typed=not doi)
        is_page = "html" in download.content_type
        suffix = ".pdf" if download.is_pdf else ".html" if is_page else suffix or _suffix_at(download.url)
        if is_page and asked in (".pdf", *sheets.SUFFIXES):
            raise PaperNotFound("The link leads to a web page.", "Download the file, and name that.")
        return _read(Part(name=name, sha256=sha256(download.data), suffix=suffix, url=address), download.data, tools)
    except UnreadableFile:
        if asked and suffix != ".html":
            raise
    part = Part(name=name, sha256=sha256(address), suffix=".txt", url=address, left_out="only linked to")
    return _placed(part, address.encode(), "data", ())


def _suffix_at(url: str) -> str:
    suffix = PurePosixPath(unquote(urlsplit(url).path)).suffix.lower()
    return suffix if suffix in _READABLE else ""


def _read(part: Part, data: bytes, tools: Tools) -> ArrivedPart:
    if part.suffix in sheets.SUFFIXES:
        blocks, left_out = sheets.read_sheets(data, part.suffix, tools.settings.limits.megabytes * 1e6)
        return _placed(part.replace(left_out=left_out), data, "data", blocks)
    if not (text := parse_original(data, part.suffix, tools).document.blocks):
        raise NO_TEXT if part.suffix == ".pdf" else UnreadableFile("The file has no text.", "Try another copy.")
    return _placed(part, data, "file", text)


def _placed(part: Part, data: bytes, kind: str, blocks: Sequence[Block]) -> ArrivedPart:
    """Under a heading that makes an appendix of it, and with no page or box that could be taken for the paper's."""
    title = f"Supplementary {kind}: {part.name}"
    placed = [Block(kind="heading", text=title, section=(title,), part=InPart(name=part.name))]
    for block in blocks:
        turns = {line.page: line.start for line in reversed(block.lines)} or ({block.page: 0} if block.page else {})
        pages = tuple(sorted((start, page) for page, start in turns.items()))
        place = (block.part or InPart()).replace(name=part.name, pages=pages)
        table = block.table and block.table.replace(cells=())
        section = (title, *block.section)
        placed.append(block.replace(section=section, part=place, page=None, box=None, lines=(), table=table))
    return ArrivedPart(part, data, tuple(placed))
