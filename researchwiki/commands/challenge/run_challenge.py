"""One task that reads the leads, and the check of what it finds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Literal, get_args

from researchwiki.commands.challenge.leads import Leads
from researchwiki.commands.challenge.weighing import model_for, weighing_task
from researchwiki.commands.drafting import Drafter, cited_sentence, open_models
from researchwiki.commands.linked import linked
from researchwiki.commands.query.material import Excerpt, Material
from researchwiki.domain.base import Value
from researchwiki.domain.record import Claim, Evidence
from researchwiki.errors import InvalidRequest, ModelError, PaperNotFound
from researchwiki.graph.claims.claim_queries import claim_worded, find_claim
from researchwiki.graph.concepts.explanations import Citation, CitedSentence
from researchwiki.llm.faults import Waiting
from researchwiki.llm.mending import AnySpelling, Text
from researchwiki.llm.model import Model
from researchwiki.llm.models import Models
from researchwiki.llm.schemas import CITES, TEXT, list_of, object_of, one_of
from researchwiki.llm.task import Json
from researchwiki.reports import Problem, Progress, WaitingTask
from researchwiki.search.query_result import AnswerEvidence
from researchwiki.search.request import Request
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.stores import Stores
from researchwiki.text.plain import count, one_line
from researchwiki.verify.codes_half import MAX_STATEMENT, objections
from researchwiki.verify.name_check import Wording
from researchwiki.write.model.reply import read_statements

Kind = Literal["contrary_result", "null_result", "admitted_limit", "weak_baseline"]

_MOST = 5
_ID = re.compile(r"[0-9a-f]{6}-[0-9a-f]{4}")
_SCHEMA = object_of(
    against=list_of(object_of(cites=CITES, kind=one_of(get_args(Kind)), text=TEXT), _MOST), would_settle=TEXT
)


@dataclass(frozen=True)
class Objection:
    kind: Kind
    text: str
    evidence: list[AnswerEvidence]


@dataclass(frozen=True)
class ChallengeReport:
    claim: str
    source: str | None  # None for a sentence that is on no page
    against: list[Objection] = field(default_factory=list)  # strongest first
    would_settle: str | None = None
    judged_by: str | None = None  # None if no model answered, and then `against` says nothing
    withheld: int = 0  # objections that failed the check
    passages: list[list[AnswerEvidence]] = field(default_factory=list)  # in place of a model's judgement
    quotations: list[str] = field(default_factory=list)  # each of the passages as one text
    sources_read: dict[str, str] = field(default_factory=dict)  # titles by id
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    cost_usd: float = 0.0
    tasks: list[WaitingTask] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        return 3 if self.problems else 0


class _Kinded(Value):
    kind: Annotated[Kind, AnySpelling]


class _Reply(Value):
    against: list[Json]
    would_settle: Text = ""


class _Drafted(CitedSentence):
    kind: Kind


def challenge(
    root: Path, text: str, writer: WriterName | None, max_cost: float | None, lexical: bool, progress: Progress
) -> ChallengeReport:
    with linked(root) as stores:
        text = one_line(text)
        known = _known(stores, text)
        report = ChallengeReport(known[1].line, known[0]) if known else ChallengeReport(text, None)
        models = open_models(stores, writer, max_cost)
        model = model_for(models, report.source, report.notes)
        leads = Leads(stores, Request(report.claim, lexical=lexical, public=bool(model and model.remote)), progress)
        recorded, near = leads.against(*known) if known else [], leads.near()
        found = [each for each in (*recorded, *(lead.excerpt for lead in near)) if each]
        found = [excerpt for excerpt in found if model and model.may_see(excerpt[0].source)]
        report.notes.extend(leads.notes)
        if model and found:
            progress(f"Asking {model.settings.model}", 0, 0)
            try:
                judged = _judged(stores, models, model, report, found, leads.material)
                return replace(judged, cost_usd=models.spent_usd)
            except Waiting:
                return replace(report, cost_usd=models.spent_usd, tasks=models.left)
            except ModelError as error:
                report.problems.append(Problem(model.settings.model, error.message, error.hint))
        nearest = list(dict.fromkeys([*recorded, *leads.plainest(near)]))[:_MOST]
        return replace(
            report,
            passages=[list(map(leads.material.evidence, excerpt)) for excerpt in nearest],
            quotations=list(map(leads.material.quotation, nearest)),
            sources_read={excerpt[0].source: leads.material.titles[excerpt[0].source] for excerpt in nearest},
            cost_usd=models.spent_usd,
        )


def _known(stores: Stores, text: str) -> tuple[str, Claim] | None:
    if not 0 < len(text) <= MAX_STATEMENT:
        raise InvalidRequest(
            f"A claim needs some text, and at most {MAX_STATEMENT:,} characters.", "Challenge one sentence at a time."
        )
    if not _ID.fullmatch(text):
        return claim_worded(stores.catalog, text)
    if found := find_claim(stores.catalog, text):
        return found
    raise PaperNotFound(f"No claim has the id {text}.", "`researchwiki standing SOURCE` gives the ids.")


def _judged(
    stores: Stores, models: Models, model: Model, report: ChallengeReport, leads: Sequence[Excerpt], material: Material
) -> ChallengeReport:
    task, shown = weighing_task(
        stores, model, "challenge", _SCHEMA, claim=report.claim, source_id=report.source, leads=leads, material=material
    )
    read = {cited.source: material.titles[cited.source] for cited in shown}
    (drafted, proposal), by = model.answer(task, lambda reply: _read(reply, shown))
    drafter = Drafter(stores, models, model, material.titles)
    checked = drafter.checked(task, drafted)
    passed = [each for each in checked if not each.reasons]
    notes = [*report.notes, *drafter.notes]
    if withheld := len(checked) - len(passed):
        notes.append(f"Left out: {count(withheld, 'objection')} that failed the check.")
    is_sound = passed and proposal and _adds_no_fact(proposal, report.claim, passed, material)
    return replace(
        report,
        against=[Objection(each.kind, each.text, list(map(material.evidence, each.citations))) for each in passed],
        would_settle=proposal if is_sound else None,
        judged_by=by.settings.model,
        withheld=withheld,
        sources_read=read,
        notes=notes,
    )


def _read(reply: Json, shown: Sequence[Citation]) -> tuple[list[_Drafted], str]:
    parsed = _Reply.model_validate(reply)
    drafted = [
        _Drafted(**dict(cited_sentence(statement, shown)), kind=_Kinded.model_validate(item).kind)
        for item in parsed.against[:_MOST]
        for statement in read_statements({"risk": item}, "risk")
    ]
    return drafted, one_line(parsed.would_settle)


def _adds_no_fact(proposal: str, claim: str, passed: Sequence[CitedSentence], material: Material) -> bool:
    """No quote can bear out an experiment that nobody has run, so only code's half applies."""
    cited = [citation for each in passed for citation in each.citations]
    evidence = [Evidence(block="", start=0, end=len(claim), quote=claim), *(each.evidence for each in cited)]
    names = [*(each.text for each in passed), *(material.titles[each.source] for each in cited)]
    return not objections(proposal, evidence, Wording(names))
