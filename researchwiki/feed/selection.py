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
from researchwiki.feed.coverage import Window
from researchwiki.feed.papers import id_of, submitted
from researchwiki.feed.queries import category_query, query_terms, submitted_between, text_query
from researchwiki.feed.ranking import KEYWORD_POINTS, Match, Ranker
from researchwiki.feed.stored import (
    Announcement,
    Candidate,
    DayReport,
    FeedState,
    PastSearch,
    read_day,
    read_state,
    write_day,
    write_state,
)
from researchwiki.hashing import digest
from researchwiki.settings.schema import FeedSettings, Watchlist

ARXIV_BEGAN = date(1991, 1, 1)
SEARCH_HITS = 200  # at least this many of the most relevant are ranked
SEARCHES_KEPT = 100

Known = Callable[[str], bool]


@dataclass(frozen=True)
class Selection:
    picks: tuple[Candidate, ...]  # the newest announcement first, and its best paper first
    runners_up: tuple[Candidate, ...]
    considered: int  # papers ranked for the first time, or a search's hits
    covered_through: date | None
    problem: ResearchWikiError | None
    state: FeedState = field(repr=False)  # what `commit` stores


class Feed:
    def __init__(
        self, client: ArxivClient, folder: Path, settings: FeedSettings, watchlist: Watchlist, clock: Clock
    ) -> None:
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
        ranker = Ranker(self._watchlist)
        picks: list[Candidate] = []
        passed_over: list[Candidate] = []
        considered = 0
        for day, papers in days.items():
            stored = announcements.get(day, Announcement())
            fresh = {id_of(paper) for paper in papers} - window.seen.keys()
            if day >= window.first_day_to_take(newest) and (fresh or day == newest):
                age = days_visible(day, window.now)
                ranked = _best_first(
                    Candidate(metadata=paper, pick=match.pick(day, age, self._settings.half_life_days))
                    for paper in papers
                    if (match := ranker.match(paper)).points
                )
                taken, left = _take(ranked, top, stored.picks, fresh, _known_or_pending(known, state))
                picks += taken
                passed_over += left
                considered += len(fresh)
                stored = stored.replace(quota=max(stored.quota, top), picks=(*stored.picks, *_ids(taken)))
            announcements[day] = stored.replace(seen=tuple(sorted({*stored.seen, *fresh})))

        pending = (*picks, *state.pending)
        state = window.advanced(announcements).replace(pending=pending)
        return self._selection(pending, passed_over, considered, window.problem, state)

    def search(self, query: str | None, start: date | None, end: date | None, top: int, known: Known) -> Selection:
        """The `top` best in all, of a query's hits or of the followed categories, submitted in a range of days."""
        state = self._state(known)
        wanted = category_query(self._settings.categories) if query is None else text_query(query)
        key = digest(wanted.casefold(), str(start), str(end))
        past = state.searches.get(key, PastSearch())
        unfinished = [candidate for candidate in state.pending if id_of(candidate.metadata) in past.picks]
        try:
            hits = self._hits(wanted, start, end, top, by_relevance=query is not None)
            ranked, considered = self._rank_hits(hits, query)
        except (SourceUnavailable, UnreadableFile) as problem:
            return self._selection(unfinished, [], 0, problem, state)

        papers = [candidate.metadata for candidate in ranked]
        fresh = {id_of(paper) for paper in papers if past.newest and submitted(paper) > past.newest}
        taken, left = _take(ranked, top, past.picks, fresh, known)
        searches = [(other, search) for other, search in state.searches.items() if other != key]
        newest = max(map(submitted, papers), default=past.newest)
        searches.append((key, PastSearch(picks=(*past.picks, *_ids(taken)), newest=newest)))
        state = state.replace(searches=dict(searches[-SEARCHES_KEPT:]), pending=_unique([*taken, *state.pending]))
        return self._selection([*taken, *unfinished], left, considered, None, state)

    def commit(self, selection: Selection) -> None:
        """Stores a selection. Call it before ingesting the picks, so that the next run can finish a crashed one."""
        before = read_state(self._folder)
        write_state(self._folder, selection.state)
        if selection.state.replace(coverage=None, pending=()) != before.replace(coverage=None, pending=()):
            self._report(selection)

    def _report(self, selection: Selection) -> None:
        today = self._clock.today()
        earlier = read_day(self._folder, today)
        picked = _ids(selection.picks)
        runners_up = [
            candidate.replace(metadata=candidate.metadata.replace(abstract=""))
            for candidate in _unique([*selection.runners_up, *earlier.runners_up])
            if id_of(candidate.metadata) not in picked
        ]
        report = DayReport(
            considered=earlier.considered + selection.considered,
            covered_through=selection.covered_through,
            runners_up=tuple(runners_up[: self._settings.runners_up]),
        )
        write_day(self._folder, today, report)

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

    def _rank_hits(self, hits: Iterable[Metadata], query: str | None) -> tuple[list[Candidate], int]:
        ranker = Ranker(self._watchlist, query_terms(query or ""))
        latest = latest_announcement(self._clock.now())
        considered = set()
        matches = []
        for paper in hits:
            considered.add(id_of(paper))
            match = ranker.match(paper)
            if query is not None:
                match = Match(match.points + KEYWORD_POINTS, (f"your search for {query.strip()}", *match.reasons))
            if match.points:
                matches.append((paper, match, min(scheduled_day(submitted(paper)), latest)))
        days = [day for _, _, day in matches] or [latest]
        newest = max(days)
        # With the daily half-life, the best of a month would all come from its last week.
        half_life = max(self._settings.half_life_days, (newest - min(days)).days / 2)
        ranked = _best_first(
            Candidate(metadata=paper, pick=match.pick(day, (newest - day).days, half_life))
            for paper, match, day in matches
        )
        return ranked, len(considered)

    def _selection(
        self,
        picks: Sequence[Candidate],
        passed_over: list[Candidate],
        considered: int,
        problem: ResearchWikiError | None,
        state: FeedState,
    ) -> Selection:
        runners_up = tuple(_best_first(passed_over)[: self._settings.runners_up])
        covered = state.coverage.through if state.coverage else None
        return Selection(tuple(picks), runners_up, considered, covered, problem, state)


