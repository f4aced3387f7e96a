import pymupdf

from researchwiki.parse.pdf.figures import crop_figure
from researchwiki.parse.pdf.reader import read_pdf
from tests.support.pdfs import FILLER, Paper


def second_page():
    paper = Paper()
    paper.first_sheet()
    return paper, paper.sheet()


def tables(paper):
    blocks = [block for block in read_pdf(paper.bytes(), max_pages=9).blocks if block.table]
    assert all(block.text == block.table.text() for block in blocks)
    return [block.table for block in blocks]


def test_stacked_headers_and_shared_labels_reach_every_cell():
    paper, sheet = second_page()
    sheet.lines("Table 1: Errors by season.", gap=4).rule().row("Spring", "Autumn", lefts=(215, 335))
    lefts = (76, 130, 200, 240, 320, 360)
    sheet.row("Site", "Model", "Mean", "Worst", "Mean", "Worst", lefts=lefts).rule()
    sheet.row("Hill", "Flat", "1.5", "3.0", "1.1", "2.2", lefts=lefts).row(
        "", "Ours", "0.5", "", "0.4", "0.9", lefts=lefts
    )
    sheet.rule().lines().lines(*FILLER)
    (table,) = tables(paper)
    assert table.caption == "Table 1: Errors by season."
    assert table.header == ("Site", "Model", "Spring Mean", "Spring Worst", "Autumn Mean", "Autumn Worst")
    assert table.rows == (("Hill", "Flat", "1.5", "3.0", "1.1", "2.2"), ("Hill", "Ours", "0.5", "", "0.4", "0.9"))


def test_stacked_tables_keep_their_own_captions():
    paper, sheet = second_page()
    for number, site in enumerate(("Hill", "Dale"), start=1):
        sheet.rule().row("Site", "Nights").rule().row(site, "12").rule().lines(gap=12)
        sheet.lines(f"Table {number}: Frost on the {site}.", gap=4)
    assert [(table.caption[-5:-1], table.rows[0][0]) for table in tables(paper)] == [("Hill", "Hill"), ("Dale", "Dale")]


def test_table_with_no_rules_and_a_wrapped_cell():
    paper, sheet = second_page()
    sheet.lines("Table 1: Plots.", gap=4).row("Plot", "Cover", "Trees").row("North", "grass and", "14")
    sheet.row("", "clover").row("South", "bare", "9").lines().lines(*FILLER)
    assert tables(paper)[0].rows == (("North", "grass and clover", "14"), ("South", "bare", "9"))


def test_caption_beside_its_table():
    paper, sheet = second_page()
    sheet.at(300, 100).lines("Table 1: The nights of frost at", "each site, counted over one", "whole winter.")
    sheet.at(72, 100).row("Site", "Nights").rule(right=270).row("Hill", "12").row("Dale", "31").rule(right=270)
    (table,) = tables(paper)
    assert (table.header, table.rows) == (("Site", "Nights"), (("Hill", "12"), ("Dale", "31")))


def test_labels_in_two_columns_are_carried_down():
    paper, sheet = second_page()
    sheet.lines("Table 1: Errors.", gap=4).rule().row("Site", "Season", "Model", "Error").rule()
    sheet.row("Hill", "Spring", "Flat", "1.5").row("", "", "Ours", "0.5").rule()
    assert tables(paper)[0].rows[1] == ("Hill", "Spring", "Ours", "0.5")


def test_sideways_table_is_read():
    upright, sheet = second_page()
    sheet.lines("Table 1: The nights of frost that were counted at each of the sites in the valley.", gap=4)
    sheet.rule().row("Site", "Nights").rule().row("Hill top", "12").row("Dale bottom", "31").rule()
    paper, sheet = second_page()
    sheet.page.show_pdf_page(sheet.page.rect, upright.pdf, 1, rotate=90)
    assert tables(paper)[0].rows == (("Hill top", "12"), ("Dale bottom", "31"))


def test_overview_is_the_main_figure_and_its_labels_are_not_prose():
    paper, sheet = second_page()
    sheet.drawing("nights of frost").lines("Figure 1: Frost by month.").lines(*FILLER)
    top = sheet.y
    sheet.drawing("sensor to map").lines("Figure 2: Overview of the system.").lines(*FILLER)
    data = paper.bytes()
    document = read_pdf(data, max_pages=9)
    assert (document.figure.page, document.figure.caption) == (2, "Figure 2: Overview of the system.")
    assert abs(document.figure.box[1] - top) < 5
    assert [block.text for block in document.blocks if block.kind == "listing"] == ["nights of frost", "sensor to map"]
    picture = pymupdf.Pixmap(crop_figure(data, document.figure))
    assert picture.width <= 1100
    assert picture.color_topusage()[0] > 0.8
    assert picture.pixel(picture.width // 2, picture.height // 2) != (255, 255, 255)
