"""Arranges the published statements of some sources under the headings of a survey or a comparison."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from researchwiki.domain.draft import Heading
from researchwiki.domain.record import Evidence, Record
from researchwiki.graph.concepts.concept_queries import main_public_concepts
from researchwiki.graph.concepts.explanations import Citation
from researchwiki.search.index_terms import name_key, terms_of
from researchwiki.store.catalog import Catalog

_MAIN_CONCEPTS = 8  # of each source, among which its theme is found
_MOST_THEMES = 5
_MOST_SHARED_RESULTS = 12


@dataclass(frozen=True)
class SurveyedWork:
    id: str
    title: str
    published: str
    state: str
    record: Record


@dataclass(frozen=True)
class Point:
    text: str
    citations: tuple[Citation, ...]

    @property
    def source(self) -> str:
        return self.citations[0].source

    @property
    def is_quotation(self) -> bool:
        return any(self.text.split() == cited.evidence.quote.split() for cited in self.citations)


@dataclass(frozen=True)
class OutlineSection:
    heading: str
    points: tuple[Point, ...]
    prose: tuple[Point, ...] = ()  # a model's sentences, which stand in for the points that they cite


@dataclass(frozen=True)
class SharedResult:
    dataset: str
    metric: str
    method: str
    value: Point


def survey(catalog: Catalog, topic: str, works: Sequence[SurveyedWork]) -> list[OutlineSection]:
    """Oldest work first in each section. Of each work, the statements nearest the topic."""
    works = sorted(works, key=lambda work: work.published)
    sections = [
        OutlineSection(theme, tuple(_points(members, topic, {"tldr": 1, "architecture": 1})))
        for theme, members in _themes(catalog, topic, works).items()
    ]
    sections += [
        OutlineSection("Reported results", tuple(_points(works, topic, {"impact": 2}))),
        OutlineSection("Limits and risks", tuple(_points(works, topic, {"risk": 1}))),
        OutlineSection("Open questions", tuple(_questions(works, topic))),
    ]
    return _without_repeats(sections)


def comparison(topic: str, works: Sequence[SurveyedWork]) -> list[OutlineSection]:
    aspects: dict[str, dict[Heading, int]] = {
        "What each claims": {"tldr": 2},
        "How each works": {"architecture": 3},
        "Reported results": {"impact": 3},
        "Limits and risks": {"risk": 3},
    }
    sections = [OutlineSection(heading, tuple(_points(works, topic, most))) for heading, most in aspects.items()]
    return _without_repeats([*sections, OutlineSection("Open questions", tuple(_questions(works, topic)))])


def shared_results(works: Sequence[SurveyedWork]) -> list[SharedResult]:
    """Each work's own results, where two or more report one metric on one dataset."""
    groups: dict[tuple[str, str], dict[str, SharedResult]] = defaultdict(dict)
    for work in works:
        for result in work.record.results:
            if result.own and result.dataset and result.metric and result.evidence:
                method = f"{result.method} ({result.setting})" if result.setting else result.method
                row = SharedResult(result.dataset, result.metric, method, _point(work, result.value, result.evidence))
                groups[name_key(result.dataset), name_key(result.metric)].setdefault(work.id, row)
    shared = sorted((rows for rows in groups.values() if len(rows) > 1), key=len, reverse=True)
    return [row for rows in shared[:_MOST_SHARED_RESULTS] for row in rows.values()]


def _themes(catalog: Catalog, topic: str, works: Sequence[SurveyedWork]) -> dict[str, list[SurveyedWork]]:
    """A theme is a concept that some of the works share. One that most share, as the topic is, sets none apart."""
    concepts = {work.id: _concepts_of(catalog, work.id, topic) for work in works}
    users = Counter(name for names in concepts.values() for name in names)
    themes: dict[str, list[SurveyedWork]] = {}
    left = list(works)
    while len(themes) < _MOST_THEMES:
        weights: dict[str, list[float]] = defaultdict(list)
        for work in left:
            for place, name in enumerate(concepts[work.id]):
                weights[name] += [1 / (2 + place)] if users[name] <= max(2, len(works) / 2) else []
        if not (shared := [name for name, held in weights.items() if len(held) > 1]):
            break
        theme = max(shared, key=lambda name: sum(weights[name]))
        themes[theme] = [work for work in left if theme in concepts[work.id]]
        left = [work for work in left if theme not in concepts[work.id]]
    return {**themes, "Other approaches" if themes else "Approaches": left}


def _concepts_of(catalog: Catalog, source_id: str, topic: str) -> list[str]:
    # The public scope, because a draft is for others to read.
    concepts = main_public_concepts(catalog, source_id, _MAIN_CONCEPTS)
    own = set(terms_of(topic))
    others = (name for name, aliases in concepts if not any({*terms_of(n)} <= own for n in [name, *aliases]))
    return list(dict.fromkeys(others))


def _points(works: Iterable[SurveyedWork], topic: str, most: dict[Heading, int]) -> Iterable[Point]:
    for work in works:
        for heading, number in most.items():
            claims = work.record.gist if heading == "tldr" else work.record.under(heading)
            points = [_point(work, c.line, c.evidence) for c in claims if c.evidence and c.label != "Reproducibility"]
            yield from points[:number] if heading == "tldr" else _nearest(points, topic, number)


def _questions(works: Iterable[SurveyedWork], topic: str) -> Iterable[Point]:
    for work in works:
        yield from _nearest([_point(work, q.text, q.evidence) for q in work.record.questions if q.evidence], topic, 1)


def _nearest(points: list[Point], topic: str, number: int) -> list[Point]:
    wanted = set(terms_of(topic))
    best = sorted(points, key=lambda point: -len(wanted.intersection(terms_of(point.text))))[:number]
    return [point for point in points if point in best]


def _point(work: SurveyedWork, text: str, evidence: Iterable[Evidence]) -> Point:
    return Point(text, tuple(Citation(source=work.id, evidence=item) for item in evidence))


def _without_repeats(sections: Iterable[OutlineSection]) -> list[OutlineSection]:
    said: set[Point] = set()
    kept = []
    for section in sections:
        if points := tuple(point for point in section.points if point not in said):
            kept.append(OutlineSection(section.heading, points))
            said.update(points)
    return kept
