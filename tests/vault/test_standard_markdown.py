"""The setting `links: markdown`. Links are followed here by a CommonMark parser, and by lychee in the benchmark."""

import json
import shutil
from urllib.parse import unquote, urlsplit

import pytest
import yaml
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from researchwiki.text.front_matter import split_page
from researchwiki.text.notes import decode, encode
from researchwiki.text.standard_markdown import to_standard
from tests.support.vault_tools import note, put_back
from tests.support.wiki import edit, paper_pdf


def switch(wiki, links, **settings):
    wiki.configure(links=links, **settings)
    report = wiki.workspace.build()
    assert not report.problems
    return report


def followed(vault):
    """How many local links work, and those that do not."""
    parser = MarkdownIt("commonmark").enable("table")
    pages = {p: BeautifulSoup(parser.render(split_page(p.read_text())[1]), "lxml") for p in vault.rglob("*.md")}
    sound, broken = 0, [path.name for path, page in pages.items() if "[[" in page.text]
    for path, page in pages.items():
        for tag in page.select("a[href], img"):
            if not (url := urlsplit(tag.get("href") or tag["src"])).scheme:
                file = (path.parent / unquote(url.path)).resolve()
                if file.is_file() and not (url.fragment and file in pages and not pages[file].find(id=url.fragment)):
                    sound += 1
                else:
                    broken.append((path.name, url.geturl()))
    return sound, broken


@pytest.mark.parametrize(
    ("ours", "standard"),
    [
        ("[[A (b)]]", "[A (b)](x/A%20%28b%29.md)"),
        ("[[A#^b7|¶]] [[a.pdf#page=3|p3]]", "[¶](x/A.md#block-b7) [p3](x/a.pdf#page=3)"),
        ("| [[A\\|B*_]] |", "| [B\\*\\_](x/A.md) |"),
        ("[[x/A|A]]", '[A](x/A.md "x/A")'),
        ("[[A#Risk & cost|r]]", '[r](x/A.md#risk--cost "A#Risk & cost")'),
        ("![[a.png|480]] ![[a.png]] ![[A]]", '![480](x/a.png) ![](x/a.png) [A](x/A.md "!A")'),
        ("- Said. ^b7", '- <a id="block-b7"></a>Said.'),
        ("T\n\n| a |\n| - |\n\n^b7", 'T\n\n<a id="block-b7"></a>\n\n| a |\n| - |'),
        ("> [!info]- About\n> It.", "> **About**<br><!-- [!info]- -->\n> It."),
        ("$5 [[A]] $6", "$5 [A](x/A.md) $6"),
        ("`[[A]]` $[[A]] [a](b)$ \\[[A]] [w](https://example.org/a.md)\n```\n[[A]] ^b\n```", None),
        ('[mine](A.md "A tooltip") [up](#results) [part](A.md#results)', None),
    ],
)
def test_the_translation_loses_nothing(ours, standard):
    def resolve(link):
        name = link.name.rpartition("/")[2]
        return f"x/{name}" if "." in name else f"x/{name}.md"

    written = to_standard(f"{ours}\n", resolve, "")
    assert split_page(written)[1] == f"{standard or ours}\n"
    held = written.replace("\n", "\r\n").encode()
    assert decode(held) == f"{ours}\n"
    assert encode(decode(held), like=held) == held


def test_a_switch_and_back_gives_the_same_bytes_with_the_readers_edits(demo):
    page = demo.page("waymark")
    edit(page, "tends to forget", "tends (always?) to forget")
    edit(page, "### My notes\n", "### My notes\nSee [[overview]], [[Not written yet]] and `[[code]]`. ^mine\n")
    edit(page, "rating:", "rating: 5\nrelated: [[overview]]")
    (demo.vault / "Mine.md").write_text("About [[overview]].\n")
    switch(demo, "obsidian")
    before, asked = demo.files("vault"), demo.workspace.query("which retriever does Waymark use?")

    switch(demo, "markdown")
    sound, broken = followed(demo.vault)
    assert (sound > 400, sorted(broken)) == (True, ["Mine.md", page.name])
    assert "See [overview](../overview.md), [[Not written yet]] and `[[code]]`." in page.read_text()
    assert yaml.safe_load(split_page(page.read_text())[0])["related"] == [["overview"]]
    assert demo.workspace.query("which retriever does Waymark use?") == asked
    assert demo.workspace.build().written == []
    assert [found["severity"] for found in json.loads(demo.run("doctor", "--json").stdout)["findings"]] == ["warning"]

    switch(demo, "obsidian")
    assert demo.files("vault") == before


