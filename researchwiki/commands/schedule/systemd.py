"""User units of systemd."""

import os
import re
import shlex
from pathlib import Path

from researchwiki.commands.schedule.jobs import Job, JobState, control, succeeds
from researchwiki.errors import ConfigError

_SYSTEMCTL = ("systemctl", "--user")
_PLAIN = re.compile(r"[\w@+=:,./-]+", re.ASCII)

_TIMER = """\
[Unit]
Description=researchwiki: time for the daily run

[Timer]
OnCalendar=*-*-* {at:%H:%M}:00
Persistent=true

[Install]
WantedBy=timers.target
"""
_DAILY = """\
[Unit]
Description=researchwiki: the daily run

[Service]
Type=oneshot
{environment}ExecStart={command}
SuccessExitStatus=3
TimeoutStartSec=12h
Nice=10
"""
_KEPT_RUNNING = """\
[Unit]
Description=researchwiki: the local API

[Service]
{environment}ExecStart={command}
Restart=on-failure
RestartSec=30

[Install]
WantedBy=default.target
"""


class Systemd:
    name = "systemd"
    advice = "It runs while you are logged in. On a server, also run `loginctl enable-linger`."

    def __init__(self) -> None:
        self._folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd" / "user"

    def files(self, job: Job) -> dict[Path, bytes]:
        program, *arguments = job.command
        if re.search(r"""["'\\]""", program):
            raise ConfigError(
                f"systemd cannot start a program whose path has a quote or a backslash: {program}",
                "Install researchwiki in another folder.",
            )
        # systemd expands `$NAME` in the arguments, and not in the program's path.
        command = " ".join(map(_quoted, [program, *(argument.replace("$", "$$") for argument in arguments)]))
        environment = "".join(f"Environment={_quoted(f'{name}={value}')}\n" for name, value in job.environment.items())
        service, timer = self._paths(job.name)
        if job.at is None:
            return {service: _KEPT_RUNNING.format(command=command, environment=environment).encode()}
        return {
            service: _DAILY.format(command=command, environment=environment).encode(),
            timer: _TIMER.format(at=job.at).encode(),
        }

    def start(self, job: Job) -> None:
        unit = self._started_unit(job.name)
        control(*_SYSTEMCTL, "daemon-reload")
        control(*_SYSTEMCTL, "enable", "--now", unit)
        control(*_SYSTEMCTL, "restart", unit)

    def state(self, name: str) -> JobState | None:
        files = [path for path in self._paths(name) if path.exists()]
        if not files:
            return None
        text = "\n".join(path.read_text(encoding="utf-8", errors="replace") for path in files)
        at, command = re.search(r"^OnCalendar=.*?(\d\d:\d\d)", text, re.M), re.search("^ExecStart=(.*)", text, re.M)
        return JobState(
            name=name,
            files=list(map(str, files)),
            at=at[1] if at else None,
            active=succeeds(*_SYSTEMCTL, "is-active", self._started_unit(name)),
            command=_words(command[1]) if command else [],
            log=f"journalctl --user -u {name}",
        )

    def remove(self, name: str) -> list[Path]:
        files = [path for path in self._paths(name) if path.exists()]
        if files:
            # Where systemd cannot be reached, nothing is running, and the files must go all the same.
            succeeds(*_SYSTEMCTL, "disable", "--now", self._started_unit(name))
            for path in files:
                path.unlink()
            succeeds(*_SYSTEMCTL, "daemon-reload")
        return files

    def _paths(self, name: str) -> tuple[Path, Path]:
        return self._folder / f"{name}.service", self._folder / f"{name}.timer"

    def _started_unit(self, name: str) -> str:
        service, timer = self._paths(name)
        return timer.name if timer.exists() else service.name


def _quoted(word: str) -> str:
    if _PLAIN.fullmatch(word):
        return word
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'


def _words(command: str) -> list[str]:
    try:
        return [word.replace("%%", "%").replace("$$", "$") for word in shlex.split(command)]
    except ValueError:  # a hand edit left a quote open
        return []
