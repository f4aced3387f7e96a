"""`plot`, on plots that are drawn here from known data."""

import csv
import io
import json
import math

import pymupdf
import pytest

from tests.support.corpus import corpus_path
from tests.support.pdfs import Paper

FRAME = pymupdf.Rect(110, 200, 410, 400)
RED, BLUE = (1, 0, 0), (0, 0, 1)
RISING, FALLING = [(1, 2), (4, 30), (9, 700)], [(2, 900), (5, 45), (8, 3)]


class Plot:
    """x runs from 0 to 10, and y from 1 to 1,000 on a log scale."""

    def __init__(self, y_labels=("1", "10", "100", "1,000"), x_labels=("0", "5", "10")):
        self.paper = Paper()
        self.paper.first_sheet()
        sheet = self.paper.sheet()
        self.page = sheet.page
        self.page.draw_rect(FRAME)
        for x, label in zip((0, 5, 10), x_labels, strict=True):
            self.tick(self.at(x, 1), (0, 3), label, (0, 13))
        for y, label in zip((1, 10, 100, 1000), y_labels, strict=True):
            self.tick(self.at(0, y), (-3, 0), label, (-16, 3))
        self.page.insert_text((110, 440), "Figure 4: Frost by night.", fontsize=10)

    def at(self, x, y):
        return pymupdf.Point(FRAME.x0 + 30 * x, FRAME.y1 - FRAME.height * math.log10(y) / 3)

    def tick(self, place, step, label, offset):
        self.page.draw_line(place, place + step)
        half = pymupdf.get_text_length(label, fontsize=8) / 2
        self.page.insert_text(place + offset - (half, 0), label, fontsize=8)

    def line(self, points, colour, name, row):
        self.page.draw_polyline([self.at(*point) for point in points], color=colour)
        self.page.draw_line((240, 215 + 12 * row), (256, 215 + 12 * row), color=colour)
        self.page.insert_text((261, 218 + 12 * row), name, fontsize=8)
        return self

    def read(self, wiki, *options):
        return wiki.run("plot", wiki.file("frost.pdf", self.paper.bytes()), *(options or ("--page", "2")))


def points(result):
    rows = csv.DictReader(io.StringIO(result.stdout))
    return [(row["name"], float(row["x"]), pytest.approx(float(row["y"]), rel=0.002)) for row in rows]


def test_a_sources_lines_are_read_with_their_names_as_text(wiki):
    plot = Plot().line(RISING, RED, "=Ours", 0).line(FALLING, BLUE, "Old, slow", 1)
    wiki.run("ingest", wiki.file("frost.pdf", plot.paper.bytes()))

    result = wiki.run("plot", wiki.entry("frost")["id"], "--figure", "4")

    assert points(result) == [*(("'=Ours", *each) for each in RISING), *(("Old, slow", *each) for each in FALLING)]
    assert "the drawing of Figure 4 on page 2" in result.stdout


def test_lines_that_look_alike_get_no_name(wiki):
    result = Plot().line(RISING, RED, "One", 0).line(FALLING, RED, "Two", 1).read(wiki)
    assert points(result) == [("", *each) for each in RISING + FALLING]


def test_markers(wiki):
    plot = Plot()
    for point in RISING:
        plot.page.draw_circle(plot.at(*point), 2, color=RED, fill=RED)
    assert points(plot.read(wiki)) == [("", *each) for each in RISING]


def test_a_bar_has_its_category(wiki):
    plot = Plot(x_labels=("Dusk", "Night", "Dawn"))
    plot.page.draw_rect(pymupdf.Rect(plot.at(4, 250), plot.at(6, 1)), color=None, fill=BLUE)
    (panel,) = json.loads(plot.read(wiki, "--page", "2", "--json").stdout)["panels"]
    assert (panel["y_scale"], panel["series"][0]["points"]) == ("log", [["Night", pytest.approx(250, rel=0.002)]])


def test_a_broken_axis_is_refused(wiki):
    result = Plot(y_labels=("1", "2", "3", "50")).line(RISING, RED, "Ours", 0).read(wiki)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "neither a linear nor a logarithmic" in result.stderr


def test_a_second_axis_is_refused(wiki):
    plot = Plot().line(RISING, RED, "Ours", 0)
    for y, label in ((1, "0"), (10, "5"), (100, "10")):
        plot.tick(plot.at(10, y), (3, 0), label, (10, 3))
    assert "second axis" in plot.read(wiki).stderr


def test_a_bitmap_is_refused(wiki):
    plot = Plot().line(RISING, RED, "Ours", 0)
    picture = plot.page.get_pixmap()
    plot.paper.sheet().page.insert_image(FRAME, pixmap=picture)
    result = plot.read(wiki, "--page", "3")
    assert (result.exit_code, result.stdout) == (1, "") and "it is a bitmap" in result.stderr


@pytest.mark.parametrize(
    ("options", "said"), [(("--figure", "9"), "4 (page 2)"), (("--page", "9"), "ends with page 2")]
)
def test_what_is_not_there_is_named(wiki, options, said):
    result = Plot().line(RISING, RED, "Ours", 0).read(wiki, *options)
    assert result.exit_code and said in result.stderr


def test_a_real_plot_agrees_with_its_papers_table(wiki):
    result = wiki.run("plot", corpus_path("pdfs/2210.03629v3.pdf"), "--page", "7")
    rows = [row for row in csv.DictReader(io.StringIO(result.stdout)) if row["x"] == "540b"]
    read = {row["name"]: round(float(row["y"]), 1) for row in rows}
    assert read == {"Standard": 28.7, "CoT": 29.4, "Act": 25.7, "ReAct": 27.4}
