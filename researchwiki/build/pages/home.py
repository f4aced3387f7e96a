"""`index.md`, `log.md` and the listings behind them. The first two stay short at any size."""

from collections.abc import Iterator, Mapping
from functools import partial

from researchwiki.build.pages.digests import brief, digest_id
from researchwiki.build.pages.failure_callouts import notice
from researchwiki.build.pages.overviews import themes
from researchwiki.build.pages.site import Page, Site
from researchwiki.build.pages.table_pages import table_links
from researchwiki.store import listings
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import ALWAYS, About
from researchwiki.store.source_table import ids_needing_attention

HOME = "page:index"

_LATEST = 8
_RECENT_DAYS = 7
_LOGGED_RUNS = 60
_LOGGED_SOURCES = 5
_LISTING_LENGTH = 400


def pages(catalog: Catalog, menu: Mapping[str, str]) -> Iterator[Page]:
    yield Page(HOME, "", "index.md", "index.md.j2", partial(_home, menu))
    yield Page("page:log", "", "log.md", "log.md.j2", _log)
    for month, part, name in _listing_parts(listings.count_by_month(catalog)):
        context = partial(_listing, month, part)
        yield Page(f"listing:{month}-{part}", "wiki/listings", f"{name}.md", "listing.md.j2", context)


def _listing_parts(months: dict[str, int]) -> Iterator[tuple[str, int, str]]:
    for month, total in months.items():
        for part in range(1, (total - 1) // _LISTING_LENGTH + 2):
            yield month, part, f"Sources {month}" + (f", part {part}" if part > 1 else "")


def _home(menu: Mapping[str, str], site: Site) -> dict[str, object]:
    days = site.ask(ALWAYS, listings.count_by_day, _RECENT_DAYS)
    months = site.ask(ALWAYS, listings.count_by_month)
    waiting = site.ask(ALWAYS, ids_needing_attention)
    latest = site.ask(About.DAY.of(max(days)), listings.added_on, max(days)) if days else []
    failures = site.runs.failures.standing()
    return {
        "topic": site.settings.topic,
        "total": sum(months.values()),
        "log": site.link("page:log", "Log"),
        "navigation": [site.link(page_id, label) for page_id, label in menu.items() if site.target(page_id)],
        "themes": themes(site),
        "tables": table_links(site),
        "failure": notice([failure for failure in failures if failure.stopped], site.clock.zone),
        "troubles": [trouble for failure in failures if not failure.stopped for trouble in failure.troubles][:_LATEST],
        "days": [{"link": site.link(digest_id(day), f"Papers {day}"), "total": total} for day, total in days.items()],
        "latest": [brief(site, source_id) for source_id in latest[:_LATEST]],
        "waiting": [brief(site, source_id) for source_id in waiting[:_LATEST]],
        "waiting_total": len(waiting),
        "listings": [site.link(f"listing:{month}-{part}", name) for month, part, name in _listing_parts(months)],
    }


def _log(site: Site) -> dict[str, object]:
    def named(ids: tuple[str, ...]) -> dict[str, object]:
        links = [site.source_link(source_id) for source_id in ids[:_LOGGED_SOURCES] if site.title(source_id)]
        return {"total": len(ids), "links": links, "more": len(ids) - len(links)}

    site.depends_on(ALWAYS)
    runs = site.runs.in_order()[::-1][:_LOGGED_RUNS]
    return {
        "entries": [
            {
                "run": run,
                "time": run.started.astimezone(site.clock.zone).strftime("%Y-%m-%d %H:%M"),
                "added": named(run.added),
                "updated": named(run.updated),
            }
            for run in runs
        ],
        "earlier": len(site.runs.stamps) - len(runs),
    }


def _listing(month: str, part: int, site: Site) -> dict[str, object]:
    offset = (part - 1) * _LISTING_LENGTH
    arrivals = site.ask(About.MONTH.of(month), listings.added_in, month, limit=_LISTING_LENGTH, offset=offset)
    days: dict[str, list[str]] = {}
    for source_id, day in reversed(arrivals.items()):
        days.setdefault(day, []).append(site.source_link(source_id))
    return {"days": [{"link": site.link(digest_id(day), day), "sources": sorted(links)} for day, links in days.items()]}
