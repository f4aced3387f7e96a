import pytest

from researchwiki import ConfigError


def test_a_workspace_template_overrides_the_packaged_one(demo):
    (demo.root / "templates/source.md.j2").write_text("Only {{ source.title }}\n")
    demo.workspace.build()
    assert demo.page("waymark").read_text().endswith("---\nOnly Waymark: Episodic Memory for Tool-Using Agents\n")


@pytest.mark.parametrize("line", ["{{ nothing.here }}", "{% if %}", "{{ source.__class__.__mro__ }}"])
def test_a_wrong_or_unsafe_template_names_its_line_and_changes_no_page(demo, line):
    before = demo.files("vault/wiki/sources")
    (demo.root / "templates/source.md.j2").write_text(f"fine\n{line}\n")
    with pytest.raises(ConfigError, match=r"templates/source\.md\.j2, line 2"):
        demo.workspace.build()
    assert demo.files("vault/wiki/sources") == before
