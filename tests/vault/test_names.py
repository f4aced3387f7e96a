import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from researchwiki.vault.file_names import page_name, slug


@pytest.mark.parametrize(
    ("title", "name"),
    [("C++ vs. C#", "C++ vs. C sharp"), ("A/B: what?", "A-B - what"), ("CON", "CON (page)"), ("???", "Untitled")],
)
def test_a_title_gives_a_readable_name(title, name):
    assert page_name(title) == name


@given(st.text(max_size=400) | st.sampled_from(["nul.txt", "COM1", "a.", ".hidden", "长" * 400]))
def test_every_name_is_legal_on_windows_and_in_a_link(title):
    for name in (page_name(title), slug(title)):
        assert not re.search(r'[\\/:*?"<>|#^\[\]\x00-\x1f]|%%|^[. ]|[. ]$', name)
        assert 0 < len(name.encode()) <= 130
        assert name.partition(".")[0].upper() not in ("CON", "NUL", "AUX", "PRN", "COM1", "LPT1")
