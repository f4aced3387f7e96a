"""How the wiki is doing: its health, its runs, and what came in by week."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Annotated, Any

from fastapi import APIRouter, Query

from researchwiki.serve import history
from researchwiki.serve.parameters import Paging, Period, Wiki
from researchwiki.serve.response_shapes import Health, Page, Run, Stats
from researchwiki.version import __version__

router = APIRouter(tags=["activity"])

_TOPICS = 10


@router.get("/health", response_model=Health)
def get_health(wiki: Wiki) -> Any:
    index, last, failures = wiki.index(), history.last_run(wiki), history.standing_failures(wiki)
    started: datetime | None
    if failures and (last is None or failures[0].started > last.started):
        started, added = failures[0].started, 0
    else:
        started, added = (last.started, len(last.added)) if last else (None, 0)
    return {
        "status": "problems" if failures else "ok",
        "outcome": failures[0].outcome if failures else "done",
        "failed_run": failures[0].started if failures else None,
        "last_run": started,
        "days_since_run": started and (wiki.clock.today() - started.astimezone(wiki.clock.zone).date()).days,
        "total_papers": len(index.papers),
        "total_sources": len(index.sources),
        "last_run_added": added,
        "last_run_problems": [dict(trouble) for failure in failures for trouble in failure.troubles],
        "unfinished_run": history.unfinished_since(wiki),
        "needs_attention": index.needing_attention,
        "open_conflicts": sum(conflict["status"] == "open" for conflict in index.conflicts.values()),
        "topic": index.topic,
        "today": wiki.clock.today(),
        "newest_day": next((source["added"] for source in index.sources.values()), None),
        "last_updated": index.last_updated,
        "edition": index.edition,
        "vault": str(wiki.layout.vault),
        "version": __version__,
    }


@router.get("/runs", response_model=Page[Run])
def list_runs(wiki: Wiki, asked: Annotated[Paging, Query()]) -> Any:
    """The runs that added or changed a source, and those that fell short, newest first."""
    runs, costs = history.public_runs(wiki), history.spending(wiki).by_run
    items = [
        dict(run)
        | {"outcome": outcome, "problems": list(map(dict, run.troubles)), "cost_usd": round(costs.get(run.id, 0), 6)}
        for run, outcome in asked.of(runs)
    ]
    return {"total": len(runs), "items": items}


@router.get("/stats", response_model=Stats)
def get_stats(wiki: Wiki, asked: Annotated[Period, Query()]) -> Any:
    """Sources, the leading concepts and spending by week, up to the present one."""
    index, today, costs = wiki.index(), wiki.clock.today(), history.spending(wiki).by_day
    first = today - timedelta(days=today.weekday(), weeks=asked.weeks - 1)
    days = [first + timedelta(days=number) for number in range(7 * asked.weeks)]
    week_of_day = {str(day): number // 7 for number, day in enumerate(days)}
    week_of = {
        each["id"]: week_of_day[each["added"]] for each in index.sources.values() if each["added"] in week_of_day
    }

    def by_week(source_ids: Iterable[str]) -> list[int]:
        counts = Counter(map(week_of.get, source_ids))
        return [counts[week] for week in range(asked.weeks)]

    lately = Counter({key: len(week_of.keys() & concept["sources"]) for key, concept in index.concepts.items()})
    topics = [index.concepts[key] for key, sources in lately.most_common(_TOPICS) if sources]
    return {
        "weeks": [
            {
                "monday": days[7 * week],
                "sources": sources,
                "cost_usd": round(sum(costs.get(day, 0) for day in days[7 * week : 7 * week + 7]), 6),
            }
            for week, sources in enumerate(by_week(week_of))
        ],
        "topics": [topic | {"sources": by_week(topic["sources"])} for topic in topics],
        "categories": _tally(name for source in index.sources.values() for name in source.get("categories", ())),
        "origins": _tally(source["origin"] for source in index.sources.values() if source["origin"]),
        "month_cost_usd": round(sum(cost for day, cost in costs.items() if day >= today.replace(day=1)), 6),
        "month_cap_usd": wiki.settings.budget.month_usd,
    }


def _tally(names: Iterable[str]) -> dict[str, int]:
    return dict(Counter(names).most_common())
