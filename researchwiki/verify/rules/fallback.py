"""What the word rules make of a draft, where no critic could be asked."""

from collections.abc import Sequence
from dataclasses import replace

from researchwiki.domain.draft import DraftQuestion, DraftResult, DraftStatement, Paper
from researchwiki.domain.record import Claim, Evidence
from researchwiki.text.numbers import measured_numbers
from researchwiki.text.words import content_words
from researchwiki.verify.candidates import Candidate
from researchwiki.verify.details import one_line
from researchwiki.verify.rules.labels import is_plain_label
from researchwiki.verify.verifier import Verifier

STAND_IN_LENGTHS = range(20, 600)  # shorter is a fragment, and longer is no bullet


def ruled(candidates: Sequence[Candidate], paper: Paper) -> list[Candidate]:
    verifier = Verifier.for_paper(paper)
    return [_ruled(item, verifier) if item.is_anchored else item for item in candidates]


def stand_in(item: Candidate) -> Claim | None:
    """The cited sentence that is closest to a statement that failed."""
    drafted = item.drafted
    if not (item.stand_in_allowed and isinstance(drafted, DraftStatement)):
        return None
    said = set(content_words(drafted.line))
    shared = {
        quote: len(said.intersection(content_words(quote.quote)))
        for quote in item.evidence
        if not quote.header and len(quote.quote) in STAND_IN_LENGTHS and _fits(drafted, quote.quote)
    }
    if not any(shared.values()):
        return None
    closest: Evidence = max(shared, key=shared.__getitem__)
    return Claim(id="", heading=drafted.heading, text=one_line(closest.quote), evidence=(closest,), stands_in=True)


def _ruled(item: Candidate, verifier: Verifier) -> Candidate:
    drafted, evidence = item.drafted, item.evidence
    if isinstance(drafted, str):
        return item
    if isinstance(drafted, DraftResult):
        return item if item.faults else item.refused(*verifier.check_result(drafted, evidence).reasons)
    if isinstance(drafted, DraftQuestion):
        return item if item.faults else item.refused(*verifier.check_question(drafted.text, evidence).reasons)
    # A label is never dropped, since it may be the bullet's subject. One that says anything is checked with it.
    is_plain = drafted.heading != "impact" and is_plain_label(drafted.label, evidence)
    verdict = verifier.check(drafted.text if is_plain else drafted.line, evidence)
    reasons = (*verdict.reasons, *(() if _fits(drafted, drafted.text) else ("it gives no measured number",)))
    return replace(item, faults=item.faults or reasons, stand_in_allowed=verdict.relevant)


def _fits(statement: DraftStatement, text: str) -> bool:
    return statement.heading != "impact" or bool(measured_numbers(text))
