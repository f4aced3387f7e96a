"""Gives each citation the statement that it stands for: its sentence or, among several citations, its clause."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass

from researchwiki.commands.audit.citing_text import MARK, CitingText, DraftCitation
from researchwiki.commands.audit.quotations import QUOTATION
from researchwiki.text.passages import sentence_ranges
from researchwiki.text.plain import one_line
from researchwiki.text.words import word_set, words

SOURCE_MARK = re.compile(r" ?\[(?:this source(?: and others)?|another source)\]")

_MARK = "\ue000\\d+\ue001"
_GROUP = re.compile(rf"{_MARK}(?:[\s,;]{{0,5}}{_MARK})*")
_BRACKETED = re.compile(
    rf"[(\[] ?(?:(?:see|also|e\.g\.|cf\.),? ?){{0,3}}({_GROUP.pattern})(?:,? (?:pp?\.? ?)?[\d–-]{{1,12}}[a-z]?)?[)\]]"
)
_AFTER_THE_STOP = re.compile(rf"(?<!\bal)([.?!][\"”’]?) ?((?:{_MARK}[ ,;]*)+)")
_NEXT_CLAUSE = re.compile(r"(?<!\ue001); |; (?!\ue000)|,? (?:while|whereas) |, (?:but|and|although|though|yet) ")
_ANY_WORK = word_set("et al and the this it paper source ref link here pdf arxiv doi full text")
_LONGEST_SENTENCE = 3_000  # characters; a longer run has lost its stops, and each clause then stands alone


@dataclass(frozen=True)
class CitedWork:
    authors: str = ""  # as `\citet` prints them
    names: frozenset[str] = frozenset()  # the words of its title, authors and year, in lower case


@dataclass(frozen=True)
class Pairing:
    sentence: str  # as the draft has it
    statement: str  # what the sources are said to say
    citations: list[int]  # by their place in the draft
    together: list[int]  # all that the sentence cites
    columns: str  # the head of the table, when the sentence is in one of its rows
    marked: Callable[[Collection[int]], str]  # the sentence, saying where these citations stand in it


def pairings(draft: CitingText, cited: Mapping[int, CitedWork]) -> Iterator[Pairing]:
    """A link that is not in `cited` is only its words."""

    def unless_cited(mark: re.Match[str]) -> str:
        citation = draft.citations[int(mark[1])]
        return (
            mark[0] if int(mark[1]) in cited else f"@{citation.target}" if citation.doubtful else citation.words or ""
        )

    for paragraph in draft.paragraphs:
        text = one_line(MARK.sub(unless_cited, paragraph.text))
        reading = _Reading(draft, cited, {int(n) for group in _BRACKETED.findall(text) for n in MARK.findall(group)})
        for sentence in _sentences(reading.before_their_stops(_BRACKETED.sub(r"\1", text))):
            for clause in _clauses(sentence):
                yield reading.pairing(
                    sentence if len(sentence) <= _LONGEST_SENTENCE else clause, clause, paragraph.columns
                )


class _Reading:
    """How the citations of a paragraph are read aloud."""

    def __init__(self, draft: CitingText, cited: Mapping[int, CitedWork], bracketed: set[int]) -> None:
        self._citations = draft.citations
        self._cited = cited
        self._bracketed = bracketed

    def pairing(self, sentence: str, clause: str, columns: str) -> Pairing:
        together = _numbers(sentence)

        def marked(own: Collection[int]) -> str:
            if set(together) <= set(own) and re.fullmatch(rf"[^\ue000]*{_GROUP.pattern}\W*", sentence):
                return self._worded(sentence, asides=True)
            return self._worded(sentence, asides=True, own=own)

        shown, statement = self._worded(sentence, asides=True), self._worded(clause, asides=False)
        return Pairing(shown, statement, _numbers(clause), together, columns, marked)

    def before_their_stops(self, text: str) -> str:
        """`It works. [1]` cites for the sentence before, and `It works. [[ReAct]] is better.` for the one after."""

        def moved(found: re.Match[str]) -> str:
            last = list(MARK.finditer(found[2]))[-1]
            opens_next = self._words(int(last[1])) and re.match(r"[a-z(:'’]", text[found.end() : found.end() + 1])
            cut = last.start() if opens_next else len(found[2])
            return f" {found[2][:cut].strip(' ,;')}{found[1]} {found[2][cut:]}" if cut else found[0]

        return _AFTER_THE_STOP.sub(moved, text)

    def _worded(self, text: str, *, asides: bool, own: Collection[int] = ()) -> str:
        """`asides` are what a citation adds beside the sentence's own words: a name at its end, or a remark."""

        def spoken(group: re.Match[str]) -> str:
            numbers = _numbers(group[0])
            ends_clause = not re.match(r" ?[\w(:'’]", text[group.end() : group.end() + 2])
            named = [number for number in numbers if self._words(number)]
            beside = dict.fromkeys(n for n in named if n in self._bracketed or (ends_clause and self._names(n)))
            parts = [", ".join(self._words(number) for number in named if number not in beside)]
            if asides:
                remarks = [*map(self._words, beside), *(self._citations[number].remark for number in numbers)]
                parts.append(f"[{'; '.join(filter(None, remarks))}]" if any(remarks) else "")
            if own:
                mine = {number in own for number in numbers}
                whose = "this source and others" if len(mine) > 1 else "this source" if any(mine) else "another source"
                parts.append(f"[{whose}]")
            return f" {' '.join(parts).strip()}" if any(parts[1:]) else parts[0]

        return re.sub(r" +(?=[.,;:?!](?:[\s\"”]|$))", "", one_line(_GROUP.sub(spoken, text)))

    def _words(self, number: int) -> str:
        citation = self._citations[number]
        return "" if citation.words is None else citation.words or self._cited[number].authors or citation.target

    def _names(self, number: int) -> bool:
        """Whether a link's label only names the work, and says nothing."""
        citation = self._citations[number]
        label = {word.lower() for word in words(citation.words or "")}
        return _is_unlabelled(citation) or bool(label and label <= self._cited[number].names | _ANY_WORK)


def _is_unlabelled(citation: DraftCitation) -> bool:
    return citation.kind == "note" and citation.words == citation.target.partition("#")[0]


def _numbers(text: str) -> list[int]:
    return list(map(int, MARK.findall(text)))


def _sentences(text: str) -> Iterator[str]:
    """Those that cite. A quotation of several sentences is one."""
    quoted = {place for found in QUOTATION.finditer(text) for place in range(found.start() + 1, found.end())}
    start = 0
    for _, end in sentence_ranges(text):
        if end not in quoted:
            yield from [text[start:end].strip()] if MARK.search(text, start, end) else []
            start = end


def _clauses(sentence: str) -> list[str]:
    """A clause with no citation stays with the one before it, or else with the next."""
    clauses, start = [], 0
    cuts = list(_NEXT_CLAUSE.finditer(QUOTATION.sub(lambda found: "_" * len(found[0]), sentence)))
    for cut, following in zip(cuts, [*cuts[1:], None], strict=False):
        has_own = MARK.search(sentence, cut.end(), following.start() if following else len(sentence))
        if has_own and MARK.search(sentence, start, cut.start()):
            clauses.append(sentence[start : cut.start()])
            start = cut.end()
    return [*clauses, sentence[start:]] if MARK.search(sentence, start) else clauses
