"""The words of a table, gathered into printed lines and phrases."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import pymupdf

from researchwiki.parse.fields import scripted
from researchwiki.parse.pdf.characters import printable, tidy
from researchwiki.parse.pdf.geometry import Rect, around
from researchwiki.parse.pdf.lines import Span, span_from
from researchwiki.parse.pdf.pages import TEXT_FLAGS

UNREADABLE = "\ufffd"  # stands for a word whose font does not say which characters it prints
DASHES = ("-", "–", "—", "−")
DECIMAL = re.compile(r"[-−+]?\d*\.\d+%?")
_NUMBER = re.compile(r"[-−+<>≈~∼$(]{0,2}\d*[.,]?\d[\d,]*[%kKMBTx×)*∗†‡]{0,2}")
_NOTE_MARKS = re.compile(r"[a-z](?:,[a-z])*|\d(?:,\d)*")
# TeX's symbol fonts give only a glyph's place in the font.
_SYMBOLS = {
    "dingbats": str.maketrans("\x13\x14\x15\x16\x17\x18345678", "✓✓✗✗✗✗" * 2),
    "lcircle1": str.maketrans("pqrstu", "•" * 6),
}


class Word(NamedTuple):
    text: str
    box: Rect
    size: float
    order: int  # in which the page draws it
    mono: bool = False
    sideways: bool = False
    bold: bool = False
    marks: str = ""
    is_overprinted: bool = False  # a word that was too long for its column has run into the next


@dataclass(eq=False, frozen=True)
class Phrase:
    """Words with only ordinary spaces between them: a cell, or one line of it."""

    words: list[Word]

    @cached_property
    def box(self) -> Rect:
        return around(word.box for word in self.words)

    @cached_property
    def text(self) -> str:
        return tidy(" ".join(word.text for word in self.words))

    @cached_property
    def size(self) -> float:
        return max(word.size for word in self.words)

    @property
    def order(self) -> int:
        return self.words[0].order


def read_words(source: pymupdf.Page) -> list[Word]:
    words: list[Word] = []
    for block in source.get_text("rawdict", flags=TEXT_FLAGS)["blocks"]:
        for line in block.get("lines", ()):
            if line["dir"][0] > 0.95:
                found = _words_of(line, words[-1].order + 1 if words else 0)
                if words and found and _is_index_of(words[-1], found[0]):
                    index, last = found.pop(0), words.pop()
                    box = last.box._replace(right=max(last.box.right, index.box.right))
                    words.append(last._replace(text=last.text + scripted("_", index.text), box=box))
                words += found
            elif text := printable("".join(char["c"] for span in line["spans"] for char in span["chars"])).strip():
                box, size = Rect(*line["bbox"]), line["spans"][0]["size"]
                level = box._replace(top=box.mid_y - size / 2, bottom=box.mid_y + size / 2)
                words.append(Word(text, level, size, words[-1].order + 1 if words else 0, sideways=True))
    return words


def _is_index_of(word: Word, small: Word) -> bool:
    """What is printed under a superscript, such as the lower of two errors, opens a line of its own."""
    is_under = (
        word.box.left < small.box.left < word.box.right and 0 < small.box.bottom - word.box.bottom < word.size / 2
    )
    return is_under and small.size < 0.9 * word.size


def phrase_rows(words: list[Word], uprights: list[Rect]) -> list[list[Phrase]]:
    """A list of phrases, from left to right, for each printed line."""
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box.mid_y):
        if rows and word.box.mid_y - rows[-1][0].box.mid_y < 0.42 * max(word.size, rows[-1][0].size):
            rows[-1].append(word)
        else:
            rows.append([word])
    return [_phrases(sorted(row, key=lambda word: word.box.left), uprights) for row in rows]


def _phrases(words: list[Word], uprights: list[Rect]) -> list[Phrase]:
    walls = [rule.mid_x for rule in uprights if rule.top < words[0].box.mid_y < rule.bottom]
    runs = [words[:1]]
    for word in words[1:]:
        last = runs[-1][-1]
        if word.text == last.text and word.box.left - last.box.left < 1:  # printed twice, to make it bold
            continue
        is_walled = any(last.box.right - 1 < wall < word.box.left + 1 for wall in walls)
        if is_walled or last.sideways or word.sideways or word.box.left - last.box.right > _widest_space(last, word):
            runs.append([word])
        else:
            runs[-1].append(word)
    return [Phrase(run) for run in runs]


def _widest_space(before: Word, after: Word) -> float:
    em = max(before.size, after.size)
    if before.mono or after.mono:
        return 0.75 * em
    if before.size == after.size and DECIMAL.fullmatch(before.text) and DECIMAL.fullmatch(after.text):
        return 0 if after.text[0].isdigit() else 0.36 * em
    are_numbers = _NUMBER.fullmatch(before.text) and _NUMBER.fullmatch(after.text) and after.text[0] != "("
    return (0.36 if are_numbers else 0.62) * em


def _words_of(line: dict[str, Any], first: int) -> list[Word]:
    spans = [(span_from({**raw, "text": ""}), raw["chars"]) for raw in line["spans"]]
    characters = [(char, span) for span, chars in spans for char in chars]
    inked = [(char, span) for char, span in characters if not char["c"].isspace()]
    if not inked:
        return []
    # A drawn bullet has a size and a baseline of its own.
    base, main = max(inked, key=lambda pair: (not pair[1].style.font.startswith("LCIRCLE"), pair[1].style.size))
    size, baseline = main.style.size, base["origin"][1]
    words: list[Word] = []
    for is_space, group in groupby(characters, key=lambda pair: pair[0]["c"].isspace()):
        if not is_space:
            run = list(group)
            text, marks = _spelled(run)
            left, right, style = run[0][0]["bbox"][0], run[-1][0]["bbox"][2], run[0][1].style
            box = Rect(left, baseline - 0.8 * size, right, baseline + 0.2 * size)
            if text or box.width > 0.4 * size:
                word = Word(text or UNREADABLE, box, size, first + len(words), style.mono, bold=style.bold, marks=marks)
                words.append(word._replace(is_overprinted=_is_overprinted(run)))
    return words


def _is_overprinted(run: list[tuple[dict[str, Any], Span]]) -> bool:
    return any(
        ours is not theirs and ours.style.size == theirs.style.size and (before["c"] + after["c"]).isascii()
        and (before["c"] + after["c"]).isalnum() and after["origin"][1] == before["origin"][1]
        and after["bbox"][0] < before["bbox"][2] - 0.2 * ours.style.size
        for (before, ours), (after, theirs) in pairwise(run)
    )  # fmt: skip


def _spelled(run: list[tuple[dict[str, Any], Span]]) -> tuple[str, str]:
    """A word's text, and the raised mark of a note that ends it. Small digits must not read as more of a number."""
    base, main = max(run, key=lambda pair: pair[1].style.size)

    def level(char: dict[str, Any], span: Span) -> str:
        rise = (base["origin"][1] - char["origin"][1]) / main.style.size
        return "" if span.style.size >= 0.9 * main.style.size else "^" if rise > 0.18 else "_" if rise < -0.06 else "."

    text = marks = ""
    for sign, part in groupby(run, key=lambda pair: level(*pair)):
        piece = printable(
            "".join(char["c"].translate(_SYMBOLS.get(span.style.font[:8].lower(), {})) for char, span in part)
        )
        if not (sign and text and piece):
            text, marks = text + piece, ""
        elif sign == "^":
            is_power = piece.isdigit() and re.search(r"(?<![\d.])(?:10|[^\W\d]{1,2})$", text)
            marks = piece if _NOTE_MARKS.fullmatch(piece) and not is_power else ""
            text += scripted("^", piece) if any(map(str.isalnum, piece)) else piece
        elif DECIMAL.fullmatch(text):  # a spread or a gain
            text += f" {piece}" if piece[0].isdigit() or piece[0] == "." else piece
        elif sign == "_" or (text[-1].isdigit() and piece[0].isdigit() and "±" not in text):
            text += scripted("_", piece)
        else:
            text += piece
    return text, marks
