"""Runs the checks, and with `--fix` the repairs."""

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.commands.doctor import link_checks, output_checks, record_checks, text_checks
from researchwiki.commands.doctor.configuration_checks import configuration
from researchwiki.commands.doctor.defect import FIX, Defect, readable_sources
from researchwiki.commands.doctor.examination import Examination, SourceCheck, has_full_text
from researchwiki.errors import WorkspaceError
from researchwiki.fetch.resolve import want_again
from researchwiki.fetch.tools import Tools
from researchwiki.ingest.author import Author
from researchwiki.ingest.register import Registrar
from researchwiki.ingest.scheduler import Scheduler
from researchwiki.reports import DoctorReport, Finding, Progress
from researchwiki.store.call_log import CallLog
from researchwiki.store.facts import EVERYTHING
from researchwiki.store.stores import Stores, locked, reading

# Numbered from 2 in this order. Scripts may match on a number, so a new check goes last.
# Each has a part for the whole workspace, a part for one source, or both. The second may read only that source's files.
_CHECKS: dict[str, tuple[Callable[[Examination], Iterator[Defect]] | None, SourceCheck | None]] = {
    "readable records": (record_checks.readable, None),
    "ids": (None, record_checks.ids),
    "states": (record_checks.removals, record_checks.states),
    "duplicates": (record_checks.duplicates, None),
    "hashes": (None, text_checks.hashes),
    "missing files": (None, text_checks.missing),
    "orphan files": (text_checks.orphans, None),
    "index": (output_checks.index, None),
    "pages": (output_checks.pages, None),
    "links": (link_checks.links, None),
    "export": (output_checks.export, None),
}


def doctor(root: Path, *, fix: bool, fetch: bool, full: bool, progress: Progress) -> DoctorReport:
    mistakes = [_finding(1, "configuration", defect) for defect in configuration(root)]
    if any(finding.subject == "config/settings.yaml" for finding in mistakes):
        return DoctorReport(["configuration"], mistakes)  # without the settings, the vault's place is unknown
    checks = ["configuration", *_CHECKS]
    not_fetched = _fetch_absent_texts(root, progress) if fetch else []
    with locked(root) if fix else reading(root) as stores:
        defects = _examine(stores, progress, full=full)
        for _, defect in defects if fix else ():
            if defect.repair:
                defect.repair()
    findings = [finding for finding, _ in defects]
    if not (fix and any(finding.fixable for finding in findings)) or stores.library.damaged:
        return DoctorReport(checks, [*mistakes, *not_fetched, *findings])

    with writing(root) as stores:
        stores.catalog.touch([EVERYTHING])
        compile_wiki(stores, progress)
        remaining = [finding for finding, _ in _examine(stores, progress, full=full)]
    still_there = set(remaining)
    fixed = [finding for finding in findings if finding not in still_there]
    return DoctorReport(checks, [*mistakes, *not_fetched, *remaining], fixed)


def _examine(stores: Stores, progress: Progress, *, full: bool) -> list[tuple[Finding, Defect]]:
    examination = Examination(stores, (of_source for _, of_source in _CHECKS.values() if of_source), full=full)
    found = []
    for number, (name, (of_workspace, of_source)) in enumerate(_CHECKS.items(), 2):
        progress(f"Checking {name}", number - 1, len(_CHECKS) + 1)
        try:
            defects = list(of_workspace(examination)) if of_workspace else []
            defects += examination.defects_of_sources(of_source) if of_source else []
        except WorkspaceError as error:
            defects = [Defect(name, f"The check could not finish: {error.message}", error.hint)]
        found += [(_finding(number, name, defect), defect) for defect in defects]
    examination.save()
    return found


def _finding(number: int, name: str, defect: Defect) -> Finding:
    return Finding(
        number, name, defect.severity, defect.subject, defect.message, defect.remedy, defect.remedy.startswith(FIX)
    )


def _fetch_absent_texts(root: Path, progress: Progress) -> list[Finding]:
    """Returns what could not be fetched. No model is called: the records are moved onto the new parse if need be."""
    with writing(root) as stores, closing(Tools(stores.settings, stores.clock)) as tools:
        run_id = stores.runs.new_id(stores.clock.now().astimezone(stores.clock.zone))
        call_log = CallLog(stores.layout.audit, stores.clock, run_id)
        absent = [source for source in readable_sources(stores) if not has_full_text(stores.library, source)]
        scheduler = Scheduler(
            Registrar(stores, run_id), Author(stores, call_log, "extractive", None, reparse=True), call_log, progress
        )
        scheduler.run([want_again(source, tools) for source in absent])
        compile_wiki(stores, progress)
    return [_finding(7, "missing files", Defect(p.source, p.message, p.hint, "warning")) for p in scheduler.problems]
