"""The pages about the wiki as a whole. Each stays short at any size, and none reads today's date."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple
from urllib.parse import quote_plus

from researchwiki.build.pages.concept_pages import concept_link, introduction, shown_mention
from researchwiki.build.pages.connections import concepts_of
from researchwiki.build.pages.explained import explanation
from researchwiki.build.pages.question_pages import unanswered_questions
from researchwiki.build.pages.result_pages import results_links
from researchwiki.build.pages.site import Page, Site
from researchwiki.build.pages.wanted_papers import wanted_works
from researchwiki.graph import gist_queries
from researchwiki.graph.citations import citation_queries
from researchwiki.graph.concepts import concept_queries
from researchwiki.graph.concepts.concept_queries import ConceptRow, DatedMention
from researchwiki.graph.concepts.explanations import OVERVIEW, SYNTHESIS
from researchwiki.graph.explanations.subjects import Subject, reading_order
from researchwiki.graph.results.gaps import Gap, find_gaps
from researchwiki.render.markdown import Markdown
from researchwiki.store import listings
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import ALWAYS, About
from researchwiki.store.source_table import has_sources, source_count

_THEMES = 10
_ALWAYS_A_THEME = 12  # papers; in a small wiki, any shared concept is a theme
_TO_READ = 3  # papers of a theme
_SYNTHESISED = 6
_CENTRAL = 8  # mentions of a theme that its thread is chosen from
_TOPICS = 12
_A_TOPIC = 8  # claims
_ENTITIES = 12
_THIS_WEEK = 8
_MOST_CITED = 6
_QUESTIONS = 40
_LISTED_CONCEPTS = 500
_ARXIV_SEARCH = "https://arxiv.org/search/?searchtype=all&query="
_KIND_HEADINGS = {
    "concept": "Concepts",
    "method": "Methods",
    "model": "Models",
    "dataset": "Datasets",
    "metric": "Metrics",
    "lab": "Labs",
}


class Sized(NamedTuple):
    id: str
    link: Markdown
    papers: int


def pages(catalog: Catalog) -> Iterator[Page]:
    if not has_sources(catalog):
        return
    yield Page(OVERVIEW, "wiki", "overview.md", "overview.md.j2", _overview)
    yield Page(SYNTHESIS, "wiki", "synthesis.md", "synthesis.md.j2", _synthesis)
    yield Page("page:open-questions", "wiki", "open-questions.md", "open-questions.md.j2", _open_questions)
    yield Page("page:concepts", "wiki", "All concepts.md", "concepts.md.j2", _all_concepts)
    yield Page("page:wanted", "wiki", "Wanted papers.md", "wanted.md.j2", wanted_works)
    yield Page("page:views", "wiki", "Research papers.base", "papers.base.j2", lambda _: {})


def themes(site: Site, limit: int = _THEMES) -> list[Sized]:
    most = _most_for_a_theme(site)
    return _linked(site, site.ask(ALWAYS, concept_queries.largest_themes, limit, most_papers=most))


def _most_for_a_theme(site: Site) -> int:
    """What over a third of the sources name is the wiki's field, and tells none of them apart."""
    return max(site.ask(ALWAYS, source_count) // 3, _ALWAYS_A_THEME)


def _sized(site: Site, concept: str, papers: int) -> Sized:
    return Sized(concept, concept_link(site, concept), papers)


def _linked(site: Site, concepts: list[ConceptRow]) -> list[Sized]:
    return [_sized(site, concept.id, concept.papers) for concept in concepts]


def _paper(site: Site, source_id: str) -> dict[str, object]:
    opening = site.ask(About.SOURCE.of(source_id), gist_queries.tldr_opening, source_id)
    gist = site.said(source_id, opening) if opening else Markdown()
    return {"link": site.source_link(source_id, short=True), "gist": gist}


def _theme(site: Site, theme: Sized) -> dict[str, object]:
    reading = site.ask(ALWAYS, reading_order, Subject(theme.id, "all", "", theme.id), _TO_READ)
    links = [site.source_link(source_id, short=True) for source_id in reading]
    return {"concept": theme, "reading": links, **introduction(site, theme.id)}


def _overview(site: Site) -> dict[str, object]:
    total = site.ask(ALWAYS, source_count)
    (newest,) = site.ask(ALWAYS, listings.count_by_day, limit=1)
    start = str(date.fromisoformat(newest) - timedelta(days=6))
    week = site.ask(ALWAYS, listings.added_since, start)
    is_first_week = len(week) == total  # when the week would only repeat the themes
    busiest = {} if is_first_week else site.ask(ALWAYS, concept_queries.busiest_since, start, _THIS_WEEK)
    new_concepts = [] if is_first_week else site.ask(ALWAYS, concept_queries.largest_new_since, start, _ENTITIES)
    return {
        "topic": site.settings.topic,
        "total": total,
        "explanation": None if site.is_manual else explanation(site, OVERVIEW),
        "themes": [_theme(site, theme) for theme in themes(site)],
        "entities": _linked(site, site.ask(ALWAYS, concept_queries.largest_entities, _ENTITIES)),
        "week_end": newest,
        "week_total": len(week),
        "week": [_paper(site, source_id) for source_id in week[:_THIS_WEEK]],
        "busiest": [_sized(site, concept, papers) for concept, papers in busiest.items()],
        "new_concepts": _linked(site, new_concepts),
    }


def _thread(site: Site, theme: Sized, mentions: list[DatedMention]) -> dict[str, object]:
    return {"concept": theme, "steps": [shown_mention(site, mention) for mention in mentions]}


def _by_topic(site: Site) -> dict[str, object]:
    """The claims alone, for a reader who draws the conclusions."""
    threads = [
        _thread(site, theme, site.ask(About.MEMBERS.of(theme.id), concept_queries.newest_mentions, theme.id, _A_TOPIC))
        for theme in themes(site, _TOPICS)
    ]
    return {"manual": True, "explanation": None, "foundations": [], "threads": threads}


def _synthesis(site: Site) -> dict[str, object]:
    if site.is_manual:
        return _by_topic(site)
    cited = site.ask(ALWAYS, citation_queries.most_cited, _MOST_CITED)
    threads, used = [], set()
    for theme in themes(site, _SYNTHESISED):
        mentions = site.ask(About.MEMBERS.of(theme.id), concept_queries.central_mentions, theme.id, _CENTRAL)
        by_source = {mention.source: mention for mention in reversed(mentions) if mention.saying not in used}
        central = sorted(list(by_source.values())[-3:], key=lambda mention: (mention.day, mention.source))
        used |= {mention.saying for mention in central}
        if central:
            threads.append(_thread(site, theme, central))
    return {
        "manual": False,
        "explanation": explanation(site, SYNTHESIS),
        "foundations": [{"cited_by": papers, **_paper(site, source_id)} for source_id, papers in cited.items()],
        "threads": threads,
    }


def _open_questions(site: Site) -> dict[str, object]:
    questions = site.ask(ALWAYS, gist_queries.newest_questions, _QUESTIONS)
    most = _most_for_a_theme(site)
    too_broad = site.ask(ALWAYS, concept_queries.largest_concepts, _LISTED_CONCEPTS, more_papers_than=most)
    # A question goes under the first of its paper's main concepts that another paper here has too.
    field = {concept.id for concept in too_broad}
    concepts = {
        source_id: [concept for concept in concepts_of(site, source_id) if concept not in field][:3]
        for source_id, _ in questions
    }
    askers = Counter(concept for own in concepts.values() for concept in own)
    groups: dict[str, list[dict[str, Markdown]]] = {}
    for source_id, saying in questions:
        concept = next((concept for concept in concepts[source_id] if askers[concept] > 1), "")
        question = {"link": site.source_link(source_id, short=True), "saying": site.said(source_id, saying)}
        groups.setdefault(concept, []).append(question)
    return {
        "gaps": [_gap(site, gap) for gap in site.ask(ALWAYS, find_gaps)] if site.settings.on_request.gaps else [],
        "groups": [
            {"concept": concept and concept_link(site, concept), "questions": groups[concept]}
            for concept in sorted(groups, key=lambda concept: (not concept, concept))
        ],
        "unanswered": unanswered_questions(site),
        "unlisted": site.ask(ALWAYS, gist_queries.question_count) - len(questions),
    }


def _gap(site: Site, gap: Gap) -> dict[str, object]:
    return {
        "method": _sized(site, gap.method.concept, len(gap.method.sources)),
        "dataset": _sized(site, gap.dataset.concept, len(gap.dataset.sources)),
        "bridge": concept_link(site, gap.bridge.concept),
        "together": gap.together,
        "search_url": f"{_ARXIV_SEARCH}{quote_plus(f'{gap.method.name} {gap.dataset.name}')}",
        "results": next(iter(results_links(site, gap.dataset.keys)), None),
    }


def _all_concepts(site: Site) -> dict[str, object]:
    listed = site.ask(ALWAYS, concept_queries.largest_concepts, _LISTED_CONCEPTS)
    kinds: dict[str, list[Sized]] = {heading: [] for heading in _KIND_HEADINGS.values()}
    for concept in listed:
        kinds[_KIND_HEADINGS[concept.kind]].append(_sized(site, concept.id, concept.papers))
    return {
        "kinds": kinds,
        "total": site.ask(ALWAYS, concept_queries.concept_count),
        "listed": len(listed),
        "views": site.link("page:views", "the table of concepts"),
    }
