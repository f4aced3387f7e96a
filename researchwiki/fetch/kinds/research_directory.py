"""A research directory of ai-research-os: `index.yaml` beside `raw/` and `wiki/`. It is only read."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from researchwiki.domain.identifiers import is_web_url, parse_arxiv_id, parse_doi, url_key
from researchwiki.domain.source import Highlight, Metadata
from researchwiki.errors import PaperNotFound, UnreadableFile
from researchwiki.fetch.arrival import Arrival, Wanted, failing
from researchwiki.fetch.local import read_file
from researchwiki.fetch.registry import parse_original
from researchwiki.fetch.source_kind import SourceKind
from researchwiki.fetch.tools import Tools
from researchwiki.hashing import digest
from researchwiki.parse.fields import published_date
from researchwiki.parse.properties import texts
from researchwiki.store.layout import is_workspace
from researchwiki.text.front_matter import read_as_text
from researchwiki.text.plain import one_line, without_controls

_ORIGINS = ("arxiv", "pdf", "web", "obsidian", "readwise", "youtube", "github", "notebooklm")  # that it may name
_UNCHECKED = "> [!warning] Unchecked\n> Imported from ai-research-os. Nothing here was checked against a source.\n\n"
# What a plugin would run, or Obsidian would load. An invisible space after each match disarms it.
_LIVE = re.compile(
    r"""
      <(?=[%a-zA-Z/!?])                           # HTML and Templater
    | (?<=`)(?=\s{0,9}\$?=)                       # an inline Dataview query
    | (?<=```|~~~)(?![`~]|[ \t]*(?:python|json|yaml|bash|text)?$)  # a fence in another language
    | !(?=\[)                                     # an image or embed
    | \](?=[(:](?![ ]?https?://))                 # a link that may open an app
    | (?<!http)(?<!https):(?=//)
    """,
    re.VERBOSE | re.MULTILINE,
)
_WIKILINK = re.compile(r"!?\[\[([^\[\]|#\\]*)(#[^\[\]|\\]*)?(?:(\\?\|)([^\[\]]*))?\]\]")


class ResearchDirectories(SourceKind):
    def claims_folder(self, folder: Path) -> Path | None:
        index = folder / "index.yaml"
        has_layout = index.is_file() and any((folder / name).is_dir() for name in ("raw", "wiki"))
        return index if has_layout and not is_workspace(folder) else None

    def want_folder(self, folder: Path, tools: Tools) -> list[Wanted]:
        entries = _entries(folder, tools)
        pages, wanted = _imported_pages(folder, tools), []
        for number, entry in enumerate(entries, 1):
            if title := isinstance(entry, dict) and _text(entry, "title"):
                fetch = partial(_fetch, folder, entry, pages, tools)
                wanted.append(Wanted(title, fetch, metadata=Metadata(title=title)))
                pages = ()
            else:
                error = UnreadableFile(f"Source {number} has no title.", "Correct index.yaml.")
                wanted.append(failing(str(folder), error))
        return wanted


def _entries(folder: Path, tools: Tools) -> list[Any]:
    from researchwiki.parse.decoding import decode

    try:
        index = yaml.load(decode(read_file(folder / "index.yaml", tools)), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise UnreadableFile(f"Its index.yaml is not valid YAML: {one_line(str(error))}", "Correct it.") from error
    entries = index.get("sources") if isinstance(index, dict) else None
    if not entries or not isinstance(entries, list):
        raise UnreadableFile("Its index.yaml lists no sources.", "Add the files in its `raw` folder instead.")
    return entries


def _fetch(folder: Path, entry: dict[str, Any], pages: tuple[tuple[str, str], ...], tools: Tools) -> Arrival:
    arrival = replace(_listed(entry), imported_pages=pages)
    try:
        if marked := _file(folder, _text(entry, "uri_highlights")):
            blocks = parse_original(read_file(marked, tools), ".md", tools).document.blocks
            arrival = replace(arrival, highlights=tuple(Highlight(text=b.text) for b in blocks if b.kind != "heading"))
        if full := _file(folder, _text(entry, "uri_full")):
            return replace(arrival, text=parse_original(read_file(full, tools), full.suffix.lower(), tools))
    except UnreadableFile as error:
        return replace(arrival, problem=error)
    missing = PaperNotFound("The directory does not hold its text.", "Add the source by its URL or its file.")
    return arrival if arrival.highlights else replace(arrival, problem=missing)


def _listed(entry: dict[str, Any]) -> Arrival:

    place = _text(entry, "original_path") or _text(entry, "uri_full") or _text(entry, "title")
    url = next(filter(is_web_url, (_text(entry, "source_url"), place)), None)
    origin: Any = _text(entry, "origin").lower()
    origin = origin if origin in _ORIGINS else "web"
    is_note = origin == "obsidian"
    paper = None if is_note else parse_arxiv_id(url or place)
    metadata = Metadata(
        title=_text(entry, "title"),
        authors=texts(entry.get("authors")),
        published_date=published_date(_text(entry, "published_date")),
        publication=_text(entry, "publication") or None,
        source_url=url,
        arxiv_id=paper.id if paper else None,
        doi=None if paper or is_note else parse_doi(url or ""),
        tags=tuple(tag for tag in texts(entry.get("tags")) if tag != "null"),
    )
    is_address = "://" in place and not place.startswith("file:")
    name = place.replace("\\", "/").rpartition("/")[2]
    path = place if is_address else f"file://{digest(place, length=12)}/{name}"
    keys = (url_key(url),) if url and not is_note else ()
    return Arrival(origin, path, metadata, keys=keys, imported_summary=_text(entry, "summary"))


def _text(entry: dict[str, Any], name: str) -> str:
    value = entry.get(name)
    return one_line(value) if isinstance(value, str) and value not in ("null", "~") else ""


def _file(folder: Path, uri: str) -> Path | None:
    """Only a file inside the directory, since the index may be someone else's."""
    path = (folder / uri).resolve()
    return path if path.is_relative_to(folder.resolve()) and path.is_file() else None


def _imported_pages(folder: Path, tools: Tools) -> tuple[tuple[str, str], ...]:
    """Its wiki, under names of its own. A model wrote these pages, so they are kept to read and never cited."""
    from slugify import slugify

    from researchwiki.parse.decoding import decode

    directory = slugify(folder.resolve().name, max_length=30) or "research"
    uris = [path.relative_to(folder).as_posix() for path in sorted(folder.glob("wiki/**/*.md"))]
    names = {uri[:-3]: f"{slugify(uri[5:-3], max_length=80)} ({directory}, unchecked)" for uri in uris}
    pages = []
    for uri in uris:
        if (path := _file(folder, uri)) and (data := read_file(path, tools)).strip():
            body = _WIKILINK.sub(partial(_relinked, names), read_as_text(decode(data))[1].strip())
            body = _LIVE.sub(lambda live: f"{live[0]}\u200b", without_controls(body))
            pages.append((f"imported/{directory}/{names[uri[:-3]]}.md", f"{_UNCHECKED}{body}\n"))
    return tuple(pages)


def _relinked(names: dict[str, str], link: re.Match[str]) -> str:
    """Links carry the prefix of their author's vault. One to a file that is not copied becomes its label."""
    target, label = link[1].removesuffix(".md"), link[4] or link[1].rpartition("/")[2]
    name = names.get(f"wiki/{target.rpartition('wiki/')[2]}")
    return f"[[{name}{link[2] or ''}{link[3] or '|'}{label}]]" if name else label
