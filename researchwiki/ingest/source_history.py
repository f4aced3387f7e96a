"""Notes on a source what an arrival tells of its history: a new version, a journal version, a withdrawal."""

import re
from datetime import timedelta

from researchwiki.clock import Clock
from researchwiki.domain.draft import Paper
from researchwiki.domain.record import Record
from researchwiki.domain.source import Metadata, Source
from researchwiki.domain.updates import Update, says_withdrawn
from researchwiki.errors import PaperNotFound
from researchwiki.fetch.arrival import Arrival
from researchwiki.graph.citations.bibliographies import find_references
from researchwiki.ingest.recheck.version_differences import Version, changed_results, is_small_edit
from researchwiki.store.library import Library
from researchwiki.text.passages import paper_of
from researchwiki.text.plain import count
from researchwiki.verify.reanchor import reanchor
from researchwiki.verify.rulings import carry_rulings
from researchwiki.verify.superseded import with_superseded

_RESULTS_SHOWN = 8
_PDF_OVERDUE = timedelta(days=2)
_FAULT = re.compile(r"withdr|retract|error|mistake|flaw|incorrect|invalid|wrong|consent|dispute|violat", re.IGNORECASE)


def with_new_version(library: Library, clock: Clock, before: Source, source: Source) -> tuple[Source, Record | None]:
    """The source with what changed, and its record moved into the new text if that is not worth writing again."""
    old, new = before.current, source.current
    if not (old and new and old.version and new.version and new.version > old.version) or old.abstract_only:
        return source, None
    held = library.record(source.id)
    held = held if held and held.provenance.text_sha256 == old.text_sha256 else None
    old_text, new_text = library.document(before, old), library.document(source, new)
    text, results, moved = f"Version {new.version} replaced version {old.version}", [], None
    if old_text and new_text:  # a git clone has no old text to compare
        versions = Version(old_text, old.name), Version(new_text, new.name)
        if results := changed_results(*versions, held):
            listed = f", of which the first {_RESULTS_SHOWN} are listed" if results[_RESULTS_SHOWN:] else ""
            text += f", and changed {count(len(results), 'result')}{listed}"
        elif is_small_edit(*versions):
            text += ", with small edits. No change was found in its results"
            paper = paper_of(source, new_text)
            moved = held and _moved(held, paper, clock)
        else:
            text += ", with revised text. No change was found in its results"
    update = Update(kind="version", day=clock.today(), text=f"{text}.", results=tuple(results[:_RESULTS_SHOWN]))
    return source.replace(updates=(*source.updates, update)), moved


def with_journal(source: Source, journal: Metadata, clock: Clock) -> Source:
    """`journal` gives the publication's name, its DOI or both."""
    text = f"Published in {journal.publication.rstrip('.')}." if journal.publication else "Published."
    update = Update(kind="journal", day=clock.today(), text=text, doi=journal.doi)
    return source.replace(updates=(*(held for held in source.updates if held.kind != "journal"), update))


def with_withdrawal(source: Source, arrival: Arrival, clock: Clock) -> Source:
    work = arrival.metadata
    is_latest = work.submitted is not None and work.arxiv_version == source.metadata.arxiv_version
    if source.state in ("withdrawn", "retracted") or not is_latest:
        return source
    if not (says_withdrawn(work.comment, work.abstract) or _lacks_its_pdf(source, arrival, clock)):
        return source
    reason = f"Withdrawn from arXiv in version {work.arxiv_version}."
    reason += f" The comment there reads: “{work.comment}”" if work.comment else ""
    update = Update(kind="withdrawal", day=clock.today(), text=reason)
    retry = None if source.retry and source.retry.step == "fetch" else source.retry
    remedy = "This page shows an earlier version." if source.has_full_text and not arrival.has_full_text else ""
    return source.replace(updates=(*source.updates, update), retry=retry).entering(
        "withdrawn", clock.now(), reason, remedy
    )


def _lacks_its_pdf(source: Source, arrival: Arrival, clock: Clock) -> bool:
    """A withdrawal is a version with no PDF, and its comment need not use the word. But a PDF may just be late."""
    if not isinstance(arrival.problem, PaperNotFound) or (arrival.metadata.arxiv_version or 0) < 2:
        return False
    tried = [attempt.at for attempt in source.attempts if attempt.outcome == arrival.problem.message]
    is_overdue = bool(tried) and clock.now() - min(tried) >= _PDF_OVERDUE
    return is_overdue or bool(_FAULT.search(arrival.metadata.comment or ""))


def _moved(held: Record, paper: Paper, clock: Clock) -> Record | None:
    """None if a statement would lose its evidence or its critic's verdict, or if writing again costs nothing."""
    if held.is_extractive:
        return None
    record = reanchor(held, paper, clock.now())
    if len(record.held_back) > len(held.held_back) or record.provenance.critic != held.provenance.critic:
        return None
    record = record.replace(references=find_references(paper))
    return with_superseded(held, carry_rulings(held, record, paper), paper)
