"""The pages about the wiki as a whole. Each stays short at any size, and none reads today's date."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple
from urllib.parse import quote_plus

from researchwiki.build.pages.concept_pages import (
    ENTITY_KINDS,
    MENTIONS,
    concept_link,
    explanation,
    introduction,
    newest_mentions,
)
from researchwiki.build.pages.conflict_pages import CONTRADICTIONS
from researchwiki.build.pages.connections import concepts_of
from researchwiki.build.pages.result_pages import ALL_RESULTS, comparisons_on
from researchwiki.build.pages.shared_claims import SHARED_CLAIMS
from researchwiki.build.pages.site import Page, Site
from researchwiki.build.pages.unanswered_questions import unanswered_questions
from researchwiki.build.pages.wanted_papers import wanted_works
from researchwiki.graph.concepts.explanations import SYNTHESIS
from researchwiki.graph.results.gaps import Gap, find_gaps
from researchwiki.render.markdown import Markdown
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import ALWAYS

_THEMES = 10
_ALWAYS_A_THEME = 12  # papers; in a small wiki, any shared concept is a theme
_SYNTHESISED = 6
_TOPICS = 12
_A_TOPIC = 8  # claims
_ENTITIES = 12
_THIS_WEEK = 8
_MOST_CITED = 6
_QUESTIONS = 40
_LISTED_CONCEPTS = 500
_ARXIV_SEARCH = "https://arxiv.org/search/?searchtype=all&query="
_IS_ENTITY = f"kind IN {ENTITY_KINDS}"
_KIND_HEADINGS = {
    "concept": "Concepts",
    "method": "Methods",
    "model": "Models",
    "dataset": "Datasets",
    "metric": "Metrics",
    "lab": "Labs",
}
NAVIGATION = {
    "page:overview": "Overview",
    SYNTHESIS: "Synthesis",
    ALL_RESULTS: "Results",
    SHARED_CLAIMS: "Shared claims",
    CONTRADICTIONS: "Contradictions",
    "page:open-questions": "Open questions",
    "page:concepts": "All concepts",
    "page:wanted": "Wanted papers",
    "page:views": "Tables",
}


class Sized(NamedTuple):
    id: str
    link: Markdown
    papers: int


def pages(catalog: Catalog) -> Iterator[Page]:
    if not catalog.value("SELECT 1 FROM sources"):
        return
    yield Page("page:overview", "wiki", "overview.md", "overview.md.j2", _overview)
    yield Page(SYNTHESIS, "wiki", "synthesis.md", "synthesis.md.j2", _synthesis)
    yield Page("page:open-questions", "wiki", "open-questions.md", "open-questions.md.j2", _open_questions)
    yield Page("page:concepts", "wiki", "All concepts.md", "concepts.md.j2", _all_concepts)
    yield Page("page:wanted", "wiki", "Wanted papers.md", "wanted.md.j2", wanted_works)
    yield Page("page:views", "wiki", "Research papers.base", "papers.base.j2", lambda _: {})


def themes(site: Site, limit: int = _THEMES) -> list[Sized]:
    return _largest(site, f"NOT {_IS_ENTITY} AND papers <= ?", limit, _most_for_a_theme(site))


def _most_for_a_theme(site: Site) -> int:
    """What over a third of the sources name is the wiki's field, and tells none of them apart."""
    ((total,),) = site.rows(ALWAYS, "SELECT count(*) FROM sources")
    return max(int(total) // 3, _ALWAYS_A_THEME)


def _largest(site: Site, condition: str, limit: int, *values: object) -> list[Sized]:
    sql = f"SELECT id, papers FROM concepts WHERE scope = 'all' AND {condition} ORDER BY papers DESC, name, id LIMIT ?"
    return [Sized(id_, concept_link(site, id_), papers) for id_, papers in site.rows(ALWAYS, sql, *values, limit)]


def _paper(site: Site, source_id: str) -> dict[str, object]:
    return {"link": site.source_link(source_id, short=True), "gist": site.gist(source_id)}


def _overview(site: Site) -> dict[str, object]:
    ((total, newest),) = site.rows(ALWAYS, "SELECT count(*), max(added) FROM sources")
    start = str(date.fromisoformat(newest) - timedelta(days=6))
    week = site.rows(ALWAYS, "SELECT id FROM sources WHERE added >= ? ORDER BY added DESC, score DESC, id", start)
    busiest = site.rows(
        ALWAYS,
        "SELECT concept, count(DISTINCT source) AS papers FROM sources CROSS JOIN mentions ON source = id "
        "CROSS JOIN meanings ON scope = 'all' AND key = head WHERE added >= ? "
        "GROUP BY concept HAVING papers > 1 ORDER BY papers DESC, concept LIMIT ?",
        start,
        _THIS_WEEK,
    )
    is_first_week = len(week) == total  # when the week would only repeat the themes
    return {
        "topic": site.settings.topic,
        "total": total,
        "themes": [{"concept": theme, **introduction(site, theme.id)} for theme in themes(site)],
        "entities": _largest(site, _IS_ENTITY, _ENTITIES),
        "week_end": newest,
        "week_total": len(week),
        "week": [_paper(site, source_id) for (source_id,) in week[:_THIS_WEEK]],
        "busiest": [] if is_first_week else [Sized(id_, concept_link(site, id_), papers) for id_, papers in busiest],
        "new_concepts": [] if is_first_week else _largest(site, "since >= ?", _ENTITIES, start),
    }


def _central(site: Site, concept: str) -> list[tuple[str, str, str]]:
    """The source, saying and date of the papers that rank the concept highest among their own."""
    return site.rows(
        f"members:{concept}",
        f"SELECT source, saying, coalesce(published, added) AS day {MENTIONS} "
        "ORDER BY position / 3, day DESC, source, position LIMIT 8",
        concept,
    )


def _by_topic(site: Site) -> dict[str, object]:
    """The claims alone, for a reader who draws the conclusions."""
    threads = [
        {"concept": theme, "steps": [_step(site, *mention) for mention in newest_mentions(site, theme.id, _A_TOPIC)]}
        for theme in themes(site, _TOPICS)
    ]
    return {"manual": True, "explanation": None, "foundations": [], "threads": threads}


def _step(site: Site, source_id: str, day: str, saying: str) -> dict[str, object]:
    return {"date": day[:7], "link": site.source_link(source_id, short=True), "saying": site.said(source_id, saying)}


def _synthesis(site: Site) -> dict[str, object]:
    if site.settings.claims.synthesis == "manual":
        return _by_topic(site)
    cited = site.rows(ALWAYS, "SELECT source, papers FROM cited ORDER BY papers DESC, source LIMIT ?", _MOST_CITED)
    threads, used = [], set()
    for theme in themes(site, _SYNTHESISED):
        by_source = {row[0]: row for row in _central(site, theme.id)[::-1] if row[1] not in used}
        central = sorted(list(by_source.values())[-3:], key=lambda row: (row[2], row[0]))
        used |= {saying for _, saying, _ in central}
        steps = [_step(site, source_id, day, saying) for source_id, saying, day in central]
        threads += [{"concept": theme, "steps": steps}] if steps else []
    return {
        "manual": False,
        "explanation": explanation(site, SYNTHESIS),
        "foundations": [{"cited_by": papers, **_paper(site, source_id)} for source_id, papers in cited],
        "threads": threads,
    }


def _open_questions(site: Site) -> dict[str, object]:
    rows = site.rows(
        ALWAYS,
        "SELECT source, saying FROM sources CROSS JOIN questions ON source = id "
        "ORDER BY added DESC, published DESC, source, position LIMIT ?",
        _QUESTIONS,
    )
    # A question goes under the first of its paper's main concepts that another paper here has too.
    field = {broad.id for broad in _largest(site, "papers > ?", _LISTED_CONCEPTS, _most_for_a_theme(site))}
    concepts = {
        source_id: [concept for concept in concepts_of(site, source_id) if concept not in field][:3]
        for source_id, _ in rows
    }
    askers = Counter(concept for own in concepts.values() for concept in own)
    groups: dict[str, list[dict[str, Markdown]]] = {}
    for source_id, saying in rows:
        concept = next((concept for concept in concepts[source_id] if askers[concept] > 1), "")
        question = {"link": site.source_link(source_id, short=True), "saying": site.said(source_id, saying)}
        groups.setdefault(concept, []).append(question)
    is_manual = site.settings.claims.synthesis == "manual"
    return {
        "gaps": [] if is_manual else [_gap(site, gap) for gap in find_gaps(site.catalog(ALWAYS))],
        "groups": [
            {"concept": concept and concept_link(site, concept), "questions": groups[concept]}
            for concept in sorted(groups, key=lambda concept: (not concept, concept))
        ],
        "unanswered": unanswered_questions(site),
        "unlisted": site.rows(ALWAYS, "SELECT count(*) FROM questions")[0][0] - len(rows),
    }


def _gap(site: Site, gap: Gap) -> dict[str, object]:
    tables = [found for key in gap.dataset.keys for found in comparisons_on(site, key)]
    return {
        "method": Sized(gap.method.concept, concept_link(site, gap.method.concept), len(gap.method.sources)),
        "dataset": Sized(gap.dataset.concept, concept_link(site, gap.dataset.concept), len(gap.dataset.sources)),
        "bridge": concept_link(site, gap.bridge.concept),
        "together": gap.together,
        "search_url": f"{_ARXIV_SEARCH}{quote_plus(f'{gap.method.name} {gap.dataset.name}')}",
        "results": site.link(tables[0][0], "", show_label=False) if tables and site.target(tables[0][0]) else None,
    }


def _all_concepts(site: Site) -> dict[str, object]:
    rows = site.rows(
        ALWAYS,
        "SELECT id, kind, papers FROM concepts WHERE scope = 'all' ORDER BY papers DESC, name, id LIMIT ?",
        _LISTED_CONCEPTS,
    )
    kinds: dict[str, list[Sized]] = {heading: [] for heading in _KIND_HEADINGS.values()}
    for concept, kind, papers in rows:
        kinds[_KIND_HEADINGS[kind]].append(Sized(concept, concept_link(site, concept), papers))
    return {
        "kinds": kinds,
        "total": site.rows(ALWAYS, "SELECT count(*) FROM concepts WHERE scope = 'all'")[0][0],
        "listed": len(rows),
        "views": site.link("page:views", "the table of concepts"),
    }
