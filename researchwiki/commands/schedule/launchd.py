"""Agents of macOS's launchd."""

import os
import plistlib
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

import tenacity

from researchwiki.commands.schedule.jobs import Job, JobState, ManagerRefused, control, succeeds

# A job does not inherit Terminal's access to these, under the home folder.
_GUARDED = {
    "Documents": "Documents",
    "Desktop": "Desktop",
    "Downloads": "Downloads",
    "Library/Mobile Documents": "iCloud Drive",
}


def denied_folders(needed: Mapping[str, Path]) -> list[str]:
    """A warning for each guarded folder that holds any of these, which are given by what they are."""
    warnings = []
    for folder, name in _GUARDED.items():
        guarded = f"{(Path.home() / folder).resolve()}/".casefold()  # as macOS compares names
        if inside := [what for what, path in needed.items() if f"{path.resolve()}/".casefold().startswith(guarded)]:
            warnings.append(
                f"macOS denies {name} to launchd, so runs may fail with “Operation not permitted”. "
                f"Move the {' and the '.join(inside)} out of it, or give {Path(sys.executable).resolve()} "
                "Full Disk Access in System Settings, under Privacy & Security."
            )
    return warnings


class Launchd:
    name = "launchd"
    advice = "It also runs now and at each login, which makes up for a morning when the Mac was off."

    def __init__(self) -> None:
        self._library = Path.home() / "Library"
        self._domain = f"gui/{os.getuid()}"

    def files(self, job: Job) -> dict[Path, bytes]:
        agent: dict[str, Any] = {
            "Label": job.name,
            "ProgramArguments": list(job.command),
            "RunAtLoad": True,
            "StandardOutPath": str(self._log(job.name)),
            "StandardErrorPath": str(self._log(job.name)),
        }
        if job.environment:
            agent["EnvironmentVariables"] = dict(job.environment)
        if job.at is None:
            agent |= {"KeepAlive": {"SuccessfulExit": False}, "ThrottleInterval": 30}
        else:
            # Unlike StartInterval, this one fires on waking if its time passed in sleep.
            agent |= {"StartCalendarInterval": {"Hour": job.at.hour, "Minute": job.at.minute}, "Nice": 10}
        return {self._plist(job.name): plistlib.dumps(agent)}

    def start(self, job: Job) -> None:
        self._log(job.name).parent.mkdir(parents=True, exist_ok=True)
        was_loaded = succeeds("launchctl", "bootout", f"{self._domain}/{job.name}")
        # `bootout` returns before the old agent is gone, and until then `bootstrap` fails.
        tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(ManagerRefused),
            stop=tenacity.stop_after_attempt(25 if was_loaded else 1),
            wait=tenacity.wait_fixed(1),
            reraise=True,
        )(control, "launchctl", "bootstrap", self._domain, str(self._plist(job.name)))

    def state(self, name: str) -> JobState | None:
        path = self._plist(name)
        if not path.exists():
            return None
        try:
            agent = plistlib.loads(path.read_bytes())
        except (ValueError, ExpatError):
            agent = {}
        at = agent.get("StartCalendarInterval")
        return JobState(
            name=name,
            files=[str(path)],
            at=f"{at.get('Hour', 0):02}:{at.get('Minute', 0):02}" if isinstance(at, dict) else None,
            active=succeeds("launchctl", "print", f"{self._domain}/{name}"),
            command=agent.get("ProgramArguments", []),
            log=str(self._log(name)),
        )

    def remove(self, name: str) -> list[Path]:
        path = self._plist(name)
        if not path.exists():
            return []
        succeeds("launchctl", "bootout", f"{self._domain}/{name}")  # fails for an agent that is not loaded
        path.unlink()
        return [path]

    def _plist(self, name: str) -> Path:
        return self._library / "LaunchAgents" / f"{name}.plist"

    def _log(self, name: str) -> Path:
        return self._library / "Logs" / f"{name}.log"
