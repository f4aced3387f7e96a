"""The reader's decisions on statements that were held back. They outlast the record that they were made on."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from researchwiki.domain.draft import Paper
from researchwiki.domain.record import Question, Record, Result, Ruling, Term
from researchwiki.verify.reanchor import Anchors

Item = TypeVar("Item", bound=Result | Question | Term)


def with_rulings(record: Record, rulings: Sequence[Ruling]) -> Record:
    """An accepted statement takes the place of the quote that stood in for it."""
    accepted = [ruling.claim for ruling in rulings if ruling.claim and ruling.claim.evidence]
    covered = {(claim.heading, item.quote) for claim in accepted for item in claim.evidence}
    checked = [
        claim
        for claim in record.claims
        if not claim.accepted and not (claim.stands_in and (claim.heading, claim.evidence[0].quote) in covered)
    ]
    decided, stated = {ruling.held_text for ruling in rulings}, {claim.text for claim in checked}
    return record.replace(
        claims=(*checked, *(claim for claim in accepted if claim.text not in stated)),
        results=_joined(record.results, (ruling.result for ruling in rulings)),
        questions=_joined(record.questions, (ruling.question for ruling in rulings)),
        terms=_joined(record.terms, (ruling.term for ruling in rulings)),
        code_url=next((ruling.code_url for ruling in reversed(rulings) if ruling.code_url), record.code_url),
        held_back=tuple(item for item in record.held_back if item.text not in decided),
        rulings=tuple(rulings),
    )


def carry_rulings(held: Record, record: Record, paper: Paper) -> Record:
    """An accepted statement whose evidence is no longer in the text is no longer shown."""
    if not held.rulings:
        return record
    anchors = Anchors.of(held, paper)
    return with_rulings(record, [_moved(ruling, anchors) for ruling in held.rulings])


def _joined(checked: Sequence[Item], accepted: Iterable[Item | None]) -> tuple[Item, ...]:
    return tuple(dict.fromkeys([*checked, *(item for item in accepted if item and item.evidence)]))


def _moved(ruling: Ruling, anchors: Anchors) -> Ruling:
    accepted = {"claim": ruling.claim, "result": ruling.result, "question": ruling.question, "term": ruling.term}
    return ruling.replace(
        **{name: item.replace(evidence=anchors.moved(item.evidence)) for name, item in accepted.items() if item}
    )
