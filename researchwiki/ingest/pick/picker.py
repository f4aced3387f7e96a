"""Runs the feed or a search for a workspace, with what its reader has ticked, rated and removed."""

import time
from collections.abc import Callable
from datetime import date
from functools import cache

from researchwiki.feed.selection import Feed, Selection
from researchwiki.fetch.arrival import Wanted
from researchwiki.fetch.arxiv import want_paper
from researchwiki.fetch.tools import Tools
from researchwiki.ingest.pick.feedback import learn_score, read_feedback
from researchwiki.ingest.pick.ticks import ticked_papers
from researchwiki.ingest.recheck.new_versions import VersionCheck, check_versions
from researchwiki.reports import IngestReport, Problem, Progress
from researchwiki.settings.load import load_watchlist
from researchwiki.store.call_log import CallLog, CallRow
from researchwiki.store.stores import Stores
from researchwiki.store.tombstones import Tombstones
from researchwiki.vault.locations import read_marks


class FeedPicker:
    """With no `call_log` it is a dry run, and stores nothing."""

    def __init__(
        self, stores: Stores, tools: Tools, call_log: CallLog | None, report: IngestReport, progress: Progress
    ) -> None:
        self._stores = stores
        self._tools = tools
        self._call_log = call_log
        self._report = report
        self._progress = progress
        tombstones = Tombstones(stores.layout).all()
        self._removed = {key for stone in tombstones for key in stone.keys}
        pages, watchlist = read_marks(stores), load_watchlist(stores.layout.root)
        learned = cache(
            lambda: learn_score(stores, watchlist, read_feedback(stores, pages, tombstones), report.notes, progress)
        )
        self._feed = Feed(
            tools.arxiv,
            stores.layout.feed,
            stores.settings.feed,
            watchlist,
            stores.clock,
            learned,
            private=tools.private,
        )

    def daily(self, top: int) -> tuple[list[Wanted], VersionCheck]:
        """The feed comes first, since only it can fall back on the daily listing."""
        ticks = ticked_papers(self._stores.catalog, self._is_known)
        ticked = {paper.id for paper in ticks.papers}
        selection = self._select(lambda: self._feed.daily(top, lambda paper: paper in ticked or self._holds(paper)))
        wanted = ticks.wanted(self._tools) + self._wanted(selection)
        versions = VersionCheck() if selection.problem else check_versions(self._stores, self._tools, self._progress)
        self._report.problems += versions.problems
        return wanted + versions.wanted, versions

    def search(self, query: str | None, start: date | None, end: date | None, top: int) -> list[Wanted]:
        return self._wanted(self._select(lambda: self._feed.search(query, start, end, top, self._holds)))

    def _select(self, choose: Callable[[], Selection]) -> Selection:
        started = time.monotonic()
        selection = choose()
        self._report.considered = selection.considered
        if problem := selection.problem:
            self._report.problems.append(Problem("arXiv", problem.message, problem.hint))
        if self._call_log:
            self._feed.commit(selection)
            self._call_log.add(
                CallRow(
                    step="rank",
                    source="arxiv",
                    latency_ms=round(1000 * (time.monotonic() - started)),
                    status="failed" if problem else "ok",
                    error=problem and problem.message,
                )
            )
        return selection

    def _wanted(self, selection: Selection) -> list[Wanted]:
        return [want_paper(paper.metadata, self._tools, pick=paper.pick, chosen=False) for paper in selection.picks]

    def _holds(self, arxiv_id: str) -> bool:
        return self._is_known(f"arxiv:{arxiv_id}")

    def _is_known(self, key: str) -> bool:
        return key in self._removed or self._stores.library.find([key]) is not None
