"""A paper with its supplements, code and data."""

import io
import re
import shutil
import sys

import pymupdf
import pytest
from openpyxl import Workbook

from researchwiki.errors import UnreadableFile
from researchwiki.parse.sheets import read_sheets
from tests.support.loopback import Response
from tests.support.services import article
from tests.support.wiki import broken_links, edit, paper_pdf

SENTENCE = "On the night shift, Lantern wastes 13.7% of its clicks on adverts."
SCORES = "Agent,Day,Night\nLantern,71.4,64.2\nPlain retry,58.9,40.3\n"


def supplement(sentence=SENTENCE):
    with pymupdf.open() as pdf:
        for text in ("These notes add detail that the paper had no room for at all.", sentence):
            pdf.new_page().insert_text((72, 200), text, fontsize=11)
        return pdf.tobytes(no_new_id=True)


def workbook(*rows, formats=(), title="Shifts"):
    book, data = Workbook(), io.BytesIO()
    book.active.title = title
    for row in rows:
        book.active.append(row)
    for cell, number_format in formats:
        book.active[cell].number_format = number_format
    book.create_sheet("Scratch").append(["a draft", "nobody sees"])
    book["Scratch"].sheet_state = "hidden"
    book.save(data)
    return data.getvalue()


@pytest.fixture
def paper(wiki):
    return wiki.file("lantern.pdf", paper_pdf())


def citing(*statements):
    """A writer whose findings cite the passages that hold these words, if it is shown them."""

    def alter(reply, passages):
        found = [(n, text) for words, text in statements for n, passage in passages.items() if words in passage]
        return {**reply, "impact": [{"cites": [n], "label": "", "kind": "fact", "text": text} for n, text in found]}

    return alter


def full_text(wiki):
    return (wiki.vault / wiki.entry("lantern")["uri_full"]).read_text()


def test_evidence_leads_to_a_supplements_page_and_to_a_sheets_cell(wiki, paper, claude):
    rows = [["Accuracy by shift"], [], [None, "Agent", "Day", "Night"], [None, "Lantern", 0.714, 0.6421]]
    wiki.file("more/shifts.xlsx", workbook(*rows, formats=[("C4", "0.0%"), ("D4", "0.0%")]))
    folder = wiki.file("more/notes.pdf", supplement()).parent
    claude.alter = citing(
        ("13.7%", SENTENCE), ("64.2%", "Lantern scores 64.2% at night."), ("64.2%", "Lantern scores 99.9% at night.")
    )
    assert wiki.run("ingest", paper, "--with", folder).exit_code == 0

    (entry,) = wiki.index["sources"]
    assert entry["parts"] == ["notes.pdf", "shifts.xlsx"]
    page = wiki.page("lantern").read_text()
    copy = re.search(r"\[\[([\w.-]+)#page=2\|notes.pdf p2\]\]", page)[1]
    assert next(wiki.vault.rglob(copy)).read_bytes() == (folder / "notes.pdf").read_bytes()
    assert ".xlsx|shifts.xlsx Shifts!D4]]" in page and "99.9" not in page
    claims = wiki.exported(f"sources/{entry['id']}.json")["claims"]
    places = {(item["part"], item["page"], item["box"]) for c in claims for item in c["evidence"] if item["part"]}
    assert {("notes.pdf p2", None, None), ("shifts.xlsx Shifts!D4", None, None)} <= places
    assert not broken_links(wiki.vault) and wiki.run("doctor").exit_code == 0

    before = wiki.files("vault/wiki/sources"), len(claude.requests)
    assert wiki.workspace.ingest([paper], parts=[folder]).unchanged == [entry["id"]]
    assert wiki.workspace.ingest([paper, folder / "notes.pdf"]).unchanged == [entry["id"]]
    wiki.workspace.rewrite(reparse=True)
    assert (wiki.files("vault/wiki/sources"), len(claude.requests)) == before

    wiki.workspace.remove([entry["id"]])
    assert not wiki.files("records/originals") and not wiki.files("vault/raw")


