"""`schedule install`, `status` and `remove`."""

import shlex
import sys
from dataclasses import dataclass, field
from datetime import time, timedelta
from pathlib import Path
from typing import Literal

from platformdirs import user_config_path

from researchwiki.build.failure_notice import remember_vault
from researchwiki.commands.schedule.jobs import Job, JobState, Manager, ManagerRefused
from researchwiki.commands.schedule.key_file import from_shell, read_variables, require_owner_only, write_variables
from researchwiki.commands.schedule.launchd import Launchd, denied_folders
from researchwiki.commands.schedule.systemd import Systemd
from researchwiki.domain.run import DAILY
from researchwiki.errors import ConfigError, InvalidRequest
from researchwiki.hashing import digest
from researchwiki.reports import Problem
from researchwiki.settings.load import load_settings
from researchwiki.settings.schema import Settings
from researchwiki.store.files import write_file
from researchwiki.store.layout import Layout
from researchwiki.store.runs import Runs
from researchwiki.store.stores import open_clock
from researchwiki.vault.file_names import slug

ManagerName = Literal["launchd", "systemd"]

_FOR_THE_SERVER = ("RESEARCHWIKI_CACHE", "RESEARCHWIKI_OFFLINE", "HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME", "TZ")
_OVERDUE = timedelta(days=2)
_INSTALL = "Run `researchwiki schedule install` again."


@dataclass
class ScheduleReport:
    manager: str
    jobs: list[JobState] = field(default_factory=list)
    environment_file: str | None = None
    variables: list[str] = field(default_factory=list)  # their names only
    last_run: str | None = None
    planned: dict[str, str] = field(default_factory=dict)  # in a dry run: each file's text
    removed: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        return 1 if self.problems else 0


def install(
    root: Path, at: time, port: int | None, manager_name: ManagerName | None, *, dry_run: bool
) -> ScheduleReport:
    """With a `port`, the API is kept running too. Installing again replaces the jobs, and keeps the saved keys."""
    manager, settings, key_file = _manager(manager_name), load_settings(root), _key_file(root)
    layout = Layout.of(root, settings.vault)
    if any(key_file.resolve().is_relative_to(folder) for folder in (root, layout.obsidian_root)):
        raise ConfigError(
            f"Your keys would be saved in {key_file}, inside the workspace or vault, which may be synced or shared.",
            "Keep the workspace in a folder of its own, such as ~/research.",
        )
    variables = (read_variables(key_file) if key_file.exists() else {}) | from_shell()
    jobs = _jobs(root, at, port, variables)
    files = {path: content for job in jobs for path, content in manager.files(job).items()}
    report = ScheduleReport(manager.name, environment_file=str(key_file), variables=sorted(variables))
    report.notes = _warnings(manager, root, settings, variables)
    if dry_run:
        report.planned = {str(path): content.decode() for path, content in files.items()}
        return report

    write_variables(key_file, variables)
    remember_vault(layout)
    if port is None:
        report.removed = list(map(str, manager.remove(_server_name(root))))
    for path, content in files.items():
        write_file(path, content)
    for job in jobs:
        try:
            manager.start(job)
        except ManagerRefused as error:
            hint = f"Install it from a login session, or have cron or the like run: {shlex.join(job.command)}"
            report.problems.append(Problem(job.name, f"Its files are written, but it is not started. {error}", hint))
    report.jobs = _states(manager, root)
    report.notes += [] if report.problems else [manager.advice]
    return report


def status(root: Path, manager_name: ManagerName | None) -> ScheduleReport:
    manager, settings, key_file = _manager(manager_name), load_settings(root), _key_file(root)
    report = ScheduleReport(manager.name, _states(manager, root))
    if not report.jobs:
        return report
    for job in report.jobs:
        if not (job.command and Path(job.command[0]).exists()):
            report.problems.append(Problem(job.name, "The program that it starts is not there.", _INSTALL))
        elif not job.active:
            report.problems.append(Problem(job.name, f"{manager.name} does not have it running.", _INSTALL))
    report.environment_file = str(key_file)
    try:
        require_owner_only(key_file)
        variables = read_variables(key_file)
        report.variables, report.notes = sorted(variables), _warnings(manager, root, settings, variables)
    except ConfigError as error:
        report.problems.append(Problem("keys", error.message, error.hint))
    _add_last_run(report, Runs(Layout.of(root, settings.vault)), settings)
    return report