def _take(
    ranked: list[Candidate], top: int, earlier: Collection[str], fresh: Collection[str], known: Known
) -> tuple[list[Candidate], list[Candidate]]:
    """Fills what `earlier` picks left of the quota. A `fresh` paper needs no room, only a score among the `top`."""
    contest = [entry for entry in ranked if id_of(entry.metadata) in earlier or not known(id_of(entry.metadata))]
    lowest = min((entry.pick.score for entry in contest[:top]), default=0.0)
    taken: list[Candidate] = []
    left: list[Candidate] = []
    for entry in contest:
        if id_of(entry.metadata) in earlier:
            continue
        has_room = len(earlier) + len(taken) < top
        earns_place = id_of(entry.metadata) in fresh and entry.pick.score >= lowest and len(taken) < top
        (taken if has_room or earns_place else left).append(entry)
    return taken, left


def _known_or_pending(known: Known, state: FeedState) -> Known:
    pending = set(_ids(state.pending))
    return lambda paper: paper in pending or known(paper)


def _best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Among equal scores, more reasons win, and then the newer paper."""
    return sorted(
        _unique(candidates),
        key=lambda entry: (entry.pick.score, len(entry.pick.reasons), submitted(entry.metadata), id_of(entry.metadata)),
        reverse=True,
    )


def _unique(candidates: Iterable[Candidate]) -> tuple[Candidate, ...]:
    return tuple({id_of(candidate.metadata): candidate for candidate in candidates}.values())


def _ids(candidates: Iterable[Candidate]) -> list[str]:
    return [id_of(candidate.metadata) for candidate in candidates]
