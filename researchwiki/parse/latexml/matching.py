"""Finds the words of one text among those of a PDF, by their letters."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from researchwiki.parse.latexml.parts import ERROR
from researchwiki.parse.latexml.printed import KEY, Print, Spelled, letters_of
from researchwiki.text.maths import replace_maths, without_tex

_TOKEN = re.compile(rf"{ERROR.pattern}|(?:(?!{ERROR.pattern})\S)+")
_MOST_PLACES = 24
# All in letters.
_DRIFT = 300  # between two readings of a block, over its length
_INTERRUPTION = 12_000  # by floats and footnotes, where a block goes on at another page
_SURE_RUN = 16
_LONG_RUN = 60
_LONGEST_GAP = 1500


class Token(NamedTuple):
    """A word, a formula with what touches it, or an error mark."""

    cell: int  # which of the texts it is in
    start: int
    text: str


class Wanted(Spelled):
    """A block's text, or the texts of a table's cells."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.tokens = [
            Token(cell, found.start(), text[found.start() : found.end()])
            for cell, text in enumerate(texts)
            for found in _TOKEN.finditer(replace_maths(text, lambda maths: "x" * (maths.end - maths.start)))
        ]
        spelled = ("" if ERROR.match(token.text) else without_tex(token.text) for token in self.tokens)
        super().__init__([letters_of(text.replace("(Eq. ", "")) for text in spelled])


class Run(NamedTuple):
    """Letters that both have."""

    ours: int
    theirs: int
    size: int


Pairs = dict[int, int]  # a word of the PDF, and the place in our letters at which it starts


def match(wanted: Wanted, pdf: Print, near: int) -> Pairs:
    """`near` is the place in the PDF's letters that decides between two like passages."""
    runs = _chain(list(_runs(wanted, pdf, near)), pdf, near)
    if not runs:
        return {}
    pairs = _words([*runs, *_around(runs, wanted, pdf)], pdf)
    return dict(sorted((pairs | dict(_between(pairs, pdf))).items()))


def match_whole(wanted: Wanted, pdf: Print, near: int, reach: int) -> Pairs:
    """For a text that is too short to be found by a part: the nearest free words that spell just it."""
    size, first = len(wanted.letters), max(0, near - reach)
    window = pdf.letters[first : near + reach + size] if size else ""
    places = (first + found.start() for found in re.finditer(f"(?={wanted.letters})", window) if size)
    for place in sorted(places, key=lambda place: abs(place - near)):
        words = range(pdf.word_at[place], pdf.word_at[place + size - 1] + 1)
        is_whole = pdf.starts[words.start] == place and pdf.starts[words.stop] == place + size
        if is_whole and not any(pdf.claimed[words.start : words.stop]):
            return {word: min(pdf.starts[word] - place, size - 1) for word in words}
    return {}


def common_runs(ours: str, theirs: str, at: Run) -> list[Run]:
    """Those of two stretches, which start at `at`."""
    blocks = SequenceMatcher(
        None, ours[:_LONGEST_GAP], theirs[: 2 * _LONGEST_GAP], autojunk=False
    ).get_matching_blocks()
    return [Run(at.ours + a, at.theirs + b, size) for a, b, size in blocks if size]


