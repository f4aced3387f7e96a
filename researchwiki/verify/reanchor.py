"""Moves a record's evidence into another parse of the same original, by its quotes and with no model."""

from collections.abc import Sequence
from datetime import datetime
from difflib import SequenceMatcher

from researchwiki.domain.draft import (
    Authorship,
    Draft,
    DraftQuestion,
    DraftResult,
    DraftStatement,
    DraftTerm,
    Paper,
    Passage,
)
from researchwiki.domain.record import Claim, Evidence, Record
from researchwiki.text.words import words
from researchwiki.verify.publish import publish

_ALIKE = 0.8
_SHORTEST_PART = 20  # letters; a shorter passage may occur inside a quote by chance


class Anchors:
    """Finds the passages of a paper that hold a quote from another parse."""

    def __init__(self, paper: Paper) -> None:
        self._letters = {passage.number: letters(passage.text) for passage in paper.passages}
        self._passages = paper.passages

    def find(self, evidence: Sequence[Evidence]) -> list[Passage]:
        found = {passage.number: passage for item in evidence for passage in self._holding(item)}
        return list(found.values())

    def moved(self, evidence: Sequence[Evidence]) -> tuple[Evidence, ...]:
        return tuple(map(Evidence.of, self.find(evidence)))

    def _holding(self, evidence: Evidence) -> list[Passage]:
        quote = letters(evidence.quote)
        nearest_first = sorted(self._passages, key=lambda p: abs((p.block.page or 0) - (evidence.page or 0)))
        texts = [(passage, self._letters[passage.number]) for passage in nearest_first]
        same = [passage for passage, text in texts if text == quote]
        joined = [passage for passage, text in texts if len(quote) >= _SHORTEST_PART and quote in text]
        if same or joined:
            return (same or joined)[:1]
        parts = {text: p for p, text in reversed(texts) if len(text) >= _SHORTEST_PART and text in quote}
        if sum(map(len, parts)) >= _ALIKE * len(quote) > 0:
            return sorted(parts.values(), key=lambda passage: passage.number)
        for passage, text in texts:
            matcher = SequenceMatcher(None, text, quote, autojunk=False)
            if matcher.real_quick_ratio() >= _ALIKE and matcher.quick_ratio() >= _ALIKE and matcher.ratio() >= _ALIKE:
                return [passage]
        return []


def reanchor(record: Record, paper: Paper, now: datetime) -> Record:
    """Each statement is checked again, so one whose evidence is lost or now reads otherwise is held back."""
    anchors = Anchors(paper)

    def cites(evidence: Sequence[Evidence]) -> tuple[int, ...]:
        return tuple(passage.number for passage in anchors.find(evidence))

    def statement(claim: Claim) -> DraftStatement:
        found = anchors.find(claim.evidence)
        is_verbatim = found and claim.text == claim.evidence[0].quote
        text = " ".join(passage.text for passage in found) if is_verbatim else claim.text
        return DraftStatement(**(dict(claim) | {"text": text}), cites=tuple(passage.number for passage in found))

    claims = [claim for claim in record.claims if not claim.accepted]
    statements = tuple(map(statement, claims))
    draft = Draft(
        authorship=Authorship(**dict(record.provenance)),
        statements=statements,
        results=tuple(DraftResult(**dict(item), cites=cites(item.evidence)) for item in record.results),
        terms=tuple(DraftTerm(**dict(item), cites=cites(item.evidence)) for item in record.terms),
        questions=tuple(DraftQuestion(text=item.text, cites=cites(item.evidence)) for item in record.questions),
        left_out=record.left_out,
    )
    moved = publish(draft, paper, now)
    quoted = {new.text for old, new in zip(claims, statements, strict=True) if old.stands_in}
    held = (item.replace(evidence=anchors.moved(item.evidence)) for item in record.held_back)
    return moved.replace(
        claims=tuple(claim.replace(stands_in=True) if claim.text in quoted else claim for claim in moved.claims),
        held_back=tuple({item.id: item for item in (*held, *moved.held_back)}.values()),
        notice=record.notice,
    )


def letters(text: str) -> str:
    return "".join(words(text)).lower()
