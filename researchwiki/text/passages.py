"""Cuts a Document into the sentences, equations and table rows that can be cited."""

import re
from bisect import bisect_left
from collections.abc import Iterator

import sentencex

from researchwiki.domain.document import CELL_SEPARATOR, Block, Document
from researchwiki.domain.draft import Paper, Passage
from researchwiki.domain.source import Source
from researchwiki.text.maths import Maths, find_maths, replace_maths

PROSE = ("paragraph", "caption", "footnote")

# The splitter would keep a whole quotation together and cut at every line break, so it is shown neither.
_MASK = str.maketrans("\"“”'‘’`\n\r", " " * 9)
_CLOSERS = frozenset("\"”’')]」』）")
_CJK_STOPS = frozenset("。！？")
_OPENER = r"(?:The|This|These|That|We|Our|In|It|If|For|As|To|Then|Thus|However|Each|When|Note|Here|Finally)[ ,]"
# Ends that the splitter misses: before a footnote's mark, after a variable, after a word that it takes for an
# abbreviation (`art.`), and before a bullet.
_MISSED_END = re.compile(
    r"(?:[a-z]{2}|[)\]])\.\d{1,2}(?= [A-Z][a-z ])"
    rf"|[\w)\]][.?!][\"”’)]?(?= {_OPENER})"
    r"|\b[a-z]{3,8}\.(?= [A-Z])"
    r"|\S(?= •)|[。！？][」』”）]?"
)
_END_WITHOUT_SPACE = re.compile(rf"(?<=[a-z]{{2}}|[\w%][)\]]|\d%)[.?!](?={_OPENER})")
_ENDS_LIKE_A_SENTENCE = re.compile(r"[.?!…。！？؟।][\s\"”’')\]」』）]*\d{0,2}$")
_ABBREVIATION = re.compile(
    r"\b(?:e\.g|i\.e|cf|vs|viz|resp|approx|incl|excl|esp|avg|w\.r\.t|Dr|Prof|[Ee]qn?s?|[Ff]igs?|Refs?|Secs?|Tab|Thm|Defn?|Prop|Lem|Cor"
    r"|Alg|App|Appx|Ch|Chap|pp|[Vv]ol)\.$"
)
_LIST_MARK = re.compile(r"\W*(?:(?:Table|Figure|Fig\.) )?(?:[\dA-Z]{1,2}\.){1,4}")
_GOES_ON = re.compile(r"[,;:.)\]]|[a-z]+\b(?!-?[A-Z\d])|[(\[](?:19|20)\d\d[a-z]?[)\]]")
_TAIL = 16  # characters before a cut that the rules above look at

LONGEST_SENTENCE = 600  # characters; a longer run has lost its punctuation, or never had any
_PIECE = 300
_PAUSES = ("\n", "; ", "；", ": ", ", ", "，", "、", " ")  # where to cut such a run, best first


def sentence_ranges(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends, without the space around it."""
    text = replace_maths(text, _as_word)
    start = _skip_space(text, 0)
    sure = {match.end() for match in _END_WITHOUT_SPACE.finditer(text)}
    for end in sorted({*sure, *_library_ends(text), *(match.end() for match in _MISSED_END.finditer(text))}):
        if end > start and (end in sure or _is_end(text, start, end)):
            yield start, end
            start = _skip_space(text, end)
    if start < len(text):
        yield start, len(text.rstrip())


def _as_word(maths: Maths) -> str:
    """As long as the formula, so that nothing is cut inside it. It may open a sentence, or hold its full stop."""
    stop = "." if maths.tex.endswith(".") and not maths.tex.endswith(("..", r"\right.")) else ""
    return "X".ljust(maths.end - maths.start - len(stop), "x") + stop


def _library_ends(text: str) -> Iterator[int]:
    masked = text.translate(_MASK)
    position = 0
    for sentence in sentencex.segment("en", masked):
        if sentence := sentence.strip():
            position = end = masked.index(sentence, position) + len(sentence)
            while text[end : end + 1] in _CLOSERS:
                end += 1
            yield end


def _is_end(text: str, start: int, end: int) -> bool:
    following = _skip_space(text, end)
    if _LIST_MARK.fullmatch(text, start, end):
        return False
    tail = text[max(start, end - _TAIL) : end]
    if text.startswith("•", following) or not _CJK_STOPS.isdisjoint(tail[-2:]):
        return True
    return (
        following > end
        and bool(_ENDS_LIKE_A_SENTENCE.search(tail))
        and not _ABBREVIATION.search(tail)
        and not _GOES_ON.match(text, following)
    )


def _skip_space(text: str, position: int) -> int:
    while text[position : position + 1].isspace():
        position += 1
    return position


def paper_of(source: Source, document: Document) -> Paper:
    metadata = source.metadata
    abstract = metadata.abstract or document.metadata.abstract
    return Paper(
        source.id, source.title, document, passages(document), source.private, abstract, metadata.comment or ""
    )


def passages(document: Document) -> tuple[Passage, ...]:
    units = ((block, *unit) for block in document.blocks for unit in _units(block))
    return tuple(Passage(number, *unit) for number, unit in enumerate(units, 1))


def _units(block: Block) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    if block.table:
        end = len(CELL_SEPARATOR.join(block.table.header))
        for cells in block.table.rows:
            start = end + 1
            end = start + len(CELL_SEPARATOR.join(cells))
            yield start, end, cells
    elif block.kind == "equation":
        yield 0, len(block.text), ()
    elif block.kind in PROSE:
        text, formulas = replace_maths(block.text, _as_word), list(find_maths(block.text))
        for sentence in sentence_ranges(text):
            for start, end in _pieces(text, *sentence, formulas):
                yield start, end, ()


def _pieces(text: str, start: int, end: int, formulas: list[Maths]) -> Iterator[tuple[int, int]]:
    """A sentence whole or, if it is too long to cite, in pieces of like length."""
    if end - start > LONGEST_SENTENCE:
        while end - start > _PIECE + _PIECE // 3:
            pauses = (text.rfind(pause, start + _PIECE // 3, start + _PIECE) for pause in _PAUSES)
            cut = next((place + 1 for place in pauses if place >= 0), start + _PIECE)
            before = bisect_left(formulas, cut, key=lambda maths: maths.start)
            cut = max(cut, formulas[before - 1].end) if before else cut
            if end - cut < _PIECE // 10:
                break
            yield start, start + len(text[start:cut].rstrip())
            start = _skip_space(text, cut)
    yield start, end
