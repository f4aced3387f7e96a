"""A paper's bibliography, and the sentences that cite each entry."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from researchwiki.domain.draft import Paper, Passage
from researchwiki.domain.record import Evidence, Reference
from researchwiki.graph.citations.reference_entries import LABEL, LONGEST_ENTRY, squashed
from researchwiki.text.words import fold

_BRACKETS = re.compile(r"\[([^\[\]]{1,200})\]")
_NUMBERS_IN_PARENTHESES = re.compile(r"(?<!Eq\. )(?<!Eqs\. )(?<!quation )(?<=\S )\(([\d, -]{1,60})\)")
_RANGE = re.compile(r"(\d{1,3}) ?-+ ?(\d{1,3})")
_SURNAME = r"[A-Z][\w'-]{1,30}"
_YEAR = r"(?:19|20)\d\d[a-z]?\b"
_AUTHOR_YEAR = re.compile(
    rf"\b({_SURNAME})(?:( et\.? al\.?)| (?:and|&) (?:[a-z]{{2,3}} )?({_SURNAME}))?,? ?[(\[]?"
    rf"({_YEAR}(?:[,;] ?(?:{_YEAR}|[a-z]\b))*)"
)
_YEAR_OF_ENTRY = re.compile(rf"(?<![\d.:/-]){_YEAR}(?![.:/-]\d|-)")
_FIRST_AUTHOR_END = re.compile(r",| and | & | et al|(?<=\w\w)\. | \(?\d")
_READABLE = range(40, 400)  # characters


def find_references(paper: Paper) -> tuple[Reference, ...]:
    blocks = [block for block in paper.document.blocks if block.kind == "reference" and not block.part]
    bibliography = _Bibliography([fold(block.text[:LONGEST_ENTRY]) for block in blocks])
    sentences = [(each, fold(each.text)) for each in paper.passages if not (each.cells or each.block.part)]
    uses_brackets = any(bibliography.by_label(_BRACKETS, text) for _, text in sentences)
    marks = _BRACKETS if uses_brackets else _NUMBERS_IN_PARENTHESES

    best: dict[int, tuple[tuple[bool, int], Passage]] = {}
    for passage, text in sentences:
        cited = bibliography.by_label(marks, text) | bibliography.by_author(text)
        # A sentence that cites one work says something about it, and one that cites ten does not.
        cost = (len(text) not in _READABLE or passage.block.kind != "paragraph", len(cited))
        for entry in cited:
            if entry not in best or cost < best[entry][0]:
                best[entry] = (cost, passage)
    return tuple(
        Reference(block=block.id, text=block.text, citing=Evidence.of(best[n][1]) if n in best else None)
        for n, block in enumerate(blocks)
    )


class _Bibliography:
    def __init__(self, entries: list[str]) -> None:
        self._entries = entries
        self._by_author: dict[tuple[str, str], list[int]] = defaultdict(list)
        labels = {}
        for number, entry in enumerate(entries):
            label = LABEL.match(entry)
            if label:
                labels[number] = (label[1] or label[2]).replace(" ", "")
            text = entry[label.end() :] if label else entry
            names = [word for word in _FIRST_AUTHOR_END.split(text)[0].split() if len(word.strip(".")) > 1]
            surnames = [name for name in names if not name.isupper() and "." not in name] or names
            for year in set(_YEAR_OF_ENTRY.findall(text)) if surnames else ():
                self._by_author[squashed(surnames[-1]), year].append(number)
        # A supplement that numbers its own references from 1 makes those labels ambiguous.
        uses = Counter(labels.values())
        self._by_label = {label: number for number, label in labels.items() if uses[label] == 1}

    def by_label(self, marks: re.Pattern[str], sentence: str) -> set[int]:
        found = set()
        for mark in marks.findall(sentence):
            labels = list(_labels(mark))
            if "0" not in labels:  # an interval, such as [0, 1]
                found |= {self._by_label[label] for label in labels if label in self._by_label}
        return found

    def by_author(self, sentence: str) -> set[int]:
        found = set()
        for first, et_al, second, years in _AUTHOR_YEAR.findall(sentence):
            for year in _years(years):
                fitting = self._by_author.get((squashed(first), year), [])
                if second:
                    fitting = [number for number in fitting if second in self._entries[number]]
                elif len(fitting) > 1 and et_al:
                    fitting = [number for number in fitting if _has_many_authors(self._entries[number])]
                if len(fitting) == 1:
                    found.add(fitting[0])
        return found


def _labels(mark: str) -> Iterator[str]:
    for part in re.split("[,;]", mark):
        if span := _RANGE.fullmatch(part.strip()):
            yield from map(str, range(int(span[1]), int(span[2]) + 1))
        else:
            yield part.replace(" ", "")


def _years(text: str) -> Iterator[str]:
    """`2020a,b` is 2020a and 2020b."""
    year = ""
    for part in re.split("[,;] ?", text):
        year = part if len(part) > 1 else year[:4] + part
        yield year


def _has_many_authors(entry: str) -> bool:
    return "et al" in entry or entry.partition(" and ")[0].count(",") > 1
