"""`concept explain`: has one explanation written now, whatever upkeep would choose."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.commands.concept.decide import find_concept
from researchwiki.commands.drafting import open_models
from researchwiki.commands.explain.explainer import Explainer, subject_for
from researchwiki.errors import InvalidRequest
from researchwiki.graph.concepts.explanations import OVERVIEW, SYNTHESIS
from researchwiki.graph.concepts.meanings import SHARED_BY, Scope
from researchwiki.graph.explanations.subjects import coverage, subject_of
from researchwiki.llm.faults import Waiting
from researchwiki.llm.model import Model
from researchwiki.reports import Progress, WaitingTask
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.page_table import page_path
from researchwiki.store.stores import Stores


@dataclass(frozen=True)
class ExplainRequest:
    name: str | None  # None for the synthesis or the overview
    writer: WriterName | None = None
    max_cost: float | None = None
    dry_run: bool = False
    overview: bool = False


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
        models = open_models(stores, request.writer, request.max_cost)
        if not (model := models.for_kind("explain")):
            raise InvalidRequest("Explaining needs a model.", "Set ANTHROPIC_API_KEY, or add --writer ollama.")
        compile_wiki(stores, progress)

        if request.name is None:
            page = OVERVIEW if request.overview else SYNTHESIS
        else:
            page = find_concept(stores.catalog, request.name).page_or_fail()
        subject = subject_for(stores, page, model)
        explainer = subject and Explainer(stores, models, model, subject)
        if not explainer or len(explainer.titles) < SHARED_BY:
            raise InvalidRequest("Fewer than two sources can be shown to the model.", _remedy(stores, page, model))
        estimate = round(sum(usage.cost_usd for usage in explainer.usage), 4)
        report = ExplainReport(page_path(stores.catalog, page), len(explainer.titles), estimate, request.dry_run)
        if request.dry_run:
            return report

        with suppress(Waiting):
            written = explainer.write(asked_for=True)
            report.sentences = [point.text for point in written.sentences]
            report.held_back = {point.text: point.reasons for point in written.held_back}
        report.cost_usd, report.tasks, report.notes = models.spent_usd, models.left, explainer.notes
        compile_wiki(stores, progress)
        return report


def _remedy(stores: Stores, page: str, model: Model) -> str:
    def sources(scope: Scope) -> int:
        subject = subject_of(stores.catalog, page, scope)
        return coverage(stores.catalog, subject).papers if subject else 0

    if model.remote and sources("public") < SHARED_BY <= sources("all"):
        return "Private sources go only to a model on this computer, such as --writer ollama."
    return f"Add sources, or raise `{model.name}.input_tokens` in config/settings.yaml."
