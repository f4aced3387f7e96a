"""Checks a result row: its value must be that of its method, on its dataset, by its metric."""

from collections.abc import Iterator, Sequence

from researchwiki.domain.draft import Measurement
from researchwiki.domain.record import Evidence
from researchwiki.text.numbers import find_numbers
from researchwiki.verify.rules.case import Case
from researchwiki.verify.rules.vocabulary import Vocabulary
from researchwiki.verify.rules.wording import word_shares
from researchwiki.verify.verdict import RuleFinding


def as_statement(result: Measurement) -> str:
    """The result in the shape of an impact bullet, which the rules for statements can judge."""
    topic = ", ".join(filter(None, (result.dataset, result.metric, result.setting)))
    text = f"{topic}: {result.value} for {result.method}"
    return f"{text} vs {result.baseline_value} for {result.baseline}" if result.baseline_value else text


def check_fields(result: Measurement, evidence: Sequence[Evidence], vocabulary: Vocabulary) -> Iterator[RuleFinding]:
    """Each field on its own: among the others, one invented field would pass as a few new words."""
    if not result.method:
        yield RuleFinding("name", "it names no method")
    if not find_numbers(result.value) or (result.baseline_value and not find_numbers(result.baseline_value)):
        yield RuleFinding("number", "its value is no number")
    for field in ("method", "dataset", "metric", "setting", "baseline"):
        if not (text := getattr(result, field)):
            continue
        case = Case.read(text, evidence, vocabulary)
        found, missing = word_shares(case)
        has_new_number = any(token.number and token.key not in case.evidence_keys for token in case.statement)
        has_new_name = any(token.kind == "name" for token in missing)
        if len(found) < len(missing) or (field == "baseline" and (has_new_number or has_new_name)):
            yield RuleFinding("name", f'the {field} "{text}" is not in the evidence')
