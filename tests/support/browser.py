"""The dashboard in Chromium."""

import shutil
from contextlib import contextmanager

import pymupdf
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from researchwiki.export.shapes import SourceFile
from researchwiki.serve.published import Published, read_item
from researchwiki.serve.stored_sources import original_pdf

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 380, "height": 740}

_BOXES = """() => {
  const sheet = document.querySelector(".sheet").getBoundingClientRect();
  const boxes = [...document.querySelectorAll(".box.first")].map((box) => box.getBoundingClientRect());
  const shares = (x, y) => [(x - sheet.x) / sheet.width, (y - sheet.y) / sheet.height];
  const isSeen = ({ x, y, height }) => document.elementFromPoint(x + 3, y + height / 2)?.matches(".box");
  const number = Number(document.querySelector(".sheet img").alt.match(/\\d+/)[0]);
  return [number, boxes.map((box) => [...shares(box.x, box.y), ...shares(box.right, box.bottom)]), boxes.some(isSeen)];
}"""


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def settle(page):
    """Waits until the view, and any evidence that it opens, is drawn."""
    page.wait_for_selector("main:not([aria-busy]):not(:has([aria-busy])) h1", state="attached")


def pdf_of(root, source):
    published = Published(root)
    return original_pdf(published.layout, read_item(published.path("sources", source), SourceFile)).path


def printed_in_box(page, pdf):
    """The characters of the PDF that lie under the boxes on the screen, and whether those are in view."""
    number, boxes, is_in_view = page.evaluate(_BOXES)
    with pymupdf.open(pdf) as document:
        sheet = document[number - 1]
        scale = pymupdf.Matrix(sheet.rect.width, sheet.rect.height)
        lines = (line for block in sheet.get_text("rawdict")["blocks"] for line in block.get("lines", ()))
        characters = [(c["c"], pymupdf.Rect(c["bbox"])) for line in lines for s in line["spans"] for c in s["chars"]]
    marked = [pymupdf.Rect(box) * scale for box in boxes]
    return "".join(c for c, at in characters if any((at.tl + at.br) / 2 in box for box in marked)).strip(), is_in_view


def serious_findings(page):
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")]