def remove(root: Path, manager_name: ManagerName | None) -> ScheduleReport:
    """Needs nothing from the workspace, which may be gone."""
    manager, key_file = _manager(manager_name), _key_file(root)
    removed = [*manager.remove(_name(root)), *manager.remove(_server_name(root))]
    if key_file.exists():
        key_file.unlink()
        removed.append(key_file)
    return ScheduleReport(manager.name, removed=list(map(str, removed)))


def _add_last_run(report: ScheduleReport, runs: Runs, settings: Settings) -> None:
    failures, clock = runs.failures.standing(), open_clock(settings)
    last = runs.last_started(failures)
    report.last_run = last.isoformat() if last else None
    for failure in failures:
        if failure.job == DAILY:
            report.problems += [Problem(trouble.subject, trouble.message, trouble.hint) for trouble in failure.troubles]
    installed = Path(report.jobs[0].files[0]).stat().st_mtime
    silent = timedelta(seconds=clock.now().timestamp() - max(installed, last.timestamp() if last else 0))
    if silent > _OVERDUE:
        job = report.jobs[0]
        report.problems.append(Problem(job.name, f"Nothing has run for {silent.days} days.", f"See {job.log}"))


def _jobs(root: Path, at: time, port: int | None, variables: dict[str, str]) -> list[Job]:
    # `-P` keeps a folder named researchwiki, wherever the job starts, from being taken for the package.
    program = (sys.executable, "-P", "-m", "researchwiki", "-w", str(root))
    jobs = [Job(_name(root), (*program, "schedule", "run", "--env-file", str(_key_file(root))), at)]
    if port is not None:
        public = {name: variables[name] for name in _FOR_THE_SERVER if name in variables}
        jobs.append(Job(_server_name(root), (*program, "serve", "--port", str(port)), environment=public))
    for word in (word for job in jobs for word in (*job.command, *job.environment.values())):
        if any(character < " " or "\ud800" <= character <= "\udfff" for character in word):
            raise ConfigError(f"{word!r} has a character that a timer's file cannot hold.", "Rename that folder.")
    return jobs


def _warnings(manager: Manager, root: Path, settings: Settings, variables: dict[str, str]) -> list[str]:
    needed = {
        "workspace": root,
        "vault": Layout.of(root, settings.vault).vault,
        "Python environment": Path(sys.prefix),
        "researchwiki package": Path(__file__),
    }
    notes, key_file = denied_folders(needed) if isinstance(manager, Launchd) else [], _key_file(root)
    if settings.writer in ("auto", "claude") and not variables.get("ANTHROPIC_API_KEY"):
        outcome = "use the extractive writer" if settings.writer == "auto" else "fail"
        notes.append(f"No ANTHROPIC_API_KEY is saved, so runs will {outcome}. Set it, and install again.")
    if variables.get("RESEARCHWIKI_OFFLINE", "0") != "0":
        notes.append(f"RESEARCHWIKI_OFFLINE is saved, so runs stay offline. To end that, delete it from {key_file}.")
    return notes


def _manager(name: ManagerName | None) -> Manager:
    if sys.platform == "win32":
        raise InvalidRequest(
            "`schedule` sets up launchd or systemd, and Windows has neither.",
            "Have Task Scheduler run `researchwiki -w DIR schedule run`, as docs/unattended.md shows.",
        )
    return Launchd() if name == "launchd" or (name is None and sys.platform == "darwin") else Systemd()


def _states(manager: Manager, root: Path) -> list[JobState]:
    return [state for name in (_name(root), _server_name(root)) if (state := manager.state(name))]


def _name(root: Path) -> str:
    """Each workspace has jobs of its own."""
    return f"researchwiki-{slug(root.name, length=24)}-{digest(root.as_uri(), length=6)}"


def _server_name(root: Path) -> str:
    return f"{_name(root)}-serve"


def _key_file(root: Path) -> Path:
    return user_config_path("researchwiki").absolute() / f"{_name(root)}.env"
