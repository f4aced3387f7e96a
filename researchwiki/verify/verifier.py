"""Checks a statement against its evidence by rules."""

from collections.abc import Sequence

from researchwiki.domain.draft import Measurement, Paper
from researchwiki.domain.record import Evidence
from researchwiki.text.numbers import find_numbers
from researchwiki.text.words import content_words
from researchwiki.verify.verdict import Finding, Verdict

VERIFIER = "rules/1"


class Verifier:
    @classmethod
    def for_paper(cls, paper: Paper) -> "Verifier":
        return cls()

    def check(self, text: str, evidence: Sequence[Evidence]) -> Verdict:
        quoted = " ".join(" ".join((item.quote, *item.header, item.caption)) for item in evidence)
        known = find_numbers(quoted)
        findings = [
            Finding("number", f"{number.text} is not in the evidence")
            for number in find_numbers(text)
            if not any(number.agrees_with(other) for other in known)
        ]
        said = set(content_words(text))
        relevant = 2 * len(said & set(content_words(quoted))) >= len(said)
        if not relevant:
            findings.append(Finding("words", "most of its words are not in the evidence"))
        return Verdict(tuple(findings), relevant)

    def check_result(self, result: Measurement, evidence: Sequence[Evidence]) -> Verdict:
        return self.check(f"{result.dataset}, {result.metric}: {result.value} for {result.method}", evidence)
