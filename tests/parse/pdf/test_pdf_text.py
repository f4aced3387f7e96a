import pytest

from researchwiki.parse.pdf.characters import printable, tidy
from researchwiki.parse.pdf.reader import read_pdf
from researchwiki.parse.pdf.spelling import Speller
from tests.support.pdfs import BOLD, FILLER, MONO, Paper, simple_pdf

LEFT = ("Cold air drains from the upper terraces and", "gathers behind the old wall, where the young")
RIGHT = ("pear trees lose most of their blossom in any", "spring that has two clear nights in a row.")


def read(paper):
    return read_pdf(paper.bytes(), max_pages=50)


def texts(document, kind="paragraph"):
    return [block.text for block in document.blocks if block.kind == kind]


@pytest.mark.parametrize(
    ("stamp", "date"),
    [
        ("arXiv:1412.6980v9  [cs.LG]  30 Jan 2017", "2014-12"),
        ("arXiv:hep-th/9711200v3  22 Jan 1998", "1997-11"),
        ("arXiv:2601.00002v1  [cs.LG]  31 Dec 2025", "2025-12-31"),
    ],
)
def test_a_later_version_is_dated_by_the_first(stamp, date):
    assert read_pdf(simple_pdf(stamp=stamp), max_pages=1).metadata.published_date == date


def test_first_page_gives_the_metadata():
    document = read_pdf(simple_pdf(stamp="arXiv:2601.01234v2  [cs.MA]  5 Jan 2026"), max_pages=1)
    metadata = document.metadata
    assert (metadata.title, metadata.authors) == ("Frost Maps for Small Orchards", ("Mara Quill", "Jon van Tern"))
    assert metadata.affiliations == ("University of Nowhere",)
    assert metadata.abstract == "We map frost in small orchards with cheap sensors and a simple model."
    assert (metadata.arxiv_id, metadata.arxiv_version, metadata.categories) == ("2601.01234", 2, ("cs.MA",))
    assert metadata.published_date == "2026-01-05"
    assert [block.kind for block in document.blocks[:4]] == ["front", "front", "front", "heading"]
    assert not any("arXiv" in block.text for block in document.blocks)


def test_doi_and_date_come_from_the_imprint_and_not_from_a_citation():
    paper = Paper()
    sheet = paper.first_sheet().lines(*FILLER[:2], "and see the older work at doi:10.9999/other for the rest.")
    sheet.at(72, 720).lines("Received 2 May 2024; Published 3 June 2024; doi:10.1234/Frost.7", size=8)
    metadata = read(paper).metadata
    assert (metadata.doi, metadata.published_date) == ("10.1234/frost.7", "2024-06-03")


def test_title_in_capitals_gets_its_case_back():
    assert read_pdf(simple_pdf("FROST MAPS FOR SMALL ORCHARDS"), max_pages=1).metadata.title == (
        "Frost Maps for Small Orchards"
    )


def test_abstract_with_no_heading_is_still_the_abstract():
    paper = Paper()
    sheet = paper.sheet().lines("Frost Maps for Small Orchards", font=BOLD, size=18).lines("Mara Quill", size=11)
    sheet.lines(*FILLER).heading("1 Introduction").lines(*LEFT, *RIGHT)
    sections = [block.section for block in read(paper).blocks if block.kind == "paragraph"]
    assert sections == [("Abstract",), ("1 Introduction",)]


@pytest.mark.parametrize("columns", [[(72, LEFT), (320, RIGHT)], [(320, RIGHT), (72, LEFT)]])
def test_columns_are_read_left_to_right_whatever_the_order_in_the_file(columns):
    paper = Paper()
    paper.first_sheet()
    sheet = paper.sheet()
    for left, lines in columns:
        sheet.at(left, 100).lines(*lines)
    assert texts(read(paper))[-1] == " ".join(LEFT + RIGHT)


