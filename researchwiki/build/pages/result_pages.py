"""A table of results for each dataset and metric that several papers report, and the list of those tables."""

from collections.abc import Iterator
from functools import partial

from researchwiki.build.pages.site import Page, Site
from researchwiki.graph.conflicts.detection import Conflict
from researchwiki.graph.results.comparisons import Entry, tables
from researchwiki.graph.results.result_rows import lower_is_better
from researchwiki.render.markdown import Markdown
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import ALWAYS

ALL_RESULTS = "page:results"

_LISTED = 400
_REPEATERS_NAMED = 2
_LINKED_QUOTES = 2
_ANY_OWN = "SELECT 1 FROM results WHERE source = ? AND own LIMIT 1"


def pages(catalog: Catalog) -> Iterator[Page]:
    found = catalog.rows("SELECT id, dataset, metric FROM comparisons WHERE scope = 'all' ORDER BY id")
    for page_id, dataset, metric in found:
        title = f"Results - {dataset} {metric}.md"
        yield Page(page_id, "wiki/comparisons", title, "comparison.md.j2", partial(_comparison, page_id))
    if found:
        yield Page(ALL_RESULTS, "wiki", "All results.md", "comparisons.md.j2", _all_results)


def comparisons_on(site: Site, dataset_key: str) -> list[tuple[str, str, int]]:
    """The id, metric and number of papers of each table of one dataset, the largest first."""
    return site.rows(
        f"results-on:{dataset_key}",
        "SELECT id, metric, papers FROM comparisons WHERE scope = 'all' AND id > ? AND id < ? ORDER BY papers DESC, id",
        f"comparison:{dataset_key}-",
        f"comparison:{dataset_key}.",
    )


def _comparison(page_id: str, site: Site) -> dict[str, object]:
    catalog, dataset_key = site.catalog(page_id), page_id.partition(":")[2].partition("-")[0]
    ((dataset, metric, papers),) = catalog.rows(
        "SELECT dataset, metric, papers FROM comparisons WHERE scope = 'all' AND id = ?", page_id
    )
    made, left_out = tables(catalog, "all", page_id)
    shown = {entry.source for table in made for entry in table.entries}
    disputed = site.rows(
        f"tensions:{dataset_key}",
        "SELECT body FROM conflicts WHERE scope = 'all' AND first = ? AND status IN ('open', 'deferred')",
        dataset_key,
    )
    conflicts = (Conflict.model_validate_json(body) for (body,) in disputed)
    disputes = {(side.source, side.row): conflict.id for conflict in conflicts for side in conflict.sides}
    return {
        "dataset": dataset,
        "dataset_link": site.named(dataset_key, dataset),
        "metric": metric,
        "papers": papers,
        "lower_is_better": lower_is_better(metric, (entry.row for table in made for entry in table.entries)),
        "invented": any(site.outline(source_id).invented for source_id in shown),
        "tables": [
            {
                "setting": table.setting,
                "ranked": table.ranked,
                "has_settings": not table.ranked and any(entry.row.setting for entry in table.entries),
                "rows": [_row(site, entry, disputes.get((entry.source, entry.row))) for entry in table.entries],
            }
            for table in made
        ],
        "left_out": left_out,
        "others": [site.link(other, name) for other, name, _ in comparisons_on(site, dataset_key) if other != page_id],
    }


def _row(site: Site, entry: Entry, conflict: str | None) -> dict[str, object]:
    return {
        "method": entry.row.method,
        "value": entry.row.value,
        "setting": entry.row.setting,
        "own": entry.row.own,
        # Where no row is known to be the paper's own, the others are not known to be baselines.
        "is_baseline": bool(site.rows(f"source:{entry.source}", _ANY_OWN, entry.source)),
        "paper": site.brief_link(entry.source),
        "repeated_by": [site.brief_link(source_id) for source_id in entry.repeated_by[:_REPEATERS_NAMED]],
        "more_repeaters": len(entry.repeated_by[_REPEATERS_NAMED:]),
        "conflict": site.link(conflict, "disputed") if conflict and site.target(conflict) else None,
        "evidence": site.evidence_links(entry.source, entry.row.evidence[:_LINKED_QUOTES]),
    }


def _all_results(site: Site) -> dict[str, object]:
    rows = site.rows(
        ALWAYS,
        "SELECT id, dataset, metric, papers FROM comparisons WHERE scope = 'all' ORDER BY papers DESC, id LIMIT ?",
        _LISTED,
    )
    datasets: dict[str, list[Markdown]] = {}
    for page_id, dataset, metric, papers in rows:
        datasets.setdefault(dataset, []).append(Markdown(f"{site.link(page_id, metric)} ({papers})"))
    total = site.rows(ALWAYS, "SELECT count(*) FROM comparisons WHERE scope = 'all'")[0][0]
    return {"datasets": datasets, "unlisted": total - len(rows)}
