"""The words of a table, gathered into rows and phrases."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import pymupdf

from researchwiki.parse.pdf.characters import printable, tidy
from researchwiki.parse.pdf.geometry import Rect, around
from researchwiki.parse.pdf.lines import span_from
from researchwiki.parse.pdf.pages import TEXT_FLAGS

_NUMBER = re.compile(r"[-−+<>≈~∼$(]{0,2}\d*[.,]?\d[\d,]*[%kKMBTx×)*∗†‡]{0,2}")
_MEASURE = re.compile(r"[-−+<>≤≥≈~∼$( ]{0,3}\.?\d[^A-Za-z]*(?:[A-Za-z]{1,2}\b[^A-Za-z]*)?")


class Word(NamedTuple):
    text: str
    box: Rect
    size: float
    mono: bool = False
    sideways: bool = False


@dataclass(eq=False)
class Phrase:
    """Words with only ordinary spaces between them: a cell, or one line of it."""

    words: list[Word]

    @property
    def box(self) -> Rect:
        return around(word.box for word in self.words)

    @property
    def text(self) -> str:
        return tidy(" ".join(word.text for word in self.words))


def is_measure(text: str) -> bool:
    """Whether a cell is a number, perhaps with a unit or a spread."""
    return len(text) < 40 and bool(_MEASURE.fullmatch(text))


def read_words(source: pymupdf.Page) -> list[Word]:
    words: list[Word] = []
    for block in source.get_text("rawdict", flags=TEXT_FLAGS)["blocks"]:
        for line in block.get("lines", ()):
            if line["dir"][0] > 0.95:
                words += _words_of(line)
            elif text := printable("".join(char["c"] for span in line["spans"] for char in span["chars"])).strip():
                box, size = Rect(*line["bbox"]), line["spans"][0]["size"]
                level = box._replace(top=box.mid_y - size / 2, bottom=box.mid_y + size / 2)
                words.append(Word(text, level, size, sideways=True))
    return words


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
    phrases = [Phrase(words[:1])]
    for word in words[1:]:
        last = phrases[-1].words[-1]
        is_walled = any(last.box.right - 1 < wall < word.box.left + 1 for wall in walls)
        if is_walled or last.sideways or word.sideways or word.box.left - last.box.right > _widest_space(last, word):
            phrases.append(Phrase([word]))
        else:
            phrases[-1].words.append(word)
    return phrases


def _widest_space(before: Word, after: Word) -> float:
    em = max(before.size, after.size)
    if before.mono or after.mono:
        return 0.75 * em
    are_numbers = _NUMBER.fullmatch(before.text) and _NUMBER.fullmatch(after.text) and after.text[0] != "("
    return (0.36 if are_numbers else 0.62) * em


def _words_of(line: dict[str, Any]) -> list[Word]:
    spans = [(span_from({**raw, "text": ""}), raw["chars"]) for raw in line["spans"]]
    if not spans:
        return []
    main = max((span for span, _ in spans), key=lambda span: span.style.size)
    size = main.style.size
    characters = [(char, span) for span, chars in spans for char in chars]
    words = []
    for is_space, group in groupby(characters, key=lambda pair: pair[0]["c"].isspace()):
        if is_space:
            continue
        run = list(group)
        text = ""
        for span, part in groupby(run, key=lambda pair: pair[1]):
            piece = printable("".join(char["c"] for char, _ in part))
            if span.style.size < 0.9 * size and text and piece:
                piece = _set_apart(text, piece, raised=main.baseline - span.baseline > 0.18 * size)
            text += piece
        box = Rect(run[0][0]["bbox"][0], main.baseline - 0.8 * size, run[-1][0]["bbox"][2], main.baseline + 0.2 * size)
        if text:
            words.append(Word(text, box, size, run[0][1].style.mono))
    return words


def _set_apart(before: str, small: str, *, raised: bool) -> str:
    """Keeps an exponent, a note's mark or a small standard error from reading as more digits."""
    if raised:
        return f"^{small}" if (small[0].isalnum() or small[0] in "−-") and not re.search(r"\^[−-]?$", before) else small
    return f" {small}" if small[0].isdigit() and re.search(r"(?<![±\d.])[\d.]*\d\.\d+$", before[-12:]) else small
