"""Moves a record's evidence into another parse of its source, by its quotes and with no model."""

import re
from collections.abc import Sequence
from datetime import datetime
from difflib import SequenceMatcher
from operator import itemgetter
from typing import NamedTuple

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
from researchwiki.domain.placement import Box
from researchwiki.domain.record import Claim, Evidence, HeldBack, Question, Record, Result
from researchwiki.text.words import words
from researchwiki.verify.assertions import Assertion, Opinion, Opinions
from researchwiki.verify.publish import publish

_ALIKE = 0.8
_ALIKE_IN_PLACE = 0.5
_PLAIN_WORD = re.compile(r"(?<![^\s(“-])[a-z]{2,}(?=[.,;:)”]*(?:[\s-]|$))")  # no formula, number or name
_SHORTEST_PART = 20  # letters; a shorter passage may occur inside a quote by chance


class Anchors:
    """Finds the passages of a paper that hold a quote from another parse.

    In a parse of the `same_file`, a quote's place tells too. PDF and HTML spell maths and citations differently.
    """

    def __init__(self, paper: Paper, *, same_file: bool = False) -> None:
        self._same_file = same_file
        self._letters = {passage.number: letters(passage.text) for passage in paper.passages}
        self._passages = paper.passages

    @classmethod
    def of(cls, record: Record, paper: Paper) -> "Anchors":
        return cls(paper, same_file=record.provenance.original_sha256 == paper.document.original_sha256)

    def find(self, evidence: Sequence[Evidence]) -> list[Passage]:
        found = {passage.number: passage for item in evidence for passage in self._holding(item)}
        return list(found.values())

    def moved(self, evidence: Sequence[Evidence]) -> tuple[Evidence, ...]:
        return tuple(map(Evidence.of, self.find(evidence)))

    def are_intact(self, evidence: Sequence[Evidence]) -> bool:
        found = "".join(self._letters[passage.number] for passage in self.find(evidence))
        if self._same_file:
            return all(word in found for item in evidence for word in _PLAIN_WORD.findall(item.quote))
        return all(letters(item.quote) in found for item in evidence)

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
        return self._printed_at(evidence) if self._same_file else []

    def _printed_at(self, evidence: Evidence) -> list[Passage]:
        """Of the passages that are printed in its box, the most like it. An equation need not read alike."""
        if not evidence.box:
            return []
        quote, likeness = letters(evidence.quote), {}
        for passage in self._passages:
            pieces = passage.block.pieces(passage.start, passage.end) if _may_be_on(passage, evidence.page) else ()
            if any(piece.page == evidence.page and _overlap(piece.box, evidence.box) for piece in pieces):
                ratio = SequenceMatcher(None, self._letters[passage.number], quote, autojunk=False).ratio()
                if ratio >= _ALIKE_IN_PLACE or passage.block.kind == "equation":
                    likeness[passage.number] = ratio, passage
        return [max(likeness.values(), key=itemgetter(0))[1]] if likeness else []


def _may_be_on(passage: Passage, page: int | None) -> bool:
    return 0 <= (page or 0) - (passage.block.page or 0) <= 2


def _overlap(one: Box, other: Box) -> bool:
    """By more than two neighbouring lines do."""
    height = min(one[3], other[3]) - max(one[1], other[1])
    return min(one[2], other[2]) > max(one[0], other[0]) and 2 * height > min(one[3] - one[1], other[3] - other[1])


def redraft(record: Record, paper: Paper, *, with_held_back: bool = False) -> Draft:
    """The draft that gives this record, pointing into this parse of its paper."""
    anchors = Anchors.of(record, paper)

    def cites(evidence: Sequence[Evidence]) -> tuple[int, ...]:
        return tuple(passage.number for passage in anchors.find(evidence))

    def statement(claim: Claim) -> DraftStatement:
        found = anchors.find(claim.evidence)
        is_verbatim = found and claim.text == claim.evidence[0].quote
        text = " ".join(passage.text for passage in found) if is_verbatim else claim.text
        return DraftStatement(**(dict(claim) | {"text": text}), cites=tuple(passage.number for passage in found))

    held = record.held_back if with_held_back else ()
    claims = _with_held_statements(record, held) if with_held_back else [c for c in record.claims if not c.accepted]
    results = (*record.results, *(Result(**dict(item.result), evidence=item.evidence) for item in held if item.result))
    questions: list[Question | HeldBack] = [*record.questions, *(item for item in held if item.part == "question")]
    return Draft(
        authorship=Authorship(**dict(record.provenance)),
        statements=tuple(map(statement, claims)),
        results=tuple(DraftResult(**dict(item), cites=cites(item.evidence)) for item in results),
        terms=tuple(DraftTerm(**dict(item), cites=cites(item.evidence)) for item in record.terms),
        questions=tuple(DraftQuestion(text=item.text, cites=cites(item.evidence)) for item in questions),
        code_urls=(record.code_url,) if record.code_url else (),
        readings=record.readings,
        left_out=record.left_out,
    )


def reanchor(record: Record, paper: Paper, now: datetime) -> Record:
    """Each statement is checked again, so one whose evidence is lost or now reads otherwise is held back."""
    anchors, draft, critic = Anchors.of(record, paper), redraft(record, paper), record.provenance.critic
    read: list[Claim | Result | Question] = [*record.claims, *record.results, *record.questions]
    # A critic's verdicts hold for as long as the words that it read are there.
    is_as_read = critic and all(anchors.are_intact(item.evidence) or not anchors.find(item.evidence) for item in read)
    moved = publish(draft, paper, now, _AsBefore(critic) if critic and is_as_read else None)
    claims = (claim for claim in record.claims if not claim.accepted)
    quoted = {new.text for old, new in zip(claims, draft.statements, strict=True) if old.stands_in}
    held = (item.replace(evidence=anchors.moved(item.evidence)) for item in record.held_back)
    return moved.replace(
        claims=tuple(claim.replace(stands_in=True) if claim.text in quoted else claim for claim in moved.claims),
        held_back=tuple({item.id: item for item in (*held, *moved.held_back) if item.part != "code"}.values()),
        notice=record.notice,
    )


class _AsBefore(NamedTuple):
    critic: str

    def read(self, assertions: Sequence[Assertion]) -> Opinions:
        return Opinions([Opinion(supported=True) for _ in assertions], self.critic)


def _with_held_statements(record: Record, held_back: Sequence[HeldBack]) -> list[Claim]:
    """What the writer said, each in the place of the quote that stood in for it."""
    waiting = [item.as_claim() for item in held_back if item.is_statement and item.evidence]
    claims = []
    for claim in record.claims:
        if claim.stands_in:
            own = [held for held in waiting if held.heading == claim.heading and claim.evidence[0] in held.evidence]
            claims += own
            waiting = [held for held in waiting if held not in own]
        elif not claim.accepted:
            claims.append(claim)
    return claims + waiting


def letters(text: str) -> str:
    return "".join(words(text)).lower()
