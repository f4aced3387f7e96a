"""Upkeep at the end of `ingest`, and as a command of its own."""

from dataclasses import replace
from pathlib import Path

from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.commands.upkeep.allowance import keep_up, publish
from researchwiki.commands.upkeep.chore import Upkeep
from researchwiki.llm.models import Models
from researchwiki.reports import IngestReport, Progress, UpkeepReport
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.call_log import CallLog
from researchwiki.store.run_journal import next_run
from researchwiki.store.stores import reading


def run_upkeep(
    root: Path, progress: Progress, *, writer: WriterName | None, max_cost: float | None, dry_run: bool
) -> UpkeepReport:
    with (reading if dry_run else writing)(root) as stores:
        run = next_run(stores, "upkeep")
        call_log = CallLog(stores.layout.audit, stores.clock, run.id)
        upkeep = Upkeep(stores, Models(stores.layout, stores.settings, call_log, writer, max_cost), run.id, progress)
        if not dry_run:
            compile_wiki(stores, progress)
        report = keep_up(upkeep, dry_run=dry_run)
        publish(upkeep, report)
        return report


def plan_upkeep(upkeep: Upkeep, report: IngestReport) -> None:
    """For the wiki as it stands. The run's own papers may bring other chores, but no larger allowance."""
    report.upkeep = keep_up(upkeep, dry_run=True)
    if report.plan:
        cost = round(report.plan.estimated_cost_usd + report.upkeep.estimated_cost_usd, 2)
        report.plan = replace(report.plan, estimated_cost_usd=cost)


def end_with_upkeep(upkeep: Upkeep, report: IngestReport) -> None:
    """For a run whose papers are stored and compiled, so that nothing here can cost it one."""
    if report.tasks:  # their records are about to change, and with them all that would be asked
        return
    report.upkeep = done = keep_up(upkeep)
    if done.cost_usd:
        _add_cost(upkeep, done.cost_usd)
    publish(upkeep, done)
    report.model_calls += done.model_calls
    report.cost_usd = round(report.cost_usd + done.cost_usd, 6)
    report.tasks = done.tasks
    report.notes += done.notes


def _add_cost(upkeep: Upkeep, usd: float) -> None:
    runs = upkeep.stores.runs
    if run := runs.get(upkeep.run) if upkeep.run in runs.stamps else runs.last_ingest():
        runs.save(run.replace(cost_usd=round(run.cost_usd + usd, 6), month_cost_usd=round(run.month_cost_usd + usd, 6)))
