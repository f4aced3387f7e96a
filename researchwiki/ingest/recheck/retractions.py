"""Asks Crossref whether the wiki's papers were retracted or corrected, and looks for preprints' journal versions."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta

from researchwiki.clock import Clock
from researchwiki.domain.source import Metadata, Source
from researchwiki.domain.updates import Update
from researchwiki.feed.feed_files import Turn, read_rechecks, write_rechecks
from researchwiki.fetch.crossref_notices import DOIS_PER_REQUEST, WorkStanding, crossref_standings, journal_version
from researchwiki.fetch.tools import Tools
from researchwiki.ingest.recheck.daily_share import next_stretch, todays_turn
from researchwiki.ingest.source_history import with_journal
from researchwiki.store.source_table import public_preprints_without_doi
from researchwiki.store.stores import Stores

DOIS_A_DAY = 200
RECENT_DOIS = 80
SEARCHES_A_DAY = 5
_TIME_TO_PUBLISH = timedelta(days=120)


def check_todays_turn(stores: Stores, tools: Tools) -> Iterator[str]:
    """Today's turn. Yields the id of each source that it changed."""
    folder, today = stores.layout.feed, stores.clock.today()
    rechecks = read_rechecks(folder)
    if rechecks.notices.day != today:
        dois, after = todays_turn(stores, "doi", rechecks.notices.after, recent=RECENT_DOIS, total=DOIS_A_DAY)
        yield from _check(stores, tools, dois)
        if dois:
            rechecks = rechecks.replace(notices=Turn(day=today, after=after))
            write_rechecks(folder, rechecks)
    if rechecks.journals.day != today:
        # A search sends a title, so private sources are left out. It costs a request, so only the reader's own get one.
        preprints = public_preprints_without_doi(stores.catalog, today - _TIME_TO_PUBLISH)
        if turn := next_stretch(preprints, rechecks.journals.after, SEARCHES_A_DAY):
            yield from (source_id for source_id in turn if _find_journal(stores, tools, source_id))
            write_rechecks(folder, rechecks.replace(journals=Turn(day=today, after=turn[-1])))


def check_sources(stores: Stores, tools: Tools, source_ids: Iterable[str]) -> Iterator[str]:
    """For new sources, so that a retracted one never shows as sound. The daily turns do any past the limit."""
    keys = (key for source_id in source_ids for key in stores.library.source(source_id).keys)
    return _check(stores, tools, [key.removeprefix("doi:") for key in keys if key.startswith("doi:")][:DOIS_A_DAY])


def _check(stores: Stores, tools: Tools, dois: Sequence[str]) -> Iterator[str]:
    library = stores.library
    for start in range(0, len(dois), DOIS_PER_REQUEST):
        for doi, standing in crossref_standings(dois[start : start + DOIS_PER_REQUEST], tools).items():
            if not (standing.notices or standing.journal_doi):
                continue
            source_id = library.find([f"doi:{doi}"])
            if source_id and source_id not in library.damaged:
                held = library.source(source_id)
                if (source := _with_standing(held, standing, stores.clock)) != held:
                    library.save(source)
                    yield source_id


def _with_standing(source: Source, standing: WorkStanding, clock: Clock) -> Source:
    if standing.journal_doi and all(update.doi != standing.journal_doi for update in source.updates):
        source = with_journal(source, Metadata(doi=standing.journal_doi), clock)
    for notice in standing.notices:
        if any((update.kind, update.doi) == (notice.kind, notice.doi) for update in source.updates):
            continue
        update = Update(kind=notice.kind, day=clock.today(), text=notice.text, doi=notice.doi)
        source = source.replace(updates=(*source.updates, update))
        if notice.kind == "retraction":
            source = source.entering("retracted", clock.now(), notice.text, "Do not rely on its results.")
        elif notice.kind == "reinstatement" and source.state == "retracted":
            earlier = next(change for change in reversed(source.history) if change.state != "retracted")
            source = source.entering(earlier.state, clock.now(), earlier.reason, earlier.remedy)
    return source


def _find_journal(stores: Stores, tools: Tools, source_id: str) -> bool:
    library = stores.library
    if source_id in library.damaged:
        return False
    source = library.source(source_id)
    journal = None if source.metadata.doi else journal_version(source.metadata, tools)
    if journal is None:
        return False
    source = source.replace(metadata=source.metadata.replace(doi=journal.doi, publication=journal.publication))
    if not library.find([key := f"doi:{journal.doi}"]):  # the journal's version may be a source of its own
        source = source.replace(keys=(*source.keys, key))
    library.save(with_journal(source, journal, stores.clock))
    return True
