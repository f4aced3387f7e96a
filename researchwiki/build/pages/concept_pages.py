"""Concept and entity pages, and for each the map and the listings of its papers."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from researchwiki.build.pages.conflict_pages import tensions
from researchwiki.build.pages.connections import concepts_of
from researchwiki.build.pages.result_pages import comparisons_on
from researchwiki.build.pages.site import Page, Site
from researchwiki.graph.concepts.explanations import file_stem, load_explanation
from researchwiki.hashing import digest
from researchwiki.render.canvas import Card, concept_map
from researchwiki.render.markdown import Markdown, escape
from researchwiki.store.catalog import Catalog

ENTITY_KINDS = ("model", "dataset", "metric", "lab")

_SHOWN = 40
_RELATED = 8
_MAPPED = range(3, 13)  # a map needs this many papers, and shows no more
_LISTING_LENGTH = 400
MENTIONS = (
    "FROM meanings CROSS JOIN mentions ON head = key CROSS JOIN sources ON id = source "
    "WHERE scope = 'all' AND concept = ?"
)


class Mention(NamedTuple):
    source: str
    date: str
    saying: str


def pages(catalog: Catalog) -> Iterator[Page]:
    touched = catalog.touched("members")
    for concept, name, kind, papers in catalog.rows(
        "SELECT id, name, kind, papers FROM concepts WHERE scope = 'all' ORDER BY id"
    ):
        folder = "wiki/entities" if kind in ENTITY_KINDS else "wiki/concepts"
        yield Page(concept, folder, f"{name}.md", "concept.md.j2", partial(_context, concept))
        if papers >= _MAPPED.start:
            yield Page(f"map:{concept}", "wiki/maps", f"{name} map.canvas", "map.canvas.j2", partial(_map, concept))
        for part in _parts(papers):
            page_id = f"listing-{part}:{concept}"
            if concept in touched:
                catalog.observe(page_id, digest(*catalog.column(*_listing_query(concept, part))))
            title = f"Papers on {name}{f', part {part}' if part > 1 else ''}.md"
            yield Page(page_id, "wiki/listings", title, "concept-listing.md.j2", partial(_listing, concept, part))


def concept_link(site: Site, concept: str) -> Markdown:
    """Reads the concept's name only when the reader has deleted its page, so more papers change no link."""
    if site.target(concept):
        return site.link(concept, "", show_label=False)
    return escape(_describe(site, concept)[0])


def newest_mentions(site: Site, concept: str, limit: int) -> list[Mention]:
    rows = site.rows(
        f"members:{concept}",
        f"SELECT source, coalesce(published, added) AS day, head, min(position) {MENTIONS} "
        "GROUP BY source ORDER BY day DESC, source LIMIT ?",
        concept,
        limit,
    )
    saying = "SELECT saying FROM mentions WHERE source = ? AND head = ?"
    return [
        Mention(source, day[:7], site.rows(f"source:{source}", saying, source, head)[0][0])
        for source, day, head, _ in rows
    ]


def introduction(site: Site, concept: str) -> dict[str, object]:
    """A definition, or else a mention: from a paper that ranks the concept among its first, and the earliest such."""
    ((source, head, defined),) = site.rows(
        f"members:{concept}",
        f"SELECT source, head, defined {MENTIONS} "
        "ORDER BY NOT defined, position > 1, coalesce(published, added), source, position LIMIT 1",
        concept,
    )
    sql = "SELECT introduction FROM mentions WHERE source = ? AND head = ?"
    ((saying,),) = site.rows(f"source:{source}", sql, source, head)
    return {"saying": site.said(source, saying), "source": site.source_link(source, short=True), "defines": defined}


