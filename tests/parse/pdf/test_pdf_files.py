import random
import shutil

import pymupdf
import pytest

from researchwiki.errors import UnreadableFile
from researchwiki.parse.pdf import ocr
from researchwiki.parse.pdf.reader import read_pdf
from tests.support.corpus import corpus_path
from tests.support.pdfs import Paper, scanned, simple_pdf


def encrypted(**passwords):
    return pymupdf.open(stream=simple_pdf()).tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, **passwords)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: b"<!DOCTYPE html><html><body>Sign in</body></html>", "web page"),
        (lambda: b"plain words", "not a PDF"),
        (lambda: b"%PDF-1.7\n", "truncated"),
        (lambda: simple_pdf()[:-700], "truncated"),
        (lambda: encrypted(user_pw="a", owner_pw="b"), "password"),
    ],
)
def test_bad_file_names_its_cause_and_prints_nothing(make, cause, capfd):
    with pytest.raises(UnreadableFile, match=cause) as raised:
        read_pdf(make(), max_pages=9)
    assert raised.value.hint
    assert capfd.readouterr() == ("", "")


def test_too_many_pages_are_refused():
    paper = Paper()
    paper.sheet(), paper.sheet()
    with pytest.raises(UnreadableFile, match="2 pages, and the limit is 1"):
        read_pdf(paper.bytes(), max_pages=1)


@pytest.mark.parametrize(
    "make", [lambda: b"\n\n" + simple_pdf(), lambda: simple_pdf() + b"\0" * 5000, lambda: encrypted(owner_pw="b")]
)
def test_file_that_a_viewer_opens_is_read(make):
    assert read_pdf(make(), max_pages=9).metadata.title == "Frost Maps for Small Orchards"


@pytest.mark.parametrize("lines", [(), ("7",), ("Abstract",), ("Table 1: Nothing.",), ("References", "[1]")])
def test_nearly_empty_page_is_no_error(lines):
    paper = Paper()
    paper.sheet().lines(*lines)
    assert read_pdf(paper.bytes(), max_pages=9).page_count == 1


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
def test_scan_is_read_with_lower_confidence(capfd):
    blocks = read_pdf(scanned(simple_pdf()), max_pages=9).blocks
    assert any("walked every ridge" in block.text and block.kind == "paragraph" for block in blocks)
    assert all(block.confidence <= 0.6 for block in blocks)
    assert capfd.readouterr() == ("", "")


def test_scan_has_no_blocks_without_tesseract(monkeypatch):
    monkeypatch.setattr(ocr, "_tessdata", lambda: None)
    assert read_pdf(scanned(simple_pdf()), max_pages=9).blocks == ()


@pytest.mark.parametrize("name", ["cjk-korean-report", "cjk-japanese-slides", "slides-nlp-tutorial-rnn"])
def test_other_kinds_of_document_have_a_title_and_text(name):
    document = read_pdf(corpus_path(f"pdfs-other/{name}.pdf").read_bytes(), max_pages=99)
    assert len(document.metadata.title) > 10
    assert sum(block.kind == "paragraph" for block in document.blocks) > 10


def test_corrupted_bytes_give_a_document_or_a_clear_error(capfd):
    chance, whole = random.Random(0), pymupdf.open(stream=simple_pdf()).tobytes(expand=255, no_new_id=True)
    outcomes = set()
    for _ in range(60):
        data = bytearray(whole)
        for _ in range(chance.choice([2, 10, 60])):
            data[chance.randrange(10, len(data))] = chance.choice(b"0 9/<>[]R-")
        try:
            outcomes.add(read_pdf(bytes(data), max_pages=99).parser)
        except UnreadableFile:
            outcomes.add("refused")
    assert outcomes == {"pdf/2", "refused"}
    assert capfd.readouterr() == ("", "")
