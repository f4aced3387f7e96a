"""The pages about the wiki as a whole. Each stays short at any size, and none reads today's date."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple
from urllib.parse import quote_plus

from researchwiki.link import entries
from researchwiki.link.explanations import SYNTHESIS
from researchwiki.render.markdown import Markdown
from researchwiki.render.pages.concepts import ENTITY_KINDS, MENTIONS, concept_link, explanation, introduction
from researchwiki.render.pages.connections import concepts_of
from researchwiki.render.pages.questions import unanswered_questions
from researchwiki.render.site import ALWAYS, Page, Site
from researchwiki.store.catalog import Catalog

_THEMES = 10
_ALWAYS_A_THEME = 12  # papers; in a small wiki, any shared concept is a theme
_SYNTHESISED = 6
_ENTITIES = 12
_THIS_WEEK = 8
_MOST_CITED = 6
_QUESTIONS = 40
_WANTED = 50
_SPELLINGS_READ = 50  # entries of one wanted work that are searched for its title and identifier
_LISTED_CONCEPTS = 500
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
    yield Page("page:wanted", "wiki", "Wanted papers.md", "wanted.md.j2", _wanted)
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


def _synthesis(site: Site) -> dict[str, object]:
    cited = site.rows(ALWAYS, "SELECT source, papers FROM cited ORDER BY papers DESC, source LIMIT ?", _MOST_CITED)
    threads, used = [], set()
    for theme in themes(site, _SYNTHESISED):
        by_source = {row[0]: row for row in _central(site, theme.id)[::-1] if row[1] not in used}
        central = sorted(list(by_source.values())[-3:], key=lambda row: (row[2], row[0]))
        used |= {saying for _, saying, _ in central}
        steps = [
            {"date": day[:7], "link": site.source_link(source_id, short=True), "saying": site.said(source_id, saying)}
            for source_id, saying, day in central
        ]
        threads += [{"concept": theme, "steps": steps}] if steps else []
    return {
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
    return {
        "groups": [
            {"concept": concept and concept_link(site, concept), "questions": groups[concept]}
            for concept in sorted(groups, key=lambda concept: (not concept, concept))
        ],
        "unanswered": unanswered_questions(site),
        "unlisted": site.rows(ALWAYS, "SELECT count(*) FROM questions")[0][0] - len(rows),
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


def _wanted(site: Site) -> dict[str, object]:
    rows = site.rows(ALWAYS, "SELECT work, papers FROM wanted ORDER BY papers DESC, work LIMIT ?", _WANTED)
    works: dict[object, dict[str, object]] = {}
    for work, papers in rows:
        described = _wanted_work(site, work)
        # Entries may give one identifier under two titles.
        works.setdefault(described["url"] or work, described | {"papers": papers})
    return {"works": list(works.values())}


def _wanted_work(site: Site, work: str) -> dict[str, object]:
    rows = site.rows(
        ALWAYS,
        "SELECT source, text FROM bibliography WHERE work = ? ORDER BY source, position LIMIT ?",
        work,
        _SPELLINGS_READ,
    )
    titles = Counter(filter(None, (entries.guess_title(text) for _, text in rows)))
    ids = Counter(found for _, text in rows for found in entries.identifiers(text))
    # An arXiv id brings the full text, and a DOI may not.
    best = min(ids, key=lambda found: (not found.startswith("arxiv:"), -ids[found], found), default="")
    url = best.replace("arxiv:", "https://arxiv.org/abs/", 1).replace("doi:", "https://doi.org/", 1)
    title = titles.most_common(1)[0][0] if titles else rows[0][1][:200]
    citing = list(dict.fromkeys(source_id for source_id, _ in rows))
    return {
        "title": title,
        "url": url,
        "search_url": f"https://scholar.google.com/scholar?q={quote_plus(title)}",
        "cited_by": [site.source_link(source_id, short=True) for source_id in citing[:2]],
    }
