"""`eval pages`: has a judge score pages for recall, invention, kept qualifiers and null results."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from researchwiki.commands.drafting import open_models
from researchwiki.commands.eval.grading import Grade, Grader, PaperFinding
from researchwiki.commands.eval.source_text import read_paper
from researchwiki.domain.record import Claim
from researchwiki.errors import InvalidRequest, ModelError, PaperNotFound, WorkspaceError
from researchwiki.llm.faults import Waiting, each_answered
from researchwiki.llm.prompts import load_prompts
from researchwiki.reports import Problem, Progress, WaitingTask
from researchwiki.settings.schema import EvalSettings
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.lookup import find_source
from researchwiki.store.stores import Stores, reading


@dataclass(frozen=True)
class Shares:
    """Each is None where there was nothing to count."""

    recall: float | None  # of key findings, that the page has
    qualifiers: float | None  # of the qualified findings that it has, that keep the qualifier
    null_results: float | None  # of null results, that it has
    invention: float | None  # of its statements, that say more than their quotes


@dataclass(frozen=True)
class ScoredPage:
    id: str
    shares: Shares
    missed: list[str]  # these three list what any reading found
    lost_qualifiers: list[str]
    invented: list[str]


@dataclass(frozen=True)
class PagesReport:
    judged_by: str
    shares: Shares  # over all pages and repeats
    repeats: list[Shares]
    failed: list[str]  # the thresholds that were missed
    pages: list[ScoredPage]
    cost_usd: float = 0.0
    tasks: list[WaitingTask] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        return 1 if self.failed or not self.pages else 3 if self.problems else 0


class _Reading(NamedTuple):
    claims: Sequence[Claim]
    findings: Sequence[PaperFinding]
    grade: Grade


def eval_pages(
    root: Path,
    names: Sequence[str],
    repeats: int | None,
    writer: WriterName | None,
    max_cost: float | None,
    progress: Progress,
) -> PagesReport:
    with reading(root) as stores:
        settings, models = stores.settings.eval, open_models(stores, writer, max_cost)
        if not (model := models.for_kind("grade")):
            raise InvalidRequest("Scoring pages needs a model.", "Set ANTHROPIC_API_KEY, or add --writer agent.")
        grader = Grader(model, load_prompts(root).grade, settings.input_tokens)
        ids = list(dict.fromkeys(find_source(stores.library, name) for name in names)) or _newest(stores, grader)
        readings: dict[str, list[_Reading]] = {}
        problems = []
        for number, source_id in enumerate(ids):
            progress("Scoring pages", number, len(ids))
            try:
                readings[source_id] = _read(stores, grader, source_id, repeats or settings.repeats)
            except (ModelError, WorkspaceError) as error:
                problems += [] if isinstance(error, Waiting) else [Problem(source_id, error.message, error.hint)]
    shares = _shares(reading for own in readings.values() for reading in own)
    return PagesReport(
        judged_by=model.settings.model,
        shares=shares,
        repeats=[_shares(same_turn) for same_turn in zip(*readings.values(), strict=True)],
        failed=[] if models.left else list(_failures(shares, settings)),
        pages=[_page(source_id, own) for source_id, own in readings.items()],
        cost_usd=models.spent_usd,
        tasks=models.left,
        problems=problems,
    )


def _newest(stores: Stores, grader: Grader) -> list[str]:
    found: list[str] = []
    for source_id in reversed(stores.library.ids()):
        if len(found) == stores.settings.eval.pages:
            break
        if grader.model.may_see(source_id) and stores.library.record(source_id):
            found.append(source_id)
    if not found:
        raise PaperNotFound("There is no page that the judge may see.", "Add sources with `researchwiki ingest`.")
    return found


def _read(stores: Stores, grader: Grader, source_id: str, repeats: int) -> list[_Reading]:
    paper, record = read_paper(stores, source_id), stores.library.record(source_id)
    claims, findings = record.claims if record else (), grader.findings(paper)
    grades = each_answered(lambda turn: grader.grade(paper, claims, findings, turn), range(1, repeats + 1))
    return [_Reading(claims, findings, grade) for grade in grades]


def _shares(readings: Iterable[_Reading]) -> Shares:
    recall, qualifiers, null_results, invention = [], [], [], []
    for claims, findings, grade in readings:
        marked = list(zip(findings, grade.findings, strict=True))
        recall += [mark.on_page for finding, mark in marked if finding.key]
        qualifiers += [mark.qualifier_kept for finding, mark in marked if finding.qualifier and mark.on_page]
        null_results += [mark.on_page for finding, mark in marked if finding.null_result]
        invention += [number in grade.invented for number in range(1, len(claims) + 1)]
    counted = (recall, qualifiers, null_results, invention)
    return Shares(*(round(sum(marks) / len(marks), 4) if marks else None for marks in counted))


def _page(source_id: str, readings: Sequence[_Reading]) -> ScoredPage:
    marked = [pair for each in readings for pair in zip(each.findings, each.grade.findings, strict=True)]
    unqualified = (f for f, mark in marked if f.qualifier and mark.on_page and not mark.qualifier_kept)
    return ScoredPage(
        id=source_id,
        shares=_shares(readings),
        missed=list(dict.fromkeys(finding.text for finding, mark in marked if not mark.on_page)),
        lost_qualifiers=list(dict.fromkeys(finding.qualifier for finding in unqualified)),
        invented=list(dict.fromkeys(each.claims[n - 1].line for each in readings for n in each.grade.invented)),
    )


def _failures(shares: Shares, settings: EvalSettings) -> Iterator[str]:
    for name in ("recall", "qualifiers", "null_results"):
        share, least = getattr(shares, name), getattr(settings, f"least_{name}")
        if share is not None and share < least:
            yield f"{name} is {share:.1%}, and `eval.least_{name}` is {least:.1%}"
    if shares.invention is not None and shares.invention > settings.most_invention:
        yield f"invention is {shares.invention:.1%}, and `eval.most_invention` is {settings.most_invention:.1%}"
