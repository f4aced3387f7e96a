import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from researchwiki.text.front_matter import join_page, read_as_text, split_page

WORDS = st.text("a1é_ .:/-", min_size=1, max_size=6).map("a{}z".format)
VALUES = WORDS | st.text("a ,:#[]'", max_size=6).map('"{}"'.format)
LINES = VALUES | st.lists(VALUES, max_size=3).map(lambda values: f"[{', '.join(values)}]")


@given(st.lists(LINES, min_size=1, max_size=3))
def test_simple_lines_are_read_as_yaml_reads_them(values):
    front = "".join(f"p{number % 2}: {value}\n" for number, value in enumerate(values))
    assert read_as_text(join_page(front, "")) == read_as_text(join_page(f"# needs YAML\n{front}", ""))


@pytest.mark.parametrize(
    ("front", "properties"),
    [
        ("a: 'x'\nb: yes\nc:\n  - 1e3", {"a": "x", "b": "yes", "c": ["1e3"]}),
        ("a: 'x'\na: y", {"a": "y"}),
        ("a: {{date}}", {"a": "{{date}}"}),
        ("[a]: b\nc: d", {"c": "d"}),
        ("%YAML 1.3\na: b", {"a": "b"}),
        ('a: "\\U99999999"', {"a": "\\U99999999"}),
    ],
)
def test_values_stay_text_and_broken_yaml_gives_what_it_can(front, properties):
    assert read_as_text(f"\n---\n{front}\n...\n  Body ") == (properties, "\n  Body ")


def test_a_page_is_put_together_as_it_was():
    page = "---\n# mine\na:   1\n\n---\n\n  Body \n\n"
    assert join_page(*split_page(page)) == page


def test_simple_properties_load_no_yaml_library():
    code = (
        "import sys; from researchwiki.text.front_matter import read_as_text;"
        "read_as_text('---\\ntags: [a, b]\\nid: concept:c\\n---\\n');"
        "sys.exit('frontmatter' in sys.modules or 'ruamel.yaml' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
