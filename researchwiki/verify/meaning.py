"""The second half of the check: what a critic makes of the candidates that code has examined."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from researchwiki.domain.draft import DraftQuestion, DraftResult, DraftStatement, Paper
from researchwiki.domain.record import HAS_A_RIVAL
from researchwiki.verify.assertions import Assertion, Judge, Opinion, Surroundings
from researchwiki.verify.candidates import Candidate, Examiner


def criticised(
    candidates: Sequence[Candidate], critic: Judge, paper: Paper, examiner: Examiner
) -> tuple[list[Candidate], str]:
    """The candidates with the critic's faults and corrections, and its name."""
    surroundings = Surroundings(paper)
    # What code refused is shown too if it is prose, since a correction may put it right.
    asked = [
        place for place, item in enumerate(candidates) if item.is_anchored and (not item.faults or _is_prose(item))
    ]
    reading = critic.read(
        [
            Assertion(item.assertion, tuple(map(surroundings.quote, item.evidence)), item.faults)
            for item in map(candidates.__getitem__, asked)
        ]
    )
    judged = list(candidates)
    for place, opinion in zip(asked, reading.opinions, strict=True):
        judged[place] = _heeding(candidates[place], opinion, examiner)
    return judged, reading.by


def without_rivals(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Where the evidence has left more than one value for a field, the reader decides."""
    values: dict[Hashable, set[Hashable]] = defaultdict(set)
    for item in candidates:
        if item.field is not None and not item.faults:
            values[item.field].add(_value(item))
    return [
        item.refused(HAS_A_RIVAL) if not item.faults and len(values.get(item.field, ())) > 1 else item
        for item in candidates
    ]


def _value(item: Candidate) -> Hashable:
    drafted = item.drafted
    return (drafted.value, drafted.lower_is_better, drafted.own) if isinstance(drafted, DraftResult) else item.text


def _is_prose(item: Candidate) -> bool:
    return isinstance(item.drafted, DraftStatement | DraftQuestion)


def _heeding(item: Candidate, opinion: Opinion, examiner: Examiner) -> Candidate:
    drafted = item.drafted
    if opinion.correction and isinstance(drafted, DraftStatement | DraftQuestion):
        corrected = examiner.examine(_corrected(drafted, opinion.correction))
        if not corrected.faults:
            return replace(corrected, evidence=item.evidence)
    return item if opinion.supported else item.refused(opinion.objection)


def _corrected(drafted: DraftStatement | DraftQuestion, correction: str) -> DraftStatement | DraftQuestion:
    if isinstance(drafted, DraftQuestion):
        return drafted.replace(text=correction.removeprefix("Left open: "))
    if drafted.label and correction.startswith(f"{drafted.label}: "):
        label, text = drafted.label, correction.removeprefix(f"{drafted.label}: ")
    else:
        # The old label is not put back, because it may be what was wrong.
        label, _, text = (
            correction.partition(": ") if drafted.label and ": " in correction[:80] else ("", "", correction)
        )
    return drafted.replace(label=label, text=text, corrected_from=drafted.line)
