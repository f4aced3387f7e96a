import pytest

from researchwiki.vault.merge.body_merge import merge_body

BASE = "Two sources.\n### One\n- a\n- b\n### Two\n- c\n- d\n"
OURS = "### One\n- a\n### Two\n- c\n"


@pytest.mark.parametrize(
    ("old", "new"), [("### One", "## ONE"), ("### One", "### First"), ("### Two\n", ""), ("Two s", "# Title\nTwo s")]
)
def test_lines_under_a_changed_heading_are_still_ours(old, new):
    text = merge_body(BASE, BASE.replace(old, new), OURS).text
    assert [line for line in text.splitlines() if line[0] != "#"] == ["- a", "- c"]


def test_a_line_moved_under_the_readers_heading_is_theirs():
    assert "- b" in merge_body(BASE, BASE.replace("- b\n", "") + "### Mine\n- b\n", OURS).text
