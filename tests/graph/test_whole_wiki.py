import json

import yaml

from tests.support.linking import add, title_of
from tests.support.wiki import broken_links, paper_pdf


def test_every_link_of_the_demo_resolves_and_its_views_name_no_folder(demo):
    views = (demo.vault / "wiki" / "Research papers.base").read_text()

    assert broken_links(demo.vault) == []
    assert "**Cited by**" in demo.page("quaybench").read_text()
    assert {"Unread", "By rating", "By week", "By concept"} <= {view["name"] for view in yaml.safe_load(views)["views"]}
    assert "inFolder" not in views


def test_the_week_counts_back_from_the_last_addition_and_not_from_today(wiki, monkeypatch):
    add(wiki, "alder", "beam search", question="Does it scale?")
    add(wiki, "birch", "beam search", cites=[title_of("alder")], day=10)
    pages = {name: content.decode() for name, content in wiki.files("vault/wiki").items()}

    assert "1 source added in the seven days to 2026-01-15.\nNew concepts: [[Beam search]]" in pages["overview.md"]
    assert "|Alder]], cited by 1 here: Alder uses beam search. [[alder-text#^" in pages["synthesis.md"]
    assert "|Alder]]: Does it scale? [[alder-text#^" in pages["open-questions.md"]
    monkeypatch.setenv("RESEARCHWIKI_NOW", "2027-01-01T00:00:00Z")
    assert wiki.workspace.build().written == []


def test_what_most_sources_name_is_no_theme(wiki, monkeypatch):
    monkeypatch.setattr("researchwiki.build.pages.overviews._ALWAYS_A_THEME", 2)
    add(wiki, "alder", "language model", "beam search")
    add(wiki, "birch", "language model", "beam search")
    add(wiki, "cedar", "language model")
    assert "### Themes\n[[Beam search]] (2)\n" in (wiki.vault / "index.md").read_text()


def test_obsidian_settings_are_written_only_where_absent(wiki):
    settings = wiki.vault / ".obsidian"
    settings.mkdir()
    (settings / "graph.json").write_text("{}")
    add(wiki, "alder")

    assert (settings / "graph.json").read_text() == "{}"
    assert json.loads((settings / "app.json").read_bytes()) == {"userIgnoreFilters": ["raw/"]}


def test_inside_another_vault_links_resolve_and_nothing_of_theirs_changes(wiki, tmp_path):
    host = tmp_path / "host"
    (host / ".obsidian").mkdir(parents=True)
    for name in ("TrailBench.md", "overview.md"):
        (host / name).write_text("Theirs.")
    wiki.configure(vault=str(host / "Research"))
    wiki.workspace.ingest([wiki.file(f"{name}.pdf", paper_pdf(name)) for name in ("Lantern", "Beacon")])

    assert list(wiki.vault.rglob("TrailBench*.md"))
    assert broken_links(wiki.vault, host) == []
    assert [path.read_text() for path in host.glob("*.md")] == ["Theirs."] * 2
    assert [*host.glob(".obsidian/*"), *wiki.vault.glob(".obsidian")] == []


def test_a_folder_outside_the_workspace_gets_no_settings(wiki, tmp_path):
    wiki.configure(vault=str(tmp_path / "notes" / "Research"))
    add(wiki, "alder")
    assert list(tmp_path.rglob(".obsidian")) == []
