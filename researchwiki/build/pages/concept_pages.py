"""Concept and entity pages, and for each the map and the listings of its papers."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from researchwiki.build.pages.concept_papers import paper_list
from researchwiki.build.pages.conflict_pages import tensions
from researchwiki.build.pages.connections import concepts_of
from researchwiki.build.pages.explained import explanation
from researchwiki.build.pages.result_pages import results_links
from researchwiki.build.pages.site import Page, Site
from researchwiki.graph.concepts import concept_queries
from researchwiki.graph.concepts.concept_queries import ENTITY_KINDS, DatedMention, keys_meaning
from researchwiki.hashing import digest
from researchwiki.render.markdown import Markdown, escape
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import About

_SHOWN = 40
_RELATED = 8
_LISTING_LENGTH = 400


def pages(catalog: Catalog) -> Iterator[Page]:
    touched = catalog.touched(About.MEMBERS)
    for concept, name, kind, papers in concept_queries.all_concepts(catalog):
        folder = "wiki/entities" if kind in ENTITY_KINDS else "wiki/concepts"
        yield Page(concept, folder, f"{name}.md", "concept.md.j2", partial(_context, concept))
        for part in _parts(papers):
            page_id = _listing_id(concept, part)
            if concept in touched:
                catalog.observe(About.LISTING.of(page_id), digest(*_listed(catalog, concept, part)))
            title = f"Papers on {name}{f', part {part}' if part > 1 else ''}.md"
            yield Page(page_id, "wiki/listings", title, "concept-listing.md.j2", partial(_listing, concept, part))


def concept_link(site: Site, concept: str) -> Markdown:
    """Reads the concept's name only when the reader has deleted its page, so more papers change no link."""
    if site.target(concept):
        return site.link(concept, "", show_label=False)
    return escape(site.ask(About.MEMBERS.of(concept), concept_queries.concept_by_id, concept).name)


def introduction(site: Site, concept: str) -> dict[str, object]:
    found = site.ask(About.MEMBERS.of(concept), concept_queries.introduction_of, concept)
    if found is None:
        return {"saying": "", "source": "", "defines": False}
    source, saying, defines = found
    return {"saying": site.said(source, saying), "source": site.source_link(source, short=True), "defines": defines}


def shown_mention(site: Site, mention: DatedMention) -> dict[str, str]:
    return {
        "date": mention.day[:7],
        "link": site.source_link(mention.source, short=True),
        "saying": site.said(mention.source, mention.saying),
    }


def _context(concept: str, site: Site) -> dict[str, object]:
    members = About.MEMBERS.of(concept)
    _, name, kind, papers = site.ask(members, concept_queries.concept_by_id, concept)
    aliases = site.ask(members, concept_queries.aliases_of, concept)
    keys = sorted(site.ask(members, keys_meaning, concept))
    mentions = site.ask(members, concept_queries.newest_mentions, concept, _SHOWN)
    file_name = (site.target(concept) or "").rpartition("/")[2]
    return {
        "name": name,
        "kind": kind,
        "is_entity": kind in ENTITY_KINDS,
        "aliases": [alias for alias in (name, *aliases) if alias.casefold() != file_name.casefold()],
        "ontology_ids": site.ask(members, concept_queries.ontology_ids_of, concept),
        "papers": papers,
        "invented": any(site.outline(mention.source).invented for mention in mentions),
        "introduction": introduction(site, concept),
        "explanation": explanation(site, concept),
        **paper_list(site, concept, _SHOWN),
        "listings": [site.link(_listing_id(concept, part), f"part {part}") for part in _parts(papers)],
        "results": results_links(site, keys),
        "tensions": tensions(site, keys),
        "related": _related(site, concept, mentions),
        "map": site.link(f"map:{concept}", "Map of its papers") if site.target(f"map:{concept}") else None,
    }


def _related(site: Site, concept: str, mentions: list[DatedMention]) -> list[Markdown]:
    """The concepts that most of the shown papers share, and among equals those that they make most of."""
    shared: Counter[str] = Counter()
    ranks: Counter[str] = Counter()
    for mention in mentions:
        for rank, other in enumerate(concepts_of(site, mention.source)):
            shared[other] += 1
            ranks[other] += rank
    del shared[concept]
    ranked = sorted(shared, key=lambda other: (-shared[other], ranks[other], other))[:_RELATED]
    often = [other for other in ranked if shared[other] > 1]
    return [concept_link(site, other) for other in often or ranked[:3]]


def _parts(papers: int) -> range:
    return range(1, (papers - 1) // _LISTING_LENGTH + 2) if papers > _SHOWN else range(0)


def _listing_id(concept: str, part: int) -> str:
    return f"listing-{part}:{concept}"


def _listed(catalog: Catalog, concept: str, part: int) -> list[str]:
    """In the order of arrival, so that a new paper changes the last part only."""
    offset = (part - 1) * _LISTING_LENGTH
    return concept_queries.members_by_arrival(catalog, concept, limit=_LISTING_LENGTH, offset=offset)


def _listing(concept: str, part: int, site: Site) -> dict[str, object]:
    listed = site.ask(About.LISTING.of(_listing_id(concept, part)), _listed, concept, part)
    return {"concept": concept_link(site, concept), "sources": [site.source_link(source) for source in listed[::-1]]}
