import sys
from contextlib import closing

import pytest

from researchwiki.errors import UnreadableFile
from researchwiki.parse.pool import PdfPool
from researchwiki.settings.schema import Limits
from tests.support.wiki import paper_pdf

# The real worker, but for two inputs on which it misbehaves as a native parser can.
FRAGILE_WORKER = """
import os, time
from researchwiki.parse import worker
read = worker.read
faults = {b"crash": os.abort, b"hang": lambda: time.sleep(600)}
worker.read = lambda data, *options: faults[data]() if data in faults else read(data, *options)
worker.serve()
"""


def test_a_crash_costs_only_that_paper():
    limits = Limits(megabytes=1, pages=10, parse_seconds=120)
    with closing(PdfPool(limits, (sys.executable, "-c", FRAGILE_WORKER))) as pool:
        with pytest.raises(UnreadableFile, match="crashed"):
            pool.read(b"crash")
        assert pool.read(paper_pdf()).document.metadata.title == "Lantern: A Careful Web Agent"


def test_a_hang_ends_at_the_limit():
    limits = Limits(megabytes=1, pages=10, parse_seconds=0.5)
    with (
        closing(PdfPool(limits, (sys.executable, "-c", FRAGILE_WORKER))) as pool,
        pytest.raises(UnreadableFile) as raised,
    ):
        pool.read(b"hang")
    assert "limits.parse_seconds" in raised.value.hint
