"""No input crashes a parser. `benchmarks/fuzz_parsers.py` searches further, and what it finds is kept here."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from researchwiki.parse.library_export import read_export
from tests.support.parsers import SEEDS, TARGETS, WORDS

FOUND = [
    ("escape", "$yevil::$"),
    ("fields", "999999999999999999999999999999H"),
    ("transcript", "WEBVTT\n\n00:00:01.000 --> x:00:02.000\nHello.\n"),
]
splices = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), st.sampled_from(WORDS) | st.text(max_size=4)))


@pytest.mark.parametrize(("target", "text"), FOUND)
def test_what_fuzzing_found_passes(target, text):
    assert TARGETS[target](text.encode()) is None


def test_a_ris_value_may_begin_on_the_line_after_its_tag():
    (entry,) = read_export(b"TY  - JOUR\nN1  - \nTI  - \nHives\nER  - \n", ".ris")
    assert entry.metadata.title == "Hives"


@pytest.mark.parametrize("target", TARGETS)
@settings(max_examples=40)
@given(splices)
def test_a_spoilt_file_is_read_or_refused(target, splices):
    text = SEEDS[target]
    for place, length, inserted in splices:
        start = int(place * len(text))
        text = text[:start] + inserted + text[start + length :]
    assert TARGETS[target](text.encode()) is None
