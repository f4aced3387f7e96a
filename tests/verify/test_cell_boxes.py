from datetime import UTC, datetime

import pymupdf
import pytest

from researchwiki.domain.draft import Authorship, Draft, DraftResult, DraftStatement, Paper
from researchwiki.parse.pdf.reader import read_pdf
from researchwiki.text.passages import passages
from researchwiki.verify.publish import publish
from tests.support import pdfs


@pytest.fixture(scope="module")
def printed():
    printed = pdfs.Paper()
    printed.first_sheet()
    sheet = printed.sheet().lines("Table 1: Error on Orchard by season.", gap=4).rule()
    sheet.row("Model", "Spring", "Summer", "Autumn").rule()
    sheet.row("Flat", "71.5", "63.0", "55.2").row("FrostNet", "40.5", "32.1", "40.5").rule()
    return printed


def published(printed, **parts):
    document = read_pdf(printed.bytes(), max_pages=9)
    paper = Paper("frost", "Frost", document, passages(document))
    rows = tuple(passage.number for passage in reversed(paper.passages) if passage.cells)
    drafted = {name: (part.replace(cites=rows[: len(part.cites)]),) for name, part in parts.items()}
    return publish(
        Draft(authorship=Authorship(writer="extractive"), **drafted), paper, datetime(2026, 1, 1, tzinfo=UTC)
    )


def boxed(printed, evidence):
    return [printed.pdf[page - 1].get_textbox(pymupdf.Rect(box)).strip() for page, box in evidence.pieces]


def test_a_result_boxes_its_own_cell_and_its_baselines(printed):
    result = DraftResult(
        method="FrostNet", dataset="Orchard", metric="Error", setting="Autumn", value="40.5", column=3, cites=(0, 0),
        baseline="Flat", baseline_value="55.2",
    )  # fmt: skip
    own, baseline = published(printed, results=result).results[0].evidence
    assert (boxed(printed, own), boxed(printed, baseline)) == (["40.5"], ["55.2"])
    assert (own.box[0], own.quote) == (300, "FrostNet | 40.5 | 32.1 | 40.5")


@pytest.mark.parametrize(
    ("text", "cells"),
    [("FrostNet has an error of 32.1 in Summer.", 1), ("FrostNet has an error on Orchard.", 4)],
)
def test_a_claim_boxes_the_cells_of_its_numbers_or_else_the_row(printed, text, cells):
    statement = DraftStatement(heading="takeaway", text=text, cites=(0,))
    (evidence,) = published(printed, statements=statement).claims[0].evidence
    (words,) = boxed(printed, evidence)
    assert "32.1" in words
    assert len(words.split()) == cells