def test_edits_in_standard_markdown_outlast_new_papers_and_the_switch_back(demo):
    switch(demo, "markdown")
    page = demo.page("waymark")
    (demo.root / "index.md").write_text("Another file of that name.")
    mine = "[index](../../../index.md), [soon](plans/later.md) and [all](<../All concepts.md>)"
    edit(page, "tends to forget", "tends (always?) to forget")
    edit(page, "### My notes\n", f"### My notes\nSee {mine}.\n")
    edit(page, "researchwiki_links: markdown\n", "")
    demo.workspace.ingest(demo.file("lantern.pdf", paper_pdf("Lantern")))
    assert mine in page.read_text()
    assert followed(demo.vault)[1] == [(page.name, "plans/later.md")]

    switch(demo, "obsidian")
    text = page.read_text()
    assert "See [index](../../../index.md), [soon](plans/later.md) and [[All concepts|all]]." in text
    assert (text.count("to forget constraints"), "(always?)" in text, "#block-" in text) == (1, True, False)


def test_links_follow_a_move_and_cover_drafts_questions_tables_and_the_archive(demo):
    switch(demo, "markdown")
    (draft,) = demo.workspace.compose("agent memory", save=True).files
    assert followed(demo.vault)[1] == []
    verdicts = [receipt.verdict for receipt in demo.workspace.audit(draft).receipts]
    assert (verdicts.count("VALID") > 10, set(verdicts)) == (True, {"VALID", "UNVERIFIABLE"})
    assert followed(demo.vault)[1] == []
    demo.workspace.query("What does Waymark store?", save=True)
    demo.workspace.table("Methods", ["Which model is used?"])
    (folder := demo.vault / "Café (100%)").mkdir()
    demo.page("waymark").rename(folder / demo.page("waymark").name)
    demo.workspace.build()
    assert followed(demo.vault)[1] == []

    edit(demo.page("thriftwing"), "### My notes\n", "### My notes\nKeep this.\n")
    demo.workspace.remove(demo.entry("thriftwing")["id"])
    (archived,) = demo.vault.glob("archive/Thriftwing -*.md")
    assert "Keep this." in archived.read_text()
    assert [link for link in followed(demo.vault)[1] if "#block-" in link[1]] == []


def test_highlights_are_not_added_twice(wiki):
    switch(wiki, "markdown")
    wiki.workspace.ingest(
        wiki.file("readwise.csv", "Highlight,Book Title,Book Author\nHerons stand still.,Birds,Ada\n")
    )
    switch(wiki, "obsidian")
    assert (wiki.vault / wiki.entry("birds")["uri_highlights"]).read_text().count("Herons stand still.") == 1


def test_a_clone_without_the_full_text_keeps_its_links(demo):
    switch(demo, "markdown")
    before = demo.page("waymark").read_text()
    for folder in ("vault/raw", "records/documents", "records/originals"):
        shutil.rmtree(demo.root / folder)
    switch(demo, "markdown", time_zone="UTC")
    assert demo.page("waymark").read_text() == before
    switch(demo, "obsidian", time_zone="UTC")
    assert "](" not in demo.page("waymark").read_text()


def test_the_default_style_never_walks_the_vault_for_links(wiki, monkeypatch):
    wiki.workspace.build()
    walks = []
    monkeypatch.setattr("researchwiki.vault.link_style.stamps_under", lambda *where: walks.append(where) or {})
    wiki.workspace.ingest([wiki.file("lantern.pdf", paper_pdf())])
    edit(wiki.page("lantern"), "### My notes\n", "### My notes\nSee [[index]].\n")
    wiki.workspace.build()
    assert not walks
    switch(wiki, "markdown")
    assert walks


@pytest.mark.parametrize(("then", "now"), [("markdown", "obsidian"), ("obsidian", "markdown")])
def test_a_copy_in_the_other_style_gets_its_snapshots_converted(wiki, tmp_path, then, now):
    wiki.configure(links=then)
    wiki.workspace.ingest(wiki.file("LanternNet.md", note("LanternNet")))
    copy = shutil.copytree(wiki.vault, tmp_path / "copy")
    switch(wiki, now)
    [snapshot] = wiki.vault.glob("raw/*/*.md")
    converted = snapshot.read_text()

    put_back(copy, wiki.vault)
    wiki.workspace.build()

    assert snapshot.read_text() == converted != (copy / snapshot.relative_to(wiki.vault)).read_text()
