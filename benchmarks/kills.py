"""Kills an ingest, a rewrite and a remove at seeded moments, and checks that the next run heals each one.

Run: python -m benchmarks.kills [KILLS]
"""

import random
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.arxiv import ArxivServer
from tests.support.crashes import Trials, prepare
from tests.support.models import AnthropicServer
from tests.support.wiki import Wiki

SHARES = {"ingest": 0.5, "rewrite": 0.25, "remove": 0.25}


def kill(command, kills, top, patch):
    patch.setenv("RESEARCHWIKI_OFFLINE", "1")
    patch.setenv("RESEARCHWIKI_CACHE", str(top / "cache"))
    patch.setenv("RESEARCHWIKI_NOW", "2026-06-09T12:00:00Z")
    wiki, chance, landed = Wiki(top / "workspace"), random.Random(1), 0
    wiki.configure(time_zone="UTC", network={"retries": 0}, search={"embedding_model": None})
    with ArxivServer() as arxiv, AnthropicServer() as claude:
        arxiv.use(patch)
        trials = Trials(wiki, claude.use(patch), prepare(wiki, arxiv, patch, command))
        while landed < kills:  # a process that had finished does not count
            landed += trials.kill(chance.uniform(0, 2 * trials.seconds))
    print(f"{command}: {landed} kills healed; an undisturbed run makes {trials.changes} writes", flush=True)


if __name__ == "__main__":
    for name, share in SHARES.items():
        with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patched:
            kill(name, round(share * int([*sys.argv, 100][1])), Path(folder).resolve(), patched)
