import random
from itertools import product

import pymupdf
import pytest

from researchwiki.parse.pdf.geometry import Rect
from researchwiki.parse.pdf.reader import read_pdf
from researchwiki.parse.pdf.spelling import Speller
from researchwiki.parse.pdf.table_cells import Word, phrase_rows
from researchwiki.parse.pdf.tables import Print, build_table
from researchwiki.text.passages import passages
from tests.support.pdfs import BOLD, FILLER, REGULAR, Paper


def start(caption="Table 1: Errors."):
    paper = Paper()
    paper.first_sheet()
    return paper, paper.sheet().lines(caption, gap=4)


def put(sheet, text, *, left=None, middle=None, down=0.0, font=REGULAR, size=9):
    """Draws a cell on the sheet's next line, or `down` lines below it, without moving on."""
    left = left or middle - pymupdf.get_text_length(text, font, size) / 2
    sheet.page.insert_text((left, sheet.y + 13 * down), text, fontname=font, fontsize=size)


def centred(sheet, label, *cells, middles=(200, 260, 320)):
    put(sheet, label, left=76)
    for text, middle in zip(cells, middles, strict=False):
        put(sheet, text, middle=middle)
    sheet.y += 13
    return sheet


def read(paper):
    return read_pdf(paper.bytes(), max_pages=9)


def tables(paper):
    return [block.table for block in read(paper).blocks if block.table]


def test_a_cell_has_its_box_its_weight_and_its_mark():
    paper, sheet = start()
    sheet.rule().row("Model", "Mean", "Worst").rule().row("Flat", "1.5 ± 0.2", "3.0*")
    put(sheet, "Ours", left=76)
    put(sheet, "0.5", left=160, font=BOLD)
    put(sheet, "2.1", left=240)
    put(sheet, "a", left=251.3, down=-0.3, size=6)
    sheet.row().rule()
    (table,) = tables(paper)
    assert table.rows == (("Flat", "1.5 ± 0.2", "3.0*"), ("Ours", "0.5", "2.1^a"))
    assert [table.cell(1, column).bold for column in range(3)] == [False, True, False]
    assert [table.cell(row, 2).marks for row in range(2)] == ["*", "a"]
    cell = table.cell(1, 1)
    assert paper.pdf[cell.page - 1].get_textbox(pymupdf.Rect(cell.box)).strip() == "0.5"


def test_a_header_that_is_centred_over_three_columns_is_not_the_middle_ones():
    paper, sheet = start()
    centred(centred(sheet.rule(), "", "", "Spring"), "Model", "Mean", "Worst", "Mode").rule()
    centred(centred(sheet, "Flat", "1.5", "3.0", "1.1"), "Ours", "0.5", "2.0", "0.4").rule()
    (table,) = tables(paper)
    assert table.header == ("Model", "Spring Mean", "Spring Worst", "Spring Mode")
    assert table.headers_of(1, 3) == ("Ours", "Spring", "Mode")


def test_a_value_that_is_centred_over_columns_holds_for_each():
    paper, sheet = start()
    centred(sheet.rule(), "Setting", "Hill", "Dale").rule()
    centred(centred(sheet, "Nights", "12", "31"), "Plots", "40", "55")
    centred(sheet, "Sensors", "64", middles=(231,)).rule()
    assert tables(paper)[0].rows[2] == ("Sensors", "64", "64")


def test_labels_that_are_centred_beside_groups_of_different_sizes():
    paper, sheet = start()
    sheet.rule().row("Site", "Model", "Error").rule()
    for site, models in (("Hill", ("Flat", "Ours")), ("Dale", ("Flat", "Tall", "Ours"))):
        put(sheet, site, left=76, down=(len(models) - 1) / 2)
        for model in models:
            sheet.row("", model, "1.5")
    sheet.rule()
    assert [row[0] for row in tables(paper)[0].rows] == ["Hill", "Hill", "Dale", "Dale", "Dale"]


def test_a_label_of_several_lines_beside_rows_of_text():
    paper, sheet = start()
    sheet.rule().row("Question", "Model", "Answer").rule()
    for down, line in enumerate(("where does", "the frost", "settle")):
        put(sheet, line, left=76, down=down)
    for model in ("Flat", "Tall", "Ours"):
        sheet.row("", model, "It settles in the hollows of the dale.")
    sheet.rule()
    assert [row[:2] for row in tables(paper)[0].rows] == [
        ("where does the frost settle", model) for model in ("Flat", "Tall", "Ours")
    ]


