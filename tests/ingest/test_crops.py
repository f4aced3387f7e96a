import pymupdf
import pytest

from tests.support.pdfs import FILLER, Paper
from tests.support.wiki import edit


@pytest.fixture
def snapshot(wiki):
    paper = Paper()
    sheet = paper.first_sheet()
    sheet.at(200, sheet.y).lines("t = 2 a + b / 4 (1)").at(72, sheet.y).lines(*FILLER)
    wiki.workspace.ingest(wiki.file("frost.pdf", paper.bytes()))
    return wiki.vault / wiki.entry("frost")["uri_full"]


def crops(wiki):
    return sorted(wiki.vault.glob("raw/assets/*/crops/*.png"))


def test_an_equation_is_shown_as_a_small_picture(wiki, snapshot):
    (crop,) = crops(wiki)
    assert f"![[{crop.name}|" in snapshot.read_text()
    assert "2 a + b" not in snapshot.read_text()
    assert crop.stat().st_size < 2000
    assert not pymupdf.Pixmap(crop).is_unicolor
    assert wiki.workspace.doctor().findings == []


def test_build_makes_a_lost_crop_again(wiki, snapshot):
    (crop,) = crops(wiki)
    picture = crop.read_bytes()
    crop.unlink()
    wiki.workspace.build()
    assert crop.read_bytes() == picture


def test_crops_go_with_their_source(wiki, snapshot):
    assert wiki.workspace.remove(wiki.entry("frost")["id"]).archived == []
    assert crops(wiki) == []


def test_an_archived_snapshot_keeps_its_crops(wiki, snapshot):
    (crop,) = crops(wiki)
    edit(snapshot, "Abstract", "Abstract, which I doubt")
    assert f"archive/{crop.name}" in wiki.workspace.remove(wiki.entry("frost")["id"]).archived
