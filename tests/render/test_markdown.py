import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from ruamel.yaml import YAML

from researchwiki.render.markdown import cell, escape, inert, tag, web_link, wikilink, yaml_value

PIECES = st.sampled_from(
    [*"ab1 *_`[]()<>!#^%=~|\\&;:-+.", "[[", "]]", "](", "http://x", "<b>", "&amp;", "1. ", "---", "<%", "\n", "\x1b"]
)
MARKUP = st.lists(PIECES, max_size=12).map("".join)


@given(MARKUP)
def test_any_text_renders_as_itself(text):
    tokens = MarkdownIt("commonmark").enable(["strikethrough", "table"]).parse(f"{escape(text)} end")
    assert [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]
    assert {child.type for child in tokens[1].children} == {"text"}
    assert "".join(child.content for child in tokens[1].children) == f"{inert(text)} end".strip()


@pytest.mark.parametrize(
    ("text", "live"),
    [
        ("<%+ tp.run() %>", "<%"),
        ("![[secret]]", "[["),
        ("a %%hidden%% b", "%%"),
        ("==loud==", "=="),
        ("see #tag", " #tag"),
        ("ends ^id", " ^id"),
        ("from $5 to $10", " $"),
        ("obsidian://new?overwrite", "obsidian://"),
        ("key:: value", "::"),
        ("$\\href{javascript:x}{y}$", " $"),
        ("$<iframe src=x>$", "<iframe"),
    ],
)
def test_obsidians_own_syntax_is_not_live(text, live):
    assert live not in f" {escape(text)}"


@pytest.mark.parametrize("text", ["$O(n^2)$ and $x_i * y_j$", "as in [12], p < 0.05", "snake_case in C#", "a (b) & c"])
def test_maths_and_ordinary_prose_are_left_alone(text):
    assert escape(text) == text


@given(st.text() | st.sampled_from(["yes", "No", "1e3", "2501.10000", "null", "a: b", "[x]", "2026-01-01", "~"]))
def test_a_property_reads_back_as_the_same_text_in_both_yaml_versions(text):
    line = f"title: {yaml_value(text)}"
    expected = inert(text).replace("[[", "[ [").replace("](", "] (")
    assert yaml.safe_load(line)["title"] == YAML(typ="safe").load(line)["title"] == expected


def test_links_cannot_be_broken_out_of():
    assert wikilink("Page", "a]] [[b|c") == "[[Page|a b c]]"
    assert web_link("obsidian://new", "Code") == "Code"
    assert web_link("https://x.org/a) b", "[c]") == "[\\[c\\]](https://x.org/a%29%20b)"
    assert cell(wikilink("Page", "¶")) == "[[Page\\|¶]]"


def test_a_tag_has_one_dash_between_words():
    assert tag("Condensed Matter - Soft") == "Condensed-Matter-Soft"
