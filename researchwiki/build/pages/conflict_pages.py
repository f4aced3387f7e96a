"""A case file for each disagreement, and `contradictions.md`, which lists them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from researchwiki.build.pages.site import Page, Site
from researchwiki.build.pages.wanted_papers import describe_work
from researchwiki.domain.document import CELL_SEPARATOR
from researchwiki.domain.record import Evidence
from researchwiki.graph.citations import citation_queries
from researchwiki.graph.concepts.concept_names import mention_pattern
from researchwiki.graph.conflicts import conflict_queries
from researchwiki.graph.conflicts.case_file_ticks import CHOICES
from researchwiki.graph.conflicts.conflict_queries import stored_conflict
from researchwiki.graph.conflicts.detection import UNSETTLED, CaseSide, ConflictCase
from researchwiki.graph.conflicts.differences import differences
from researchwiki.graph.results.comparisons import comparison_id
from researchwiki.render.markdown import Markdown, cell, escape
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import ALWAYS, About
from researchwiki.store.source_table import has_sources
from researchwiki.text.plain import shortened

CONTRADICTIONS = "page:contradictions"
STATUS_WORDS = {
    "open": "open",
    "deferred": "deferred",
    "agree": "they agree",
    "not_comparable": "not comparable",
    "dismissed": "dismissed",
    "ruled": "your ruling",
}

_LISTED = {"open": 50, "deferred": 15, "settled": 15}
_WORKS = 5
_ONLY_SHARED = 2  # papers of one field share many citations that settle nothing
_TENSIONS = 8
_LONGEST_QUOTE = 600


def pages(catalog: Catalog) -> Iterator[Page]:
    if has_sources(catalog):
        yield Page(CONTRADICTIONS, "wiki", "contradictions.md", "contradictions.md.j2", _contradictions)
    for page_id, title in conflict_queries.published_titles(catalog).items():
        yield Page(page_id, "wiki/conflicts", f"Conflict - {title}.md", "conflict.md.j2", partial(_case, page_id))


def in_brief(site: Site, conflict: ConflictCase) -> Markdown:
    """The first two sides that disagree, each with its paper and its evidence."""
    sides = [conflict.sides[place] for place in conflict.pairs[0]]
    first, second = (
        f"{f'**{escape(side.row.value)}** in' if side.row else f'“{escape(shortened(side.text, 240))}” in'} "
        f"{site.brief_link(side.source)} {site.evidence_links(side.source, side.evidence[:1])}"
        for side in sides
    )
    metric = f"{escape(sides[0].row.metric)} of " if sides[0].row else ""
    return Markdown(f"{metric}{first}, but {second}")


def tensions(site: Site, keys: list[str]) -> list[Markdown]:
    """The unsettled conflicts over the numbers of a method or a dataset, which is given by its names' keys."""
    if site.is_manual:
        return []
    facts = [About.TENSIONS.of(key) for key in keys]
    found = site.ask(facts, conflict_queries.newest_unsettled_about, keys, _TENSIONS)
    return [Markdown(f"{site.link(conflict.id, conflict.title)}: {in_brief(site, conflict)}") for conflict in found]


def new_conflicts(site: Site, day: str) -> list[Markdown]:
    """The disagreements that a day's sources brought."""
    titles = site.ask(About.NEW_CONFLICTS.of(day), conflict_queries.titles_new_on, day, _LISTED["open"])
    return [site.link(page_id, title) for page_id, title in titles.items() if site.target(page_id)]


def _case(page_id: str, site: Site) -> dict[str, object]:
    fact = About.CONFLICT.of(page_id.partition(":")[2])
    conflict = site.ask(fact, stored_conflict, page_id)
    results = dict.fromkeys(comparison_id(s.row.dataset_key, s.row.metric_key) for s in conflict.sides if s.row)
    return {
        "conflict": conflict,
        "invented": any(site.outline(source_id).invented for source_id in conflict.sources),
        "in_brief": in_brief(site, conflict),
        "papers": [site.brief_link(source_id) for source_id in conflict.sources],
        "aspects": _side_by_side(site, conflict),
        "differences": [
            {"aspect": aspect, "sides": [(site.brief_link(source), value) for source, value in values.items()]}
            for aspect, values in site.ask(fact, differences, conflict).items()
        ],
        "remarks": [
            {
                "paper": site.brief_link(source_id),
                "quote": remark.quote,
                "evidence": site.evidence_links(source_id, (remark,)),
            }
            for source_id, remark in dict.fromkeys((s.source, s.row.remark) for s in conflict.sides if s.row)
            if remark
        ],
        "results": [site.link(page, "", show_label=False) for page in results if site.target(page)],
        "missing": _missing_works(site, conflict),
        "choices": [{"label": label, "ticked": tick == conflict.status} for tick, label in CHOICES.items()],
        "ruling": Markdown(conflict.ruling),
    }


