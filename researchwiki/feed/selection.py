"""Chooses the papers of a daily run or a search. Nothing is stored until `commit`."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from researchwiki.clock import Clock
from researchwiki.domain.source import Metadata
from researchwiki.errors import InvalidRequest, ResearchWikiError, SourceUnavailable, UnreadableFile
from researchwiki.feed.announcements import days_visible, latest_announcement, scheduled_day
from researchwiki.feed.arxiv_client import ArxivClient
from researchwiki.feed.arxiv_queries import category_query, submitted_between, text_query
from researchwiki.feed.coverage import Window
from researchwiki.feed.feed_files import (
    Announcement,
    DayReport,
    FeedState,
    PastSearch,
    RankedPaper,
    read_day,
    read_state,
    write_day,
    write_state,
)
from researchwiki.feed.learned_score import LearnedScore
from researchwiki.feed.paper_fields import id_of, submitted
from researchwiki.feed.scoring import Scorer
from researchwiki.feed.watchlist_score import Match
from researchwiki.hashing import digest
from researchwiki.settings.schema import FeedSettings, Watchlist

ARXIV_BEGAN = date(1991, 1, 1)
SEARCH_HITS = 200  # at least this many of the most relevant are ranked
SEARCHES_KEPT = 100

Known = Callable[[str], bool]


@dataclass(frozen=True)
class Selection:
    picks: tuple[RankedPaper, ...]  # the newest announcement first, and its best paper first
    runners_up: tuple[RankedPaper, ...]
    considered: int  # papers ranked for the first time, or a search's hits
    excluded: int
    covered_through: date | None
    problem: ResearchWikiError | None
    state: FeedState = field(repr=False)  # what `commit` stores


class Feed:
    def __init__(
        self,
        client: ArxivClient,
        folder: Path,
        settings: FeedSettings,
        watchlist: Watchlist,
        clock: Clock,
        learned: Callable[[], LearnedScore | None] = lambda: None,
        *,
        private: bool = False,
    ) -> None:
        """`learned` is asked for only when there is something to rank."""
        self._learned = learned
        self._private = private
        self._client = client
        self._folder = folder
        self._settings = settings
        self._watchlist = watchlist
        self._clock = clock

    def daily(self, top: int, known: Known) -> Selection:
        """Up to `top` papers of each announcement since the last run, and earlier picks that are still not `known`."""
        state = self._state(known)
        window = Window(state, self._settings, self._clock.now())
        announcements = dict(state.announcements)
        has_room = bool(announcements) and top > len(announcements[max(announcements)].picks)
        window.fetch(self._client, even_if_unchanged=has_room)

        days = {} if window.unchanged else window.by_day()
        newest = max([*days, *announcements], default=date.min)
        picks: list[RankedPaper] = []
        passed_over: list[RankedPaper] = []
        considered = excluded = 0
        for day, papers in days.items():
            stored = announcements.get(day, Announcement())
            fresh = {id_of(paper) for paper in papers} - window.seen.keys()
            if day >= window.first_day_to_take(newest) and (fresh or day == newest):
                age = days_visible(day, window.now)
                scorer = Scorer(self._watchlist, self._learned())
                earlier = [paper for other, others in days.items() if other != day for paper in others]
                ranked = _best_first(
                    RankedPaper(metadata=paper, pick=match.pick(day, age, self._settings.half_life_days))
                    for paper, match in scorer.matches(papers, earlier)
                )
                taken, left = self._take(scorer, ranked, top, stored.picks, fresh, _known_or_pending(known, state))
                excluded += len(scorer.excluded & fresh)
                picks += taken
                passed_over += left
                considered += len(fresh)
                stored = stored.replace(quota=max(stored.quota, top), picks=(*stored.picks, *_ids(taken)))
            announcements[day] = stored.replace(seen=tuple(sorted({*stored.seen, *fresh})))

        pending = (*picks, *state.pending)
        state = window.advanced(announcements).replace(pending=pending)
        return self._selection(pending, passed_over, state, considered, excluded, window.problem)

    def search(self, query: str | None, start: date | None, end: date | None, top: int, known: Known) -> Selection:
        """The `top` best in all, of a query's hits or of the followed categories, submitted in a range of days."""
        state = self._state(known)
        wanted = category_query(self._settings.categories) if query is None else text_query(query)
        key = digest(wanted.casefold(), str(start), str(end))
        past = state.searches.get(key, PastSearch())
        unfinished = [candidate for candidate in state.pending if id_of(candidate.metadata) in past.picks]
        try:
            found = self._hits(wanted, start, end, top, by_relevance=query is not None)
            hits = list({id_of(paper): paper for paper in found}.values())
        except (SourceUnavailable, UnreadableFile) as problem:
            return self._selection(unfinished, [], state, 0, 0, problem)

        scorer = Scorer(self._watchlist, self._learned() if hits else None, query)
        ranked = self._rank_hits(scorer.matches(hits))
        papers = [candidate.metadata for candidate in ranked]
        fresh = {id_of(paper) for paper in papers if past.newest and submitted(paper) > past.newest}
        taken, left = self._take(scorer, ranked, top, past.picks, fresh, known)
        searches = [(other, search) for other, search in state.searches.items() if other != key]
        newest = max(map(submitted, papers), default=past.newest)
        searches.append((key, PastSearch(picks=(*past.picks, *_ids(taken)), newest=newest)))
        state = state.replace(searches=dict(searches[-SEARCHES_KEPT:]), pending=_unique([*taken, *state.pending]))
        return self._selection([*taken, *unfinished], left, state, len(hits), len(scorer.excluded), None)

    def commit(self, selection: Selection) -> None:
        """Stores a selection. Call it before ingesting the picks, so that the next run can finish a crashed one."""
        before = read_state(self._folder)
        if before.last_report:  # a crash may have come before its copy
            write_day(self._folder, *before.last_report)
        state, today = selection.state, self._clock.today()
        earlier = read_day(self._folder, today)
        report = self._report(selection, earlier)
        is_news = (state.announcements, state.searches) != (before.announcements, before.searches)
        # The digest must also tell of an outage, and stop telling of it.
        if is_news or report.not_covered != earlier.not_covered:
            state = state.replace(last_report=(today, report))
        write_state(self._folder, state)
        if state.last_report:
            write_day(self._folder, *state.last_report)

    def _report(self, selection: Selection, earlier: DayReport) -> DayReport:
        picked = _ids(selection.picks)
        runners_up = [
            candidate.replace(metadata=candidate.metadata.replace(abstract=""))
            for candidate in _unique([*selection.runners_up, *earlier.runners_up])
            if id_of(candidate.metadata) not in picked
        ]
        return DayReport(
            considered=earlier.considered + selection.considered,
            excluded=earlier.excluded + selection.excluded,
            covered_through=selection.covered_through,
            not_covered=selection.state.not_covered(self._clock.now()) if selection.problem else (),
            runners_up=tuple(runners_up[: self._settings.runners_up]),
        )

    def _state(self, known: Known) -> FeedState:
        state = read_state(self._folder)
        return state.replace(pending=tuple(pick for pick in state.pending if not known(id_of(pick.metadata))))

    def _hits(
        self, query: str, start: date | None, end: date | None, top: int, *, by_relevance: bool
    ) -> Iterable[Metadata]:
        count = max(SEARCH_HITS, 2 * top)
        if by_relevance and not start and not end:
            return self._client.most_relevant(query, count)
        today = max(self._clock.today(), self._clock.now().date())
        if start and start > (end or today):
            raise InvalidRequest(f"The range starts on {start}, after it ends on {end or today}.", "Correct --from.")
        end = max(min(end or today, today), ARXIV_BEGAN)
        start = start or (ARXIV_BEGAN if by_relevance else end - timedelta(days=self._settings.look_back_days))
        first = datetime.combine(max(start, ARXIV_BEGAN), time.min, UTC)
        last = datetime.combine(end, time.max, UTC)
        papers: Iterable[Metadata]
        if first > last:
            papers = []
        elif by_relevance:
            papers = self._client.most_relevant(submitted_between(query, first, last), count)
        else:
            papers = (paper for page in self._client.listing(query, first, last) for paper in page.papers)
        return (paper for paper in papers if first <= submitted(paper) <= last)

    def _rank_hits(self, scored: Iterable[tuple[Metadata, Match]]) -> list[RankedPaper]:
        latest = latest_announcement(self._clock.now())
        matches = [(paper, match, min(scheduled_day(submitted(paper)), latest)) for paper, match in scored]
        days = [day for _, _, day in matches] or [latest]
        newest = max(days)
        # With the daily half-life, the best of a month would all come from its last week.
        half_life = max(self._settings.half_life_days, (newest - min(days)).days / 2)
        return _best_first(
            RankedPaper(metadata=paper, pick=match.pick(day, (newest - day).days, half_life))
            for paper, match, day in matches
        )

    def _take(
        self,
        scorer: Scorer,
        ranked: list[RankedPaper],
        top: int,
        earlier: Collection[str],
        fresh: Collection[str],
        known: Known,
    ) -> tuple[list[RankedPaper], list[RankedPaper]]:
        """Fills what `earlier` picks left of the quota. A `fresh` paper needs only a score among the `top`."""
        contest = [entry for entry in ranked if id_of(entry.metadata) in earlier or not known(id_of(entry.metadata))]
        contest = scorer.distinct_first(contest, top + self._settings.runners_up)
        lowest = min((entry.pick.score for entry in contest[:top]), default=0.0)
        taken: list[RankedPaper] = []
        left: list[RankedPaper] = []
        for position, entry in enumerate(contest):
            if id_of(entry.metadata) in earlier:
                continue
            has_room = len(earlier) + len(taken) < top
            is_among_top = position < top or (entry.pick.score == lowest and not entry.near_copy)
            if has_room or (id_of(entry.metadata) in fresh and is_among_top and len(taken) < top):
                taken.append(entry.replace(private=self._private))
            else:
                left.append(entry)
        return taken, left

    def _selection(
        self,
        picks: Sequence[RankedPaper],
        passed_over: list[RankedPaper],
        state: FeedState,
        considered: int,
        excluded: int,
        problem: ResearchWikiError | None,
    ) -> Selection:
        runners_up = tuple(_best_first(passed_over)[: self._settings.runners_up])
        covered = state.coverage.through if state.coverage else None
        picks = tuple(pick for pick in picks if self._private or not pick.private)
        return Selection(picks, runners_up, considered, excluded, covered, problem, state)


def _known_or_pending(known: Known, state: FeedState) -> Known:
    pending = set(_ids(state.pending))
    return lambda paper: paper in pending or known(paper)


def _best_first(candidates: Iterable[RankedPaper]) -> list[RankedPaper]:
    """Among equal scores, more reasons win, and then the newer paper."""

    def standing(entry: RankedPaper) -> tuple[bool, float, int, str, str]:
        paper, pick = entry.metadata, entry.pick
        return not entry.near_copy, pick.score, len(pick.reasons), str(paper.submitted or ""), id_of(paper)

    return sorted(_unique(candidates), key=standing, reverse=True)


def _unique(candidates: Iterable[RankedPaper]) -> tuple[RankedPaper, ...]:
    return tuple({id_of(candidate.metadata): candidate for candidate in candidates}.values())


def _ids(candidates: Iterable[RankedPaper]) -> list[str]:
    return [id_of(candidate.metadata) for candidate in candidates]
