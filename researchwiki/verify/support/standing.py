"""One statement against a few passages: what the rules find, and what that amounts to."""

import re
from dataclasses import dataclass
from typing import Literal

from researchwiki.domain.draft import Passage
from researchwiki.domain.record import Evidence
from researchwiki.text.abbreviations import defined_abbreviations
from researchwiki.text.numbers import find_numbers
from researchwiki.verify.rules.case import Case
from researchwiki.verify.rules.doubts import doubts, is_measured
from researchwiki.verify.rules.lexicon import stems
from researchwiki.verify.rules.measures import family
from researchwiki.verify.rules.slots import check_slots
from researchwiki.verify.rules.vocabulary import Vocabulary
from researchwiki.verify.rules.wording import word_shares
from researchwiki.verify.support.nearest_passages import states_an_aim
from researchwiki.verify.support.rounding import unrounded
from researchwiki.verify.verdict import RuleFinding
from researchwiki.verify.verifier import Verifier

Standing = Literal["VALID", "ADJUST", "INVALID", "UNVERIFIABLE"]

_MOST_MISSING = 0.25  # of a statement's telling words
# How much of a statement a passage must hold before a difference between them is a fault, and not another subject.
_CLOSE = 0.8
_CLOSE_IF_MEASURED = 0.6
_FEWEST_WORDS = 3
# They join a statement's parts, and can stand in a true or a false one alike.
_GLUE = stems("""
    ability able act affect area associate base become call capable cause change class component concern condition
    consist contain contribute correlate crucial depend due effect employ essential example exhibit experiment factor
    feature follow form function generate give human impact important include individual involve key kind know
    lead level leverage link manner mean model name necessary need new number occur offer part patient people perform
    play process produce proper rate region relate rely role serve setting several step subject support
    system task technique term thing treatment type utilize various way
""")


@dataclass(frozen=True)
class Reading:
    evidence: tuple[Evidence, ...]
    findings: tuple[RuleFinding, ...]
    found: int  # the statement's words that the evidence has
    missing: int = 0
    standing: Standing = "VALID"
    has_numbers: bool = False

    @property
    def share(self) -> float:
        return self.found / max(1, self.found + self.missing)

    @property
    def reasons(self) -> tuple[str, ...]:
        """Words that were not found are worth naming only when nothing plainer is wrong."""
        plain = [finding for finding in self.findings if finding.kind not in ("words", "evidence")]
        return tuple(dict.fromkeys(finding.reason for finding in plain or self.findings))

    @property
    def kinds(self) -> set[str]:
        return {finding.kind for finding in self.findings}


def evidence_of(passage: Passage, title: str) -> Evidence:
    """The title says what every sentence is about, as a heading does."""
    return Evidence.of(passage).replace(section=(title, *passage.block.section))


def read(statement: str, evidence: tuple[Evidence, ...], vocabulary: Vocabulary) -> Reading:
    if statement.rstrip(". ").split() == evidence[0].quote.rstrip(". ").split():
        return Reading(evidence, (), found=len(statement))
    quoted = " ".join(item.quote for item in evidence)
    statement = unrounded(_without_own_abbreviations(statement, quoted), quoted)
    findings = list(Verifier(vocabulary).check(statement, evidence).findings)
    if any(finding.kind == "evidence" for finding in findings):
        return Reading(evidence, tuple(findings), found=0, standing="UNVERIFIABLE")
    case = Case.read(statement, evidence, vocabulary)
    found, missing = word_shares(case)
    missing = [token for token in missing if token.key not in _GLUE]
    share = len(found) / max(1, len(found) + len(missing))
    findings += doubts(case, missing)
    if any(states_an_aim(item.quote) for item in evidence) and not states_an_aim(statement):
        findings.append(RuleFinding("evidence", "the passage raises the question, and does not answer it"))
    if not is_measured(case) and 1 - share > _MOST_MISSING + 0.001 and not findings:
        findings.append(RuleFinding("words", f"the evidence lacks {', '.join(token.text for token in missing[:8])}"))
    is_close = len(found) >= _FEWEST_WORDS and share >= (_CLOSE_IF_MEASURED if is_measured(case) else _CLOSE)
    # An opposite is itself a missing word, which must not make a short statement seem far from its passage.
    is_close = is_close or (len(found) >= _FEWEST_WORDS and len(missing) == 1)
    standing = "VALID" if not findings else _fault(findings, case) if is_close else "UNVERIFIABLE"
    has_numbers = any(token.number for token in case.statement)
    return Reading(evidence, tuple(findings), len(found), len(missing), standing, has_numbers)


def _without_own_abbreviations(statement: str, quoted: str) -> str:
    """A draft may shorten a name that the paper spells out."""
    for short in defined_abbreviations(statement):
        statement = statement if short in quoted else re.sub(rf" ?\({re.escape(short)}s?\)", "", statement)
    return statement


def _fault(findings: list[RuleFinding], case: Case) -> Standing:
    """What a difference from a passage on the very same point amounts to."""
    kinds = {finding.kind for finding in findings}
    replaced = list(check_slots(case))
    if any(map(_is_about_names, replaced)):
        return "INVALID"  # word for word, but for a name
    if "name" in kinds:
        return "UNVERIFIABLE"
    if kinds & {"direction", "negation"} or ("number" not in kinds and any(map(_is_about_names, findings))):
        return "INVALID"
    if (
        kinds & {"number", "hedge", "subject"}
        and "words" not in kinds
        and ("number" not in kinds or replaced or _has_rival_number(case))
    ):
        return "ADJUST"
    return "UNVERIFIABLE"


def _is_about_names(finding: RuleFinding) -> bool:
    return finding.kind in ("name", "subject") and not find_numbers(finding.reason)


def _has_rival_number(case: Case) -> bool:
    """Whether the evidence gives a number that one of the statement may be a slip for."""
    said = [token.number for token in case.statement if token.number]
    printed = [token.number for token in (*case.prose, *case.tabular) if token.number and token.is_content]
    return any(
        mine.value == theirs.value or family(mine) == family(theirs) or not (mine.unit or theirs.unit)
        for mine in said
        for theirs in printed
        if not any(map(mine.agrees_with, printed)) or len(said) > 1
    )
