"""Builds small PDFs for tests. All of their text is invented."""

import pymupdf

REGULAR, BOLD, ITALIC, MONO = "tiro", "tibo", "tiit", "cour"
FILLER = (
    "The survey team walked every ridge of the valley at dawn and noted where",
    "the frost had settled, how long it stayed, and which of the sheltered plots",
    "had escaped it, so that the next season could be planned with some care.",
)


class Sheet:
    """A page that is written from the top down. `y` is the next baseline."""

    def __init__(self, page):
        self.page, self.x, self.y = page, 72, 100

    def lines(self, *texts, font=REGULAR, size=10, gap=10):
        for text in texts:
            self.page.insert_text((self.x, self.y), text, fontname=font, fontsize=size)
            self.y += 1.2 * size
        self.y += gap
        return self

    def heading(self, text, size=12):
        return self.lines(text, font=BOLD, size=size, gap=6)

    def at(self, x, y):
        self.x, self.y = x, y
        return self

    def with_mark(self, before, mark, after, size=10):
        """A line with a raised mark in it."""
        x = self.x
        for text, scale, rise in ((before, 1, 0), (mark, 0.7, 0.38), (after, 1, 0)):
            self.page.insert_text((x, self.y - rise * size), text, fontname=REGULAR, fontsize=scale * size)
            x += pymupdf.get_text_length(text, REGULAR, scale * size)
        self.y += 1.2 * size
        return self

    def rule(self, left=72, right=420):
        self.page.draw_line((left, self.y - 8), (right, self.y - 8), width=0.5)
        self.y += 4
        return self

    def row(self, *cells, lefts=(76, 160, 240, 300, 360)):
        for left, cell in zip(lefts, cells, strict=False):
            self.page.insert_text((left, self.y), cell, fontname=REGULAR, fontsize=9)
        self.y += 13
        return self

    def drawing(self, label, height=90):
        self.page.draw_rect((self.x, self.y, self.x + 300, self.y + height), fill=(0.2, 0.4, 0.9))
        self.page.insert_text((self.x + 20, self.y + 40), label, fontname="helv", fontsize=8)
        self.y += height + 18
        return self


class Paper:
    def __init__(self):
        self.pdf = pymupdf.open()

    def sheet(self):
        return Sheet(self.pdf.new_page(width=612, height=792))

    def first_sheet(self, title="Frost Maps for Small Orchards", stamp=None):
        """A page with the front matter, ready for the text of the introduction."""
        sheet = self.sheet().lines(title, font=BOLD, size=18)
        sheet.with_mark("Mara Quill", "1", ", Jon van Tern", size=11).lines()
        sheet.with_mark("", "1", "University of Nowhere", size=9).lines()
        sheet.heading("Abstract").lines("We map frost in small orchards with cheap sensors and a simple model.")
        if stamp:
            sheet.page.insert_text((32, 560), stamp, fontname=REGULAR, fontsize=20, rotate=90)
        return sheet.heading("1 Introduction").lines(*FILLER)

    def bytes(self, **options):
        return self.pdf.tobytes(**options)


def simple_pdf(title="Frost Maps for Small Orchards", stamp=None):
    paper = Paper()
    paper.first_sheet(title, stamp)
    return paper.bytes()


def scanned(data):
    """The same pages as images, with no text."""
    scan = pymupdf.open()
    for page in pymupdf.open(stream=data):
        scan.new_page(width=612, height=792).insert_image(page.rect, pixmap=page.get_pixmap(dpi=150))
    return scan.tobytes(deflate=True)
