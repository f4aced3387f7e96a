"""`export --format notebooklm`: the chosen sources' texts, merged into as few files as NotebookLM's limits allow."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.domain.document import Document
from researchwiki.domain.source import HIGHLIGHTS, Source
from researchwiki.errors import InvalidRequest
from researchwiki.render.markdown import escape
from researchwiki.render.snapshot import snapshot_text
from researchwiki.reports import ExportReport, no_progress
from researchwiki.search.filters import passing_ids
from researchwiki.search.query_result import FLAGGED
from researchwiki.search.refresh import with_cache
from researchwiki.search.request import Filters
from researchwiki.store.files import write_file
from researchwiki.text.front_matter import split_page
from researchwiki.text.notes import ID_PROPERTY
from researchwiki.text.plain import count

MOST_FILES = 50  # a notebook's sources on the free plan
MOST_WORDS = 450_000  # it takes 500,000 a file, and may count them in another way

_OPENING = f"---\n{ID_PROPERTY}: export:notebooklm\n---\n"  # by which `ingest` knows the file as ours
_NAMES = "researchwiki-[0-9][0-9].md"
_BLOCK_ID = re.compile(r"\s+\^[\w-]+$", re.MULTILINE)
# A script with no spaces counts by the character. With a longest word, the limit of 200 MB holds too.
_WORD = re.compile(r"[\u0e00-\u0eff\u2e80-\u9fff]|[^\s\u0e00-\u0eff\u2e80-\u9fff]{1,40}")


def export_notebook(root: Path, folder: Path, filters: Filters) -> ExportReport:
    """Takes the place of an earlier export in the folder. Nothing is written if the sources do not fit."""
    if folder.is_file():
        raise InvalidRequest(f"{folder} is a file.", "Name a folder, since there may be several files.")
    earlier = sorted(folder.glob(_NAMES))
    if foreign := [file for file in earlier if not file.read_bytes().startswith(_OPENING.encode())]:
        raise InvalidRequest(f"{foreign[0]} is not from an earlier export.", "Move it, or name another folder.")
    with writing(root) as stores:
        compile_wiki(stores, no_progress)
        library = stores.library
        ids = with_cache(root, lambda wiki: passing_ids(wiki.cache, filters), no_progress)
        chosen = [library.source(source_id) for source_id in ids if source_id in library]
        public = [source for source in chosen if not source.private]
        held = [source for source in public if source.current and library.has_document(source, source.current)]
        readable = [source for source in held if source.current and source.current.original_suffix != HIGHLIGHTS]
        if not readable:
            raise InvalidRequest("No public source with a text passes these filters.", "List some with `query`.")
        documents = ((each, each.current and library.document(each, each.current)) for each in readable)
        texts = list(_merged((source, document) for source, document in documents if document))
    files = [folder / f"researchwiki-{number:02}.md" for number in range(1, len(texts) + 1)]
    if not folder.exists():
        write_file(folder / ".gitignore", "# Full text.\n*\n")
    for file, text in zip(files, texts, strict=True):
        write_file(file, text)
    for file in set(earlier) - set(files):
        file.unlink()
    left_out = {
        "private": len(chosen) - len(public),
        "without a text on this computer": len(public) - len(held),
        "only your highlights": len(held) - len(readable),
    }
    notes = [f"Left out as {why}: {count(number, 'source')}." for why, number in left_out.items() if number]
    return ExportReport(str(folder), len(readable), files=[file.name for file in files], notes=notes)


def _merged(sources: Iterable[tuple[Source, Document]]) -> Iterator[str]:
    """A source is divided only if it is longer than a file, and then has its title in each."""
    parts, words, files = [_OPENING], 0, 1
    for source, document in sources:
        title = _title(source, document)
        body = _BLOCK_ID.sub("", split_page(snapshot_text("", document))[1]).strip()
        fits = _words(title) + _words(body) <= MOST_WORDS
        for number, text in enumerate([body] if fits else body.split("\n\n")):
            size = _words(text)
            is_full = words > 0 and words + _words(title) + size > MOST_WORDS
            if is_full:
                yield "\n\n".join(parts) + "\n"
                parts, words, files = [_OPENING], 0, files + 1
            if files > MOST_FILES or size > MOST_WORDS:
                raise InvalidRequest(
                    f"These sources do not fit {MOST_FILES} files of {MOST_WORDS:,} words.",
                    "Choose fewer, with a filter such as --tag, --chosen or --added-from.",
                )
            if is_full or not number:
                parts, words = [*parts, title], words + _words(title)
            parts.append(text)
            words += size
    yield "\n\n".join(parts) + "\n"


def _title(source: Source, document: Document) -> str:
    work = source.metadata
    facts = (
        f"This work has been {source.state}" if source.state in FLAGGED else "",
        ", ".join(work.authors[:20]),
        work.published_date,
        work.publication,
        work.source_url,
        "Not the full text" if document.abstract_only else "",
        f"Wiki id: {source.id}",
    )
    return f"# {escape(source.title)}\n\n{escape(' · '.join(filter(None, facts)))}"


def _words(text: str) -> int:
    return len(_WORD.findall(text))
