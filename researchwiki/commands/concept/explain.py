"""`concept explain`: has a model write the opening of a concept's page or of the synthesis."""

from dataclasses import dataclass, field
from pathlib import Path

from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.commands.concept.decide import find_concept
from researchwiki.commands.drafting import Drafter, fitting
from researchwiki.domain.run import Run
from researchwiki.errors import InvalidRequest
from researchwiki.graph.citations.citation_queries import most_cited_ids
from researchwiki.graph.concepts.concept_queries import concept_quotes
from researchwiki.graph.concepts.explanations import (
    SYNTHESIS,
    Citation,
    Explanation,
    edition,
    file_stem,
    save_explanation,
)
from researchwiki.graph.concepts.meanings import SHARED_BY, Scope
from researchwiki.llm.faults import Waiting
from researchwiki.llm.model import Model
from researchwiki.llm.models import Models
from researchwiki.llm.prompts import load_prompts
from researchwiki.llm.tokens import estimate_tokens
from researchwiki.reports import Progress, WaitingTask
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.call_log import CallLog
from researchwiki.store.page_table import page_path
from researchwiki.store.stores import Stores
from researchwiki.write.model.explainer import sentences_task

_MOST_SOURCES = 30
_MOST_TOKENS = 12_000
_TYPICAL_REPLY_TOKENS = 500
_TYPICAL_CHECK = (2_000, 250)  # tokens in, and out


@dataclass(frozen=True)
class ExplainRequest:
    name: str | None  # None for the synthesis
    writer: WriterName | None = None
    max_cost: float | None = None
    dry_run: bool = False


@dataclass
class ExplainReport:
    page: str | None  # relative to the vault
    sources: int
    estimated_cost_usd: float
    dry_run: bool
    cost_usd: float = 0.0
    sentences: list[str] = field(default_factory=list)
    held_back: dict[str, tuple[str, ...]] = field(default_factory=dict)  # each with its reasons
    notes: list[str] = field(default_factory=list)
    tasks: list[WaitingTask] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        return 0 if self.sentences or self.dry_run else 1


def explain(root: Path, request: ExplainRequest, progress: Progress) -> ExplainReport:
    with writing(root) as stores:
        now, prompts = stores.clock.now(), load_prompts(root).explain
        run = Run(id=stores.runs.new_id(now.astimezone(stores.clock.zone)), command="explain", started=now)
        call_log = CallLog(stores.layout.audit, stores.clock, run.id)
        models = Models(stores.layout, stores.settings, call_log, request.writer, request.max_cost)
        if not (model := models.for_kind("explain")):
            raise InvalidRequest("Explaining needs a model.", "Set ANTHROPIC_API_KEY, or add --writer ollama.")
        compile_wiki(stores, progress)

        scope: Scope = "public" if model.remote else "all"
        if request.name is None:
            page, name, template = SYNTHESIS, stores.settings.topic, prompts.synthesis
            material = _synthesis_material(stores, scope)
        else:
            page, template = find_concept(stores.catalog, request.name).page_or_fail(), prompts.concept
            name, material = _concept_material(stores, page, scope)
        room = min(_MOST_TOKENS, model.settings.input_tokens) - estimate_tokens(prompts.system + template)
        shown = fitting(material, room)
        sources = {cited.source: stores.library.source(cited.source).title for cited in shown}
        if len(sources) < SHARED_BY:
            raise InvalidRequest("Fewer than two sources can be shown to the model.", _remedy(stores, page, model))
        quotes = [(sources[cited.source], cited.evidence) for cited in shown]
        task = sentences_task("explain", file_stem(page), prompts.system, template, name, quotes, sources)
        estimate = model.estimate(task.tokens, _TYPICAL_REPLY_TOKENS).cost_usd
        estimate += sum(critic.estimate(*_TYPICAL_CHECK).cost_usd for critic in models.critics(model)[:1])
        path = page_path(stores.catalog, page)
        report = ExplainReport(path, len(sources), round(estimate, 4), request.dry_run)
        if request.dry_run:
            return report

        drafter = Drafter(stores, models, model, sources)
        try:
            checked = drafter.sentences(task, shown)
        except Waiting:
            checked = []
        passed = tuple({sentence.text: sentence for sentence in checked if not sentence.reasons}.values())
        held_back = tuple(sentence for sentence in checked if sentence.reasons)
        if passed:
            used = sorted({cited.source for sentence in checked for cited in sentence.citations})
            explanation = Explanation(
                page=page,
                model=model.settings.model,
                prompt_sha256=task.prompt_sha256,
                rests_on={source_id: edition(stores.library.record(source_id)) for source_id in used},
                sentences=passed,
                held_back=held_back,
            )
            save_explanation(stores.layout, explanation)
        report.cost_usd, report.tasks, report.notes = models.spent_usd, models.left, drafter.notes
        report.sentences = [sentence.text for sentence in passed]
        report.held_back = {sentence.text: sentence.reasons for sentence in held_back}
        if models.calls:
            stores.runs.save(
                run.replace(cost_usd=report.cost_usd, month_cost_usd=round(call_log.spent_this_month(), 6))
            )
        compile_wiki(stores, progress)
        return report


def _remedy(stores: Stores, page: str, model: Model) -> str:
    def sources(scope: Scope) -> int:
        material = (
            _synthesis_material(stores, scope) if page == SYNTHESIS else _concept_material(stores, page, scope)[1]
        )
        return len({cited.source for cited in material})

    if model.remote and sources("public") < SHARED_BY <= sources("all"):
        return "Private sources go only to a model on this computer, such as --writer ollama."
    return f"Add sources, or raise `{model.name}.input_tokens` in config/settings.yaml."


def _concept_material(stores: Stores, page: str, scope: Scope) -> tuple[str, list[Citation]]:
    name, sayings = concept_quotes(stores.catalog, page, scope, _MOST_SOURCES)
    return name, [
        Citation(source=source_id, evidence=evidence) for source_id, saying in sayings for evidence in saying.evidence
    ]


def _synthesis_material(stores: Stores, scope: Scope) -> list[Citation]:
    """The summaries and first limits of the sources that the others cite most, and then of the newest."""
    return [
        Citation(source=source_id, evidence=evidence)
        for source_id in most_cited_ids(stores.catalog, scope, _MOST_SOURCES)
        if (record := stores.library.record(source_id))
        for claim in (*record.gist, *record.under("risk")[:1])
        for evidence in claim.evidence
    ]
