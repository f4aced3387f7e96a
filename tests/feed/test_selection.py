import subprocess
import sys
from datetime import UTC, date, datetime, timedelta

import pytest

from researchwiki.errors import InvalidRequest, SourceUnavailable
from researchwiki.feed import arxiv_client
from researchwiki.feed.feed_files import read_day, read_state
from tests.support.arxiv import error_feed, feed
from tests.support.feed import ids
from tests.support.loopback import Response

TUESDAY = "2026-06-09T12:00Z"  # the morning after the announcement of Monday the 8th
WEDNESDAY = "2026-06-10T12:00Z"


def announce(server, day, mentions=(3, 2, 1, 0), first=0, **fields):
    """Papers submitted on the morning of a day in June. The ids of the 8th are 2606.08000, 2606.08001 and so on."""
    for number, count in enumerate(mentions, first):
        abstract = "An agent. " * count + "Nothing else."
        server.add(f"2606.{day:02}{number:03}", abstract=abstract, submitted=f"2026-06-{day:02}T12:00Z", **fields)


def test_first_run_takes_the_best_of_the_newest_announcement_only(server, reader):
    announce(server, 4)
    announce(server, 8)
    selection = reader.daily(TUESDAY)
    assert ids(selection.picks) == ["2606.08000", "2606.08001"]
    assert ids(selection.runners_up) == ["2606.08002"]
    assert (selection.considered, selection.covered_through, selection.problem) == (4, date(2026, 6, 8), None)
    assert selection.picks[0].pick.score == pytest.approx(30 * 0.5 ** (0.5 / 2), rel=1e-4)
    assert len(server.requests) == 1
    assert reader.daily(WEDNESDAY).picks == ()


def test_paper_that_scores_nothing_does_not_fill_the_quota(server, reader):
    announce(server, 8)
    assert len(reader.daily(TUESDAY, top=25).picks) == 3


def test_selecting_writes_nothing(server, reader):
    announce(server, 8)
    assert reader.feed(TUESDAY).daily(2, lambda _: False).picks
    assert reader.feed(TUESDAY).search("agent", None, None, 2, lambda _: False).picks
    assert not reader.folder.exists()


def test_repeat_run_takes_nothing_and_asks_for_one_page(server, reader):
    server.page_cap = 2
    announce(server, 8)
    reader.daily(TUESDAY)
    report = read_day(reader.folder, date(2026, 6, 9))
    server.requests.clear()
    assert reader.daily("2026-06-09T15:00Z").picks == ()
    assert len(server.requests) == 1
    assert read_day(reader.folder, date(2026, 6, 9)) == report
    assert (report.considered, ids(report.runners_up)) == (4, ["2606.08002"])


def test_larger_top_tops_the_day_up(server, reader):
    server.page_cap = 2
    announce(server, 8)
    reader.daily(TUESDAY, top=1)
    assert ids(reader.daily(TUESDAY, top=2).picks) == ["2606.08001"]
    assert ids(read_day(reader.folder, date(2026, 6, 9)).runners_up) == ["2606.08002"]


def test_edited_watchlist_fills_what_is_left_of_the_day(server, reader):
    server.page_cap = 2
    announce(server, 8, mentions=(1, 0, 0, 0))
    reader.daily(TUESDAY)
    reader.watchlist = reader.watchlist.replace(keywords=("nothing else",))
    assert len(reader.daily(TUESDAY).picks) == 1


def test_paper_already_in_the_vault_uses_no_quota(server, reader):
    announce(server, 8)
    reader.vault.add("2606.08000")
    assert ids(reader.daily(TUESDAY).picks) == ["2606.08001", "2606.08002"]


def test_picks_of_a_crashed_run_come_back_even_in_an_outage(server, reader):
    announce(server, 8)
    reader.daily(TUESDAY, crash=True)
    reader.vault.add("2606.08000")
    server.fail(Response(status=503), times=None)
    selection = reader.daily(WEDNESDAY)
    assert ids(selection.picks) == ["2606.08001"]
    assert isinstance(selection.problem, SourceUnavailable)


