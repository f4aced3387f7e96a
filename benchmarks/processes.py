"""Runs a command as a user would, and says what it cost."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode


class Cost(NamedTuple):
    cpu: float  # seconds, with those of the children that it waited for
    wall: float
    megabytes: float  # the peak of its largest process
    exit_code: int
    output: str


def measure(*arguments, **options):
    with tempfile.TemporaryFile() as output:
        started = time.monotonic()
        process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=output, stderr=output, **options)
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.monotonic() - started, os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read().decode(errors="replace")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(usage.ru_utime + usage.ru_stime, wall, peak, process.returncode, text)


def researchwiki(root, *arguments, **options):
    return measure("-m", "researchwiki", "-w", root, *arguments, **options)
