from dataclasses import replace

import pytest

from researchwiki.write.extractive.extractive_writer import ExtractiveWriter
from tests.support.extractive import (
    ABSTRACT,
    CONTRIBUTION,
    MAIN_RESULT,
    paper_of,
    prose,
    under,
    write,
    write_with_abstract,
)
from tests.support.wiki import HEADINGS, paper_pdf

LIMIT = "It was not tried in storms. This may matter in winter."


def test_it_opens_with_the_whole_abstract_and_sums_up_from_the_sentence_nearest_the_title():
    draft = write_with_abstract(prose("We achieve a 12% gain over the baseline.", "3 Results"))
    assert " ".join(statement.text for statement in draft.statements) == ABSTRACT
    assert [statement.text for statement in draft.statements if statement.in_summary] == [CONTRIBUTION, MAIN_RESULT]


def test_an_abstract_with_no_heading_is_found_by_its_words():
    paper = paper_of(prose("Received in May by the editors."), prose(ABSTRACT), prose("Ports are old.", "1 Intro"))
    assert " ".join(under(ExtractiveWriter().write(replace(paper, abstract=ABSTRACT)), "tldr")) == ABSTRACT


def test_a_long_note_gives_only_its_opening():
    note = prose(" ".join(f"Point {number} is about the tide." for number in range(200)))
    assert 10 < len(under(write(note), "tldr")) < 30


@pytest.mark.parametrize(
    ("heading", "shown"),
    [
        ("6 Limitations", True),
        ("B. Limitations and Future Work", True),
        ("5.2 Threats to Validity", True),
        ("6 Conclusion and Limitations", False),
        ("2.1 Limitations of prior work", False),
        ("Ethics Statement", False),
    ],
)
def test_risks_come_only_from_what_the_paper_calls_its_limitations_and_have_no_label(heading, shown):
    risks = [s for s in write_with_abstract(prose(LIMIT, heading)).statements if s.heading == "risk"]
    assert [(risk.label, risk.text) for risk in risks] == [("", LIMIT)] * shown


def test_the_page_never_says_that_the_paper_lacks_what_it_did_not_find(wiki):
    wiki.workspace.ingest(wiki.file("lantern.pdf", paper_pdf()))
    page = wiki.page("lantern").read_text()
    assert [line for line in page.splitlines() if line in HEADINGS] == HEADINGS
    assert "before making it. Lantern solves 71.4%" in page
    assert (page.count("no model has read this source"), "measured result" in page) == (2, False)


def test_it_shows_rows_of_a_results_table_as_they_are_printed(demo):
    impact = demo.page("waymark").read_text().partition("### Quantified Impact")[2].partition("###")[0]
    assert ("Table 1" in impact, "|¶]]" in impact, "| Waymark | 58.3 | 33.9 |" in impact) == (True, True, True)
