"""Asks arXiv whether the wiki's papers have new versions, were withdrawn or came out in a journal."""

from dataclasses import dataclass, field
from datetime import timedelta

from researchwiki.domain.identifiers import ArxivId
from researchwiki.domain.source import Metadata, Source
from researchwiki.domain.updates import says_withdrawn
from researchwiki.errors import SourceUnavailable, UnreadableFile
from researchwiki.feed.feed_files import Turn, read_rechecks, write_rechecks
from researchwiki.fetch.arrival import Arrival, Wanted
from researchwiki.fetch.arxiv import want_paper
from researchwiki.fetch.tools import Tools
from researchwiki.ingest.recheck.daily_share import todays_turn
from researchwiki.reports import Problem, Progress
from researchwiki.store.stores import Stores

PAPERS_A_DAY = 1600
RECENT_PAPERS = 1000
DOWNLOADS_A_DAY = 50  # the rest wait for their next turn
_TRIES_A_MONTH = 5


@dataclass
class VersionCheck:
    wanted: list[Wanted] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    turn: Turn | None = None

    def finish(self, stores: Stores) -> None:
        """Notes that the turn is done. Call it once what is wanted has been stored, so that a crash skips nothing."""
        if self.turn:
            write_rechecks(stores.layout.feed, read_rechecks(stores.layout.feed).replace(versions=self.turn))


def check_versions(stores: Stores, tools: Tools, progress: Progress) -> VersionCheck:
    """Once a day, which is how often arXiv's answers change."""
    from researchwiki.feed.arxiv_client import IDS_PER_REQUEST

    check, last, today = VersionCheck(), read_rechecks(stores.layout.feed).versions, stores.clock.today()
    if last.day == today:
        return check
    ids, after = todays_turn(stores, "arxiv", last.after, recent=RECENT_PAPERS, total=PAPERS_A_DAY)
    try:
        for start in range(0, len(ids), IDS_PER_REQUEST):
            progress("Checking for new versions", start, len(ids))
            found = tools.arxiv.lookup([ArxivId(name, None) for name in ids[start : start + IDS_PER_REQUEST]])
            check.wanted += filter(None, (_news(stores, tools, paper) for paper in found.values()))
        check.turn = Turn(day=today, after=after) if ids else None
    except (SourceUnavailable, UnreadableFile) as error:
        check.problems.append(Problem("New versions", error.message, "The next run checks these papers again."))
    downloads = [wanted for wanted in check.wanted if wanted.downloads]
    check.wanted = [wanted for wanted in check.wanted if not wanted.downloads] + downloads[:DOWNLOADS_A_DAY]
    return check


def _news(stores: Stores, tools: Tools, paper: Metadata) -> Wanted | None:
    library, latest = stores.library, ArxivId(paper.arxiv_id or "", paper.arxiv_version)
    is_withdrawn = says_withdrawn(paper.comment, paper.abstract)
    if library.find([f"arxiv-pdf:{latest}"]) and not (is_withdrawn or paper.doi or paper.publication):
        return None  # as for most papers, whose files need not be opened
    source_id = library.find([f"arxiv:{latest.id}"])
    if source_id is None or source_id in library.damaged:
        return None
    source = library.source(source_id)
    held = source.metadata
    # A copy with no version may be the journal's, which no preprint replaces.
    if not held.arxiv_version or (source.has_full_text and not _version_of_text(source)):
        return None
    if not is_withdrawn and _should_download(source, latest.version or 0, stores):
        return want_paper(paper, tools, chosen=False)
    is_published = (paper.doi and not held.doi) or (paper.publication and not held.publication)
    if is_published or (is_withdrawn and source.state not in ("withdrawn", "retracted")):
        return Wanted(latest.id, lambda: Arrival("arxiv", f"arxiv://{latest.id}", paper), metadata=paper, chosen=False)
    return None


def _version_of_text(source: Source) -> int:
    return (source.current and source.current.version) or 0


def _should_download(source: Source, version: int, stores: Stores) -> bool:
    if version > (source.metadata.arxiv_version or 0):
        return True
    # We know of this version, and its PDF did not come. With no text at all, the source has its own retries.
    if source.state == "withdrawn" or not source.has_full_text or version <= _version_of_text(source):
        return False
    month_ago = stores.clock.now() - timedelta(days=30)
    return sum(attempt.at > month_ago for attempt in source.attempts) < _TRIES_A_MONTH
