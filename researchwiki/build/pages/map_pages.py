"""A canvas of a concept's papers, for each concept that the setting `on_request.maps` names."""

from collections.abc import Iterator
from functools import partial

from researchwiki.build.pages.concept_pages import concept_link
from researchwiki.build.pages.site import Page, Site
from researchwiki.graph.citations import citation_queries
from researchwiki.graph.concepts import concept_queries
from researchwiki.graph.concepts.concept_names import name_key
from researchwiki.render.canvas import Card, concept_map
from researchwiki.render.markdown import Markdown, escape
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import About

_MOST_CARDS = 12


def pages(catalog: Catalog, names: tuple[str, ...]) -> Iterator[Page]:
    for concept in filter(None, (_concept_named(catalog, name) for name in names)):
        title = f"{concept_queries.concept_by_id(catalog, concept).name} map.canvas"
        yield Page(f"map:{concept}", "wiki/maps", title, "map.canvas.j2", partial(_map, concept))


def notes(catalog: Catalog, names: tuple[str, ...]) -> Iterator[str]:
    for name in names:
        if not _concept_named(catalog, name):
            yield f'`on_request.maps` names "{name}", which is no concept. `researchwiki concept list` has the names.'


def _concept_named(catalog: Catalog, name: str) -> str | None:
    return concept_queries.concept_meant_by(catalog, name_key(name))


def _map(concept: str, site: Site) -> dict[str, object]:
    mentions = site.ask(About.MEMBERS.of(concept), concept_queries.newest_mentions, concept, _MOST_CARDS)
    cards = [
        Card(source, f"**{site.source_link(source, short=True)}** · {escape(day[:7])}\n\n{site.said(source, saying)}")
        for source, day, saying in reversed(mentions)
    ]
    shown = {card.id for card in cards}
    edges = [
        (card.id, target, kind)
        for card in cards
        for target, kind in site.ask(About.EDGES.of(card.id), citation_queries.edges_from, card.id)
        if target in shown
    ]
    return {"canvas": Markdown(concept_map(Card(concept, f"## {concept_link(site, concept)}"), cards, edges))}
