import re
from collections import defaultdict

import pymupdf
import pytest

from researchwiki.commands.demo.manuscript import SampleTable
from researchwiki.commands.demo.sample_papers import manuscripts, sample_pdfs
from researchwiki.commands.demo.typeset import NOTICE, typeset
from researchwiki.parse.pdf.reader import read_pdf

MANUSCRIPTS = manuscripts()


@pytest.fixture(scope="module")
def pdfs():
    return sample_pdfs()


def items(manuscript, kind):
    return [item for section in manuscript.sections for item in section.body if isinstance(item, kind)]


def test_seven_short_papers_say_that_they_are_invented(pdfs):
    assert len(pdfs) == 7
    for data in pdfs.values():
        pdf = pymupdf.open(stream=data)
        assert 2 <= len(pdf) <= 3
        assert NOTICE in pdf[0].get_text()


def test_typesetting_again_gives_the_same_bytes(pdfs):
    assert typeset(MANUSCRIPTS["2-waymark"]) == pdfs["2-waymark.pdf"]


@pytest.mark.parametrize("name", MANUSCRIPTS)
def test_pdf_reader_recovers_the_manuscript(pdfs, name):
    manuscript = MANUSCRIPTS[name]
    document = read_pdf(pdfs[f"{name}.pdf"], max_pages=3)
    assert (document.metadata.title, document.metadata.authors) == (manuscript.title, manuscript.authors)
    text = " ".join(block.text for block in document.blocks if block.kind == "paragraph")
    assert [paragraph for paragraph in (manuscript.abstract, *items(manuscript, str)) if paragraph not in text] == []
    tables = [(block.table.header, *block.table.rows) for block in document.blocks if block.table]
    assert tables == [table.rows for table in items(manuscript, SampleTable)]


def test_every_reference_is_cited_and_every_paper_is_linked_to_another():
    linked = set()
    for name, manuscript in MANUSCRIPTS.items():
        cited = {int(number) for number in re.findall(r"\[(\d)\]", " ".join(items(manuscript, str)))}
        assert cited == set(range(1, len(manuscript.references) + 1))
        for other, work in MANUSCRIPTS.items():
            if work.title in " ".join(manuscript.references):
                linked |= {name, other}
    assert linked == set(MANUSCRIPTS)


def test_tables_disagree_exactly_once():
    values = defaultdict(list)
    for manuscript in MANUSCRIPTS.values():
        for table in items(manuscript, SampleTable):
            header, *rows = table.rows
            for row in rows:
                for column, value in zip(header[1:], row[1:], strict=True):
                    by_dataset = column in table.caption and "%" not in column
                    dataset = column if by_dataset else table.caption.split()[-1].rstrip(".")
                    values[row[0], dataset, "Success rate (%)" if by_dataset else column].append(value)
    conflicts = {result: found for result, found in values.items() if len(set(found)) > 1}
    assert conflicts == {("PlainLoop", "QuayBench", "Success rate (%)"): ["41.5", "49.2"]}
