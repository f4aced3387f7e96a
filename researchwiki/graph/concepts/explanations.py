"""`records/explanations/`: checked prose that a model wrote about several sources, when the reader asked."""

import shutil
from pathlib import Path

from researchwiki.domain.base import Value
from researchwiki.domain.record import Evidence, Record
from researchwiki.hashing import digest
from researchwiki.store.facts import About
from researchwiki.store.files import read_value, write_value
from researchwiki.store.layout import Layout
from researchwiki.store.library import Library
from researchwiki.store.stamps import stamp

SYNTHESIS = "page:synthesis"


class Citation(Value):
    source: str
    evidence: Evidence


class CitedSentence(Value):
    text: str
    citations: tuple[Citation, ...]
    reasons: tuple[str, ...] = ()  # why it was held back


class Explanation(Value):
    page: str
    model: str
    prompt_sha256: str | None
    rests_on: dict[str, str]  # each cited source, and the `edition` of its record
    sentences: tuple[CitedSentence, ...]
    held_back: tuple[CitedSentence, ...] = ()


def edition(record: Record | None) -> str:
    return digest(record.provenance.text_sha256, *(claim.text for claim in record.claims)) if record else ""


def file_stem(page_id: str) -> str:
    """Names both the explanation's file and the folder of its stored replies."""
    return page_id.replace(":", "--")


def _file(layout: Layout, page_id: str) -> Path:
    return layout.records / "explanations" / f"{file_stem(page_id)}.json"


def load_explanation(layout: Layout, page_id: str) -> Explanation | None:
    path = _file(layout, page_id)
    return read_value(path, Explanation) if path.exists() else None


def save_explanation(layout: Layout, explanation: Explanation) -> None:
    write_value(_file(layout, explanation.page), explanation)


def refresh_explanations(library: Library, changed: set[str]) -> None:
    """Drops the prose that rests on a source that went or changed, and notes which files are new or gone."""
    catalog, layout = library.catalog, library.layout
    gone = set(catalog.fingerprints(About.EXPLANATION))
    for path in (layout.records / "explanations").glob("*.json"):
        is_new = catalog.observe(About.EXPLANATION.of(path.stem), stamp(path))
        rests_on = read_value(path, Explanation).rests_on if is_new or changed else {}
        if any(
            source_id not in library or edition(library.record(source_id)) != written_from
            for source_id, written_from in rests_on.items()
            if is_new or source_id in changed
        ):
            path.unlink()
            shutil.rmtree(layout.replies / path.stem, ignore_errors=True)
        else:
            gone.discard(path.stem)
    for stem in gone:
        catalog.observe_gone(About.EXPLANATION.of(stem))
