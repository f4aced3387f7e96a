"""Checks a statement against the passages that it cites, by rules and with no model."""

from collections.abc import Callable, Sequence
from functools import cached_property

from researchwiki.domain.draft import Measurement, Paper
from researchwiki.domain.record import Evidence
from researchwiki.text.benchmarks import usual_metric
from researchwiki.verify.case import Case
from researchwiki.verify.directions import check_directions
from researchwiki.verify.polarity import check_polarity
from researchwiki.verify.quantities import check_quantities
from researchwiki.verify.results import as_statement, check_fields
from researchwiki.verify.slots import check_slots
from researchwiki.verify.subjects import check_subjects
from researchwiki.verify.tables import check_tables
from researchwiki.verify.verdict import Finding, Verdict
from researchwiki.verify.vocabulary import Vocabulary
from researchwiki.verify.wording import check_names, check_words, is_relevant

VERIFIER = "rules/2"

# In characters. The rules compare each part of a statement with each part of its evidence.
MAX_STATEMENT = 1_000
MAX_EVIDENCE = 12_000

_RULES = (
    check_quantities,
    check_subjects,
    check_tables,
    check_directions,
    check_names,
    check_polarity,
    check_slots,
    check_words,
)


class Verifier:
    """`Verifier()` knows nothing but the evidence. A Vocabulary adds a paper's own names and abbreviations."""

    def __init__(self, vocabulary: Vocabulary | None = None) -> None:
        self._read_vocabulary: Callable[[], Vocabulary] = lambda: vocabulary or Vocabulary()

    @classmethod
    def for_paper(cls, paper: Paper) -> "Verifier":
        verifier = cls()
        verifier._read_vocabulary = lambda: Vocabulary.of(paper)
        return verifier

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        """Read at first need: that takes a pass over the paper, and verbatim statements do without."""
        return self._read_vocabulary()

    def check(self, text: str, evidence: Sequence[Evidence]) -> Verdict:
        if text.strip() and any(text.split() == item.quote.split() for item in evidence):
            return Verdict()
        if refusal := _refusal(text, evidence):
            return Verdict((Finding("evidence", refusal),), relevant=False)
        case = Case.read(text, evidence, self._vocabulary)
        findings = dict.fromkeys(finding for rule in _RULES for finding in rule(case))
        return Verdict(tuple(findings), is_relevant(case))

    def check_question(self, text: str, evidence: Sequence[Evidence]) -> Verdict:
        """A question asserts nothing, so it may doubt its evidence. It may not bring in names or numbers."""
        verdict = self.check(text, evidence)
        if not text.endswith(("?", "？")) or not verdict.relevant:
            return verdict
        return Verdict(tuple(finding for finding in verdict.findings if finding.kind in ("number", "subject", "name")))

    def check_result(self, result: Measurement, evidence: Sequence[Evidence]) -> Verdict:
        if result.metric == usual_metric(result.dataset) and all(item.header for item in evidence):
            result = result.replace(metric="") if _is_named_alone(result.dataset, evidence) else result
        verdict = self.check(as_statement(result), evidence)
        if not verdict.passed:
            return verdict
        if len(result.baseline) > MAX_STATEMENT:
            return Verdict((Finding("name", "the baseline's name is too long to check"),))
        return Verdict(tuple(check_fields(result, evidence, self._vocabulary)))


def _is_named_alone(dataset: str, evidence: Sequence[Evidence]) -> bool:
    """Whether one column has the dataset's name, and so holds its score."""
    return all(sum(dataset in name for name in item.header) == 1 for item in evidence)


def _refusal(text: str, evidence: Sequence[Evidence]) -> str:
    if not evidence:
        return "it cites no passage"
    if len(text) > MAX_STATEMENT:
        return f"it is longer than the {MAX_STATEMENT:,} characters that can be checked"
    if sum(len(part) for item in evidence for part in (item.quote, item.caption, *item.header)) > MAX_EVIDENCE:
        return f"its evidence is longer than the {MAX_EVIDENCE:,} characters that can be checked"
    return ""