def test_a_part_joins_a_paper_that_is_there_and_can_be_replaced_and_taken_out(wiki, paper, claude):
    claude.alter = citing(("13.7%", SENTENCE))
    source_id = wiki.workspace.ingest([paper]).added[0].id
    edit(wiki.page("lantern"), "### My notes\n", "### My notes\nMine.\n")
    wiki.workspace.ingest([source_id], parts=[wiki.file("notes.pdf", supplement())])
    assert "notes.pdf p2" in wiki.page("lantern").read_text()

    wiki.workspace.ingest([source_id], parts=[wiki.file("notes.pdf", supplement("It wastes no clicks on adverts."))])
    assert "wastes no clicks" in full_text(wiki) and "13.7" not in full_text(wiki) + wiki.page("lantern").read_text()
    assert "Its parts: notes.pdf." in wiki.run("ingest", source_id, "--without", "note").output
    assert wiki.run("ingest", source_id, "--without", "notes.pdf").exit_code == 0
    assert "parts" not in wiki.entry("lantern") and "notes.pdf" not in wiki.page("lantern").read_text()
    assert "Mine." in wiki.page("lantern").read_text() and wiki.run("doctor").exit_code == 0


def test_with_no_model_a_new_part_leaves_a_models_page_and_is_searched(wiki, paper, claude):
    wiki.workspace.ingest([paper])
    wiki.workspace.ingest([paper], parts=[wiki.file("a.csv", SCORES)], writer="extractive")
    assert "Written by Claude" in wiki.page("lantern").read_text()
    assert "Supplementary data: a.csv" in wiki.run("query", "night", "--lexical", "--writer", "extractive").stdout


def test_a_writer_with_little_room_is_shown_some_of_each_part(wiki, claude):
    prose = "\n\n".join(f"Trial {n} of the method took {n + 3} minutes on the old machine." for n in range(3000))
    parts = [wiki.file("a.csv", SCORES + "Filler,1,2\n" * 1500), wiki.file("notes.md", SENTENCE)]
    wiki.workspace.ingest([wiki.file("lantern.md", f"# Lantern\n\n## Results\n\n{prose}")], parts=parts)
    shown = "".join(claude.writes)
    assert "64.2" in shown and SENTENCE in shown and shown.count("Trial") > 100
    assert "part of a.csv" in wiki.page("lantern").read_text()


def test_parts_stay_through_a_new_version_and_a_clone_does_not_drop_them(wiki):
    first, second, third = (wiki.file(f"{n}.pdf", paper_pdf(score=f"7{n}", stamp=f"2606.00001v{n}")) for n in "123")
    wiki.workspace.ingest([first], parts=[wiki.file("a.csv", SCORES)])
    wiki.workspace.ingest([second])
    assert wiki.entry("lantern")["arxiv_version"] == 2 and "| Lantern | 71.4 | 64.2 |" in full_text(wiki)
    shutil.rmtree(wiki.root / "records/documents")
    assert "not on this computer: a.csv" in wiki.workspace.ingest([third]).problems[0].message
    assert not wiki.workspace.ingest([third], parts=[wiki.file("a.csv", SCORES)]).problems


def test_parts_wait_with_an_abstract_for_the_papers_pdf(wiki, paper, services, arxiv):
    services.crossref("10.1234/lantern", "Lantern: A Careful Web Agent", abstract="We propose Lantern, a web agent.")
    source_id = wiki.workspace.ingest(["10.1234/lantern"]).added[0].id
    assert not wiki.workspace.ingest([source_id], parts=[wiki.file("a.csv", SCORES)]).problems
    wiki.workspace.ingest([paper])
    assert "undo a payment" in full_text(wiki) and "| Lantern | 71.4 | 64.2 |" in full_text(wiki)


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (Response(status=401), "GitHub needs a key"),
        (Response(status=429), "GitHub is limiting requests"),
        (Response("{", headers={"Content-Length": "99"}), "GitHub sent a broken or cut-off reply"),
    ],
)
def test_a_part_that_cannot_be_had_costs_only_itself(wiki, paper, services, fault, said):
    services.replies["/github/repos/ada/lantern"] = fault
    data = services.file("scores.csv", SCORES, "text/csv")
    images = services.file("images.tar", b"\0\1", "application/x-tar")
    command = ("ingest", paper, "--with", "https://github.com/ada/lantern", "--with", data, "--with", images)
    result = wiki.run(*command)
    assert (result.exit_code, said in result.output, len(wiki.entry("lantern")["parts"])) == (3, True, 2)
    services.repository("ada/lantern", {"README.md": "# Lantern\n\nTraining takes four hours."})
    assert wiki.run(*command).exit_code == 0
    page = wiki.page("lantern").read_text()
    assert "[ada/lantern](https://github.com/ada/lantern)" in page and f"]({images}) (only linked to)" in page
    assert "four hours" in full_text(wiki) and wiki.index["total_sources"] == 1


