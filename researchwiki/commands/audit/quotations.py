"""Whether a paper has the words that a draft quotes."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from researchwiki.domain.draft import Paper, Passage
from researchwiki.text.hedges import negations
from researchwiki.text.words import fold, words

QUOTATION = re.compile(r"“([^“”]{1,2000})”|(?<![\w\"])\"([^\"]{1,2000})\"|«([^«»]{1,2000})»|„([^„“]{1,2000})“")

_FEWEST_QUOTED = 3  # words; fewer are as likely a term or an irony
_LONGEST_LEAD = 4  # words, as in "As the authors write:"
_OMISSION = re.compile(r"\[[^\[\]]*\]|\. ?\. ?\.|…")
_REFERENCE = r"\[\d[\d,; -]*\]|\([^()]{0,200}\b(?:19|20)\d\d[a-z]?\)"
_NO_WORDING = re.compile(rf"{_REFERENCE}|[\s\"'$]|(?<=[a-z])-(?=[a-z])")
_NO_LETTER = re.compile(rf"{_REFERENCE}|[\W_]")


class PaperWords:
    def __init__(self, paper: Paper) -> None:
        self._paper = paper

    def as_quotation(self, statement: str, names: Collection[str]) -> Sequence[Passage]:
        """The whole sentences that the statement is, with at most a few words in front that say whose they are.

        A part of a sentence will not do, because the rest may deny it.
        """
        found = QUOTATION.search(statement)
        lead = statement[: found.start()].strip() if found else ""
        if found and not words(statement[found.end() :]) and _only_attributes(lead, names):
            return self._sentences(_quoted(found))
        return self._sentences(statement)

    def lacking(self, statement: str) -> Iterator[str]:
        """The quoted words that stand nowhere in the paper, whatever their case, spacing and punctuation."""
        for piece in _pieces(statement):
            if not any(_letters(piece) in text for text in self._all_letters):
                yield piece

    def holding(self, statement: str) -> Iterator[Passage]:
        """For each quotation, the first passage that has it."""
        for piece in map(_letters, _pieces(statement)):
            pairs = zip(self._paper.passages, self._passage_letters, strict=True)
            yield from next(([passage] for passage, letters in pairs if piece in letters), [])

    def _sentences(self, text: str) -> Sequence[Passage]:
        wanted, (whole, starts) = wording(text), self._joined
        place = whole.find(wanted) if words(text) else -1
        while place >= 0:
            first, last = bisect_right(starts, place) - 1, bisect_left(starts, place + len(wanted))
            if starts[first] == place and starts[last] == place + len(wanted):
                return self._paper.passages[first:last]
            place = whole.find(wanted, place + 1)
        return ()

    @cached_property
    def _joined(self) -> tuple[str, list[int]]:
        texts = [wording(passage.text) for passage in self._paper.passages]
        return "".join(texts), [0, *accumulate(map(len, texts))]

    @cached_property
    def _passage_letters(self) -> list[str]:
        return [_letters(passage.text) for passage in self._paper.passages]

    @cached_property
    def _all_letters(self) -> list[str]:
        """A float or a footnote may stand between the two halves of a sentence."""
        blocks = [(block.kind, _letters(block.text)) for block in self._paper.document.blocks]
        prose = "".join(letters for kind, letters in blocks if kind == "paragraph")
        return [
            prose,
            "".join(letters for _, letters in blocks),
            _letters(f"{self._paper.title} {self._paper.abstract}"),
        ]


def _quoted(found: re.Match[str]) -> str:
    return found[found.lastindex or 0]


def _pieces(statement: str) -> Iterator[str]:
    for found in QUOTATION.finditer(statement):
        pieces = (piece.strip(" .,;:") for piece in _OMISSION.split(_quoted(found)))
        yield from (piece for piece in pieces if len(words(piece)) >= _FEWEST_QUOTED)


def _only_attributes(lead: str, names: Collection[str]) -> bool:
    others = [word for word in words(lead) if word.lower() not in (*names, "et", "al", "and")]
    is_short = len(others) <= _LONGEST_LEAD and all(map(str.isalpha, others)) and not negations(" ".join(others))
    return not lead or (lead.endswith((":", ",")) and is_short)


def wording(text: str) -> str:
    """Every sign that can carry meaning, without the paper's own citations."""
    signs = _NO_WORDING.sub("", fold(text).casefold()).rstrip(".,;")
    return signs if signs.endswith(("?", "!")) else f"{signs}."


def _letters(text: str) -> str:
    return _NO_LETTER.sub("", fold(text).casefold())
