"""A table of results for each dataset and metric that several papers report, and the list of those tables."""

from collections.abc import Iterator
from functools import partial

from researchwiki.build.pages.site import Page, Site
from researchwiki.graph.conflicts import conflict_queries
from researchwiki.graph.results import result_queries
from researchwiki.graph.results.comparisons import TableEntry, tables
from researchwiki.graph.results.result_queries import ComparisonRow
from researchwiki.graph.results.result_rows import lower_is_better
from researchwiki.render.markdown import Markdown
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import ALWAYS, About

ALL_RESULTS = "page:results"

_LISTED = 400
_REPEATERS_NAMED = 2
_LINKED_QUOTES = 2


def pages(catalog: Catalog) -> Iterator[Page]:
    found = result_queries.all_comparisons(catalog)
    for page_id, dataset, metric, _ in found:
        title = f"Results - {dataset} {metric}.md"
        yield Page(page_id, "wiki/comparisons", title, "comparison.md.j2", partial(_comparison, page_id))
    if found:
        yield Page(ALL_RESULTS, "wiki", "All results.md", "comparisons.md.j2", _all_results)


def comparisons_on(site: Site, dataset_key: str) -> list[ComparisonRow]:
    return site.ask(About.RESULTS_ON.of(dataset_key), result_queries.comparisons_of_dataset, dataset_key)


def counted_link(site: Site, comparison: ComparisonRow) -> Markdown:
    return Markdown(f"{site.link(comparison.id, comparison.metric)} ({comparison.papers})")


def _comparison(page_id: str, site: Site) -> dict[str, object]:
    test = page_id.partition(":")[2]
    dataset_key = test.partition("-")[0]
    _, dataset, metric, papers = site.ask(About.COMPARISON.of(test), result_queries.comparison_by_id, page_id)
    made, left_out = site.ask(About.COMPARISON.of(test), tables, "all", page_id)
    shown = {entry.source for table in made for entry in table.entries}
    conflicts = site.ask(About.TENSIONS.of(dataset_key), conflict_queries.unsettled_on_dataset, dataset_key)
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
        "others": [
            site.link(other.id, other.metric) for other in comparisons_on(site, dataset_key) if other.id != page_id
        ],
    }


def _row(site: Site, entry: TableEntry, conflict: str | None) -> dict[str, object]:
    return {
        "method": entry.row.method,
        "value": entry.row.value,
        "setting": entry.row.setting,
        "own": entry.row.own,
        # Where no row is known to be the paper's own, the others are not known to be baselines.
        "is_baseline": site.ask(About.SOURCE.of(entry.source), result_queries.has_own_result, entry.source),
        "paper": site.brief_link(entry.source),
        "repeated_by": [site.brief_link(source_id) for source_id in entry.repeated_by[:_REPEATERS_NAMED]],
        "more_repeaters": len(entry.repeated_by[_REPEATERS_NAMED:]),
        "conflict": site.link(conflict, "disputed") if conflict and site.target(conflict) else None,
        "evidence": site.evidence_links(entry.source, entry.row.evidence[:_LINKED_QUOTES]),
    }


def _all_results(site: Site) -> dict[str, object]:
    listed = site.ask(ALWAYS, result_queries.largest_comparisons, _LISTED)
    datasets: dict[str, list[Markdown]] = {}
    for comparison in listed:
        datasets.setdefault(comparison.dataset, []).append(counted_link(site, comparison))
    return {"datasets": datasets, "unlisted": site.ask(ALWAYS, result_queries.comparison_count) - len(listed)}
