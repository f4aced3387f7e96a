"""Chooses the published statements that an explanation is written from. It opens a fixed number of records."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from researchwiki.domain.record import Claim, Evidence, Record
from researchwiki.graph.concepts.concept_names import mention_pattern, name_key
from researchwiki.graph.concepts.concept_queries import concepts_named_by
from researchwiki.graph.concepts.explanations import OVERVIEW, SYNTHESIS
from researchwiki.graph.explanations.subjects import Subject, central_papers, newest_papers
from researchwiki.llm.showing import title_line
from researchwiki.llm.tokens import estimate_tokens
from researchwiki.store.library import Library

_MOST_PAPERS = {OVERVIEW: 70, SYNTHESIS: 40}
_MOST_OF_A_CONCEPT = 24
_TOKENS_AROUND_A_LINE = 6


class Line(NamedTuple):
    source: str
    text: str
    evidence: tuple[Evidence, ...]


def material(library: Library, subject: Subject, room: int) -> list[Line]:
    """Every paper's first line comes before any paper's last. They are shown by paper, oldest first."""
    offered: list[tuple[float, int, int, Line]] = []
    for rank, source_id in enumerate(_papers(library, subject)):
        if record := library.record(source_id):
            lines, weight = _lines(library, subject, source_id, record)
            offered += [(place / weight, rank, place, line) for place, line in enumerate(dict.fromkeys(lines))]
    taken, days = [], {}
    for _, _, place, line in sorted(offered):
        source = library.source(line.source)
        room -= estimate_tokens(line.text) + _TOKENS_AROUND_A_LINE
        room -= 0 if line.source in days else estimate_tokens(title_line(source.title)) + _TOKENS_AROUND_A_LINE
        if room < 0:
            break
        days[line.source] = source.metadata.published_date or str(source.added)
        taken.append((days[line.source], line.source, place, line))
    return [line for *_, line in sorted(taken)]


def _papers(library: Library, subject: Subject) -> list[str]:
    """The central ones, but a third of the places are kept for the newest."""
    most = _MOST_PAPERS.get(subject.page, _MOST_OF_A_CONCEPT)
    central = central_papers(library.catalog, subject, most)
    newest = newest_papers(library.catalog, subject, most // 3)
    return list(dict.fromkeys((*central[: most - len(newest)], *newest, *central)))[:most]


def _lines(library: Library, subject: Subject, source_id: str, record: Record) -> tuple[Iterator[Line], int]:
    """A paper's lines, most useful first, and how many of them it gets for each one of a marginal paper's."""

    def said(*claims: Claim) -> Iterator[Line]:
        return (Line(source_id, claim.line, claim.evidence) for claim in claims if claim.evidence)

    gist, risks, impact = record.gist, record.under("risk"), record.under("impact")
    if subject.page == OVERVIEW:
        return said(*gist[:2]), 1
    rest = (*record.under("takeaway"), *risks[:1], *impact[:2], *record.under("problem"), *risks[1:], *impact[2:])
    if subject.page == SYNTHESIS:
        return said(*gist[:2], *rest), 1

    names = concepts_named_by(library.catalog, source_id).get(subject.page) or [subject.name]
    pattern, keys = mention_pattern(names), set(map(name_key, names))
    terms = [term for term in record.terms if term.evidence and name_key(term.name) in keys]
    quotes = [
        Line(source_id, term.evidence[0].quote, term.evidence[:1]) for term in terms if not term.evidence[0].header
    ]
    naming = [claim for claim in record.claims if pattern.search(claim.line)]
    questions = (Line(source_id, f"Left open: {each.text}", each.evidence) for each in record.questions)
    is_central = any(term.role == "introduces" or term in record.terms[:3] for term in terms) or any(
        claim in naming for claim in gist
    )
    others = said(*gist[1:], *rest, *record.under("architecture"))
    return chain(said(*gist[:1]), quotes[:1], said(*naming), others, questions), 4 if is_central else 1
