"""A case file for each disagreement, and `contradictions.md`, which lists them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from researchwiki.build.pages.result_pages import results_links
from researchwiki.build.pages.site import Page, Site
from researchwiki.build.pages.wanted_papers import describe_work
from researchwiki.graph.citations import citation_queries
from researchwiki.graph.concepts.concept_names import mention_pattern
from researchwiki.graph.conflicts import conflict_queries
from researchwiki.graph.conflicts.case_file_ticks import CHOICES
from researchwiki.graph.conflicts.conflict_queries import stored_conflict
from researchwiki.graph.conflicts.detection import UNSETTLED, CaseSide, ConflictCase
from researchwiki.graph.conflicts.differences import differences, quotes_of, setups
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
    if not (row := sides[0].row):
        return Markdown(f"{first}, but {second}")
    whose = "" if _subject(conflict) == conflict.title else f"{_subject(conflict)} has "
    return Markdown(f"{escape(f'{whose}{row.metric}')} of {first}, but {second}")


def _subject(conflict: ConflictCase) -> str:
    """Of the first two numbers that disagree."""
    row = conflict.sides[conflict.pairs[0][0]].row
    return f"{row.method} on {row.dataset}" if row else ""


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
    results = dict.fromkeys(side.row.dataset_key for side in conflict.sides if side.row)
    return {
        "conflict": conflict,
        "invented": any(site.outline(source_id).invented for source_id in conflict.sources),
        "subject": conflict.title if conflict.title == _subject(conflict) else "",
        "in_brief": in_brief(site, conflict),
        "papers": [site.brief_link(source_id) for source_id in conflict.sources],
        "aspects": _side_by_side(site, conflict),
        "differences": [
            {"aspect": aspect, "sides": [(site.brief_link(source), value) for source, value in values.items()]}
            for aspect, values in differences(conflict).items()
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
        "results": results_links(site, list(results)),
        "missing": _missing_works(site, conflict),
        "choices": [{"label": label, "ticked": tick == conflict.status} for tick, label in CHOICES.items()],
        "ruling": Markdown(conflict.ruling),
    }


def _side_by_side(site: Site, conflict: ConflictCase) -> dict[str, list[Markdown]]:
    """A line for each thing in dispute, then the set-ups, then the papers' words on the first of those things."""

    def line(describe: Callable[[CaseSide], Iterable[str]], sides: Sequence[CaseSide]) -> list[Markdown]:
        said = [(side.source, cell(text)) for side in sides for text in describe(side) if text]
        columns = (dict.fromkeys(text for whose, text in said if whose == source) for source in conflict.sources)
        return [Markdown("<br>".join(column)) for column in columns]

    def stated(side: CaseSide) -> list[str]:
        text = escape(side.row.shown_value if side.row else shortened(side.text, _LONGEST_QUOTE))
        return [Markdown(f"{text} {site.evidence_links(side.source, side.evidence[:2])}")]

    things: dict[tuple[str, ...], list[CaseSide]] = {}
    for side in conflict.sides:
        row = side.row
        things.setdefault((row.dataset_key, row.metric_key, row.method_key) if row else (), []).append(side)
    first = next(iter(things.values()))
    lines = {
        "Date": line(lambda side: [side.date[:7]], conflict.sides),
        **{_thing(sides[0]): line(stated, sides) for sides in things.values()},
        **{aspect: list(map(cell, values.values())) for aspect, values in setups(conflict).items()},
        "Method": line(partial(_method, site), first),
        "Quote": line(_quotes, first),
        "Table": line(lambda side: [shortened(item.caption, 300) for item in side.evidence], conflict.sides),
        "Statistics": line(lambda side: [text for _, text in side.claim.statistics] if side.claim else [], first),
    }
    return {cell(name): cells for name, cells in lines.items() if any(cells)}


def _thing(side: CaseSide) -> str:
    return f"{side.row.method} on {side.row.dataset}, {side.row.metric}" if side.row else "Claim"


def _method(site: Site, side: CaseSide) -> list[Markdown]:
    record = None if side.row else site.record(side.source)
    built = record.under("architecture")[:1] if record else []
    return [site.cited(side.source, shortened(claim.text, _LONGEST_QUOTE), claim.evidence) for claim in built]


def _quotes(side: CaseSide) -> list[str]:
    return [shortened(quote, _LONGEST_QUOTE) for quote in quotes_of(side) if quote != f"“{side.text}”"]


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
