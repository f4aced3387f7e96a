"""Asks which other papers agree with a claim of the wiki, dispute it or find no effect, and checks the reply."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, get_args

from researchwiki.commands.challenge.leads import Leads
from researchwiki.commands.challenge.weighing import model_for, weighing_task
from researchwiki.commands.drafting import Drafter, cited_sentence, open_models
from researchwiki.domain.base import Value
from researchwiki.domain.record import Claim
from researchwiki.errors import ModelError
from researchwiki.graph.claims.bearings import Bearing, text_stamp, wording_of
from researchwiki.graph.claims.trend import Stance
from researchwiki.graph.concepts.explanations import Citation, CitedSentence
from researchwiki.llm.faults import Waiting
from researchwiki.llm.mending import AnySpelling
from researchwiki.llm.model import Model
from researchwiki.llm.models import Models
from researchwiki.llm.schemas import CITES, TEXT, list_of, object_of, one_of
from researchwiki.llm.task import Json
from researchwiki.report_parts import FoundPassage
from researchwiki.reports import Problem, Progress, WaitingTask
from researchwiki.search.request import Request
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.privacy import private_sources
from researchwiki.store.stores import Stores
from researchwiki.text.plain import count
from researchwiki.write.model.reply import read_statements

_MOST = 8
_SCHEMA = object_of(papers=list_of(object_of(cites=CITES, text=TEXT, stance=one_of(get_args(Stance))), _MOST))


@dataclass
class Asked:
    found: tuple[Bearing, ...] | None = None  # None leaves what is stored as it is
    judged_by: str | None = None
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    cost_usd: float = 0.0
    tasks: list[WaitingTask] = field(default_factory=list)


class _Sided(Value):
    stance: Annotated[Stance, AnySpelling]


class _Reply(Value):
    papers: list[Json]


class _Drafted(CitedSentence):
    stance: Stance


def ask_of_other_papers(
    stores: Stores, source_id: str, claim: Claim, writer: WriterName | None, max_cost: float | None, progress: Progress
) -> Asked:
    asked, models = Asked(), open_models(stores, writer, max_cost)
    if model := model_for(models, source_id, asked.notes):
        try:
            _ask(stores, models, model, source_id, claim, asked, progress)
        except Waiting:
            asked.tasks = models.left
        except ModelError as error:
            asked.problems.append(Problem(model.settings.model, error.message, error.hint))
    asked.cost_usd = models.spent_usd
    return asked


def _ask(
    stores: Stores, models: Models, model: Model, source_id: str, claim: Claim, asked: Asked, progress: Progress
) -> None:
    library = stores.library
    leads = Leads(stores, Request(claim.line, public=model.remote), progress)
    near = [each for each in (*leads.against(source_id, claim), *(lead.excerpt for lead in leads.near())) if each]
    others = {each[0].source for each in near if model.may_see(each[0].source)} - {source_id}
    stamps = {other: text_stamp(library, other) for other in others if library.source(other).metadata.published_date}
    asked.notes += leads.notes
    if undated := len(others) - len(stamps):
        asked.notes.append(f"Not read, for want of a date of publication: {count(undated, 'source')}.")
    if not (near := [each for each in near if stamps.get(each[0].source)]):
        asked.notes.append("No passage of another paper is near it, so no model was asked.")
        return

    progress(f"Asking {model.settings.model}", 0, 0)
    material, said = leads.material, f"{claim.line} (From “{library.source(source_id).title}”.)"
    task, shown = weighing_task(
        stores, model, "standing", _SCHEMA, claim=said, source_id=source_id, leads=near, material=material
    )
    saw_private = task.private or not private_sources(stores.layout).isdisjoint(task.shows)
    drafted, by = model.answer(task, lambda reply: _read(reply, shown))
    checked = Drafter(stores, models, model, material.titles, waits_for_critic=True).checked(task, drafted)
    passed = [each for each in checked if not each.reasons]
    if withheld := len(checked) - len(passed):
        asked.notes.append(f"Left out: {count(withheld, 'finding')} that failed the check.")
    asked.judged_by = by.settings.model
    asked.found = tuple(
        Bearing(
            claim=wording_of(claim),
            source=other,
            read_from=str(stamps[other]),
            stance=each.stance,
            text=each.text,
            evidence=tuple(FoundPassage(e.text, e.page, e.link) for e in map(material.evidence, each.citations)),
            model=by.settings.model,
            scope="all" if saw_private else "public",
        )
        for other, each in {each.sources[0]: each for each in reversed(passed)}.items()
    )


def _read(reply: Json, shown: Sequence[Citation]) -> list[_Drafted]:
    drafted = (
        _Drafted(**dict(cited_sentence(statement, shown)), stance=_Sided.model_validate(item).stance)
        for item in _Reply.model_validate(reply).papers[:_MOST]
        for statement in read_statements({"risk": item}, "risk")
    )
    return [
        each if each.reasons or len(each.sources) == 1 else each.replace(reasons=("it is not of one paper",))
        for each in drafted
    ]
