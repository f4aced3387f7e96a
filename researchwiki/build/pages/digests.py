"""The digest of each day on which something was added or had news. A run that finds nothing new leaves it as it is.

The newest one also shows the failures that stand, whatever their day.
"""

from collections.abc import Iterator
from datetime import date
from functools import partial

from researchwiki.build.pages.concept_pages import concept_link
from researchwiki.build.pages.conflict_pages import new_conflicts
from researchwiki.build.pages.failure_callouts import notice
from researchwiki.build.pages.question_pages import shown_changes
from researchwiki.build.pages.site import Page, Site
from researchwiki.build.pages.version_notes import shown_updates
from researchwiki.feed.announcements import day_range
from researchwiki.feed.feed_files import read_day
from researchwiki.graph.concepts import concept_queries
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import FAILURES, About
from researchwiki.store.listings import added_on, digest_days, with_news_on

_SUMMARISED = 60  # past this many, as after an import, sources are only named
_NAMED = 300


def digest_id(day: str) -> str:
    return f"digest:{day}"


def pages(catalog: Catalog) -> Iterator[Page]:
    days = digest_days(catalog)
    for previous, day in zip([None, *days], days, strict=False):
        is_newest = day == days[-1]
        catalog.observe(About.PREVIOUS_DAY.of(day), (previous or "") + (" newest" if is_newest else ""))
        context = partial(_context, day, previous, is_newest)
        yield Page(digest_id(day), "wiki/daily", f"Papers {day}.md", "digest.md.j2", context)


def brief(site: Site, source_id: str) -> dict[str, object]:
    source, record, snapshot = site.source(source_id), site.record(source_id), site.citer(source_id).snapshot
    unchecked = "Written by a model, and not checked." if source.generated else ""
    return {
        "link": site.source_link(source_id),
        "tldr": [site.cited(source_id, claim.text, claim.evidence) for claim in record.gist] if record else [],
        "why": source.pick.reasons if source.pick else (),
        "abstract_only": bool(snapshot and snapshot.abstract_only),
        "attention": source.history[-1].reason if source.state == "needs_attention" else unchecked,
    }


def _context(day: str, previous: str | None, is_newest: bool, site: Site) -> dict[str, object]:
    site.depends_on(About.PREVIOUS_DAY.of(day), About.RUNS.of(day), *([FAILURES] if is_newest else []))
    ids = site.ask(About.DAY.of(day), added_on, day)
    runs = site.runs.on(day)
    ingests = [run for run in runs if run.command == "ingest"]
    feed = read_day(site.layout.feed, date.fromisoformat(day))
    with_news = site.ask(About.DAY.of(day), with_news_on, day)
    told = {*ids, *with_news}
    updated = dict.fromkeys(source_id for run in runs for source_id in run.updated if source_id not in told)
    new_concepts = site.ask(About.NEW_CONCEPTS.of(day), concept_queries.concepts_new_on, day)
    return {
        "day": date.fromisoformat(day),
        "failure": notice(site.runs.failures.standing() if is_newest else [], site.clock.zone),
        "total": len(ids),
        "invented": any(site.source(source_id).invented for source_id in ids[:_SUMMARISED]),
        "considered": feed.considered,
        "previous": site.link(digest_id(previous), "Previous") if previous else None,
        "papers": [brief(site, source_id) for source_id in ids[:_SUMMARISED]],
        "more": [site.source_link(source_id) for source_id in ids[_SUMMARISED:_NAMED]],
        "unlisted": max(len(ids) - _NAMED, 0),
        "updated": [site.source_link(source_id) for source_id in list(updated)[:_SUMMARISED] if site.title(source_id)],
        "news": [
            {"link": site.source_link(source_id), **update}
            for source_id in with_news[:_SUMMARISED]
            for update in shown_updates(site, source_id, date.fromisoformat(day))
        ],
        "changes": shown_changes(site, day),
        "more_news": len(with_news[_SUMMARISED:]),
        "new_concepts": [concept_link(site, concept) for concept in new_concepts[:_SUMMARISED]],
        "more_concepts": len(new_concepts[_SUMMARISED:]),
        "new_conflicts": new_conflicts(site, day),
        "runners_up": feed.runners_up,
        "covered_through": feed.covered_through,
        "not_covered": feed.not_covered and day_range(feed.not_covered),
        "excluded": feed.excluded,
        "ran_at": ingests[-1].started.astimezone(site.clock.zone).strftime("%H:%M") if ingests else None,
        "troubles": ingests[-1].troubles[:_SUMMARISED] if ingests else (),
        "cost": sum(run.cost_usd for run in runs),
        "month_cost": runs[-1].month_cost_usd if runs else 0.0,
    }
