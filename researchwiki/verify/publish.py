"""Turns a writer's Draft into a Record: code copies the quotes, and what fails its check is held back."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from itertools import chain
from typing import Literal

from researchwiki.domain.draft import Draft, DraftQuestion, DraftResult, DraftStatement, DraftTerm, Heading, Paper
from researchwiki.domain.record import Claim, Evidence, HeldBack, Provenance, Question, Record, Result, Term
from researchwiki.hashing import digest
from researchwiki.text.numbers import measured_numbers
from researchwiki.text.words import content_words, words
from researchwiki.verify.body import Body
from researchwiki.verify.details import checked_label, checked_qualifiers, checked_statistics, one_line, spaced_stems
from researchwiki.verify.flags import flagged
from researchwiki.verify.verifier import VERIFIER, Verifier
from researchwiki.version import __version__

Part = Heading | Literal["result", "term", "question"]

MAX_CITES = 8  # with enough passages, any statement finds its words
MAX_NAME_LENGTH = 100
STAND_IN_LENGTHS = range(20, 600)  # shorter is a fragment, and longer is no bullet


def publish(draft: Draft, paper: Paper, now: datetime) -> Record:
    """Checks every part of a draft against the paper. It calls no model and reads no file."""
    review = _Review(paper)
    body = Body(paper)
    claims = [body.weigh(flagged(claim)) for claim in review.claims(draft.statements)]
    results = [body.annotate(result) for drafted in draft.results if (result := review.result(drafted))]
    terms = [term for drafted in draft.terms if (term := review.term(drafted))]
    questions = [question for drafted in draft.questions if (question := review.question(drafted))]
    document = paper.document
    return Record(
        provenance=Provenance(
            **draft.authorship.model_dump(),
            original_sha256=document.original_sha256,
            text_sha256=document.text_sha256,
            parser=document.parser,
            verifier=VERIFIER,
            product=__version__,
            written=now,
        ),
        study=body.study(),
        claims=tuple(claims),
        results=tuple(dict.fromkeys(results)),
        terms=tuple(dict.fromkeys(terms)),
        questions=tuple(dict.fromkeys(questions)),
        held_back=tuple(review.held_back),
        left_out=draft.left_out,
    )


class _Review:
    """The checking of one draft, and what it has held back so far."""

    def __init__(self, paper: Paper) -> None:
        self.held_back: list[HeldBack] = []
        self._paper = paper
        self._passages = {passage.number: passage for passage in paper.passages}
        self._verifier = Verifier.for_paper(paper)
        self._ids: Counter[str] = Counter()
        self._stems = cache(spaced_stems)

    def claims(self, statements: Sequence[DraftStatement]) -> list[Claim]:
        candidates = [claim for statement in statements if (claim := self._claim(statement))]
        stated = [claim for claim in candidates if not claim.stands_in]
        on_page = {claim.text for claim in stated}
        cited = {(claim.heading, item.quote) for claim in stated for item in claim.evidence}
        claims: dict[tuple[Heading, str], Claim] = {}
        for claim in candidates:
            if claim.stands_in and (claim.text in on_page or (claim.heading, claim.evidence[0].quote) in cited):
                continue
            on_page.add(claim.text)
            claims.setdefault((claim.heading, claim.text), claim)
        return [
            claim.replace(id=self._id(claim.heading, *sorted(one_line(item.quote) for item in claim.evidence)))
            for claim in claims.values()
        ]

    def result(self, drafted: DraftResult) -> Result | None:
        fields = {name: one_line(value) for name, value in drafted if isinstance(value, str)}
        evidence, reasons = self._resolve(drafted.cites)
        result = Result(**fields, own=drafted.own, evidence=evidence)
        if reasons := reasons or self._verifier.check_result(result, evidence).reasons:
            self._hold("result", ", ".join(filter(None, fields.values())), reasons, evidence)
            return None
        return result

    def term(self, drafted: DraftTerm) -> Term | None:
        name = one_line(drafted.name)
        evidence, _ = self._resolve(drafted.cites)
        if not self._occurs(name, evidence):
            self._hold("term", name, ("the paper does not use this name",), evidence)
            return None
        aliases = tuple(
            alias
            for alias in dict.fromkeys(map(one_line, drafted.aliases))
            if alias != name and self._occurs(alias, evidence)
        )
        forms = [spaced_stems(form) for form in (name, *aliases)]
        naming = tuple(item for item in evidence if any(form in _stems_shown(item) for form in forms))
        # The name is the paper's own even where the writer points at the wrong passage, so code finds its first use.
        shown = naming or self._first_use(forms)
        defined = drafted.defined and bool(naming)
        return Term(name=name, kind=drafted.kind, aliases=aliases, defined=defined, evidence=shown)

    def question(self, drafted: DraftQuestion) -> Question | None:
        text = one_line(drafted.text)
        evidence, reasons = self._resolve(drafted.cites)
        if reasons := reasons or self._verifier.check_question(text, evidence).reasons:
            self._hold("question", text, reasons, evidence)
            return None
        return Question(text=text, evidence=evidence)

    def _claim(self, statement: DraftStatement) -> Claim | None:
        """The statement as a claim, or the quote that may stand in for it."""
        text = one_line(statement.text)
        evidence, reasons = self._resolve(statement.cites)
        if reasons:
            self._hold(statement.heading, text, reasons, evidence)
            return None
        verdict = self._verifier.check(text, evidence)
        reasons = verdict.reasons
        if not _fits(statement.heading, text):
            reasons += ("it gives no measured number",)
        if reasons:
            self._hold(statement.heading, text, reasons, evidence)
            return _stand_in(statement.heading, text, evidence) if verdict.relevant else None
        return Claim(
            id="",
            heading=statement.heading,
            label=checked_label(statement.label, evidence),
            text=text,
            kind=statement.kind,
            qualifiers=checked_qualifiers(statement.qualifiers, evidence),
            statistics=checked_statistics(statement.statistics, evidence),
            null_result=statement.null_result,
            repeats_cited_work=statement.repeats_cited_work,
            evidence=evidence,
        )

    def _resolve(self, cites: Sequence[int]) -> tuple[tuple[Evidence, ...], tuple[str, ...]]:
        """The cited passages, and the reasons why they can't serve."""
        numbers = list(dict.fromkeys(cites))
        if not numbers:
            return (), ("it cites no passage",)
        if len(numbers) > MAX_CITES:
            return (), (f"it cites {len(numbers)} passages, and at most {MAX_CITES} can be checked",)
        evidence = tuple(Evidence.of(self._passages[number]) for number in numbers if number in self._passages)
        unknown = (number for number in numbers if number not in self._passages)
        return evidence, tuple(f"it cites passage {number}, which the paper does not have" for number in unknown)

    def _hold(self, part: Part, text: str, reasons: tuple[str, ...], evidence: tuple[Evidence, ...]) -> None:
        name = self._id("held back", part, text)
        self.held_back.append(HeldBack(id=name, part=part, text=text, reasons=reasons, evidence=evidence))

    def _id(self, *parts: str) -> str:
        name = digest(*parts, length=8)
        self._ids[name] += 1
        return name if self._ids[name] == 1 else f"{name}-{self._ids[name]}"

    def _occurs(self, name: str, evidence: Sequence[Evidence]) -> bool:
        if len(name) > MAX_NAME_LENGTH or not words(name):
            return False
        form = spaced_stems(name)
        blocks = (block.text for block in self._paper.document.blocks if block.kind != "reference")
        # The cited passages come first, so that the rest of the paper is seldom read.
        texts = chain((item.quote for item in evidence), (self._paper.title,), blocks)
        return any(form in self._stems(text) for text in texts)

    def _first_use(self, forms: Sequence[str]) -> tuple[Evidence, ...]:
        for passage in self._paper.passages:
            if any(form in self._stems(passage.text) for form in forms):
                return (Evidence.of(passage),)
        return ()


def _stems_shown(item: Evidence) -> str:
    return "|".join(map(spaced_stems, (item.quote, *item.header, item.caption)))


def _fits(heading: Heading, text: str) -> bool:
    return heading != "impact" or bool(measured_numbers(text))


def _stand_in(heading: Heading, failed: str, evidence: Sequence[Evidence]) -> Claim | None:
    """The cited sentence that is closest to the failed statement."""
    said = set(content_words(failed))
    shared = {
        item: len(said.intersection(content_words(item.quote)))
        for item in evidence
        if not item.header and len(item.quote) in STAND_IN_LENGTHS and _fits(heading, item.quote)
    }
    if not any(shared.values()):
        return None
    closest = max(shared, key=shared.__getitem__)
    return Claim(id="", heading=heading, text=one_line(closest.quote), evidence=(closest,), stands_in=True)
