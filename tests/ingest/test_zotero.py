import json
from dataclasses import replace

import pytest

from tests.support.apps import Zotero, cut
from tests.support.corpus import corpus_path
from tests.support.loopback import Response
from tests.support.services import article
from tests.support.wiki import broken_links, edit, paper_pdf, unescaped

TITLE = "Lantern: A Careful Web Agent"


@pytest.fixture
def zotero(monkeypatch, tmp_path):
    with Zotero(tmp_path / "storage") as server:
        yield server.use(monkeypatch)


def marks(wiki, name):
    return wiki.vault / wiki.entry(name)["uri_highlights"]


def titles(wiki):
    return sorted(entry["title"] for entry in wiki.index["sources"])


def test_an_item_arrives_whole_and_a_second_run_writes_nothing(wiki, zotero):
    chapter = zotero.collection("Agents", zotero.collection("Thesis"))
    item = zotero.item(TITLE, tags=["to read"], within=[chapter], extra="Citation Key: ada2026")
    pdf = zotero.attach(item, paper_pdf())
    zotero.annotate(pdf, "a later [[passage]]", page=3)
    first = zotero.annotate(pdf, "checks each <i>click</i>", comment="But how?")
    zotero.note(
        item, '<h1>10<sup>8</sup></h1><p>Ask\nBo <span style="text-decoration: line-through">rudely</span>.</p>'
    )
    zotero.item("In the trash", deleted=True)
    zotero.page_size = 2

    assert wiki.run("ingest", "--zotero").exit_code == 0

    (entry,) = wiki.index["sources"]
    assert (entry["citation_key"], entry["tags"]) == ("ada2026", ["to read", "zotero/Thesis/Agents"])
    assert f"[Zotero](zotero://select/library/items/{item['key']})" in wiki.page("lantern").read_text()
    lines = [line.rpartition(" ^")[0] for line in marks(wiki, "lantern").read_text().split("\n\n")[1:]]
    link = f"zotero://open-pdf/library/items/{pdf['key']}?page=1&annotation={first['key']}"
    assert lines[0] == f"“checks each click” **Note:** But how? ([p1]({link}))"
    assert "[[" not in lines[1]
    assert lines[2:] == ["**Note:** 10\\^8", "**Note:** Ask Bo ."]
    (passage, *_) = wiki.workspace.query("later passage", depth="highlights").results[0].passages
    assert (passage.text, passage.page) == ("“a later [[passage]]”", 3)
    assert not broken_links(wiki.vault)
    assert "But how" not in str(wiki.files("export"))

    before, zotero.page_size = wiki.files(), None
    zotero.requests.clear()
    assert wiki.workspace.ingest(zotero=True).unchanged == [entry["id"]]
    assert {name for name, data in wiki.files().items() if before.get(name) != data} <= {"records/last-run.json"}
    assert [request.method for request in zotero.requests] == ["GET"] * 3


def test_changes_follow_and_the_readers_words_stay(wiki, zotero):
    item = zotero.item("Lantren", tags=["to read"], citationKey="old")
    pdf = zotero.attach(item, paper_pdf())
    edited, deleted, typed_into = (zotero.annotate(pdf, text) for text in ("one", "two", "three"))
    wiki.workspace.ingest(zotero=True)
    edit(marks(wiki, "lant"), "“three”", "“three” is wrong")

    item.update(title=TITLE, tags=[{"tag": "read"}], citationKey="new")
    edited["annotationComment"], deleted["deleted"], typed_into["deleted"] = "Why?", True, True
    report = wiki.workspace.ingest(zotero=True)

    (entry,) = wiki.index["sources"]
    assert (len(report.updated), entry["title"], entry["tags"], entry["citation_key"]) == (1, TITLE, ["read"], "new")
    text = marks(wiki, "lant").read_text()
    assert (text.count("“one”"), "Why?" in text, "“two”" in text, "is wrong" in text) == (1, True, False, True)

    edited["annotationComment"] = "Why not?"
    wiki.workspace.ingest(zotero=True)
    edited["annotationComment"] = "Why?"
    wiki.workspace.ingest(zotero=True)
    assert "Why not" not in marks(wiki, "lant").read_text()


