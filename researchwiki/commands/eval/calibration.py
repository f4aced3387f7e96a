"""`eval calibration`: the claims' scores and the critic's verdicts, set against the reader's decisions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Literal

from researchwiki.commands.linked import linked
from researchwiki.graph.claims.assessment import assessment_of
from researchwiki.graph.claims.claim_files import ClaimDecisions
from researchwiki.store.stores import Stores
from researchwiki.verify.assertions import CRITIC_SAYS

FEWEST_DECISIONS = 30
MOST_ECE = 0.25
BINS = 10

Forecaster = Literal["scores", "critic"]


@dataclass(frozen=True)
class Decided:
    forecast: float
    holds: bool  # in the reader's view


@dataclass(frozen=True)
class Bin:
    up_to: float
    decisions: int
    forecast: float  # the mean
    held: float  # the share


@dataclass(frozen=True)
class Calibration:
    decisions: int
    brier: float | None
    ece: float | None
    verdict: Literal["too_few", "miscalibrated", "ok"]
    bins: list[Bin]  # only those with a decision
    items: list[Decided]


@dataclass(frozen=True)
class CalibrationReport:
    scores: Calibration
    critic: Calibration


def eval_calibration(root: Path) -> CalibrationReport:
    with linked(root) as stores:
        found = [*_on_published(stores), *_on_held_back(stores)]
    scores, critic = ([item for by, item in found if by == name] for name in ("scores", "critic"))
    return CalibrationReport(calibration(scores), calibration(critic))


def calibration(items: Sequence[Decided]) -> Calibration:
    if not items:
        return Calibration(0, None, None, "too_few", [], [])
    binned = defaultdict(list)
    for item in items:
        # In thousandths, so that 0.7 falls in the bin that ends at it whatever a float makes of that.
        binned[max(round(1000 * item.forecast) - 1, 0) * BINS // 1000].append(item)
    bins = [
        Bin((number + 1) / BINS, len(own), fmean(item.forecast for item in own), fmean(item.holds for item in own))
        for number, own in sorted(binned.items())
    ]
    brier = fmean((item.forecast - item.holds) ** 2 for item in items)
    ece = sum(each.decisions * abs(each.forecast - each.held) for each in bins) / len(items)
    if len(items) < FEWEST_DECISIONS:
        return Calibration(len(items), brier, ece, "too_few", bins, list(items))
    return Calibration(len(items), brier, ece, "miscalibrated" if ece > MOST_ECE else "ok", bins, list(items))


def _on_published(stores: Stores) -> Iterator[tuple[Forecaster, Decided]]:
    for key, holds in ClaimDecisions.load(stores.layout).holds.items():
        source_id, _, claim_id = key.partition("/")
        assessment = assessment_of(stores.catalog, "all", source_id)
        # The score of a statement that was accepted after failing its check has the reader's word in it already.
        for found in (each for each in assessment.claims if each.claim == claim_id and "code" in each.checked_by):
            yield "scores", Decided(found.composite / 1000, holds)
            if "critic" in found.checked_by:
                yield "critic", Decided(1.0, holds)


def _on_held_back(stores: Stores) -> Iterator[tuple[Forecaster, Decided]]:
    for record in filter(None, map(stores.library.record, stores.library.ids())):
        for ruling in record.rulings:
            if any(reason.startswith(CRITIC_SAYS) for reason in ruling.reasons):
                yield "critic", Decided(0.0, ruling.decision == "accept")
