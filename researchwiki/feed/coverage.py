"""Lists the look-back window, gives each paper its announcement day, and moves the coverage mark."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from fnmatch import fnmatch

from researchwiki.domain.source import Metadata
from researchwiki.errors import ResearchWikiError, SourceUnavailable, UnreadableFile
from researchwiki.feed.announcements import DAY, last_evening, latest_announcement, scheduled_day
from researchwiki.feed.arxiv_client import ArxivClient
from researchwiki.feed.arxiv_queries import category_query
from researchwiki.feed.categories import category_names
from researchwiki.feed.daily_listing import DailyListing
from researchwiki.feed.feed_files import Announcement, Coverage, FeedState
from researchwiki.feed.paper_fields import id_of, is_newest_first, submitted
from researchwiki.settings.schema import FeedSettings

QUIET_START_PAPERS = 100


@dataclass
class Window:
    """One look at arXiv."""

    state: FeedState
    settings: FeedSettings
    now: datetime
    papers: dict[str, Metadata] = field(default_factory=dict)
    problem: ResearchWikiError | None = None
    listing: DailyListing | None = None  # what stood in for the query API
    unchanged: bool = False  # the first page showed that nothing is new, so the others were not fetched
    quiet: bool = False  # a first run found the window empty, and took the latest papers there are

    def __post_init__(self) -> None:
        self._mark = self.state.coverage
        self._categories = category_names(self.settings.categories)
        self._look_back = timedelta(days=self.settings.look_back_days)
        self._start = self._mark.look_from if self._mark else self._first_start()
        self._open_day = self._find_open_day()
        self.seen = {paper: day for day, stored in self.state.announcements.items() for paper in stored.seen}

    def fetch(self, client: ArxivClient, *, even_if_unchanged: bool) -> None:
        query = category_query(self._categories)
        try:
            for page in client.listing(query, self._start, self.now):
                is_first = not self.papers
                self.papers |= {id_of(paper): paper for paper in page.papers if submitted(paper) >= self._start}
                if is_first and not even_if_unchanged and page.entries < page.total and self._is_as_before(page.total):
                    self.unchanged = True
                    return
            if not self.papers and not self._mark:
                self.papers = {id_of(paper): paper for paper in client.newest(query, QUIET_START_PAPERS)}
                self.quiet = True
        except (SourceUnavailable, UnreadableFile) as error:
            self.problem = error
            if isinstance(error, SourceUnavailable) and not self._of_complete_days():
                self._fall_back(client, error)

    def by_day(self) -> dict[date, list[Metadata]]:
        """The papers of each announcement that arrived whole, newest announcement first."""
        days = defaultdict(list)
        for paper in self._of_complete_days():
            days[self.seen.get(id_of(paper)) or self._day_of(paper)].append(paper)
        if self.listing:
            for paper in self.listing.papers:
                days[self.seen.get(id_of(paper)) or self._day_listed(self.listing)].append(paper)
        return dict(sorted(days.items(), reverse=True))

    def first_day_to_take(self, newest: date) -> date:
        """Papers of earlier days are only noted as seen."""
        if self._mark:
            return self._mark.through
        return min((day for day, stored in self.state.announcements.items() if stored.quota), default=newest)

    def advanced(self, announcements: dict[date, Announcement]) -> FeedState:
        """The state after this look, without the announcements that no listing will hold again."""
        if self.problem or self.unchanged or not self.papers:
            mark = self._mark if self.problem or not self._mark else self._mark.replace(checked=self.now)
            return self.state.replace(coverage=mark, announcements=announcements)
        through = max(announcements)
        look_from = self._next_start(announcements[through])
        listed = {id_of(paper) for paper in self.papers.values() if submitted(paper) >= look_from}
        kept = {
            day: stored
            for day, stored in sorted(announcements.items())
            if day >= look_from.date() - DAY or listed.intersection(stored.seen)
        }
        mark = Coverage(
            since=self._mark.since if self._mark else self.first_day_to_take(through),
            through=through,
            checked=self.now,
            categories=self._categories,
            look_from=look_from,
            listed=len(listed),
        )
        return self.state.replace(coverage=mark, announcements=kept)

    def _fall_back(self, client: ArxivClient, fault: SourceUnavailable) -> None:
        """The listing holds one day and no late papers of the days before, so it never moves the mark."""
        if self._mark and not self.state.not_covered(self.now):
            return
        try:
            self.listing = client.daily_listing(self._categories, fault)
        except (SourceUnavailable, UnreadableFile):
            return  # the API's fault is the one to report
        if self.listing.papers:
            self.problem = SourceUnavailable(
                fault.message,
                f"The announcement of {self._day_listed(self.listing)} was read from arXiv's daily listing. "
                "A later run makes up whatever that lacks.",
            )

    def _day_listed(self, listing: DailyListing) -> date:
        """A stale listing's unseen papers are late ones."""
        is_stale = self._mark and listing.day <= self._mark.through
        return self._open_day if is_stale else min(listing.day, self._open_day)

    def _first_start(self) -> datetime:
        # A first run that arrived only in part has begun the coverage all the same.
        return _midnight(min([self.now.date(), *self.state.announcements])) - self._look_back

    def _next_start(self, newest: Announcement) -> datetime:
        """Counted from the newest paper and not from the clock, so that a wrongly empty reply skips nothing."""
        times = {paper: submitted(metadata) for paper, metadata in self.papers.items()}
        behind = min(max(times.values()), self.now) - self._look_back
        # All of the newest day stays in view, so that a larger quota can top it up.
        start = _midnight(min([behind, *(times[paper] for paper in newest.seen if paper in times)]).date())
        return start if self.quiet else max(start, self._start)

    def _is_as_before(self, total: int) -> bool:
        mark = self._mark
        if not mark or (mark.categories, mark.listed) != (self._categories, total):
            return False
        return last_evening(mark.checked) == last_evening(self.now) and self.papers.keys() <= self.seen.keys()

    def _of_complete_days(self) -> list[Metadata]:
        papers = list(self.papers.values())
        if not self.problem or not papers:
            return papers
        if not is_newest_first(papers):
            return []
        cut_short = min(scheduled_day(submitted(papers[-1])), self._open_day)
        return [paper for paper in papers if min(scheduled_day(submitted(paper)), self._open_day) > cut_short]

    def _find_open_day(self) -> date:
        """The day that takes papers which appear out of their turn."""
        latest = latest_announcement(self.now)
        if not self._mark or self._mark.through < latest:
            return latest
        if last_evening(self._mark.checked) < last_evening(self.now):
            return max(last_evening(self.now), self._mark.through)
        return self._mark.through

    def _day_of(self, paper: Metadata) -> date:
        """When a paper that was not seen before could first be seen."""
        scheduled = scheduled_day(submitted(paper))
        mark = self._mark
        is_late = mark and scheduled <= mark.through and not self._is_newly_followed(paper, mark)
        return self._open_day if is_late or self.quiet else min(scheduled, self._open_day)

    def _is_newly_followed(self, paper: Metadata, mark: Coverage) -> bool:
        if mark.categories == self._categories:
            return False
        return not any(fnmatch(category, followed) for category in paper.categories for followed in mark.categories)


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time.min, UTC)
