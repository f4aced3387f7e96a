"""Both halves of the check for sentences that are no part of a record: answers, drafts and explanations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from researchwiki.verify.assertions import Assertion, Judge, Quote
from researchwiki.verify.codes_half import objections
from researchwiki.verify.name_check import Wording
from researchwiki.verify.verifier import Verifier


@dataclass(frozen=True)
class LooseSentence:
    text: str
    quotes: tuple[Quote, ...]
    names: Wording  # of the papers that are quoted
    rules: Verifier
    label: str = ""  # with which `text` begins

    def objections(self, text: str) -> tuple[str, ...]:
        label = self.label if text.startswith(f"{self.label}: ") else ""
        said = text.removeprefix(f"{label}: ") if label else text
        return objections(said, [quote.evidence for quote in self.quotes], self.names, label)


@dataclass(frozen=True)
class Outcome:
    code: tuple[str, ...]  # its objections
    meaning: tuple[str, ...] | None = None  # the critic's or the rules'; None if neither was asked
    correction: str = ""  # the critic's, and code has no objection to it

    @property
    def reasons(self) -> tuple[str, ...]:
        return (*self.code, *(self.meaning or ()))


def by_code(cases: Sequence[LooseSentence]) -> list[Outcome]:
    return [Outcome(case.objections(case.text)) for case in cases]


def by_both(cases: Sequence[LooseSentence], critic: Judge | None) -> list[Outcome]:
    """With no critic, word rules stand in."""
    outcomes = by_code(cases)
    asked = [place for place, outcome in enumerate(outcomes) if not outcome.code]
    if critic is None:
        for place in asked:
            verdict = cases[place].rules.check(cases[place].text, [quote.evidence for quote in cases[place].quotes])
            outcomes[place] = replace(outcomes[place], meaning=verdict.reasons)
        return outcomes
    opinions = critic.read([Assertion(cases[place].text, cases[place].quotes) for place in asked]).opinions
    for place, opinion in zip(asked, opinions, strict=True):
        reasons = () if opinion.supported else (opinion.objection,)
        is_mended = opinion.correction and not cases[place].objections(opinion.correction)
        outcomes[place] = Outcome((), reasons, opinion.correction if is_mended else "")
    return outcomes