def test_catching_up_takes_each_missed_day_newest_first(server, reader):
    announce(server, 1)
    reader.daily("2026-06-02T12:00Z")
    for day in (2, 3, 22):
        announce(server, day)
    assert ids(reader.daily("2026-06-23T12:00Z", top=1).picks) == ["2606.22000", "2606.03000", "2606.02000"]


def test_late_paper_competes_in_the_day_that_it_appears(server, reader):
    announce(server, 8)
    reader.daily(TUESDAY)
    announce(server, 1, mentions=[3])
    announce(server, 9, mentions=[2, 1])
    picks = reader.daily(WEDNESDAY).picks
    assert ids(picks) == ["2606.01000", "2606.09000"]
    assert picks[0].pick.announced == date(2026, 6, 9)


def test_paper_that_appears_after_the_quota_is_spent_needs_a_top_score(server, reader):
    server.page_cap = 2
    announce(server, 8)
    reader.daily(TUESDAY)
    announce(server, 2, mentions=[3, 1])
    selection = reader.daily(TUESDAY)
    assert ids(selection.picks) == ["2606.02000"]
    assert "2606.02001" in ids(selection.runners_up)


@pytest.mark.parametrize(
    "fault",
    [
        Response(status=429),
        Response(status=403),
        Response("Rate exceeded."),
        Response("<html><body>Sign in</body></html>"),
        Response(feed(total=4).body[:-20]),
        error_feed("internal error", 200),
        error_feed("bad query"),
        feed(total=4),
    ],
)
def test_outage_is_reported_and_made_up_for(server, reader, fault):
    announce(server, 8)
    reader.daily(TUESDAY)
    mark = read_state(reader.folder).coverage
    announce(server, 9)
    server.fail(fault, times=None)
    assert isinstance(reader.daily(WEDNESDAY).problem, SourceUnavailable)
    assert read_state(reader.folder).coverage == mark
    server.recover()
    assert ids(reader.daily("2026-07-20T12:00Z").picks) == ["2606.09000", "2606.09001"]


def test_listing_cut_short_takes_only_whole_days_and_keeps_the_mark(server, reader):
    announce(server, 8)
    reader.daily(TUESDAY)
    announce(server, 9, mentions=(1, 1, 2, 3))
    announce(server, 10)
    server.page_cap = 6
    server.fail(Response(status=503), after=1, times=None)
    selection = reader.daily("2026-06-11T12:00Z")
    assert ids(selection.picks) == ["2606.10000", "2606.10001"]
    assert selection.problem
    assert selection.covered_through == date(2026, 6, 8)
    server.recover()
    assert ids(reader.daily("2026-06-11T13:00Z").picks) == ["2606.09003", "2606.09002"]


def test_weeks_of_empty_replies_skip_nothing(server, reader):
    announce(server, 1)
    reader.daily("2026-06-02T12:00Z")
    announce(server, 2)
    server.fail(feed())
    assert reader.daily("2026-06-30T12:00Z").covered_through == date(2026, 6, 1)
    assert ids(reader.daily("2026-07-01T12:00Z").picks) == ["2606.02000", "2606.02001"]


def test_range_past_the_cap_of_the_server_is_split(server, reader, monkeypatch):
    monkeypatch.setattr(arxiv_client, "RESULT_CAP", 10)
    server.result_cap = 10
    announce(server, 1)
    reader.daily("2026-06-02T12:00Z")
    for day in (2, 3, 4, 8, 9, 10):
        announce(server, day)
    selection = reader.daily("2026-06-11T12:00Z")
    assert (selection.considered, len(selection.picks), selection.problem) == (24, 12, None)


def test_new_category_does_not_flood_the_day_with_its_past(server, reader):
    announce(server, 8)
    announce(server, 3, categories=("cs.RO",))
    reader.daily(TUESDAY)
    reader.settings = reader.settings.replace(categories=("cs.AI", "cs.RO"))
    announce(server, 9, mentions=[1], categories=("cs.RO",))
    assert ids(reader.daily(WEDNESDAY).picks) == ["2606.09000"]


