"""One call writes an explanation and one checks it, each within a size that no wiki can raise."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, partial

from researchwiki.commands.drafting import Drafter
from researchwiki.commands.explain.material import Line, material
from researchwiki.commands.upkeep.chore import Usage
from researchwiki.graph.concepts.explanations import (
    OVERVIEW,
    SYNTHESIS,
    Citation,
    Explanation,
    Part,
    Point,
    file_stem,
    load_explanation,
    save_explanation,
)
from researchwiki.graph.explanations.subjects import Subject, coverage, has_private_papers, subject_of
from researchwiki.llm.model import Model
from researchwiki.llm.models import Models
from researchwiki.llm.prompts import load_prompts
from researchwiki.llm.task import Task
from researchwiki.store.stores import Stores
from researchwiki.write.model import explanation_task as asking

# Tokens for a page with no papers, for each paper, and at most.
_TO_WRITE = (2_500, 1_000, 11_000)
_TO_CHECK = (5_000, 1_500, 12_000)
_WRITTEN = 2_000
_VERDICTS = 900

_FORMS = {OVERVIEW: asking.OVERVIEW_FORM, SYNTHESIS: asking.SYNTHESIS_FORM}
_PARTS: dict[str, Part] = {
    "tldr": "summary",
    "approaches": "approaches",
    "themes": "themes",
    "findings": "findings",
    "differences": "differences",
    "limits": "limits",
}


def subject_for(stores: Stores, page: str, model: Model) -> Subject | None:
    """The public one wherever it will do, since only what is written from that is exported."""
    whole = None if model.remote else subject_of(stores.catalog, page, "all")
    return whole if whole and has_private_papers(stores.catalog, whole) else subject_of(stores.catalog, page, "public")


class Explainer:
    def __init__(self, stores: Stores, models: Models, model: Model, subject: Subject) -> None:
        self.subject = subject
        self.covers = coverage(stores.catalog, subject)
        self.notes: list[str] = []
        self._stores = stores
        self._models = models
        self._model = model
        self._form = _FORMS.get(subject.page, asking.CONCEPT_FORM)

    @property
    def usage(self) -> list[Usage]:
        """Known without opening a record."""
        checking = (Usage(critic, 1, self._room(_TO_CHECK), _VERDICTS) for critic in self._models.critics(self._model))
        return [Usage(self._model, 1, self._room_to_write, _WRITTEN), *list(checking)[:1]]

    @cached_property
    def titles(self) -> dict[str, str]:
        """Of the sources that the model is shown."""
        return {line.source: self._stores.library.source(line.source).title for line in self._lines}

    def write(self, *, asked_for: bool = False) -> Explanation:
        """Stores it, unless no sentence passed. Word rules stand in for a failed critic only while the reader waits."""
        task = self._task(self._lines, self.titles)
        drafts = self._model.answer(task, partial(asking.read_points, self._form)).content
        drafter = Drafter(self._stores, self._models, self._model, self.titles, waits_for_critic=not asked_for)
        points = self._checkable(drafter, task, list(map(self._point, drafts)))
        checked = list({point.text: _relabelled(point) for point in drafter.checked(task, points)}.values())
        self.notes = drafter.notes

        library, earlier = self._stores.library, load_explanation(self._stores.layout, self.subject.page)
        used = sorted({source for point in checked for source in (*point.sources, *point.reading)})
        explanation = Explanation(
            page=self.subject.page,
            model=self._model.settings.model,
            prompt_sha256=task.prompt_sha256,
            rests_on={source: record.provenance.text_sha256 for source in used if (record := library.record(source))},
            sentences=tuple(point for point in checked if not point.reasons),
            held_back=tuple(point for point in checked if point.reasons),
            critic=drafter.critic_name,
            scope=self.subject.scope,
            covers=self.covers,
            read=len(self.titles),
            asked_for=asked_for or bool(earlier and earlier.asked_for),
        )
        if explanation.sentences:
            save_explanation(self._stores.layout, explanation)
        return explanation

    def note_failure(self) -> None:
        """So that the same request does not take the allowance of every run."""
        page = self.subject.page
        empty = Explanation(page=page, model=self._model.settings.model, prompt_sha256=None, rests_on={}, sentences=())
        stored = load_explanation(self._stores.layout, page)
        # An explanation that stays is counted in the scope that it was written in.
        stored = stored if stored and stored.sentences else empty.replace(scope=self.subject.scope)
        counted = subject_of(self._stores.catalog, page, stored.scope) or self.subject
        save_explanation(self._stores.layout, stored.replace(failed_at=coverage(self._stores.catalog, counted)))

    @property
    def _room_to_write(self) -> int:
        return min(self._room(_TO_WRITE), self._model.settings.input_tokens)

    def _room(self, tokens: tuple[int, int, int]) -> int:
        least, for_each, most = tokens
        return min(least + for_each * self.covers.papers, most)

    @cached_property
    def _lines(self) -> list[Line]:
        return material(self._stores.library, self.subject, self._room_to_write - self._task([], {}).tokens)

    def _task(self, lines: Sequence[Line], titles: dict[str, str]) -> Task:
        prompts, subject = load_prompts(self._stores.layout.root).explain, self.subject
        template = {OVERVIEW: prompts.overview, SYNTHESIS: prompts.synthesis}.get(subject.page, prompts.concept)
        name = subject.name if subject.concept else self._stores.settings.topic
        source = asking.show_statements([(titles[line.source], line.text) for line in lines])
        return asking.explanation_task(
            file_stem(subject.page), prompts.system, template, self._form, name, source, titles
        )

    def _point(self, draft: asking.DraftPoint) -> Point:
        statement, lines = draft.statement, dict(enumerate(self._lines, 1))
        point = Point(text=statement.line, citations=(), part=_PARTS[draft.list_name], label=statement.label)
        if not all(number in lines for number in statement.cites):
            return point.replace(reasons=("it cites a line that was not shown",))
        cited = (lines[number] for number in statement.cites)
        citations = (Citation(source=line.source, evidence=evidence) for line in cited for evidence in line.evidence)
        reading = (lines[number].source for number in draft.reading if number in lines)
        return point.replace(citations=tuple(dict.fromkeys(citations)), reading=tuple(dict.fromkeys(reading)))

    def _checkable(self, drafter: Drafter, task: Task, points: list[Point]) -> list[Point]:
        """The longest part loses its last sentence, until the critic's call fits its room."""
        left_out = []
        while drafter.tokens_to_check(task, points) > self._room(_TO_CHECK):
            ((longest, _),) = Counter(point.part for point in reversed(points)).most_common(1)
            last = max(place for place, point in enumerate(points) if point.part == longest)
            left_out.append(points.pop(last).replace(reasons=("there was no room to check it",)))
        return points + left_out


def _relabelled(point: Point) -> Point:
    """The critic's correction may have reworded the label, or dropped it."""
    if not point.label or point.text.startswith(f"{point.label}: "):
        return point
    label, colon, _ = point.text.partition(": ")
    return point.replace(label=label if colon and len(label) <= 2 * len(point.label) else "")
