"""How a claim's support has moved as papers were published."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from researchwiki.graph.claims.scores import ClaimScore, support
from researchwiki.report_parts import FoundPassage
from researchwiki.settings.schema import ScoreWeights

Trend = Literal["rising", "falling", "volatile", "too_few"]
Stance = Literal["agrees", "disputes", "null_result"]

_FEWEST_OTHERS = 2


class Witness(NamedTuple):
    date: str  # of publication
    source: str
    stance: Stance
    text: str
    evidence: tuple[FoundPassage, ...]
    judged_by: str | None = None


@dataclass(frozen=True)
class SupportPoint:
    date: str
    source: str
    stance: Stance
    support: int  # with this paper and those before it
    text: str = ""  # what the paper found
    evidence: tuple[FoundPassage, ...] = ()
    judged_by: str | None = None  # None for a shared claim or a conflict


def history(quality: ClaimScore, weights: ScoreWeights, witnesses: Iterable[Witness]) -> tuple[SupportPoint, ...]:
    points, stances = [], list[Stance]()
    for witness in sorted(witnesses):
        stances.append(witness.stance)
        agreeing = stances.count("agrees")
        score = support(
            quality, weights, agreeing=agreeing, conflict=agreeing < len(stances), null_against="null_result" in stances
        )
        points.append(SupportPoint(**witness._asdict(), support=score.value))
    return tuple(points)


def trend_of(points: Sequence[SupportPoint]) -> Trend:
    """By the papers' sides and not by the score, whose caps would hide the later ones."""
    sides = [point.stance == "agrees" for point in points]
    if len(sides) < _FEWEST_OTHERS:
        return "too_few"
    if sum(before != after for before, after in pairwise(sides)) > 1:
        return "volatile"
    return "rising" if sides[-1] else "falling"
