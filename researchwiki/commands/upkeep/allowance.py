"""Spends a run's allowance on the chores that matter most."""

from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import nullcontext
from dataclasses import replace

from researchwiki.build.steps import compile_wiki
from researchwiki.commands.upkeep import registry
from researchwiki.commands.upkeep.chore import Chore, Upkeep
from researchwiki.errors import BudgetExceeded, ModelUnusable, ResearchWikiError
from researchwiki.llm.faults import Waiting
from researchwiki.llm.overlap import Overlap, UnderWay
from researchwiki.llm.task import Reply
from researchwiki.reports import ChoreSummary, UpkeepReport
from researchwiki.store.page_table import has_pages
from researchwiki.store.source_table import has_sources
from researchwiki.store.waiting import WaitingTasks


def affordable(chores: Iterable[Chore], tokens: int) -> list[Chore]:
    """Most pressing first. One that does not fit leaves its room to smaller ones."""
    chosen = []
    for chore in sorted(chores, key=lambda chore: (-chore.priority, chore.kind, chore.name)):
        if chore.tokens <= tokens:
            tokens -= chore.tokens
            chosen.append(chore)
    return chosen


def keep_up(upkeep: Upkeep, *, dry_run: bool = False) -> UpkeepReport:
    """What goes wrong becomes a note, and the page stays behind until a later run."""
    models = upkeep.models
    report = UpkeepReport(upkeep.stores.settings.upkeep.tokens, dry_run=dry_run)
    if not report.allowance_tokens:
        return report
    if dry_run and has_sources(upkeep.stores.catalog) and not has_pages(upkeep.stores.catalog):
        report.notes.append("The cache is new, so it is not known what is behind. `researchwiki build` fills it.")
    due = _due(upkeep, report)
    chosen = affordable(due, report.allowance_tokens)
    report.chores = [ChoreSummary(chore.kind, chore.name, chore.behind, chore.tokens) for chore in chosen]
    report.put_off = len(due) - len(chosen)
    report.estimated_cost_usd = round(sum(chore.cost_usd for chore in chosen), 4)
    if dry_run:
        return report

    for chore in due:
        if chore.mark_behind:
            chore.mark_behind()
    calls, spent, left = models.calls, models.spent_usd, set(models.left)
    _do(upkeep, chosen, report)
    report.model_calls, report.cost_usd = models.calls - calls, round(models.spent_usd - spent, 6)
    report.tasks = [task for task in models.left if task not in left]
    report.notes = list(dict.fromkeys(report.notes))
    return report


def publish(upkeep: Upkeep, report: UpkeepReport) -> None:
    if not report.dry_run and (report.chores or report.put_off):
        built = compile_wiki(upkeep.stores, upkeep.progress)
        report.notes += [f"{problem.source}: {problem.message} {problem.hint}" for problem in built.problems]


def _due(upkeep: Upkeep, report: UpkeepReport) -> list[Chore]:
    due: list[Chore] = []
    for kind in registry.KINDS:
        try:
            due += kind(upkeep)
        except ResearchWikiError as error:
            report.notes.append(f"Some pages were not brought up to date. {error.message} {error.hint}")
    return due


def _do(upkeep: Upkeep, chores: list[Chore], report: UpkeepReport) -> None:
    at_once = max((each.model.settings.parallel_calls for chore in chores for each in chore.usage), default=1)
    pool = ThreadPoolExecutor(at_once)
    try:
        _take_turns(upkeep, chores, report, Overlap(pool) if at_once > 1 else None)
    finally:
        pool.shutdown(cancel_futures=True)  # a call that was sent is still stored


def _take_turns(upkeep: Upkeep, chores: list[Chore], report: UpkeepReport, overlap: Overlap | None) -> None:
    """A chore whose call is under way goes to the back."""
    waiting = WaitingTasks(upkeep.stores.layout.records)
    turns: deque[tuple[int, list[Future[Reply]]]] = deque((place, []) for place in range(len(chores)))
    is_stopped = False
    while turns:
        upkeep.progress("Keeping pages current", len(chores) - len(turns), len(chores))
        place, calls = turns.popleft()
        if is_stopped and not calls:
            continue
        wait(calls)
        chore, summary = chores[place], report.chores[place]
        try:
            with overlap.applied() if overlap and chore.overlaps else nullcontext():
                report.notes += chore.run()
            report.chores[place] = replace(summary, state="done")
        except UnderWay as sent:
            turns.append((place, [sent.call]))
            continue
        except Waiting:
            report.chores[place] = replace(summary, state="waiting")
        except (BudgetExceeded, ModelUnusable) as error:
            if not is_stopped:
                report.notes.append(f"Upkeep waits for a later run. {error.message} {error.hint}")
            is_stopped = True
            continue
        except ResearchWikiError as error:
            report.chores[place] = replace(summary, state="failed")
            report.notes.append(f"{chore.name} was not brought up to date. {error.message} {error.hint}")
        if chore.folder:
            waiting.drop_about(chore.folder, but={task.id for task in upkeep.models.left})
