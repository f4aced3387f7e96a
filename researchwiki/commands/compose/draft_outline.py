"""Arranges the published statements of some sources under the headings of a survey or a comparison."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from researchwiki.commands.compose.readers_outline import WantedSection
from researchwiki.domain.draft import Heading
from researchwiki.domain.record import Claim, Evidence, Record
from researchwiki.graph.concepts.concept_queries import main_public_concepts
from researchwiki.graph.concepts.explanations import Citation
from researchwiki.search.index_terms import name_key, terms_of
from researchwiki.store.catalog import Catalog
from researchwiki.verify.codes_half import is_verbatim

_MAIN_CONCEPTS = 8  # of each source, among which its theme is found
_MOST_THEMES = 5
_MOST_SHARED_RESULTS = 12
_IN_READERS_SECTION = 2  # statements of each work
_OTHERS = "Other approaches"
_ASPECTS: dict[Heading, tuple[str, str]] = {
    "tldr": ("What each claims", "What each work proposes, and its main finding"),
    "architecture": ("How each works", "The method of each: its components, steps, data and training"),
    "impact": ("Reported results", "The results of each against its baselines, with their benchmarks and settings"),
    "risk": ("Limits and risks", "The limitations, failures and costs that each reports"),
}


@dataclass(frozen=True)
class SurveyedWork:
    id: str
    title: str
    published: str
    state: str
    record: Record
    cited_by: int  # how many of the wiki's public sources cite it


@dataclass(frozen=True)
class Point:
    text: str
    citations: tuple[Citation, ...]

    @property
    def source(self) -> str:
        return self.citations[0].source

    @property
    def is_quotation(self) -> bool:
        return is_verbatim(self.text, [cited.evidence for cited in self.citations])


@dataclass(frozen=True)
class OutlineSection:
    heading: str
    works: Sequence[SurveyedWork]
    points: tuple[Point, ...]
    notes: str = ""  # what it is about, for a model and its search
    level: int = 1
    is_readers: bool = False
    cuts_across: bool = False  # it is on one aspect of all the works
    may_pass_over: bool = False  # its works have their say in another section
    prose: tuple[Point, ...] = ()  # a model's sentences, which stand in for the points that they cite


@dataclass(frozen=True)
class SharedResult:
    dataset: str
    metric: str
    method: str
    value: Point


def survey(
    catalog: Catalog, topic: str, works: Sequence[SurveyedWork], proposed: Mapping[str, Sequence[SurveyedWork]]
) -> list[OutlineSection]:
    """Themes, and the works within each, begin with what the wiki's papers cite most."""
    works = sorted(works, key=_standing)
    placed = {work.id for members in proposed.values() for work in members}
    rest = [work for work in works if work.id not in placed]
    found = {_OTHERS: rest} if proposed else _themes(catalog, topic, rest)
    themes = {name: sorted(members, key=_standing) for name, members in {**found, **proposed}.items() if members}
    sections = [
        OutlineSection(name, members, tuple(_points(members, topic, {"tldr": 2, "architecture": 1})))
        for name, members in sorted(themes.items(), key=lambda theme: (theme[0] == _OTHERS, -theme[1][0].cited_by))
    ]
    across = [_aspect("impact", 2, topic, works), _aspect("risk", 1, topic, works), _open_questions(topic, works)]
    return _without_repeats(
        [*sections, *(replace(section, may_pass_over=True) for section in across if section.points)]
    )


def comparison(topic: str, works: Sequence[SurveyedWork]) -> list[OutlineSection]:
    sections = [_aspect(heading, 2 if heading == "tldr" else 3, topic, works) for heading in _ASPECTS]
    questions = _open_questions(topic, works)
    return _without_repeats([*sections, questions] if questions.points else sections)


def as_outlined(topic: str, wanted: Iterable[tuple[WantedSection, Sequence[SurveyedWork]]]) -> list[OutlineSection]:
    """Of each work, the statements nearest the section's words that no earlier section has."""
    sections: list[OutlineSection] = []
    said: set[Point] = set()
    for section, works in wanted:
        members, words = sorted(works, key=_standing), f"{section.heading} {section.notes} {topic}"
        points: list[Point] = []
        for work in members:
            claims = [*work.record.gist, *(claim for claim in work.record.claims if claim not in work.record.gist)]
            fresh = [point for point in _stated(work, claims) if point not in said]
            points += _nearest(fresh, words, _IN_READERS_SECTION)
        said.update(points)
        sections.append(OutlineSection(section.heading, members, tuple(points), section.notes, section.level, True))
    return sections


def _standing(work: SurveyedWork) -> tuple[int, str]:
    return -work.cited_by, work.published


def _aspect(heading: Heading, most: int, topic: str, works: Sequence[SurveyedWork]) -> OutlineSection:
    name, notes = _ASPECTS[heading]
    return OutlineSection(name, works, tuple(_points(works, topic, {heading: most})), notes, cuts_across=True)


def _open_questions(topic: str, works: Sequence[SurveyedWork]) -> OutlineSection:
    notes = "What each leaves open for future work"
    return OutlineSection("Open questions", works, tuple(_questions(works, topic)), notes, cuts_across=True)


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
    return {**themes, _OTHERS if themes else "Approaches": left}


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
            points = list(_stated(work, claims))
            yield from points[:number] if heading == "tldr" else _nearest(points, topic, number)


def _stated(work: SurveyedWork, claims: Iterable[Claim]) -> Iterator[Point]:
    """Quoted sentences that do not follow each other in the paper are not one quotation."""
    for claim in (claim for claim in claims if claim.evidence and claim.label != "Reproducibility"):
        if claim.text.split() != " ".join(item.quote for item in claim.evidence).split():
            yield _point(work, claim.line, claim.evidence)
            continue
        runs = [[claim.evidence[0]]]
        for before, item in pairwise(claim.evidence):
            runs += [] if item.block == before.block and 0 <= item.start - before.end <= 1 else [[]]
            runs[-1].append(item)
        yield from (_point(work, " ".join(item.quote for item in run), run) for run in runs)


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
        kept.append(replace(section, points=tuple(point for point in section.points if point not in said)))
        said.update(section.points)
    return kept
