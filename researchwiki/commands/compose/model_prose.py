"""Has a model group the works by theme and word each section. All that it writes is checked in two halves."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, zip_longest

from researchwiki.commands.compose.draft_outline import OutlineSection, Point, SurveyedWork
from researchwiki.commands.drafting import Drafter, fitting
from researchwiki.domain.record import Claim, Result
from researchwiki.errors import ModelError
from researchwiki.graph.citations.citation_queries import citing_sentence
from researchwiki.graph.concepts.explanations import Citation
from researchwiki.graph.concepts.mentions import Saying
from researchwiki.llm.faults import Malformed, Waiting
from researchwiki.llm.model import Model
from researchwiki.llm.models import Models
from researchwiki.llm.prompts import load_prompts
from researchwiki.reports import Progress
from researchwiki.search.embedding.reranker import open_reranker
from researchwiki.search.paper_passages import PaperPassages
from researchwiki.search.query_result import FLAGGED
from researchwiki.store.stores import Stores
from researchwiki.text.passages import paper_of
from researchwiki.text.plain import count

_FEWEST_TO_GROUP = 5
_LONGEST_HEADING = 10  # words
_THEME = "Shared theme: "  # which makes a heading a statement that the critic can judge
_PASSAGES = 4  # of each work's full text, for a section
_MOST_TOKENS = 3_200
_PROMPT_TOKENS = 800


class ModelProse:
    def __init__(
        self, stores: Stores, models: Models, model: Model, works: Sequence[SurveyedWork], notes: list[str]
    ) -> None:
        self._stores = stores
        self._model = model
        self._notes = notes
        self._works = {work.id: work for work in works if model.may_see(work.id) and work.state not in FLAGGED}
        self._drafter = Drafter(stores, models, model, {work.id: work.title for work in self._works.values()})
        self._prompts = load_prompts(stores.layout.root)
        self._passages = cache(self._open_paper)
        notes += [
            f"“{work.title}” is private, so it is quoted, and {model.settings.model} was not shown it."
            for work in works
            if not model.may_see(work.id)
        ]

    def sees(self, works: Sequence[SurveyedWork]) -> bool:
        return all(work.id in self._works for work in works)

    def themes(self, topic: str) -> dict[str, list[SurveyedWork]]:
        """Each work is under one at most. Raises Waiting, since no section can be written before this."""
        if len(self._works) < _FEWEST_TO_GROUP:
            return {}
        gists = [_cited(work.id, work.record.gist or work.record.claims) for work in self._works.values()]
        try:
            headings = self._drafter.draft("compose", self._prompts.themes, topic, self._shared_out(gists))
        except Waiting:
            raise
        except ModelError as error:
            self._notes += [] if isinstance(error, Malformed) else [f"The themes are concepts. {error.message}"]
            return {}
        themes: dict[str, list[SurveyedWork]] = {}
        left = dict(self._works)
        for sentence in headings:
            heading = sentence.text.removeprefix(_THEME).rstrip(".")
            if not sentence.reasons and 0 < len(heading.split()) <= _LONGEST_HEADING:
                members = [left.pop(cited.source) for cited in sentence.citations if cited.source in left]
                themes.setdefault(heading[0].upper() + heading[1:], []).extend(members)
        return {heading: members for heading, members in themes.items() if members}

    def worded(self, subject: str, sections: Sequence[OutlineSection], progress: Progress) -> list[OutlineSection]:
        worded, failed = list(sections), 0
        for number, section in enumerate(sections):
            # The reader's heading and notes for a private source may repeat it.
            if section.is_readers and not self.sees(section.works):
                continue
            if not (material := self._material(subject, section)):
                continue
            progress(f"Asking {self._model.settings.model}", number, len(sections))
            name = ". ".join(filter(None, [subject, section.heading, section.notes]))
            try:
                sentences = self._drafter.draft("compose", self._prompts.compose, name, material)
            except Waiting:
                continue
            except ModelError as error:
                note = f"From “{section.heading}” on, the draft is an outline. {error.message} {error.hint}"
                self._notes.append(note.strip())
                break
            prose = tuple(Point(sentence.text, sentence.citations) for sentence in sentences if not sentence.reasons)
            worded[number] = replace(section, prose=prose)
            failed += len(sentences) - len(prose)
        self._notes += [f"Left out: {count(failed, 'sentence')} that failed the check."] if failed else []
        self._notes += self._drafter.notes
        return worded

    def _material(self, subject: str, section: OutlineSection) -> list[Citation]:
        works = [work for work in section.works if work.id in self._works]
        return self._shared_out([list(self._quotes(work, works, subject, section)) for work in works])

    def _quotes(
        self, work: SurveyedWork, others: Sequence[SurveyedWork], subject: str, section: OutlineSection
    ) -> Iterator[Citation]:
        """Its points, what it says of the others, its passages on the section's subject, and its other statements."""
        yield from (cited for point in section.points if point.source == work.id for cited in point.citations)
        if not section.cuts_across:
            sayings = (citing_sentence(self._stores.catalog, work.id, other.id) for other in others)
            yield from _cited(work.id, [saying for saying in sayings if saying])
        if passages := self._passages(work.id):
            text = f"{section.heading} {section.notes}" if section.notes else f"{section.heading} {subject}"
            yield from (Citation(source=work.id, evidence=found.evidence) for found in passages.best(text, _PASSAGES))
        if not section.cuts_across:
            yield from _cited(work.id, [*work.record.under("impact"), *work.record.results, *work.record.claims])

    def _shared_out(self, quotes: Sequence[Sequence[Citation]]) -> list[Citation]:
        """As many as fit, taken from each work in turn so that none goes unseen."""
        distinct = [list({cited.evidence.quote: cited for cited in own}.values()) for own in quotes]
        room = min(_MOST_TOKENS, self._model.settings.input_tokens - _PROMPT_TOKENS)
        kept = set(fitting(filter(None, chain.from_iterable(zip_longest(*distinct))), room))
        return [cited for own in distinct for cited in own if cited in kept]

    def _open_paper(self, source_id: str) -> PaperPassages | None:
        source, search = self._stores.library.source(source_id), self._stores.settings.search
        if not (document := source.current and self._stores.library.document(source, source.current)):
            return None
        reranker = open_reranker(search.reranker_model, search.reranker_file, self._notes)
        return PaperPassages(paper_of(source, document), reranker)


def _cited(source_id: str, items: Sequence[Claim | Result | Saying]) -> list[Citation]:
    return [Citation(source=source_id, evidence=evidence) for item in items for evidence in item.evidence]