def test_paragraph_runs_on_past_a_footnote_and_the_running_heads():
    paper = Paper()
    first = paper.first_sheet().with_mark("Sensors", "1", " hang in every third tree of the orchard.").lines()
    first.lines(*LEFT).at(72, 700).with_mark("", "1", "They were borrowed.", size=8)
    sheets = [first, paper.sheet().lines(*RIGHT)]
    for number, sheet in enumerate(sheets, start=1):
        sheet.page = paper.pdf[number - 1]
        sheet.at(72, 40).lines("Orchard Letters, volume 3", size=8).at(300, 760).lines(str(number))
    document = read(paper)
    block = next(block for block in document.blocks if block.text == " ".join(LEFT + RIGHT))
    assert block.locate(block.text.index("pear"), len(block.text))[0] == 2
    assert "Sensors hang in every third tree of the orchard." in texts(document)
    assert texts(document, "footnote") == ["1 They were borrowed."]
    assert not any("Orchard Letters" in block.text or block.text in "12" for block in document.blocks)


def test_exponent_does_not_become_a_digit():
    paper = Paper()
    paper.first_sheet().with_mark("We logged about 10", "5", " readings over the whole season.")
    assert texts(read(paper))[-1] == "We logged about 10^5 readings over the whole season."


def test_line_numbers_are_not_text():
    paper = Paper()
    paper.first_sheet()
    sheet = paper.sheet()
    for number, line in enumerate(FILLER * 4):
        sheet.at(48, 100 + 12 * number).lines(str(number + 1), size=7).at(72, 100 + 12 * number).lines(line)
    assert " ".join(block.text for block in read(paper).blocks if block.page == 2) == " ".join(FILLER * 4)


def test_sections_nest_and_references_are_split():
    paper = Paper()
    sheet = paper.first_sheet().heading("2 Method").heading("2.1 Sensors", size=10).lines(*LEFT, *RIGHT)
    sheet.lines("for plot in plots:", "    warm(plot)", font=MONO).lines("y = a + b x (1)").heading("References")
    sheet.lines("[1] A. Reed. Walls and cold air. Field Notes,", "2019.", "[2] B. Moss. Pears. 2021.")
    document = read(paper)
    assert next(b.section for b in document.blocks if b.text.startswith("Cold")) == ("2 Method", "2.1 Sensors")
    assert texts(document, "listing") == ["for plot in plots:\nwarm(plot)"]
    assert texts(document, "equation") == ["y = a + b x (1)"]
    assert texts(document, "reference") == [
        "[1] A. Reed. Walls and cold air. Field Notes, 2019.",
        "[2] B. Moss. Pears. 2021.",
    ]


@pytest.mark.parametrize(
    ("lines", "joined"),
    [
        (["the ther-", "mometer"], "the thermometer"),
        (["a frost-", "prone plot"], "a frost-prone plot"),
        (["short-", "and long-term"], "short- and long-term"),
        (["see https://example.org/", "maps/v2 now"], "see https://example.org/maps/v2 now"),
        (["霜の", "地図"], "霜の地図"),
    ],
)
def test_line_ends_are_mended(lines, joined):
    assert Speller(["Every frost-prone plot"]).join(lines) == joined


def test_text_is_plain():
    assert tidy(printable("\ufb01ne\x02\U000f0854 M¨uller\ud835\u00a0x")) == "fine Müller x"


def test_same_bytes_give_the_same_document():
    data = simple_pdf()
    assert read_pdf(data, max_pages=1) == read_pdf(data, max_pages=1)


def test_highlights_and_comments_are_kept_apart_from_the_text():
    paper = Paper()
    page = paper.first_sheet().page
    highlight = page.add_highlight_annot(page.search_for("cheap sensors"))
    highlight.set_info(content="How cheap?")
    page.add_freetext_annot((72, 500, 300, 530), "Ask Mara about this")
    document = read(paper)
    assert [(mark.text, mark.note, mark.page) for mark in document.highlights] == [
        ("cheap sensors", "How cheap?", 1),
        ("", "Ask Mara about this", 1),
    ]
    assert not any("Ask Mara" in block.text for block in document.blocks)