def explanation(site: Site, page_id: str) -> dict[str, object] | None:
    site.facts.add(f"explanation:{file_stem(page_id)}")
    stored = load_explanation(site.layout, page_id)
    if stored is None:
        return None
    sentences = []
    for sentence in stored.sentences:
        links = (site.evidence_links(cited.source, (cited.evidence,)) for cited in sentence.citations)
        papers = dict.fromkeys(site.source_link(cited.source, short=True) for cited in sentence.citations)
        sentences.append(Markdown(f"{escape(sentence.text)} ({', '.join(papers)}) {' '.join(dict.fromkeys(links))}"))
    return {"model": stored.model, "sentences": sentences}


def _describe(site: Site, concept: str) -> tuple[str, str, list[str], int]:
    ((name, kind, aliases, papers),) = site.rows(
        f"members:{concept}", "SELECT name, kind, aliases, papers FROM concepts WHERE scope = 'all' AND id = ?", concept
    )
    return name, kind, json.loads(aliases), papers


def _context(concept: str, site: Site) -> dict[str, object]:
    name, kind, aliases, papers = _describe(site, concept)
    mentions = newest_mentions(site, concept, _SHOWN)
    file_name = (site.target(concept) or "").rpartition("/")[2]
    sql = "SELECT key FROM meanings WHERE scope = 'all' AND concept = ? ORDER BY key"
    keys = [key for (key,) in site.rows(f"members:{concept}", sql, concept)]
    return {
        "name": name,
        "kind": kind,
        "is_entity": kind in ENTITY_KINDS,
        "aliases": [alias for alias in (name, *aliases) if alias.casefold() != file_name.casefold()],
        "papers": papers,
        "invented": any(site.outline(mention.source).invented for mention in mentions),
        "introduction": introduction(site, concept),
        "explanation": explanation(site, concept),
        "mentions": [
            {"date": date, "link": site.source_link(source, short=True), "saying": site.said(source, saying)}
            for source, date, saying in mentions
        ],
        "listings": [site.link(f"listing-{part}:{concept}", f"part {part}") for part in _parts(papers)],
        "results": [
            Markdown(f"{site.link(page_id, metric)} ({reporting})")
            for key in keys
            for page_id, metric, reporting in comparisons_on(site, key)[:_RELATED]
        ],
        "tensions": tensions(site, keys),
        "related": _related(site, concept, mentions),
        "map": site.link(f"map:{concept}", "Map of its papers") if site.target(f"map:{concept}") else None,
    }


def _related(site: Site, concept: str, mentions: list[Mention]) -> list[Markdown]:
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


def _map(concept: str, site: Site) -> dict[str, object]:
    mentions = newest_mentions(site, concept, _MAPPED[-1])[::-1]
    cards = [
        Card(source, f"**{site.source_link(source, short=True)}** · {escape(date)}\n\n{site.said(source, saying)}")
        for source, date, saying in mentions
    ]
    shown = {card.id for card in cards}
    edges = [
        (card.id, target, kind)
        for card in cards
        for target, kind in site.rows(
            f"edges:{card.id}", "SELECT target, type FROM edges WHERE origin = ? ORDER BY target, type", card.id
        )
        if target in shown
    ]
    return {"canvas": Markdown(concept_map(Card(concept, f"## {concept_link(site, concept)}"), cards, edges))}


def _parts(papers: int) -> range:
    return range(1, (papers - 1) // _LISTING_LENGTH + 2) if papers > _SHOWN else range(0)


def _listing_query(concept: str, part: int) -> tuple[str, str, int, int]:
    """In the order of arrival, so that a new paper changes the last part only."""
    sql = f"SELECT source {MENTIONS} GROUP BY source ORDER BY ingested, source LIMIT ? OFFSET ?"
    return sql, concept, _LISTING_LENGTH, (part - 1) * _LISTING_LENGTH


def _listing(concept: str, part: int, site: Site) -> dict[str, object]:
    rows = site.rows(f"listing-{part}:{concept}", *_listing_query(concept, part))
    return {"concept": concept_link(site, concept), "sources": [site.source_link(source) for (source,) in rows[::-1]]}