@pytest.mark.parametrize("known_by", ["url", "title", "file"])
def test_a_paper_from_arxiv_is_the_same_source(wiki, zotero, arxiv, known_by):
    wiki.workspace.ingest("2606.00001")
    url = "https://arxiv.org/abs/2606.00001v1" if known_by == "url" else ""
    item = zotero.item(TITLE if known_by == "title" else "Lantern, retitled", url=url, citationKey="mine")
    if known_by == "file":
        zotero.attach(item, paper_pdf(stamp="2606.00001v1"))
    arxiv.requests.clear()

    report = wiki.workspace.ingest(zotero=True)

    (entry,) = wiki.index["sources"]
    assert (entry["title"], entry["citation_key"], report.problems, arxiv.requests) == (TITLE, "mine", [], [])
    assert "zotero://select" in wiki.page("lantern").read_text()


def test_a_file_that_is_downloaded_later_joins_its_item(wiki, zotero):
    pdf = zotero.attach(zotero.item(TITLE, abstractNote="An agent that checks its clicks."), None)
    said, before = wiki.run("ingest", "--zotero").stdout, wiki.files("vault")
    assert "has not downloaded the file of 1 item" in said
    assert "No full text was found for 1 item" in said
    assert (wiki.entry("lantern")["state"], wiki.run("ingest", "--zotero").exit_code) == ("needs_attention", 0)
    assert wiki.files("vault") == before

    zotero.files[pdf["key"]].write_bytes(paper_pdf())
    wiki.workspace.ingest(zotero=True)
    assert wiki.entry("lantern")["state"] == "written"


def test_a_damaged_pdf_is_a_problem(wiki, zotero):
    zotero.attach(zotero.item(TITLE), b"<html>Sign in</html>")
    assert "attached file was no use" in wiki.workspace.ingest(zotero=True).problems[0].message


def test_lone_notes_lone_pdfs_and_saved_pages(wiki, zotero):
    zotero.note(None, "<h1>My plan</h1><p>I will compare three agents on the same tasks.</p>")
    pdf = zotero.attach(None, paper_pdf())
    page = zotero.item("Why Kettles Sing", itemType="webpage", url="https://example.org/kettles")
    zotero.attach(page, article().encode(), "kettles.html", "text/html")
    zotero.attach(None, b"GIF", "cat.gif", "image/gif")
    assert wiki.workspace.ingest(zotero=True).problems == []
    assert titles(wiki) == [TITLE, "My plan", "Why Kettles Sing"]

    parent = zotero.item(TITLE)
    pdf["parentItem"] = parent["key"]
    assert wiki.workspace.ingest(zotero=True).added == []
    text = wiki.page("lantern").read_text()
    assert (parent["key"] in text, pdf["key"] in text) == (True, False)


def test_collections_and_groups(wiki, zotero):
    thesis = zotero.collection("Thèse")
    for title, parent in (("Inside", thesis), ("Outside", zotero.collection("Hobby"))):
        zotero.item(title, within=[zotero.collection("Drafts", parent)])
    zotero.groups[7], zotero.library = "Lab", "groups/7"
    zotero.item("Shared")

    assert "Thèse/Drafts" in wiki.run("ingest", "--zotero", "drafts").stdout
    unknown = wiki.run("ingest", "--zotero", "Nope")
    assert (unknown.exit_code, "It has: Hobby, Hobby/Drafts, Lab," in unknown.stdout) == (1, True)
    wiki.run("ingest", "--zotero", "THÈSE")
    wiki.run("ingest", "--zotero", "lab")
    assert titles(wiki) == ["Inside", "Shared"]
    assert "zotero://select/groups/7/items/" in wiki.page("shared").read_text()


