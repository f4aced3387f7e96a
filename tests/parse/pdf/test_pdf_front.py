import pytest

from researchwiki.parse.pdf.reader import read_pdf
from tests.support.pdfs import BOLD, FILLER, ITALIC, REGULAR, Paper

TITLE = "Frost Maps for Small Orchards"
AUTHORS = ("Mara Quill", "Jon van Tern")
TERMS = (
    "Items here may be read and printed for private study, and may not be sold or passed on to others.",
    "If you believe that this copy breaks the law, write to the library, which will take it down at once.",
)


def begin_paper(sheet, title=TITLE, *, font=BOLD, size=16, subtitle=None, labelled=True):
    sheet.lines(title, font=font, size=size, gap=4)
    if subtitle:
        sheet.lines(subtitle, size=13)
    sheet.lines(" and ".join(AUTHORS), size=11).lines("University of Nowhere", font=ITALIC, size=9)
    if labelled:
        sheet.heading("Abstract")
    sheet.lines("We map frost in small orchards with cheap sensors, and compare the maps with a survey.", *FILLER)
    sheet.heading("1 Introduction").lines(*FILLER).lines(*FILLER)


def read(paper):
    return read_pdf(paper.bytes(), max_pages=9)


def citing_cover(paper):
    sheet = paper.sheet().lines("Northhaven Open Archive of Research", font="hebo", size=24)
    sheet.lines(f"Quill, M. and van Tern, J. (2019). {TITLE}. Pomology, 7.", font="helv", size=11)
    sheet.lines("https://doi.org/10.1234/frost.7", font="helv").lines(*TERMS, font="helv", size=9)


def nameless_cover(paper):
    paper.sheet().lines("Dokumentenserver der Hochschule Nordhafen", font="hebo", size=20).lines(*TERMS, font="helv")


def cover_in_the_papers_type(paper):
    sheet = paper.sheet().lines("Accepted Manuscript Service", font=BOLD, size=22)
    sheet.lines(TITLE, size=13).lines("Quill, Mara; Tern, Jon van", size=11).lines(*TERMS, *TERMS, *TERMS)


def cover_led_by_the_title(paper):
    sheet = paper.sheet().lines(TITLE, font="hebo", size=20).lines("Uploaded By Some Body", font="helv")
    sheet.lines(*TERMS, font="helv", size=9)


def two_covers(paper):
    citing_cover(paper)
    paper.sheet().lines("Terms Of Use", font="hebo", size=14).lines(*TERMS, font="helv")


@pytest.mark.parametrize("labelled", [True, False])
@pytest.mark.parametrize(
    "cover", [citing_cover, nameless_cover, cover_in_the_papers_type, cover_led_by_the_title, two_covers]
)
def test_a_cover_sheet_is_front_matter(cover, labelled):
    paper = Paper()
    cover(paper)
    begin_paper(paper.sheet(), labelled=labelled)
    document = read(paper)
    assert (document.metadata.title, document.metadata.authors) == (TITLE, AUTHORS)
    assert document.metadata.abstract.startswith("We map frost")
    assert {block.kind for block in document.blocks if block.page < document.page_count} == {"front"}


def test_a_cover_gives_the_doi_that_the_paper_lacks():
    paper = Paper()
    citing_cover(paper)
    begin_paper(paper.sheet())
    assert read(paper).metadata.doi == "10.1234/frost.7"


def in_another_typeface(sheet):
    sheet.lines("Annals of Northern Pomology", font="hebo", size=22)


def over_a_rule(sheet):
    sheet.lines("Annals of Northern Pomology", font=BOLD, size=22, gap=0).rule()
    sheet.y += 10


def over_an_issue_line(sheet):
    sheet.lines("Revista Boreal de Fruticultura", font=BOLD, size=24, gap=0).lines("Vol. 7, No. 2, 2019", size=9)


def at_the_top_edge(sheet):
    sheet.at(72, 60).lines("Annals of Northern Pomology", font=BOLD, size=20, gap=4)


def with_the_papers_words(sheet):
    sheet.lines("Orchard Survey Letters", font="hebo", size=22, gap=0).lines("ISSN 1234-5678", size=8)


def twice(sheet):
    sheet.lines("Northhaven Academic Press", font="hebo", size=26).lines("Annals of Pomology", font="helv", size=19)
    sheet.lines("Research Article", font="helv", size=10)


@pytest.mark.parametrize(
    "banner", [in_another_typeface, over_a_rule, over_an_issue_line, at_the_top_edge, with_the_papers_words, twice]
)
def test_a_banner_is_not_the_title(banner):
    paper = Paper()
    sheet = paper.sheet()
    banner(sheet)
    begin_paper(sheet)
    metadata = read(paper).metadata
    assert (metadata.title, metadata.authors) == (TITLE, AUTHORS)


@pytest.mark.parametrize("font", [BOLD, REGULAR])
@pytest.mark.parametrize("title", [TITLE, "When Winter Comes Back"])
def test_a_title_over_a_subtitle_is_no_banner(title, font):
    paper = Paper()
    begin_paper(paper.sheet(), title, font=font, size=20, subtitle="A Survey with Cheap Sensors")
    assert read(paper).metadata.title == title


def test_a_paper_is_no_cover_for_its_supplement():
    paper = Paper()
    sheet = paper.sheet()
    begin_paper(sheet)
    for _ in range(4):
        sheet.lines(*FILLER)
    begin_paper(paper.sheet(), labelled=False)
    assert any(block.kind == "paragraph" and block.page == 1 for block in read(paper).blocks)


def test_a_title_page_is_no_cover_for_a_chapter():
    paper = Paper()
    paper.sheet().lines(TITLE, font=BOLD, size=20).lines("Mara Quill", size=12)
    sheet = paper.sheet().lines("The Valley Survey", font=BOLD, size=16).lines("Where We Walked", font=BOLD, size=12)
    sheet.lines(*FILLER).lines(*FILLER)
    assert read(paper).metadata.title == TITLE