def test_what_cannot_be_a_part_is_named(wiki, paper, monkeypatch):
    assert "no file gone.csv" in wiki.run("ingest", paper, "--with", "gone.csv").output
    assert wiki.run("ingest", paper, paper.parent, "--with", paper).exit_code == 2
    assert "Unpack an archive" in wiki.run("ingest", paper, "--with", wiki.file("a.zip", b"PK")).output
    assert "damaged" in wiki.run("ingest", paper, "--with", wiki.file("a.xlsx", b"PK")).output
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    assert "pip install openpyxl" in wiki.run("ingest", paper, "--with", wiki.file("a.xlsx", b"PK")).output


def test_a_private_or_generated_file_does_not_become_a_public_papers_evidence(wiki, paper):
    secret, report = wiki.file("secret.md", SENTENCE), wiki.file("report.md", "Lantern is flawless.")
    source_id = wiki.workspace.ingest([secret], private=True).added[0].id
    wiki.workspace.ingest([report], notebooklm=True)
    assert "A model wrote" in wiki.workspace.ingest([paper], parts=[report]).problems[0].message
    assert "is private" in wiki.workspace.ingest([paper], parts=[secret]).problems[0].message
    wiki.workspace.remove([source_id])
    assert "is private" in wiki.workspace.ingest([paper], parts=[secret]).problems[0].message
    assert not wiki.workspace.ingest([paper], parts=[secret], private=True).problems


def tables(data, suffix=".csv"):
    blocks, _ = read_sheets(data.encode() if isinstance(data, str) else data, suffix, 1e8)
    return [(block.table.header, block.table.rows, block.part.rows) for block in blocks if block.table]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("Agent;Day\r\nLantern;71,4\r\nRetry;58,9\r\n", (2, 3)),
        ('\ufeffsep=,\nAgent, Day\nLantern,"71,4"\nRetry,"58,9"', (2, 3)),
        ("Scores, by day\n\nAgent\tDay\t\nLantern\t71,4\t\n\nRetry\t58,9\t\n", (4, 6)),
    ],
)
def test_a_table_as_people_save_it_keeps_its_row_numbers(text, numbers):
    assert tables(text) == [(("Agent", "Day"), (("Lantern", "71,4"), ("Retry", "58,9")), numbers)]


def test_stacked_headers_and_a_second_table_on_one_sheet():
    rows = [["Agent", "Pick", None], [None, "seen", "unseen"], ["A", 0.125, 0.1 + 0.2], [], ["Cost", "USD"], ["A", 2]]
    assert tables(workbook(*rows, formats=[("B3", "0.00")]), ".xlsx") == [
        (("Agent", "Pick seen", "Pick unseen"), (("A", "0.13", "0.3"),), (3,)),
        (("Cost", "USD"), (("A", "2"),), (6,)),
    ]


def test_limits_of_a_sheet():
    blocks, left_out = read_sheets(b"a,b\n" + b"x,1\n" * 5000, ".csv", 1e8)
    assert (blocks[-1].part.rows[-1], left_out) == (2000, "read to the first 2,000 rows of a sheet")
    with pytest.raises(UnreadableFile, match="larger than the limit"):
        read_sheets(workbook(["a" * 30_000, "b"]), ".xlsx", 20_000)


@pytest.mark.parametrize(
    ("text", "header", "row"),
    [
        ("# Saved by Tool, version 2\n# by Ada\nAgent,Day,Night\nA,1,2\nB,3,4\n", ("Agent", "Day", "Night"), "A12"),
        ("Table S1. Scores, by year\nAgent,2020,2021\nA,1,2\nB,3,4\n", ("Agent", "2020", "2021"), "A12"),
        ('"Day"\t"Night"\n"A"\t1\t2\n"B"\t3\t4\n', ("", "Day", "Night"), "A12"),
        ("Agent,Day\nA,1,x\nB,3,y\n", ("Agent", "Day", ""), "A1x"),
        ("Gene,Role,\nA,b,c\nD,e,\nF,g,\n", ("Gene", "Role", ""), "Abc"),
    ],
)
def test_each_value_stands_under_its_own_heading(text, header, row):
    ((found, rows, _),) = tables(text)
    assert (found, rows[0]) == (header, tuple(row))


