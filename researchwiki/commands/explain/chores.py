"""The explanations that upkeep should write next."""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from researchwiki.commands.explain.explainer import Explainer, subject_for
from researchwiki.commands.upkeep.chore import Chore, Upkeep, priority
from researchwiki.errors import ModelRefused
from researchwiki.graph.concepts.concept_names import name_key
from researchwiki.graph.concepts.explanations import file_stem
from researchwiki.graph.concepts.meanings import SHARED_BY
from researchwiki.graph.explanations import explanation_queries
from researchwiki.graph.explanations.explanation_queries import Standing
from researchwiki.graph.explanations.subjects import WHOLE_WIKI
from researchwiki.llm.faults import BadReply
from researchwiki.settings.load import load_watchlist
from researchwiki.store.page_table import page_path
from researchwiki.store.source_table import source_count
from researchwiki.store.stores import Stores

_CARE = {"concept": 1.0, "method": 1.0, "dataset": 0.5, "model": 0.3}  # a lab or a metric is explained when asked
_CARE_FOR_THE_WHOLE = 2.0
_FAVOURED = 3.0  # times as much, for a page that the reader marked, watches or had explained
LEAST_SOURCES = 5  # in a smaller wiki, each new one would have every page written again
# A page is written again once this share of its papers is new, or this many.
_NEW_SHARE = 0.1
_NEW_PAPERS = 50
_LISTED = 30  # runs' worth of chores, so that a long backlog takes no longer to plan


class _Page(NamedTuple):
    id: str
    name: str
    papers: int
    care: float
    behind: int = 0


def chores(upkeep: Upkeep) -> Iterator[Chore]:
    stores = upkeep.stores
    if stores.settings.claims.synthesis == "manual" or source_count(stores.catalog) < LEAST_SOURCES:
        return
    if not (model := upkeep.models.for_kind("explain")):
        return
    room = _LISTED * stores.settings.upkeep.tokens
    for page in _due(stores):
        if room <= 0:
            return
        least = LEAST_SOURCES if page.id in WHOLE_WIKI else SHARED_BY
        subject = subject_for(stores, page.id, model)
        explainer = subject and Explainer(stores, upkeep.models, model, subject)
        if explainer and (papers := explainer.covers.papers) >= least:
            behind, run = min(page.behind, papers), partial(_write, explainer)
            name, folder = explainer.subject.name, file_stem(page.id)
            usage = explainer.usage
            chore = Chore("explanation", name, behind, page.care, usage, run, folder, papers=papers, overlaps=True)
            yield chore
            room -= chore.tokens


def _due(stores: Stores) -> list[_Page]:
    standings = explanation_queries.all_standings(stores.catalog)
    due = (
        page._replace(behind=behind)
        for page in _pages(stores, standings)
        if (behind := _behind(page, standings.get(page.id)))
    )
    return sorted(due, key=lambda page: (-priority(page.care, page.behind, page.papers), page.id))


def _pages(stores: Stores, standings: dict[str, Standing]) -> Iterator[_Page]:
    catalog = stores.catalog
    for page, name in WHOLE_WIKI.items():
        if page_path(catalog, page):
            yield _Page(page, name, source_count(catalog), _CARE_FOR_THE_WHOLE)
    watched = set(map(name_key, load_watchlist(stores.layout.root).keywords))
    marked = explanation_queries.marked_papers_by_concept(catalog)
    for concept in explanation_queries.concepts_with_pages(catalog):
        if concept.page in standings and standings[concept.page].asked_for:
            care = _FAVOURED
        elif care := _CARE.get(concept.kind, 0):
            care *= _FAVOURED if concept.marked or name_key(concept.name) in watched else 1
        if care and concept.papers >= SHARED_BY:
            read_share = min(marked.get(concept.page, 0) / concept.papers, 1)
            yield _Page(concept.page, concept.name, concept.papers, care * (1 + read_share))


def _behind(page: _Page, standing: Standing | None) -> int:
    """0 if the page is not worth writing again yet."""
    if standing and standing.failed:
        return 0
    if standing is None or standing.behind is None:
        return page.papers
    enough = min(math.ceil(_NEW_SHARE * standing.papers), _NEW_PAPERS)
    if standing.pruned:
        return max(standing.behind, enough)
    return standing.behind if standing.behind >= enough else 0


def _write(explainer: Explainer) -> list[str]:
    try:
        if len(explainer.titles) >= SHARED_BY and explainer.write().sentences:
            return []
    except (ModelRefused, BadReply):
        explainer.note_failure()
        raise
    explainer.note_failure()
    return [f"No sentence on {explainer.subject.name} passed its check, so its page is as it was."]
