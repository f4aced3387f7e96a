"""Keeps stored explanations true to the sources, and the catalogue's account of them current."""

import json
import shutil

from researchwiki.graph.claims.scope import INVALID
from researchwiki.graph.concepts.explanations import (
    Explanation,
    explanation_file,
    explanations_folder,
    file_stem,
    load_explanation,
    save_explanation,
)
from researchwiki.graph.explanations.explanation_queries import public_sentences, standing_of
from researchwiki.graph.explanations.subjects import WHOLE_WIKI, coverage, papers_since, subject_of
from researchwiki.hashing import digest
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import About
from researchwiki.store.files import read_value
from researchwiki.store.library import Library
from researchwiki.store.stamps import stamp


def link_explanations(library: Library) -> None:
    """Runs once it is known which sources are public. Only the files that a change reaches are read."""
    catalog, layout = library.catalog, library.layout
    known = dict(catalog.rows("SELECT page, stamp FROM explanations"))
    stamps = {file_stem(page): noted for page, noted in known.items()}
    files = {path.stem: path for path in explanations_folder(layout).glob("*.json")}
    stale = {read_value(path, Explanation).page for stem, path in files.items() if stamps.get(stem) != stamp(path)}
    stale |= {page for page in known if file_stem(page) not in files}
    changed = catalog.touched(About.SOURCE, About.ENTRY)
    resting = "SELECT page FROM explained WHERE source IN (SELECT value FROM json_each(?))"
    stale.update(catalog.column(resting, json.dumps(sorted(changed))))
    stale |= known.keys() & {*catalog.touched(About.MEMBERS), *(WHOLE_WIKI if changed else ())}
    for page in sorted(stale):
        stored = load_explanation(layout, page)
        _note(library, page, stored and _pruned(library, stored))


def _pruned(library: Library, stored: Explanation) -> Explanation | None:
    """Without what rests on a source that was removed or retracted, or whose text is now another."""
    fallen = {source for source, text in stored.rests_on.items() if not _stands(library, source, text)}
    if not fallen:
        return stored
    left = stored.without(fallen)
    shutil.rmtree(library.layout.replies / file_stem(stored.page), ignore_errors=True)
    if not left.sentences:
        explanation_file(library.layout, stored.page).unlink()
        return None
    left = left.replace(pruned=stored.pruned or len(left.sentences) < len(stored.sentences), failed_at=None)
    save_explanation(library.layout, left)
    return left


def _stands(library: Library, source_id: str, written_from: str) -> bool:
    if source_id not in library or library.source(source_id).state in INVALID:
        return False
    if not (record := library.record(source_id)):
        return False
    text = record.provenance.text_sha256
    # The first release stored a hash of the text and the claims together.
    return written_from in (text, digest(text, *(claim.text for claim in record.claims)))


def _note(library: Library, page: str, stored: Explanation | None) -> None:
    catalog = library.catalog
    before = standing_of(catalog, page)
    catalog.execute("DELETE FROM explanations WHERE page = ?", page)
    catalog.execute("DELETE FROM explained WHERE page = ?", page)
    if stored:
        _put(catalog, stored, stamp(explanation_file(library.layout, page)))
    if standing_of(catalog, page) != before:
        catalog.touch([About.EXPLANATION.of(page)])


def _put(catalog: Catalog, stored: Explanation, file_stamp: str) -> None:
    subject = subject_of(catalog, stored.page, stored.scope)
    now = coverage(catalog, subject) if subject else None
    shown = public_sentences(catalog, stored)
    catalog.put(
        "explanations",
        page=stored.page,
        stamp=file_stamp,
        papers=now.papers if now else 0,
        behind=papers_since(catalog, subject, stored.covers) if subject and stored.covers else None,
        pruned=stored.pruned,
        asked_for=stored.asked_for,
        failed=now is not None and stored.failed_at == now,
        public_id=(subject.concept or subject.page) if subject and shown else None,
        public_name=subject.name if subject and shown else None,
        public_text=digest(*(point.model_dump_json() for point in shown)),
    )
    for source_id in stored.rests_on:
        catalog.put("explained", source=source_id, page=stored.page)
