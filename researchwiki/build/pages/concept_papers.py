"""The list of papers on a concept's page."""

from researchwiki.build.pages.site import Site
from researchwiki.domain.record import Evidence
from researchwiki.graph.concepts import concept_queries
from researchwiki.graph.concepts.concept_queries import ListedPaper
from researchwiki.render.markdown import Markdown
from researchwiki.store.facts import About

_QUOTED = 12
_MENTIONING = 12
_ROLES = {"introduces": "introduced it", "discusses": "discusses it"}


def paper_list(site: Site, concept: str, most: int) -> dict[str, object]:
    """A line each for the papers that matter most, and a link each for the rest of `most`."""
    members = About.MEMBERS.of(concept)
    papers = site.ask(members, concept_queries.main_papers, concept, most)
    quoted, others = (sorted(part, key=_day, reverse=True) for part in (papers[:_QUOTED], papers[_QUOTED:]))
    mentioning, places = site.ask(members, concept_queries.only_mentioning, concept, _MENTIONING)
    return {
        "mentions": [_line(site, paper, is_alone=len(papers) == 1) for paper in quoted],
        "also_using": [_pointer(site, paper.source, paper.saying.evidence) for paper in others],
        "only_mentioning": [_pointer(site, source, (place,)) for source, place in places.items()],
        "more_mentioning": mentioning - len(places),
    }


def _day(paper: ListedPaper) -> str:
    return paper.day


def _line(site: Site, paper: ListedPaper, *, is_alone: bool) -> dict[str, object]:
    saying = paper.saying
    return {
        "date": paper.day[:7],
        "link": site.source_link(paper.source, short=True),
        "is_start": paper.is_start and not is_alone,
        "role": _ROLES.get(paper.role or "", ""),
        "saying": Markdown(site.said(paper.source, saying).strip() if saying.evidence else "*attached by you*"),
    }


def _pointer(site: Site, source_id: str, evidence: tuple[Evidence, ...]) -> Markdown:
    place = site.evidence_links(source_id, (evidence[0].replace(page=None, seconds=None),)) if evidence else ""
    return Markdown(f"{site.brief_link(source_id)} {place}".strip())