@pytest.mark.parametrize("ignores_order", [False, True])
def test_mirror_that_ignores_dates_gives_the_same_picks(server, reader, ignores_order):
    server.ignores_dates, server.ignores_order, server.page_cap = True, ignores_order, 3
    for number in range(9):
        server.add(f"2001.0000{number}", title="Agent", submitted=f"2020-01-{20 - number}T12:00Z")
    announce(server, 8)
    assert ids(reader.daily(TUESDAY).picks) == ["2606.08000", "2606.08001"]
    assert reader.daily(WEDNESDAY).picks == ()


def test_papers_served_before_their_announcement_count_for_the_day_they_are_seen(server, reader):
    announce(server, 12)
    assert len(reader.daily("2026-06-12T18:00Z").picks) == 2
    announce(server, 13)
    assert ids(reader.daily("2026-06-13T18:00Z").picks) == ["2606.13000", "2606.13001"]
    assert reader.daily("2026-06-16T12:00Z").picks == ()


@pytest.mark.parametrize("ignores_dates", [False, True])
def test_quiet_category_starts_from_its_latest_papers(server, reader, ignores_dates):
    server.ignores_dates = ignores_dates
    for year in (21, 22, 23):
        server.add(f"{year}01.00001", title="Agent", submitted=f"20{year}-01-10T12:00Z")
    assert ids(reader.daily(TUESDAY).picks) == ["2301.00001", "2201.00001"]
    assert reader.daily(TUESDAY).picks == ()
    assert ids(reader.daily(TUESDAY, top=3).picks) == ["2101.00001"]


def test_stored_state_stops_growing(server, reader):
    for number in range(30):
        now = datetime(2026, 1, 6, 12, tzinfo=UTC) + timedelta(weeks=number)
        server.add(f"2601.{number:05}", title="Agent", submitted=now - timedelta(days=1))
        assert len(reader.daily(now).picks) == 1
    state = read_state(reader.folder)
    assert (len(state.announcements), len(state.pending)) == (3, 1)


def test_query_takes_hits_with_no_watchlist_score_once(server, reader):
    for number in range(4):
        server.add(f"2001.0000{number}", title="Protein folding", categories=("q-bio.BM",))
    picks = reader.search(TUESDAY, "protein folding").picks
    assert [pick.pick.reasons[0] for pick in picks] == ["your search for protein folding"] * 2
    assert reader.search(WEDNESDAY, "Protein  folding").picks == ()
    assert len(reader.search(WEDNESDAY, "protein folding", top=3).picks) == 1
    assert read_state(reader.folder).coverage is None


def test_crashed_search_is_finished_by_its_repeat(server, reader):
    announce(server, 8)
    first = reader.search(TUESDAY, "agent", crash=True)
    assert ids(reader.search(TUESDAY, "agent").picks) == ids(first.picks) == ["2606.08000", "2606.08001"]


@pytest.mark.parametrize("ignores_dates", [False, True])
def test_range_takes_its_best_papers_with_both_ends_included(server, reader, ignores_dates):
    server.ignores_dates = ignores_dates
    for day in (1, 2, 3, 4):
        announce(server, day, mentions=(3, 1, 0))
    june = {"start": date(2026, 6, 2), "end": date(2026, 6, 3)}
    assert ids(reader.search(TUESDAY, **june).picks) == ["2606.03000", "2606.02000"]
    assert reader.search(WEDNESDAY, **june).picks == ()


def test_failed_search_is_a_problem(server, reader):
    server.fail(Response("Rate exceeded."), times=None)
    assert "arXiv" in reader.search(TUESDAY, "agent").problem.message


def test_backward_range_is_refused(reader):
    with pytest.raises(InvalidRequest, match="after it ends"):
        reader.search(TUESDAY, start=date(2026, 6, 3), end=date(2026, 6, 2))


def test_stored_state_is_read_without_network_libraries():
    code = "import sys, researchwiki.feed.feed_files; print({'arxiv', 'requests'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
