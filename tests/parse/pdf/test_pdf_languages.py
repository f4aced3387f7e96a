import shutil
from pathlib import Path

import pymupdf
import pytest

from researchwiki.errors import ConfigError
from researchwiki.parse.pdf import ocr
from researchwiki.parse.pdf.geometry import Rect
from researchwiki.parse.pdf.lines import Span, Style
from researchwiki.parse.pdf.reader import read_pdf
from researchwiki.settings.load import load_settings
from tests.support.pdfs import scanned, simple_pdf

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")


@needs_tesseract
def test_a_scan_is_read_with_the_named_pack(tmp_path, monkeypatch):
    (tmp_path / "deu.traineddata").symlink_to(Path(pymupdf.get_tessdata()) / "eng.traineddata")
    monkeypatch.setattr(ocr, "_tessdata", lambda: str(tmp_path))
    blocks = read_pdf(scanned(simple_pdf()), max_pages=9, ocr_languages=["deu"]).blocks
    assert any("walked every ridge" in block.text for block in blocks)


@needs_tesseract
def test_a_missing_pack_is_named_and_stops_only_scans(wiki):
    wiki.configure(ocr_languages=["eng", "zzz_old"])
    result = wiki.run("ingest", wiki.file("scan.pdf", scanned(simple_pdf())), wiki.file("text.pdf", simple_pdf()))
    assert "apt install tesseract-ocr-zzz-old" in " ".join(result.output.split())
    assert len(wiki.index["sources"]) == 1


def test_doctor_names_a_missing_pack(wiki):
    wiki.configure(ocr_languages=["zzz"])
    (finding,) = (finding for finding in wiki.workspace.doctor().findings if finding.subject == "ocr_languages")
    assert "tesseract-ocr-zzz" in finding.remedy


@pytest.mark.parametrize("typed", ["deu+chi_sim", "DEU, chi-sim", ["deu", "chi_sim", "deu"]])
def test_languages_as_people_type_them(wiki, typed):
    wiki.configure(ocr_languages=typed)
    assert load_settings(wiki.root).ocr_languages == ("deu", "chi_sim")


def test_a_languages_name_is_refused_with_the_form_to_use(wiki):
    wiki.configure(ocr_languages="German")
    with pytest.raises(ConfigError, match="three-letter codes"):
        load_settings(wiki.root)


def test_chinese_is_put_in_lines_by_its_order_though_its_heights_are_uneven():
    style = Style("GlyphLessFont", 20, False, False, False, False, 0)
    words = [
        ("冷空气", 72, 125),
        ("从", 108, 121),
        ("GPU", 120, 127),
        ("流下", 72, 123),
        ("，", 96, 138),
        ("聚集", 108, 139),
    ]
    spans = [Span(text, Rect(x, y, x + 12 * len(text), y + 25), y + 25, style) for text, x, y in words]
    lines = [ocr._as_one(line) for line in ocr._in_lines(spans)]
    assert [(line.text, line.box.top) for line in lines] == [("冷空气从GPU", 125), ("流下，聚集", 138)]
