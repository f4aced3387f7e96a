"""The CPU time of `--help` in this checkout and in another, by turns.

Run: python -m benchmarks.help_speed OTHER_CHECKOUT
"""

import os
import resource
import subprocess
import sys
from pathlib import Path
from statistics import median

RUNS = 30


def seconds(checkout: Path) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command, environment = [sys.executable, "-m", "researchwiki", "--help"], os.environ | {"PYTHONPATH": str(checkout)}
    subprocess.run(command, cwd=checkout, env=environment, capture_output=True, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


if __name__ == "__main__":
    checkouts = (Path(__file__).resolve().parents[1], Path(sys.argv[1]).resolve())
    _compiling, *rounds = ([seconds(checkout) for checkout in checkouts] for _ in range(RUNS + 1))
    for checkout, times in zip(checkouts, zip(*rounds, strict=True), strict=True):
        print(f"{median(times):.3f} s  {checkout}")
