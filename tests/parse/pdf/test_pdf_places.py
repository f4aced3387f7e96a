import random

import pymupdf
import pytest

from researchwiki.domain.placement import lines_of, pieces_of
from researchwiki.parse.pdf.reader import read_pdf
from tests.support.pdfs import FILLER, Paper

LEFT = ("Frost is common here. Cold air drains from the", "upper terraces and gathers where the young")
RIGHT = ("pear trees lose most of their blossom in any", "spring that has two clear nights and a wind")
OVERLEAF = ("from the north. Nothing else is hurt by it, so", "far as the people of the valley can recall.")


@pytest.fixture
def paper():
    paper = Paper()
    paper.first_sheet()
    paper.sheet().lines(*LEFT).at(320, 100).lines(*RIGHT)
    paper.sheet().lines(*OVERLEAF)
    return paper


def paragraph(paper):
    return read_pdf(paper.bytes(), max_pages=9).blocks[-1]


def words_in(paper, pieces):
    inside = (
        word[4]
        for page, box in pieces
        for word in paper.pdf[page - 1].get_text("words")
        if box[0] - 0.1 <= word[0] and word[2] <= box[2] + 0.1 and box[1] < (word[1] + word[3]) / 2 < box[3]
    )
    return " ".join(inside)


def test_pieces_hold_a_quotes_words_and_no_others_past_columns_and_pages(paper):
    block, chance = paragraph(paper), random.Random(1)
    assert block.text == " ".join((*LEFT, *RIGHT, *OVERLEAF))
    words = block.text.split()
    for _ in range(30):
        first, last = sorted(chance.sample(range(len(words) + 1), 2))
        quote, start = " ".join(words[first:last]), sum(len(word) + 1 for word in words[:first])
        assert words_in(paper, block.pieces(start, start + len(quote))) == quote


def test_the_single_box_stops_at_the_columns_end(paper):
    block = paragraph(paper)
    page, box = block.locate(block.text.index("Cold"), block.text.index(" Nothing"))
    assert (page, box[2] < 320) == (2, True)


def test_words_can_be_packed_again_for_another_text(paper):
    block = paragraph(paper)
    shifted = lines_of(word._replace(start=word.start + 5) for word in block.words())
    assert pieces_of(shifted, 27, 140) == block.pieces(22, 135)


def test_a_dropped_mark_does_not_shift_the_words_after_it():
    paper = Paper()
    sheet = paper.first_sheet().lines(*FILLER[:2], gap=0)
    sheet.with_mark("had escaped it.", "1", " The next season was planned with care. It went well.")
    block = paragraph(paper)
    pieces = block.pieces(block.text.index("The next"), block.text.index(" It went"))
    assert words_in(paper, pieces) == "The next season was planned with care."


def test_evidence_is_exported_with_its_pieces(wiki):
    paper = Paper()
    paper.first_sheet()
    wiki.workspace.ingest(wiki.file("frost.pdf", paper.bytes()))
    claims = wiki.exported(f"sources/{wiki.entry('frost')['id']}.json")["claims"]
    (evidence,) = claims[0]["evidence"]
    assert words_in(paper, [(piece["page"], piece["box"]) for piece in evidence["pieces"]]) == evidence["quote"]


@pytest.mark.parametrize("seed", range(3))
def test_highlights_and_notes_come_in_reading_order(paper, seed):
    marked = [(1, "common"), (1, "drains"), (1, "terraces"), (1, "pear"), (1, "a note"), (2, "north")]
    for number, text in random.Random(seed).sample(marked, len(marked)):
        page = paper.pdf[number]
        if text == "a note":
            page.add_text_annot(pymupdf.Point(540, 102), text)
        else:
            page.add_highlight_annot(page.search_for(text))
    highlights = read_pdf(paper.bytes(), max_pages=9).highlights
    assert [(item.text or item.note).rstrip(".") for item in highlights] == [text for _, text in marked]
