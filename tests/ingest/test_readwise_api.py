import csv
import io
import json

import pytest

from tests.support.apps import Readwise, cut
from tests.support.corpus import corpus_path
from tests.support.loopback import Response
from tests.support.wiki import Wiki, paper_pdf

CSV = """Highlight,Book Title,Book Author,Note,Tags,Location Type,Location
"Kettles sing,
and then stop.",Steam,"Ada Example, Bo Sample",Why?,,page,7
Not this.,Steam,"Ada Example, Bo Sample",,discard,page,8
Knots hold.,Rope,Cy Prior,,,location,311
"""


@pytest.fixture
def readwise(monkeypatch):
    with Readwise() as server:
        yield server.use(monkeypatch)


@pytest.mark.parametrize("recorded", [False, True])
def test_the_api_gives_what_the_csv_does(wiki, readwise, tmp_path, recorded):
    text = corpus_path("library-exports/readwise-sample.csv").read_text() if recorded else CSV
    for row in csv.DictReader(io.StringIO(text)):
        tags = [{"name": tag} for tag in row["Tags"].split(",")]
        place = {"location": int(row["Location"]), "location_type": row["Location Type"]}
        readwise.highlight(
            row["Book Title"], row["Highlight"], row["Book Author"], note=row["Note"], tags=tags, **place
        )
    by_file = Wiki(tmp_path / "other")
    by_file.configure(time_zone="UTC")
    by_file.workspace.ingest(wiki.file("readwise.csv", text))

    assert wiki.workspace.ingest(readwise=True).added
    assert (wiki.index, wiki.files("vault")) == (by_file.index, by_file.files("vault"))
    assert by_file.workspace.ingest(readwise=True).added == []
    assert wiki.files("vault/raw") == by_file.files("vault/raw")


def test_later_runs_take_only_what_changed(wiki, readwise):
    readwise.highlight("Steam", "Kettles sing.")
    dropped, only = readwise.highlight("Steam", "Pots hum."), readwise.highlight("Rope", "Knots hold.")
    wiki.workspace.ingest(readwise=True)
    before = wiki.files()
    readwise.requests.clear()
    wiki.workspace.ingest(readwise=True)
    assert len(readwise.requests) == 1
    assert {name for name, data in wiki.files().items() if before.get(name) != data} <= {"records/last-run.json"}
    assert b"s3cret" not in b"".join(before.values())

    readwise.now = "2026-06-02T00:00:00+00:00"
    readwise.highlight("Steam", "Lids rattle.")
    dropped.update(is_discard=True, updated_at=readwise.now)
    assert [source.title for source in wiki.workspace.ingest(readwise=True).updated] == ["Steam"]
    for uri in ("uri_highlights", "uri_full"):
        text = (wiki.vault / wiki.entry("steam")[uri]).read_text()
        assert ("Kettles" in text, "Lids" in text, "Pots" in text) == (True, True, False)

    only.update(is_deleted=True, updated_at="2026-06-03T00:00:00+00:00")
    assert wiki.workspace.ingest(readwise=True).problems == []
    assert wiki.entry("rope")["uri_highlights"] is None


def test_an_undone_run_can_be_made_again(wiki, readwise):
    readwise.highlight("Steam", "Kettles sing.")
    run = wiki.workspace.ingest(readwise=True).run
    assert wiki.run("remove", "--run", run).exit_code == 0
    assert len(wiki.workspace.ingest(readwise=True).added) == 1


def test_an_empty_page_is_not_the_end(wiki, readwise):
    readwise.highlight("Steam", "Kettles sing.")
    empty = Response(json.dumps({"results": [], "nextPageCursor": "0"}))
    readwise.fault = lambda request, _: "pageCursor" not in request.query and empty
    assert len(wiki.workspace.ingest(readwise=True).added) == 1


FAULTS = {
    "off": (None, "could not be reached"),
    "no token": (None, "readwise.io/access_token"),
    "401": (lambda *_: Response(status=401), "Check RESEARCHWIKI_READWISE_KEY"),
    "429": (lambda *_: Response(status=429, headers={"Retry-After": "600"}), "pause of 600 s"),
    "cut": (lambda request, response: "pageCursor" in request.query and cut(response), "cut-off reply"),
    "endless": (lambda *_: Response('{"results": [], "nextPageCursor": 1}'), "same page again"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named_and_the_next_run_completes(wiki, readwise, monkeypatch, name):
    readwise.highlight("Steam", "Kettles sing.")
    readwise.highlight("Rope", "Knots hold.")
    readwise.fault, words = FAULTS[name]
    if name == "off":
        with Readwise() as closed:
            closed.use(monkeypatch)
    if name == "no token":
        monkeypatch.delenv("RESEARCHWIKI_READWISE_KEY")

    failed = wiki.run("ingest", "--readwise")
    assert (failed.exit_code, words in failed.stdout) == (1, True), failed.stdout

    del readwise.use(monkeypatch).fault
    assert (wiki.run("ingest", "--readwise").exit_code, wiki.index["total_sources"]) == (0, 2)


def test_two_copies_of_a_book_both_give_their_text(wiki, readwise):
    first = readwise.highlight("Steam", "Kettles sing.")
    readwise.highlight("Steam again", "Pots hum.")
    readwise.books["Steam again"]["title"] = "Steam"

    def text():
        (entry,) = wiki.index["sources"]
        return (wiki.vault / entry["uri_full"]).read_text()

    wiki.workspace.ingest(readwise=True)
    assert "Kettles sing." in text() and "Pots hum." in text()
    readwise.now = "2026-06-02T00:00:00+00:00"
    first.update(text="Kettles whistle.", updated_at=readwise.now)
    wiki.workspace.ingest(readwise=True)
    assert "Kettles whistle." in text() and "Pots hum." in text() and "sing" not in text()


def test_highlights_that_stand_in_for_a_text_are_not_uploaded_or_trained_on(wiki, tmp_path):
    wiki.workspace.ingest([wiki.file("readwise.csv", CSV), wiki.file("lantern.pdf", paper_pdf())])
    out = tmp_path / "out"
    assert "only your highlights: 2 sources" in wiki.run("export", "--format", "notebooklm", "-o", out).output
    assert wiki.run("export", "--format", "grpo", "-o", out / "rows.jsonl").exit_code == 0
    written = "".join(file.read_text() for file in out.iterdir())
    assert "Lantern" in written and "Knots hold" not in written
