"""The three scores of a claim, in thousandths, each with the steps that led to it. None is a probability."""

from typing import Literal

from researchwiki.domain.base import Value
from researchwiki.domain.record import Claim, Study
from researchwiki.domain.source import Source
from researchwiki.settings.schema import ScoreWeights
from researchwiki.text.numbers import find_numbers
from researchwiki.text.plain import count
from researchwiki.text.sections import section_role

_LARGE_SAMPLE = 1000
_TINY_EFFECT = 0.1
_PLACES = {
    "statistics": "results with statistics",
    "results": "narrative results",
    "backed_conclusion": "conclusion that the results back",
    "conclusion": "conclusion that the results do not back",
    "other": "other section",
}
_VENUES = {"published": "published", "preprint": "preprint", "other": "no venue"}


class ScoreStep(Value):
    reason: str
    operation: Literal["times", "plus", "at most"]
    amount: float


class ClaimScore(Value):
    value: int
    steps: tuple[ScoreStep, ...] = ()

    @classmethod
    def of(cls, start: float, *steps: tuple[str, Literal["times", "plus", "at most"], float]) -> "ClaimScore":
        """Keeps only the steps that change something."""
        value, taken = start, []
        for reason, operation, amount in steps:
            after = {"times": value * amount, "plus": value + amount, "at most": min(value, amount)}[operation]
            if after != value:
                taken.append(ScoreStep(reason=reason, operation=operation, amount=round(amount, 3)))
            value = after
        return cls(value=round(1000 * min(max(value, 0), 1)), steps=tuple(taken))


def evidence_quality(claim: Claim, source: Source, study: Study, weights: ScoreWeights) -> ClaimScore:
    is_quoted = any(claim.text in " ".join(item.quote.split()) for item in claim.evidence)
    metadata = source.metadata
    is_published = (
        metadata.publication or metadata.doi
    ) and "arxiv" not in f"{metadata.publication}{metadata.doi}".lower()
    venue: Literal["published", "preprint", "other"] = (
        "published" if is_published and source.origin != "web" else "preprint" if metadata.arxiv_id else "other"
    )
    place = _place(claim)
    missing = [name for name, given in (("authors", metadata.authors), ("date", metadata.published_date)) if not given]
    return ClaimScore.of(
        1,
        ("accepted by you", "times", weights.accepted if claim.accepted else 1),
        ("paraphrase", "times", 1 if is_quoted or claim.accepted else weights.paraphrase),
        (
            claim.kind,
            "times",
            {"interpretation": weights.interpretation, "hypothesis": weights.hypothesis}.get(claim.kind, 1),
        ),
        (study, "times", weights.study[study]),
        (_VENUES[venue], "times", weights.venue[venue]),
        (f"no {' or '.join(missing)}", "times", weights.missing_fields if missing else 1),
        (_PLACES.get(place, place), "times", weights.section[place]),
        ("says more than the results", "at most", weights.section["conclusion"] if claim.overstates else 1),
        ("parse confidence", "at most", min((item.confidence for item in claim.evidence), default=0)),
        ("tiny effect in a large sample", "at most", weights.tiny_effect_cap if _is_tiny_effect(claim) else 1),
        (source.state, "at most", 0 if source.state in ("retracted", "withdrawn") else 1),
    )


def support(
    quality: ClaimScore, weights: ScoreWeights, *, agreeing: int, conflict: bool, null_against: bool
) -> ClaimScore:
    return ClaimScore.of(
        quality.value / 1000,
        (count(agreeing, "agreeing source"), "plus", min(agreeing * weights.agreeing_source, weights.agreeing_most)),
        ("open conflict", "plus", -weights.open_conflict * conflict),
        ("null result against it", "plus", -weights.null_against * null_against),
    )


def definiteness(claim: Claim, weights: ScoreWeights) -> ClaimScore:
    return ClaimScore.of(
        1,
        *((f"“{qualifier}”", "plus", -weights.qualifier) for qualifier in claim.qualifiers),
        ("null result", "at most", weights.null_result_cap if claim.null_result else 1),
        ("repeats cited work", "plus", -weights.cited_work * claim.repeats_cited_work),
    )


def _place(
    claim: Claim,
) -> Literal["statistics", "results", "discussion", "abstract", "backed_conclusion", "conclusion", "other"]:
    """Of several quotes, the one from the weightiest section counts."""
    roles = {"results" if item.header else section_role(item.section) for item in claim.evidence}
    if "results" in roles:
        return "statistics" if any(text for _, text in claim.statistics) else "results"
    if roles & {"discussion", "limits"}:
        return "discussion"
    if "conclusion" in roles:
        return "backed_conclusion" if claim.backed else "conclusion"
    return "abstract" if "abstract" in roles else "other"


def _is_tiny_effect(claim: Claim) -> bool:
    sizes, effects = find_numbers(claim.statistics.n), find_numbers(claim.statistics.effect_size)
    if not sizes or not effects:
        return False
    is_ratio = any(name in claim.statistics.effect_size for name in ("ratio", "OR", "HR", "RR"))
    return sizes[0].value > _LARGE_SAMPLE and abs(float(effects[0].value) - is_ratio) < _TINY_EFFECT