def _side_by_side(site: Site, conflict: ConflictCase) -> dict[str, list[Markdown]]:
    aspects: dict[str, Callable[[CaseSide], Iterable[str]]] = {
        "Date": lambda side: [side.date[:7]],
        "Claim": lambda side: [
            f"{side.row.metric}: {side.row.value}" if side.row else shortened(side.text, _LONGEST_QUOTE)
        ],
        "Method": lambda side: [_method(site, side)],
        "Quote": _quotes,
        "Table": lambda side: [shortened(item.caption, 200) for item in side.evidence],
        "Statistics": lambda side: [text for _, text in side.claim.statistics] if side.claim else [],
        "Evidence": lambda side: [site.evidence_links(side.source, side.evidence)],
    }

    def column(describe: Callable[[CaseSide], Iterable[str]], source_id: str) -> Markdown:
        lines = (line for side in conflict.sides if side.source == source_id for line in describe(side) if line)
        return Markdown("<br>".join(dict.fromkeys(map(cell, lines))))

    rows = {name: [column(describe, source) for source in conflict.sources] for name, describe in aspects.items()}
    return {name: cells for name, cells in rows.items() if any(cells)}


def _method(site: Site, side: CaseSide) -> str:
    if row := side.row:
        return ", ".join(filter(None, [row.method, row.setting, "its own method" if row.own else "as a baseline"]))
    record = site.record(side.source)
    built = record.under("architecture") if record else []
    return site.cited(side.source, shortened(built[0].text, _LONGEST_QUOTE), built[0].evidence) if built else ""


def _quotes(side: CaseSide) -> Iterator[str]:
    """A row of a table tells little, so the sentence that gives its number stands before it."""
    for item in (*(side.claim.evidence if side.claim else ()), *side.evidence):
        if item.quote != side.text:
            yield shortened(_labelled(item, side) if item.header else f"“{item.quote}”", _LONGEST_QUOTE)


def _labelled(row: Evidence, side: CaseSide) -> str:
    """The cells that name the row, and the one with the value, each after its column's name."""
    cells = zip(row.header, row.quote.split(CELL_SEPARATOR), strict=False)
    shown = (
        f"{column}: {text}" if column else text
        for place, (column, text) in enumerate(cells)
        if not side.row or not place or side.row.value in text or any(map(str.isalpha, text))
    )
    return " · ".join(shown)


def _missing_works(site: Site, conflict: ConflictCase) -> list[dict[str, object]]:
    """Works that may settle it: those named for the method or the dataset, then those that several sides cite."""
    row = conflict.sides[0].row
    named = mention_pattern([row.method, row.dataset]) if row else None
    citers: Counter[str] = Counter()
    on_point = set()
    for source_id in conflict.sources:
        entries = site.ask(About.EDGES.of(source_id), citation_queries.missing_works_of, source_id)
        citers.update(entries.keys())
        on_point |= {work for work, text in entries.items() if named and named.search(text)}
    ranked = sorted((work not in on_point, -n, work) for work, n in citers.items() if n > 1 or work in on_point)
    shown = ranked[: min(_WORKS, len(on_point) + _ONLY_SHARED)]
    return [describe_work(_entries(site, conflict, work)) for _, _, work in shown]


def _entries(site: Site, conflict: ConflictCase, work: str) -> list[str]:
    return [
        text
        for source_id in conflict.sources
        for text in site.ask(About.SOURCE.of(source_id), citation_queries.entries_for_work, source_id, work)
    ]


def _contradictions(site: Site) -> dict[str, object]:
    counts = site.ask(ALWAYS, conflict_queries.count_by_status)
    statuses = {
        "open": ["open"],
        "deferred": ["deferred"],
        "settled": [status for status in STATUS_WORDS if status not in UNSETTLED],
    }
    groups = {}
    for name, among in statuses.items():
        cases = [
            {"link": site.link(case.id, case.title), "brief": in_brief(site, case), "status": STATUS_WORDS[case.status]}
            for case in site.ask(ALWAYS, conflict_queries.newest_conflicts, among, _LISTED[name])
        ]
        groups[name] = {"cases": cases, "unlisted": sum(counts.get(status, 0) for status in among) - len(cases)}
    return {"groups": groups, "proposed": counts.get("proposed", 0)}
