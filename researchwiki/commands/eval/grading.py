"""A judge's two tasks. It lists a paper's findings before it sees a page, so every page of it meets the same list."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from pydantic import Field

from researchwiki.domain.base import Value
from researchwiki.domain.draft import Paper
from researchwiki.domain.record import Claim
from researchwiki.hashing import sha256
from researchwiki.llm.mending import Text
from researchwiki.llm.model import Model
from researchwiki.llm.prompts import GradePrompts, fill
from researchwiki.llm.schemas import CITES, TEXT, WHOLE_NUMBER, YES_OR_NO, list_of, object_of
from researchwiki.llm.showing import as_data, show_source
from researchwiki.llm.task import Json, Task
from researchwiki.llm.tokens import estimate_tokens
from researchwiki.verify.assertions import Assertion, Surroundings
from researchwiki.verify.dossier import show_assertions
from researchwiki.write.model import excerpt

_MOST_FINDINGS = 8
_TOKENS_AROUND_THE_TEXT = 400
_FINDINGS = object_of(
    findings=list_of(
        object_of(cites=CITES, text=TEXT, qualifier=TEXT, key=YES_OR_NO, null_result=YES_OR_NO), _MOST_FINDINGS, 1
    )
)
_MARK = object_of(number=WHOLE_NUMBER, on_page=YES_OR_NO, qualifier_kept=YES_OR_NO)


class PaperFinding(Value):
    text: str
    qualifier: Text = ""
    key: bool = True
    null_result: bool = False


class Mark(Value):
    number: int
    on_page: bool
    qualifier_kept: bool


class Grade(Value):
    findings: list[Mark]  # in the order of the findings
    invented: list[int]  # the numbers of statements, from 1


class _Findings(Value):
    findings: list[PaperFinding] = Field(min_length=1)


@dataclass(frozen=True)
class Grader:
    model: Model
    prompts: GradePrompts
    input_tokens: int

    def findings(self, paper: Paper) -> list[PaperFinding]:
        system, template = self.prompts.findings_system, self.prompts.findings
        most = (
            min(self.input_tokens, self.model.settings.input_tokens) if self.model.small_context else self.input_tokens
        )
        shown = excerpt.choose(paper, most - estimate_tokens(system + template) - _TOKENS_AROUND_THE_TEXT)
        prompt = fill(template, source=show_source(paper, shown))
        task = Task("findings", "page:eval", system, prompt, _FINDINGS, sha256(system + template), shows=(paper.id,))
        return self.model.answer(task, _Findings.model_validate).content.findings[:_MOST_FINDINGS]

    def grade(self, paper: Paper, claims: Sequence[Claim], findings: Sequence[PaperFinding], reading: int) -> Grade:
        surroundings, count = Surroundings(paper), len(findings)
        page = [Assertion(claim.line, tuple(map(surroundings.quote, claim.evidence))) for claim in claims]
        listed = (
            f"{number}. {as_data(finding.text)} Qualifier: {as_data(finding.qualifier) or 'none'}"
            for number, finding in enumerate(findings, 1)
        )
        system, template = self.prompts.system, self.prompts.user
        shown = "\n".join(["<findings>", *listed, "</findings>"])
        prompt = fill(template, source=show_assertions(page), findings=shown, number=reading)
        schema = object_of(findings=list_of(_MARK, count, count), invented=list_of(WHOLE_NUMBER, max(len(claims), 1)))
        task = Task("grade", "page:eval", system, prompt, schema, sha256(system + template), shows=(paper.id,))
        return self.model.answer(task, partial(_grade, count, len(claims))).content


def _grade(findings: int, statements: int, reply: Json) -> Grade:
    grade = Grade.model_validate(reply)
    marks = sorted(grade.findings, key=lambda mark: mark.number)
    if [mark.number for mark in marks] != list(range(1, findings + 1)):
        raise ValueError(f"it does not score each of the findings 1 to {findings} once")
    return Grade(findings=marks, invented=sorted({number for number in grade.invented if 1 <= number <= statements}))
