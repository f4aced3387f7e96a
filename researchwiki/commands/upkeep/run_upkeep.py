"""Upkeep at the end of `ingest`, and as a command of its own."""

from dataclasses import replace
from pathlib import Path

from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.commands.explain.chores import LEAST_SOURCES
from researchwiki.commands.upkeep.allowance import keep_up, publish
from researchwiki.commands.upkeep.chore import Upkeep
from researchwiki.llm.models import Models
from researchwiki.reports import IngestReport, Progress, UpkeepReport
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.call_log import CallLog
from researchwiki.store.run_journal import next_run
from researchwiki.store.source_table import source_count
from researchwiki.store.stores import reading

_REPLY_SHARE = 0.12  # of an explanation's tokens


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
    """The chores are those of the wiki as it stands. New papers bring more, so then all the allowance is costed."""
    report.upkeep = planned = keep_up(upkeep, dry_run=True)
    if not report.plan:
        return
    picks, tokens = len(report.plan.picks), planned.allowance_tokens
    model = tokens and picks and upkeep.models.for_kind("explain")
    if model and source_count(upkeep.stores.catalog) + picks >= LEAST_SOURCES:
        whole = model.estimate(round(tokens * (1 - _REPLY_SHARE)), round(tokens * _REPLY_SHARE)).cost_usd
        planned.estimated_cost_usd = round(max(planned.estimated_cost_usd, whole), 4)
        report.notes.append(
            f"The cost counts {planned.estimated_cost_usd:.2f} USD for upkeep, which may take its {tokens:,} tokens."
        )
    cost = round(report.plan.estimated_cost_usd + planned.estimated_cost_usd, 2)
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