def test_a_removed_item_stays_out_and_a_private_one_private(wiki, zotero):
    secret, unwanted = zotero.item("Secret"), zotero.item("Unwanted")
    wiki.workspace.ingest(zotero=True, private=True)
    assert wiki.run("remove", "unwanted").exit_code == 0
    secret["title"], unwanted["title"] = "Secret plans", "Unwanted still"

    wiki.workspace.ingest(zotero=True)

    assert titles(wiki) == ["Secret plans"]
    assert "Secret" not in str(wiki.files("export"))


def test_the_daily_run_takes_it_and_outlasts_it(wiki, zotero, arxiv):
    zotero.note(None, "<p>Left out.</p>")
    zotero.item("Filed", within=[zotero.collection("2026")])
    wiki.configure(time_zone="UTC", network={"retries": 0}, daily={"zotero": [2026]})
    zotero.fault = lambda *_: Response("Local API is not enabled", 403)
    report = wiki.workspace.ingest(top=1)
    assert (len(report.added), [problem.source for problem in report.problems]) == (1, ["Zotero"])

    del zotero.fault
    assert [source.title for source in wiki.workspace.ingest(top=1).added] == ["Filed"]


def test_a_dry_run_writes_nothing(wiki, zotero):
    zotero.item(TITLE)
    before = wiki.files()
    assert TITLE in wiki.run("ingest", "--zotero", "--dry-run").stdout
    assert wiki.files() == before


def on_second_page(change):
    return lambda request, response: change(response) if request.query.get("start", "0") != "0" else None


FAULTS = {
    "closed": (None, "Start Zotero"),
    "off": (lambda *_: Response("Local API is not enabled", 403), "Settings, Advanced"),
    "401": (lambda *_: Response(status=401), "refused access (HTTP 401)"),
    "404": (lambda *_: Response("No endpoint found", 404), "Zotero 7 or later"),
    "429": (lambda *_: Response(status=429), "limiting requests (HTTP 429)"),
    "empty page": (on_second_page(lambda response: replace(response, body="[]")), "only 1 of its 2 items"),
    "cut": (on_second_page(cut), "cut-off reply"),
    "cut at a file": (lambda request, response: "/file/" in request.path and cut(response), "cut-off reply"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named_and_the_next_run_completes(wiki, zotero, monkeypatch, name):
    zotero.attach(zotero.item(TITLE), paper_pdf())
    zotero.page_size = 1
    zotero.fault, words = FAULTS[name]
    if name == "closed":
        with Zotero(None) as closed:
            closed.use(monkeypatch)

    failed = wiki.run("ingest", "--zotero")
    assert (failed.exit_code, words in failed.stdout) == (1, True), failed.stdout
    assert name != "closed" or "open Settings, Advanced" in failed.stdout

    del zotero.use(monkeypatch).fault
    assert (wiki.run("ingest", "--zotero").exit_code, wiki.entry("lantern")["state"]) == (0, "written")
    assert wiki.run("status").exit_code == 0


def test_an_empty_library_says_so(wiki, zotero):
    result = wiki.run("ingest", "--zotero")
    assert (result.exit_code, "Zotero has no items there" in result.stdout) == (0, True)


def test_the_recorded_library(wiki, zotero):
    recorded = json.loads(corpus_path("other-api/zotero/items.json").read_bytes())
    zotero.items = [("users/0", item["data"]) for item in recorded]
    report = wiki.workspace.ingest(zotero=True)
    pages = unescaped("".join((wiki.vault / source.page).read_text() for source in report.added))
    works = [item for item in recorded if "parentItem" not in item["data"] and item["data"].get("title")]
    assert works
    assert [item["data"]["title"] for item in works if f"items/{item['key']})" not in pages] == []
    assert wiki.workspace.ingest(zotero=True).problems == []
