"""Runs the checks, and with `--fix` the repairs."""

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.commands.doctor import output_checks, record_checks, text_checks
from researchwiki.commands.doctor.configuration_checks import configuration
from researchwiki.commands.doctor.defect import FIX, Defect, readable_sources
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
_CHECKS: dict[str, Callable[[Stores], Iterator[Defect]]] = {
    "readable records": record_checks.readable,
    "ids": record_checks.ids,
    "states": record_checks.states,
    "duplicates": record_checks.duplicates,
    "hashes": text_checks.hashes,
    "missing files": text_checks.missing,
    "orphan files": text_checks.orphans,
    "index": output_checks.index,
    "pages": output_checks.pages,
    "links": output_checks.links,
    "export": output_checks.export,
}


def doctor(root: Path, *, fix: bool, fetch: bool, progress: Progress) -> DoctorReport:
    mistakes = [_finding(1, "configuration", defect) for defect in configuration(root)]
    if any(finding.subject == "config/settings.yaml" for finding in mistakes):
        return DoctorReport(["configuration"], mistakes)  # without the settings, the vault's place is unknown
    checks = ["configuration", *_CHECKS]
    not_fetched = _fetch_absent_texts(root, progress) if fetch else []
    with locked(root) if fix else reading(root) as stores:
        defects = _examine(stores, progress)
        for _, defect in defects if fix else ():
            if defect.repair:
                defect.repair()
    findings = [finding for finding, _ in defects]
    if not (fix and any(finding.fixable for finding in findings)) or stores.library.damaged:
        return DoctorReport(checks, [*mistakes, *not_fetched, *findings])

    with writing(root) as stores:
        stores.catalog.touch([EVERYTHING])
        compile_wiki(stores, progress)
        remaining = [finding for finding, _ in _examine(stores, progress)]
    still_there = set(remaining)
    fixed = [finding for finding in findings if finding not in still_there]
    return DoctorReport(checks, [*mistakes, *not_fetched, *remaining], fixed)


def _examine(stores: Stores, progress: Progress) -> list[tuple[Finding, Defect]]:
    found = []
    for number, (name, check) in enumerate(_CHECKS.items(), 2):
        progress(f"Checking {name}", number - 1, len(_CHECKS) + 1)
        try:
            defects = list(check(stores))
        except WorkspaceError as error:
            defects = [Defect(name, f"The check could not finish: {error.message}", error.hint)]
        found += [(_finding(number, name, defect), defect) for defect in defects]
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
        absent = [source for source, _ in readable_sources(stores) if not text_checks.has_full_text(stores, source)]
        scheduler = Scheduler(
            Registrar(stores, run_id), Author(stores, call_log, "extractive", None, reparse=True), call_log, progress
        )
        scheduler.run([want_again(source, tools) for source in absent])
        compile_wiki(stores, progress)
    return [_finding(7, "missing files", Defect(p.source, p.message, p.hint, "warning")) for p in scheduler.problems]
