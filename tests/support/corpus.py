"""Real papers and recorded replies, which are not ours to ship."""

import os
from pathlib import Path

import pytest


def corpus_path(relative=""):
    folder = os.environ.get("RESEARCHWIKI_CORPUS")
    if not folder:
        pytest.skip("needs the corpus: set RESEARCHWIKI_CORPUS")
    return Path(folder) / relative
