"""A page of results for each dataset that several papers report, and the list of those pages."""

from collections.abc import Iterator, Mapping
from functools import partial

from researchwiki.build.pages.site import Page, Site
from researchwiki.graph.concepts.concept_names import as_title
from researchwiki.graph.conflicts import conflict_queries
from researchwiki.graph.results import result_queries
from researchwiki.graph.results.comparisons import compared, results_page_id
from researchwiki.graph.results.findings import newest_findings
from researchwiki.graph.results.ranking import SettingTable, TableEntry
from researchwiki.graph.results.result_queries import ComparisonRow
from researchwiki.graph.results.result_rows import ResultRow
from researchwiki.render.markdown import Markdown
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import ALWAYS, About

ALL_RESULTS = "page:results"

_LISTED = 400
_FINDINGS = 20
_REPEATERS_NAMED = 4
_LINKED_QUOTES = 2

_Disputes = Mapping[tuple[str, ResultRow | None], str]  # the conflict that a source's row is in


def pages(catalog: Catalog) -> Iterator[Page]:
    found = result_queries.all_datasets(catalog)
    for key, name, _ in found:
        title = f"Results - {name}.md"
        yield Page(results_page_id(key), "wiki/comparisons", title, "comparison.md.j2", partial(_dataset, key))
    if found:
        yield Page(ALL_RESULTS, "wiki", "All results.md", "comparisons.md.j2", _all_results)


def results_links(site: Site, dataset_keys: list[str]) -> list[Markdown]:
    """To the results of those that have a page."""
    pages = (results_page_id(key) for key in dataset_keys)
    return [site.link(page, "", show_label=False) for page in pages if site.target(page)]


def _dataset(key: str, site: Site) -> dict[str, object]:
    fact = About.RESULTS_ON.of(key)
    _, name, papers = site.ask(fact, result_queries.dataset_by_key, key)
    metrics = {
        comparison: site.ask(fact, compared, "all", comparison.id)
        for comparison in site.ask(fact, result_queries.comparisons_of_dataset, key)
    }
    tables = [(metric, found, table) for metric, found in metrics.items() for table in found.tables]
    tables.sort(key=lambda each: (not each[2].ranked, -each[2].papers))
    findings = site.ask(fact, newest_findings, key, _FINDINGS)
    conflicts = site.ask(About.TENSIONS.of(key), conflict_queries.unsettled_on_dataset, key)
    disputes = {(side.source, side.row): conflict.id for conflict in conflicts for side in conflict.sides}
    return {
        "dataset": name,
        "dataset_link": site.named(key, name),
        "papers": papers,
        "invented": any(site.outline(entry.source).invented for *_, table in tables for entry in table.entries),
        "tables": [
            _table(site, metric, table, disputes) | {"lower_is_better": found.lower_is_better}
            for metric, found, table in tables
        ],
        "findings": [
            {"date": day[:7], "paper": site.brief_link(source), "saying": site.said(source, saying)}
            for source, day, saying in findings
        ],
        "left_out": sum(found.left_out for found in metrics.values()),
        # A template that was edited when each metric had a page of its own reads these.
        "metric": ", ".join(comparison.metric for comparison in metrics),
        "lower_is_better": all(found.lower_is_better for found in metrics.values()),
        "others": [],
    }


def _table(site: Site, comparison: ComparisonRow, table: SettingTable, disputes: _Disputes) -> dict[str, object]:
    rows = [_row(site, table, entry, disputes.get((entry.source, entry.row))) for entry in table.entries]
    return {
        "metric": as_title(comparison.metric),
        "conditions": table.setting,
        "setting": ", ".join(filter(None, [comparison.metric, table.setting])),
        "ranked": table.ranked,
        "has_settings": any(row["setting"] for row in rows),
        "rows": rows,
    }


def _row(site: Site, table: SettingTable, entry: TableEntry, conflict: str | None) -> dict[str, object]:
    row = entry.row
    return {
        "method": row.method,
        "value": row.shown_value,
        "is_best": table.ranked and row.amount == table.entries[0].row.amount,
        "setting": table.further_conditions(entry),
        "own": row.own,
        "copied": row.copied,
        # Where no row is known to be the paper's own, rules can't tell that the others are baselines.
        "is_baseline": row.comparison is not None
        or site.ask(About.SOURCE.of(entry.source), result_queries.has_own_result, entry.source),
        "paper": site.brief_link(entry.source),
        "date": entry.day[:7],
        "repeated_by": [site.brief_link(source_id) for source_id in entry.repeated_by[:_REPEATERS_NAMED]],
        "more_repeaters": len(entry.repeated_by[_REPEATERS_NAMED:]),
        "conflict": site.link(conflict, "disputed") if conflict and site.target(conflict) else None,
        "evidence": site.evidence_links(entry.source, row.evidence[:_LINKED_QUOTES]),
    }


def _all_results(site: Site) -> dict[str, object]:
    listed = site.ask(ALWAYS, result_queries.largest_datasets, _LISTED)
    datasets = {name: [site.link(results_page_id(key), f"{papers} papers")] for key, name, papers in listed}
    return {"datasets": datasets, "unlisted": site.ask(ALWAYS, result_queries.dataset_count) - len(listed)}
