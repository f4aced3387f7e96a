"""The word rules as one check of a statement against its quotes. They stand in where no critic could be asked."""

from collections.abc import Callable, Sequence
from functools import cached_property

from researchwiki.domain.draft import Measurement, Paper
from researchwiki.domain.record import Evidence
from researchwiki.text.benchmarks import usual_metric
from researchwiki.verify.codes_half import MAX_STATEMENT as MAX_STATEMENT
from researchwiki.verify.codes_half import is_verbatim, too_much_to_check
from researchwiki.verify.rules.case import Case
from researchwiki.verify.rules.directions import check_directions
from researchwiki.verify.rules.polarity import check_polarity
from researchwiki.verify.rules.quantities import check_quantities
from researchwiki.verify.rules.result_fields import as_statement, check_fields
from researchwiki.verify.rules.slots import check_slots
from researchwiki.verify.rules.subjects import check_subjects
from researchwiki.verify.rules.table_cells_rule import check_tables
from researchwiki.verify.rules.vocabulary import Vocabulary
from researchwiki.verify.rules.wording import check_names, check_words, is_relevant
from researchwiki.verify.verdict import RuleFinding, Verdict

VERIFIER = "rules/2"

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
        if is_verbatim(text, evidence):
            return Verdict()
        if refusal := too_much_to_check(text, evidence):
            return Verdict((RuleFinding("evidence", refusal),), relevant=False)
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
            return Verdict((RuleFinding("name", "the baseline's name is too long to check"),))
        return Verdict(tuple(check_fields(result, evidence, self._vocabulary)))


def _is_named_alone(dataset: str, evidence: Sequence[Evidence]) -> bool:
    """Whether one column has the dataset's name, and so holds its score."""
    return all(sum(dataset in name for name in item.header) == 1 for item in evidence)
