"""Turns a writer's Draft into a Record: code copies the quotes, and what fails either check is held back."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from researchwiki.domain.draft import Draft, DraftQuestion, DraftResult, DraftStatement, Measurement, Paper, Statement
from researchwiki.domain.record import Claim, HeldBack, Provenance, Question, Record, Result, Term
from researchwiki.hashing import digest
from researchwiki.verify.assertions import Judge
from researchwiki.verify.candidates import Candidate, Examiner
from researchwiki.verify.cell_boxes import CellBoxes
from researchwiki.verify.codes_half import CERTAIN
from researchwiki.verify.details import checked_qualifiers, checked_statistics, one_line
from researchwiki.verify.flags import flagged
from researchwiki.verify.full_text import FullText
from researchwiki.verify.meaning import criticised, without_rivals
from researchwiki.verify.rules.fallback import ruled, stand_in
from researchwiki.verify.term_check import TermFinder
from researchwiki.verify.verifier import VERIFIER
from researchwiki.version import __version__


def publish(draft: Draft, paper: Paper, now: datetime, critic: Judge | None = None) -> Record:
    """With no critic, word rules judge the meaning, and it calls no model and reads no file."""
    examiner, body, ids = Examiner(paper), FullText(paper), _Ids()
    candidates = examiner.candidates(draft)
    candidates, critic_name = (
        criticised(candidates, critic, paper, examiner) if critic else (ruled(candidates, paper), None)
    )
    if draft.authorship.writer != "extractive":
        candidates = without_rivals(candidates)
    passed = [(item.drafted, item.evidence) for item in candidates if not item.faults]
    cells = CellBoxes(paper.document)
    claims = map(cells.of_claim, _claims(candidates, ids))
    terms, unused_names = _terms(draft, paper, examiner, ids)
    # Word rules add their own reading only where no model has read the statement against its quotes.
    is_by_rule = critic is None and draft.authorship.writer != "extractive"
    document = paper.document
    return Record(
        provenance=Provenance(
            **dict(draft.authorship),
            original_sha256=document.original_sha256,
            text_sha256=document.text_sha256,
            parser=document.parser,
            verifier=CERTAIN if critic else f"{CERTAIN}, {VERIFIER}",
            critic=critic_name,
            product=__version__,
            written=now,
        ),
        study=body.study(),
        claims=tuple(body.weigh(flagged(claim, by_rule=critic is None), may_doubt=is_by_rule) for claim in claims),
        results=tuple(
            dict.fromkeys(
                body.annotate(cells.of_result(Result(**dict(drafted), evidence=evidence)))
                for drafted, evidence in passed
                if isinstance(drafted, DraftResult)
            )
        ),
        terms=terms,
        questions=tuple(
            dict.fromkeys(
                Question(text=drafted.text, evidence=evidence)
                for drafted, evidence in passed
                if isinstance(drafted, DraftQuestion)
            )
        ),
        held_back=(*(_held(item, ids) for item in candidates if item.faults), *unused_names),
        readings=draft.readings,
        left_out=draft.left_out,
        code_url=next((drafted for drafted, _ in passed if isinstance(drafted, str)), None),
    )


class _Ids:
    def __init__(self) -> None:
        self._used: Counter[str] = Counter()

    def of(self, *parts: str) -> str:
        name = digest(*parts, length=8)
        self._used[name] += 1
        return name if self._used[name] == 1 else f"{name}-{self._used[name]}"


def _claims(candidates: Sequence[Candidate], ids: _Ids) -> list[Claim]:
    found = [claim for item in candidates if (claim := stand_in(item) if item.faults else _claim(item))]
    stated = [claim for claim in found if not claim.stands_in]
    on_page = {claim.text for claim in stated}
    cited = {(claim.heading, item.quote) for claim in stated for item in claim.evidence}
    claims: dict[tuple[str, str], Claim] = {}
    for claim in found:
        if claim.stands_in and (claim.text in on_page or (claim.heading, claim.evidence[0].quote) in cited):
            continue
        on_page.add(claim.text)
        claims.setdefault((claim.heading, claim.line), claim)
    return [
        claim.replace(id=ids.of(claim.heading, *sorted(one_line(item.quote) for item in claim.evidence)))
        for claim in claims.values()
    ]


def _claim(item: Candidate) -> Claim | None:
    drafted, evidence = item.drafted, item.evidence
    if not isinstance(drafted, DraftStatement):
        return None
    details = {
        "qualifiers": checked_qualifiers(drafted.qualifiers, evidence),
        "statistics": checked_statistics(drafted.statistics, evidence),
    }
    return Claim(**(dict(drafted) | details), id="", evidence=evidence)


def _terms(draft: Draft, paper: Paper, examiner: Examiner, ids: _Ids) -> tuple[tuple[Term, ...], list[HeldBack]]:
    finder, terms, unused = TermFinder(paper), [], []
    for drafted in draft.terms:
        evidence, name = examiner.resolve(drafted.cites)[0], one_line(drafted.name)
        if term := finder.term(drafted, evidence):
            terms.append(term)
        else:
            held_id, reasons = ids.of("held back", "term", name), ("the paper does not use this name",)
            unused.append(HeldBack(id=held_id, part="term", text=name, reasons=reasons, evidence=evidence))
    return tuple(dict.fromkeys(terms)), unused


def _held(item: Candidate, ids: _Ids) -> HeldBack:
    drafted = item.drafted
    return HeldBack(
        id=ids.of("held back", item.part, item.text),
        part=item.part,
        text=item.text,
        reasons=item.faults,
        evidence=item.evidence,
        statement=Statement(**dict(drafted)) if isinstance(drafted, DraftStatement) else None,
        result=Measurement(**dict(drafted)) if isinstance(drafted, DraftResult) else None,
    )