def test_names_that_nearly_touch_go_to_their_own_columns():
    paper, sheet = start()
    centred(sheet.rule(), "Model", "Hollow", "Northridge", "Fen", middles=(201, 237, 300)).rule()
    for model in ("Flat", "Ours"):
        centred(sheet, model, "1.5", "3.0", "1.1", middles=(199, 237, 300))
    sheet.rule()
    assert tables(paper)[0].header == ("Model", "Hollow", "Northridge", "Fen")


def test_the_first_title_of_a_table_with_no_header_is_no_header():
    paper, sheet = start()
    for title in ("Frost in spring", "Frost in autumn"):
        centred(sheet.rule(), "", title, middles=(171,))
        centred(centred(sheet, "Hill", "12%", middles=(257,)), "Dale", "31%", middles=(257,))
    sheet.rule()
    (table,) = tables(paper)
    assert [table.headers_of(row, 1) for row in (1, 5)] == [("Frost in spring", "Hill"), ("Frost in autumn", "Dale")]


def test_a_tick_is_not_carried_down():
    paper, sheet = start()
    sheet.rule().row("Net", "Mulch", "Error").rule().row("+", "+", "1.5").row("", "+", "2.5").rule()
    assert tables(paper)[0].rows[1] == ("", "+", "2.5")


def test_a_title_is_no_part_of_the_next_label():
    paper, sheet = start()
    sheet.rule().row("Model", "Mean", "Worst").rule()
    for season in ("Spring", "Autumn"):
        sheet.row(season).row("Flat", "1.5", "3.0").row(f"Ours in {season}", "0.5", "2.0")
    sheet.rule()
    (table,) = tables(paper)
    assert [row[0] for row in table.rows[3:]] == ["Autumn", "Flat (Autumn)", "Ours in Autumn"]


def test_a_page_that_is_drawn_column_by_column_gives_the_same_rows():
    paper, sheet = start()
    sheet.rule().row("Site", "Cover", "Error").rule()
    for left, column in ((76, ("Hill", "Dale")), (160, ("Grass", "Clover")), (240, ("1.5", "2.5"))):
        for down, text in enumerate(column):
            put(sheet, text, left=left, down=down)
    sheet.row().row().rule()
    assert tables(paper)[0].rows == (("Hill", "Grass", "1.5"), ("Dale", "Clover", "2.5"))


@pytest.mark.parametrize("opening", ["nothing", "header", "caption"])
def test_a_table_goes_on_over_the_page(opening):
    paper = Paper()
    paper.first_sheet()
    sheet = paper.sheet().at(72, 650).lines("Table 1: Errors.", gap=4)
    sheet.rule().row("Site", "Mean", "Worst").rule().row("Hill", "1.5", "3.0").row("Dale", "2.5", "4.0")
    sheet = paper.sheet()
    if opening == "caption":
        sheet.lines("Table 1: (continued)", gap=4)
    if opening == "header":
        sheet.rule().row("Site", "Mean", "Worst").rule()
    sheet.row("Moor", "3.5", "5.0").row("Fen", "4.5", "6.0").rule().lines().lines(*FILLER)
    first, second = tables(paper)
    assert (second.caption, second.header) == (first.caption, ("Site", "Mean", "Worst"))
    assert second.rows == (("Moor", "3.5", "5.0"), ("Fen", "4.5", "6.0"))
    assert second.cell(0, 1).page == 3


def test_text_after_a_table_at_the_foot_of_a_page_stays_text():
    paper = Paper()
    paper.first_sheet()
    sheet = paper.sheet().at(72, 650).lines("Table 1: Errors.", gap=4)
    sheet.rule().row("Site", "Mean", "Worst").rule().row("Hill", "1.5", "3.0").rule()
    paper.sheet().heading("2 Results").lines(*FILLER)
    assert len(tables(paper)) == 1


def two_numbers(sheet):
    sheet.row("Flat", "1.5", "3.0").row("Tall", "12 31", "3.0")


