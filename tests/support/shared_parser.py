"""Starting a parser's process takes a second, and most tests read the same few papers."""

import pickle
from functools import lru_cache

from researchwiki.parse.pool import PdfPool

_POOLS = {}  # by their limits


class SharedParser:
    """Stands in for a run's PdfPool. Its processes are real and outlive the run, and they read each PDF once."""

    def __init__(self, limits, ocr_languages):
        self._pool = _POOLS.setdefault((limits, ocr_languages), PdfPool(limits, ocr_languages=ocr_languages))

    def read(self, data):
        return pickle.loads(_pickled(self._pool, data))  # so that no two runs share an object

    def run(self, job):
        return self._pool.run(job)

    def close(self):
        pass


@lru_cache
def _pickled(pool, data):
    return pickle.dumps(pool.read(data))


def stop_parsers():
    for pool in _POOLS.values():
        pool.close()
