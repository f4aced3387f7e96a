"""What code's examination and the critic's opinion amount to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from researchwiki.commands.audit.cited_paper import Examination
from researchwiki.commands.audit.receipts import Verdict
from researchwiki.domain.record import Evidence
from researchwiki.verify.assertions import Opinion

_SHOWN = 3
_QUOTE_NAMES = re.compile(r"^(?:Q\d+[ ,;:.]*)+")  # the receipt shows the quotes themselves


@dataclass
class Finding:
    """About one statement and one of its sources."""

    examination: Examination
    has_full_text: bool
    opinion: Opinion | None = None
    critic: str = ""
    unjudged: str = "only a model can judge its meaning"  # why there is no opinion


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    reasons: list[str]
    decisive: tuple[Evidence, ...] = ()
    judged_by: str = "rules"


def ruling_on(finding: Finding, others: Sequence[Finding | None]) -> Ruling:
    """`others` are about the statement's other sources, any of which may be where a number or a name comes from.

    None stands for one that could not be read.
    """
    examined, opinion = finding.examination, finding.opinion
    read = [other for other in others if other]
    is_sure = len(read) == len(others) and all(other.has_full_text for other in (finding, *read))
    lacking = [gap for gap in examined.lacking if all(gap in other.examination.lacking for other in read)]
    objections = [gap for gap in examined.objections if all(gap in other.examination.objections for other in read)]
    certain = lacking if is_sure else []
    if opinion is None:
        if examined.settled:
            return Ruling("VALID", [], examined.evidence[: examined.settled], examined.settled_by or "rules")
        return Ruling("ADJUST", certain) if certain else _undecided(finding, [finding.unjudged])
    decisive = tuple(quote.evidence for quote in opinion.named[:_SHOWN])
    if opinion.supported:
        if certain:
            return Ruling("ADJUST", certain)
        if lacking or objections:
            return _undecided(finding, [f"the critic would pass it, but {'; '.join(lacking or objections)}"])
        return Ruling("VALID", [], decisive or examined.evidence[: examined.settled], finding.critic)
    reasons = [*certain, replace(opinion, reason=_QUOTE_NAMES.sub("", opinion.reason)).objection]
    if opinion.correction:
        return Ruling("ADJUST", [*reasons, f"it could read: {opinion.correction}"], decisive, finding.critic)
    return Ruling("INVALID", reasons, decisive, finding.critic) if finding.has_full_text else _undecided(finding, [])


def shown_evidence(finding: Finding, ruling: Ruling) -> list[Evidence]:
    """What decided it first, then the best passages."""
    by_text: dict[str, Evidence] = {}
    for item in (*ruling.decisive, *finding.examination.evidence):
        by_text.setdefault(item.quote, item)
    return list(by_text.values())[: max(_SHOWN, len(ruling.decisive))]


def _undecided(finding: Finding, reasons: list[str]) -> Ruling:
    if not finding.has_full_text:
        return Ruling("INACCESSIBLE", ["the wiki has only its abstract, which does not settle it"])
    return Ruling("UNVERIFIABLE", reasons if finding.examination.evidence else ["no passage has any of its words"])