def second_header(sheet):
    sheet.row("Flat", "1.5", "3.0").row("Tall", "1.5", "3.0").rule().row("", "Best", "Mode").row("Flat", "1.1", "2.0")


def split_pair(sheet):
    sheet.row("Flat", "1.5", "/3.0").row("Tall", "1.5", "/3.5")


def drawn_ticks(sheet):
    for model in ("Flat", "Tall"):
        sheet.page.draw_circle((245, sheet.y - 3), 3, fill=(0, 0, 0))
        sheet.row(model, "1.5")


@pytest.mark.parametrize(
    ("body", "flaw"),
    [
        (two_numbers, "two numbers share a cell"),
        (second_header, "second header"),
        (drawn_ticks, "no cells"),
        (split_pair, "across"),
    ],
)
def test_a_table_that_was_read_badly_is_a_picture_and_no_passage(body, flaw):
    paper, sheet = start()
    body(sheet.rule().row("Model", "Mean", "Worst").rule())
    sheet.rule().lines().lines(*FILLER)
    document = read(paper)
    (block,) = (block for block in document.blocks if block.table)
    assert flaw in block.table.flaw
    assert block.pictured
    assert "Worst" in paper.pdf[1].get_textbox(pymupdf.Rect(block.box))
    assert not any("1.5" in block.text for block in document.blocks)
    assert not any(passage.block.table for passage in passages(document))


def test_a_table_that_is_an_image_is_shown_as_one():
    paper, sheet = start()
    image = pymupdf.Pixmap(pymupdf.csGRAY, 30, 10, bytes(range(150)) * 2, False)
    sheet.page.insert_image((72, sheet.y, 372, sheet.y + 100), pixmap=image)
    sheet.at(72, sheet.y + 130).lines(*FILLER)
    (block,) = (block for block in read(paper).blocks if block.table)
    assert (block.pictured, round(block.box[3] - block.box[1])) == (True, 100)


def test_panels_under_one_caption_are_not_passed_off_as_the_first():
    paper, sheet = start(
        "Table 1: The errors of each of the models on the hill, and then their errors down in the dale."
    )
    top = sheet.y
    for left in (72, 280):
        lefts = (left + 4, left + 90)
        sheet.at(72, top).rule(left, left + 160).row("Model", "Mean", lefts=lefts).rule(left, left + 160)
        sheet.row("Flat", "1.5", lefts=lefts).row("Tall", "2.5", lefts=lefts).rule(left, left + 160)
    (block,) = (block for block in read(paper).blocks if block.table)
    assert (block.pictured, round(block.box[2] - block.box[0], -1)) == (True, 370)


def test_any_scatter_of_words_is_read_whole_or_refused():
    texts = ["1.5", "12", "-", "(0.3)", "Model", "mean-", "Two words", "a line of running text that is quite long"]
    for seed in range(400):
        chance, words = random.Random(seed), []
        for row, column in product(range(chance.randint(2, 7)), range(chance.randint(2, 5))):
            if chance.random() < 0.75:
                text = chance.choice(texts[: 8 if seed % 2 else 6])
                left, top = 60 * column + chance.choice([0] * 9 + [25]), 12 * row + chance.choice([0] * 9 + [6])
                words.append(Word(text, Rect(left, top, left + 4 * len(text), top + 9), 9, len(words)))
        rules = [Rect(0, 12 * row - 2, 300, 12 * row - 1.5) for row in range(8) if chance.random() < 0.3]
        reading = build_table(Print(1, phrase_rows(words, []), rules, [], []), Speller([]))
        if reading and not reading.table.flaw:
            assert all(word.text.rstrip("-") in reading.table.text() for word in words), seed
            assert len(reading.row_boxes) == len(reading.table.rows) + 1, seed


def test_a_header_of_two_words_over_three_nameless_columns_is_flagged():
    paper, sheet = start()
    sheet.rule()
    put(sheet, "Arithmetic +majority", middle=225)
    put(sheet, "Words", middle=320)
    sheet.y += 13
    sheet.rule()
    for name in ("Flat", "Tall", "Wide"):
        centred(sheet, name, "8", "1.5", "3.0", "4.1", middles=(195, 225, 255, 320))
    sheet.rule()
    (block,) = (block for block in read(paper).blocks if block.table)
    assert block.pictured