def test_a_quotation_mark_that_swallows_the_rows_is_named():
    with pytest.raises(UnreadableFile, match="row 2 is never closed"):
        tables('Agent,Day\n"A,1\nB,2\n')


@pytest.mark.parametrize("number_format", ["0.0 %", "0.0\\ %", "0.0%_)", "0.0%;[Red]-0.0%", "#.0%"])
def test_a_percentage_is_read_as_the_sheet_shows_it(number_format):
    data = workbook(["Agent", "Day"], ["A", 0.71425], formats=[("B2", number_format)])
    assert tables(data, ".xlsx")[0][1] == (("A", "71.4%"),)


def test_a_dataset_named_by_its_doi(wiki, paper, services, monkeypatch):
    monkeypatch.setenv("RESEARCHWIKI_DOI_URL", f"{services.url}/doi")
    targets = {
        "page": services.file("record", article("Lantern's trails"), "text/html", under="doi"),
        "file": services.file("scores.csv", SCORES, "text/csv", under="doi"),
        "images": services.file("images.tar", b"\0\1", "application/x-tar", under="doi"),
    }
    for name, url in targets.items():
        services.replies[f"/doi/10.5281/{name}"] = Response(status=302, headers={"Location": url})
    named = ["10.5281/page", "doi:10.5281/file", "https://doi.org/10.5281/images", "10.5281/none"]
    (problem,) = wiki.workspace.ingest([paper], parts=named).problems
    assert "404" in problem.message
    assert wiki.entry("lantern")["parts"] == [f"doi.org/10.5281/{name}" for name in targets]
    assert "A kettle sings" in full_text(wiki) and "| Lantern | 71.4 | 64.2 |" in full_text(wiki)
    assert "(https://doi.org/10.5281/images) (only linked to)" in wiki.page("lantern").read_text()


def test_each_checkout_gives_its_own_readme(wiki, paper):
    for name, readme in (("trainer", "README.md"), ("server", "README.md"), ("old", "README.rst")):
        for other in (".git/HEAD", "notes.txt", "docs/README.md"):
            wiki.file(f"{name}/{other}", "Not for the wiki.")
        assert not wiki.workspace.ingest([paper], parts=[wiki.file(f"{name}/{readme}", f"The {name}.").parent]).problems
    assert wiki.entry("lantern")["parts"] == ["trainer/README.md", "server/README.md", "old/README.rst"]
    assert "The trainer." in full_text(wiki) and "Not for the wiki" not in full_text(wiki)


def test_a_part_that_was_taken_out_is_not_released_with_its_paper(wiki, paper):
    source_id = wiki.workspace.ingest([paper], parts=[wiki.file("secret.csv", SCORES)], private=True).added[0].id
    wiki.workspace.ingest([source_id], without=["secret.csv"])
    assert "took out or replaced: secret.csv" in wiki.run("release", source_id).output
    assert wiki.entry("lantern")["private"]
    wiki.workspace.remove([source_id])
    wiki.workspace.ingest([paper])
    assert wiki.run("release", source_id).exit_code == 0 and "private" not in wiki.entry("lantern")
    assert b"Plain retry | 58.9 | 40.3" not in b"".join(wiki.files("vault/raw").values())


def test_a_receipt_opens_the_supplement_and_a_search_shows_the_statement_alone(wiki, paper, claude):
    claude.alter = citing(("13.7%", SENTENCE))
    source_id = wiki.workspace.ingest([paper], parts=[wiki.file("notes.pdf", supplement())]).added[0].id
    draft = wiki.file("draft.md", f"{SENTENCE[:-1]} [@{source_id}].")
    wiki.run("audit", draft, "--writer", "extractive")
    copy = re.search(r"\[notes.pdf p2\]\((\S+)#page=2\)", draft.with_suffix(".audit.md").read_text())[1]
    assert (draft.parent / copy).read_bytes() == supplement()
    (result,) = wiki.workspace.query("clicks on adverts", depth="wiki", writer="extractive").results
    assert result.passages[0].text == SENTENCE


def test_doctor_in_a_clone_says_that_the_text_is_missing_and_blames_no_link_to_a_part(wiki, paper):
    wiki.workspace.ingest([paper], parts=[wiki.file("a.csv", SCORES)])
    for folder in ("records/documents", "records/originals", "vault/raw"):
        shutil.rmtree(wiki.root / folder)
    found = wiki.run("doctor")
    assert found.exit_code == 0 and "not on this computer" in found.output