def _runs(wanted: Wanted, pdf: Print, near: int) -> Iterator[Run]:
    ours, theirs = wanted.letters, pdf.letters
    reached: dict[int, int] = {}  # by the distance between the two places
    settled = 0  # inside a long run, other places are not worth looking up
    for start in dict.fromkeys(wanted.starts):
        if not settled <= start <= len(ours) - KEY:
            continue
        for place in pdf.places(ours[start : start + KEY], near + start, _MOST_PLACES):
            if reached.get(place - start, -1) < start:
                size = KEY
                while start + size < len(ours) and theirs[place + size : place + size + 1] == ours[start + size]:
                    size += 1
                reached[place - start] = start + size
                if size >= _LONG_RUN and not pdf.claimed[pdf.word_at[place]]:
                    settled = max(settled, start + size - _LONG_RUN // 2)
                yield Run(start, place, size)


def _chain(runs: list[Run], pdf: Print, near: int) -> list[Run]:
    """From the place that has most of the text, the runs that fit in order, longest first."""

    def worth(run: Run) -> float:
        return (run.size - KEY / 2) * (0.4 if pdf.claimed[pdf.word_at[run.theirs + run.size // 2]] else 1)

    def region(run: Run) -> int:
        return (run.theirs - run.ours) // _DRIFT

    votes: Counter[int] = Counter()
    for run in runs:
        votes.update(dict.fromkeys(range(region(run) - 1, region(run) + 2), int(10 * worth(run))))

    def promise(run: Run) -> tuple[float, float]:
        return votes[region(run)] * (1 + 0.3 / (1 + abs(region(run) * _DRIFT - near) / _INTERRUPTION)), worth(run)

    if not runs:
        return []
    best = max(runs, key=promise)
    chain = [max((run for run in runs if abs(region(run) - region(best)) <= 1), key=worth)]
    for run in sorted(runs, key=worth, reverse=True):
        place = bisect_left(chain, run)
        before, after = chain[place - 1 : place] if place else [], chain[place : place + 1]
        for other in before:  # two runs may share a few letters
            cut = max(0, other.ours + other.size - run.ours, other.theirs + other.size - run.theirs)
            run = Run(run.ours + cut, run.theirs + cut, run.size - cut)
        for other in after:
            run = run._replace(size=min(run.size, other.ours - run.ours, other.theirs - run.theirs))
        if run.size >= KEY // 2 and any(_can_join(run, other, pdf) for other in (*before, *after)):
            chain.insert(place, run)
    return chain


def _can_join(run: Run, other: Run, pdf: Print) -> bool:
    first, second = sorted((run, other))
    gap = second.ours - first.ours - first.size
    more = second.theirs - first.theirs - first.size - gap
    if more <= 60 + gap // 2:
        return True
    return run.size >= _SURE_RUN and more < _INTERRUPTION and not pdf.claimed[pdf.word_at[run.theirs + run.size // 2]]


def _around(runs: list[Run], wanted: Wanted, pdf: Print) -> Iterator[Run]:
    """Shorter runs, next to the sure ones."""
    ends = [Run(0, 0, 0), *runs, Run(len(wanted.letters), len(pdf.letters), 0)]
    slack = 30 if any(ERROR.match(token.text) for token in wanted.tokens) else 4  # for what an error stands for
    for before, after in pairwise(ends):
        ours, theirs = before.ours + before.size, before.theirs + before.size
        gap, reach = wanted.letters[ours : after.ours], (after.ours - ours) * 5 // 4 + slack
        if not gap:
            continue
        if before.size and after.size and after.theirs - theirs <= 2 * reach + 40:
            yield from common_runs(gap, pdf.letters[theirs : after.theirs], Run(ours, theirs, 0))
            continue
        sides = [(theirs, min(theirs + reach, after.theirs))] if before.size else []
        sides += [(max(after.theirs - reach, theirs), after.theirs)] if after.size else []
        found = (common_runs(gap, pdf.letters[start:end], Run(ours, start, 0)) for start, end in sides)
        sure = (
            [r for r in side if r.size > 2 or r.theirs == theirs or r.theirs + r.size == after.theirs] for side in found
        )
        best = max(sure, key=lambda side: sum(run.size for run in side))
        yield from (run for run in best if not pdf.claimed[pdf.word_at[run.theirs]])


def _words(runs: list[Run], pdf: Print) -> Pairs:
    """Those of which the runs have half or more."""
    pairs: Pairs = {}
    counts: Counter[int] = Counter()
    for ours, theirs, size in sorted(runs):
        for word in range(pdf.word_at[theirs], pdf.word_at[theirs + size - 1] + 1):
            start = max(theirs, pdf.starts[word])
            pairs.setdefault(word, ours + start - theirs)
            counts[word] += min(theirs + size, pdf.starts[word + 1]) - start
    return {word: place for word, place in pairs.items() if 2 * counts[word] >= len(pdf.of_word[word])}


def _between(pairs: Pairs, pdf: Print) -> Iterator[tuple[int, int]]:
    """Words that are set otherwise, as formulas and citations are. Many more than we have there are another text."""
    for (first, start), (last, end) in pairwise(sorted(pairs.items())):
        start = min(start + len(pdf.of_word[first]), end)
        is_alike = pdf.starts[last] - pdf.starts[first + 1] <= 12 + 2 * (end - start)
        if is_alike and pdf.words[first].page == pdf.words[last].page:
            for word in range(first + 1, last):
                yield word, start + (end - start) * (word - first - 1) // (last - first - 1)
