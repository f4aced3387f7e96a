"""How closely the boxes of evidence fit their quotes, against the word boxes that PyMuPDF gives.

Run as `python -m benchmarks.quote_boxes`, with RESEARCHWIKI_CORPUS set. A quote's words are found by their letters
in the pages' own words, with no use of the reader's lines. Every fourth paper was used for tuning.
"""

import argparse
import os
import random
import sys
import unicodedata
from collections import Counter
from itertools import groupby
from pathlib import Path

import pymupdf

from researchwiki.parse.pdf.reader import read_pdf
from researchwiki.text.passages import sentence_ranges

QUOTES_A_PAPER = 100
SHORTEST_QUOTE = 40  # letters
SHORTEST_PART = 12  # letters on either side of a break
SLACK = 1.5  # points
MOST_PAGES = 80


def letters(text: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", text).lower()))


class Printed:
    """All letters of a PDF in the order of the file, and the word that each is in."""

    def __init__(self, pdf: pymupdf.Document) -> None:
        self.words = []
        for page in pdf:
            words = page.get_text("words")
            ends = [words[n] for n in (0, -1) if words and words[n][4].isdigit()]  # the page's number
            self.words += [(page.number + 1, *word) for word in words if word not in ends]
        self.owners = [number for number, word in enumerate(self.words) for _ in letters(word[5])]
        self.letters = "".join(letters(word[5]) for word in self.words)

    def find(self, quote: str) -> list[tuple] | None:
        """Its words, if it stands in one place only: whole, or in two parts with a footnote or a float between."""
        wanted = letters(quote)
        if wanted in self.letters:
            return self._once(wanted)
        cut = next(size for size in range(len(wanted), -1, -1) if wanted[:size] in self.letters)
        for size in range(cut, max(cut - 4, SHORTEST_PART - 1), -1):
            head, tail = self._once(wanted[:size]), self._once(wanted[size:])
            if head and tail and len(wanted) - size >= SHORTEST_PART and tail[0][8] == 0 and self._ends_line(head[-1]):
                return head + tail
        return None

    def _ends_line(self, word: tuple) -> bool:
        return self.words[self.words.index(word) + 1][8] == 0 if word != self.words[-1] else True

    def _once(self, wanted: str) -> list[tuple] | None:
        start = self.letters.find(wanted)
        if start < 0 or self.letters.find(wanted, start + 1) >= 0:
            return None
        return self.words[self.owners[start] : self.owners[start + len(wanted) - 1] + 1]


def area(box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def area_of_words(words: list[tuple]) -> tuple[float, float]:
    """With the spaces between the words of a line, and without."""
    bare, spaces = sum(area(word[1:5]) for word in words), 0.0
    for _, run in groupby(words, key=lambda word: (word[0], word[6], word[7])):
        line = list(run)
        spaces += sum(max(0, b[1] - a[3]) * min(a[4] - a[2], b[4] - b[2]) for a, b in zip(line, line[1:], strict=False))  # noqa: RUF007
    return bare + spaces, bare


def is_covered(word: tuple, pieces) -> bool:
    """From its left edge to its right, and for at least half of the height of the word or the box."""
    page, left, top, right, bottom = word[:5]
    return any(
        page == number
        and box[0] - SLACK <= left
        and right <= box[2] + SLACK
        and min(bottom, box[3]) - max(top, box[1]) >= min(bottom - top, box[3] - box[1]) / 2
        for number, box in pieces
    )


def measure(path: Path, show_misses: bool) -> Counter[str]:
    counts: Counter[str] = Counter()
    with pymupdf.open(path) as pdf:
        if pdf.page_count > MOST_PAGES:
            return counts
        printed = Printed(pdf)
    blocks = read_pdf(path.read_bytes(), max_pages=MOST_PAGES).blocks
    prose = [block for block in blocks if block.kind in ("paragraph", "caption", "footnote")]
    quotes = [(block, start, end) for block in prose for start, end in sentence_ranges(block.text)]
    quotes = [
        (block, start, end) for block, start, end in quotes if len(letters(block.text[start:end])) >= SHORTEST_QUOTE
    ]
    for block, start, end in random.Random(path.name).sample(quotes, min(len(quotes), QUOTES_A_PAPER)):
        if not (words := printed.find(block.text[start:end])):
            counts["not found once"] += 1
            continue
        pieces, (spaced, bare) = block.pieces(start, end), area_of_words(words)
        boxed, left_out = sum(area(box) for _, box in pieces), [w[5] for w in words if not is_covered(w, pieces)]
        counts["quotes"] += 1
        counts["within 1.2 times their words"] += boxed <= 1.2 * spaced
        counts["the same, not counting the spaces between words"] += boxed <= 1.2 * bare
        counts["the single `box` within 1.2 times"] += area(block.locate(start, end)[1]) <= 1.2 * spaced
        counts["past a column or page break"] += any(
            b.page != a.page or b.box[3] < a.box[1]
            for a, b in zip(pieces, pieces[1:], strict=False)  # noqa: RUF007
        )
        counts["cut short"] += bool(left_out)
        if show_misses and (left_out or boxed > 1.2 * spaced):
            print(f"  {path.name} p{words[0][0]} x{boxed / spaced:.2f} {left_out[:6]}: {block.text[start:end][:150]}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="the papers used for tuning, in place of the others")
    parser.add_argument("--misses", action="store_true", help="list the quotes whose boxes are too large or short")
    options = parser.parse_args()
    if "RESEARCHWIKI_CORPUS" not in os.environ:
        sys.exit("Set RESEARCHWIKI_CORPUS to a folder that holds pdfs/ and jats/.")
    corpus = Path(os.environ["RESEARCHWIKI_CORPUS"])
    papers = [*sorted(corpus.glob("pdfs/*.pdf")), *sorted(corpus.glob("jats/*.pdf"))]
    each = [measure(path, options.misses) for n, path in enumerate(papers) if (n % 4 == 0) == options.tuning]
    counts: Counter[str] = Counter()
    for paper in each:
        counts.update(paper)
    quotes, skipped = counts.pop("quotes"), counts.pop("not found once", 0)
    print(f"{quotes} quotes of {sum(map(bool, each))} papers; {skipped} more were not found exactly once")
    for name, count in counts.items():
        print(f"  {name}: {count / quotes:.1%} ({count})")


if __name__ == "__main__":
    main()
