"""Every source that "which papers…" may mean, each with the passages that say why."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache as once
from typing import NamedTuple

from researchwiki.search.cache import CachedPassage, Field, SearchCache
from researchwiki.search.excerpts import figures_in, joined, parts_of
from researchwiki.search.filters import named_sources
from researchwiki.search.index_terms import terms_of
from researchwiki.search.lexical import Postings
from researchwiki.search.list_subject import Subject, Wanted, read_subject
from researchwiki.search.passage_choice import PER_SOURCE, ScoredPassage
from researchwiki.search.source_order import Ranking
from researchwiki.text.sections import section_role

_MOST_READ = 8  # passages of one text
_FIRST_PERSON = re.compile(r"\b(?:[Ww]e|[Oo]urs?)\b")
_CITATION = re.compile(r"\b(?:19|20)\d\d[a-z]?[)\];]|\[\d{1,3}(?:[,–-] ?\d{1,3})*\]")
_FIELDS: tuple[Field, ...] = ("text", "raw_note", "statement", "summary")
# How plainly a quote speaks of the source's own work. Its share of the question's words, which is below 1, is added.
_OF_OTHERS, _UNSURE, _PLAIN, _MEASURED, _FIRST_HAND, _RESULT_ROW = range(6)


class Leads(NamedTuple):
    """What the wiki's graph knows of a subject, by source id."""

    results: Mapping[str, CachedPassage]  # a result row on that dataset
    citations: Mapping[str, CachedPassage]  # the sentence that cites the source of that name


FindLeads = Callable[[Sequence[str], Sequence[str]], Leads]  # from a need's names, and the ids of sources so named


@dataclass(frozen=True)
class PaperList:
    subject: Subject
    listed: dict[int, list[ScoredPassage]]  # best first
    in_passing: dict[int, list[ScoredPassage]]  # these hold the subject only where they speak of other work
    unread: int  # hold it too, and were left for the limit
    chars_read: int


class PaperLister:
    def __init__(
        self,
        cache: SearchCache,
        postings: Postings,
        ranking: Ranking,
        fields: Collection[Field],
        scope: Collection[int],
    ) -> None:
        self._cache = cache
        self._postings = postings
        self._ranking = ranking
        self._fields = [field for field in _FIELDS if field in fields] or list(fields)
        self._scope = scope
        self._chars_read = 0

    def find(self, most: int, find_leads: FindLeads | None) -> PaperList:
        subject = read_subject(
            self._ranking.question, once(lambda wanted: len(self._holders([wanted]))), len(self._postings.visible)
        )
        if subject.asks_for_citations and self._sources_called(subject.text):
            subject = replace(subject, needs=[[Wanted(subject.text)]])
        leads = [self._leads(subject, need, find_leads) for need in subject.needs]
        each = [self._holders(need) | led.keys() for need, led in zip(subject.needs, leads, strict=True)]
        holders = {owner for owner in (set.intersection(*each) if each else ()) if owner in self._scope}
        if subject.asks_for_citations:
            holders -= {owner for need in subject.needs for name in need for owner in self._sources_called(name.text)}
        order = sorted(holders, key=lambda owner: (-self._ranking.scores.get(owner, 0), owner))
        listed: dict[int, list[ScoredPassage]] = {}
        in_passing: dict[int, list[ScoredPassage]] = {}
        for owner in order[:most]:
            found = [
                self._best(owner, need, led.get(owner, [])) for need, led in zip(subject.needs, leads, strict=True)
            ]
            if all(found):
                is_own = subject.asks_for_citations or all(_is_own(quotes, subject) for quotes in found)
                quotes = [quotes[at] for at in range(PER_SOURCE) for quotes in found if at < len(quotes)]
                distinct = list({quote.quote: quote for quote in quotes}.values())
                (listed if is_own else in_passing)[owner] = distinct[: max(PER_SOURCE, len(found))]
        return PaperList(subject, listed, in_passing, len(order[most:]), self._chars_read)

    def _holders(self, need: Sequence[Wanted]) -> set[int]:
        phrases = [phrase for wanted in need for phrase in wanted.phrases]
        return {
            owner for field in self._fields for phrase in phrases for owner in self._postings.holding(field, [phrase])
        }

    def _sources_called(self, name: str) -> list[int]:
        named = named_sources(self._cache, name) or named_sources(self._cache, name, "short")
        return [owner for owner in named if owner in self._postings.visible]

    def _leads(
        self, subject: Subject, need: Sequence[Wanted], find_leads: FindLeads | None
    ) -> dict[int, list[ScoredPassage]]:
        leads: dict[int, list[ScoredPassage]] = defaultdict(list)
        if find_leads is None:
            return leads
        cache, names = self._cache, [wanted.text for wanted in need]
        cited = [owner for name in names for owner in self._sources_called(name)]
        found = find_leads(names, [cache.value("SELECT id FROM owners WHERE number = ?", owner) for owner in cited])
        of_a_citation = _RESULT_ROW if subject.asks_for_citations else _OF_OTHERS
        for passages, score in ((found.results, _RESULT_ROW), (found.citations, of_a_citation)):
            for source_id, passage in passages.items():
                if owner := cache.value("SELECT number FROM owners WHERE id = ?", source_id):
                    leads[owner].append(ScoredPassage(owner, "text", passage, score, 1, quote=passage.text))
        return leads

    def _best(self, owner: int, need: Sequence[Wanted], leads: Sequence[ScoredPassage]) -> list[ScoredPassage]:
        """From the deepest text that holds the name, since the others repeat it."""
        mentions = next(filter(None, (list(self._mentions(owner, field, need)) for field in self._fields)), [])
        return sorted([*leads, *mentions], key=lambda quote: -quote.score)

    def _mentions(self, owner: int, field: Field, need: Sequence[Wanted]) -> Iterator[ScoredPassage]:
        """The best sentence or row of each passage."""
        lines, needles = self._cache.terms(field, owner), [f" {p} " for wanted in need for p in wanted.phrases]
        places = [at for at, line in enumerate(lines) if any(needle in line for needle in needles)]
        passages = self._cache.passages(field, owner) if places else []
        has_sections = any(passage.section for passage in passages)
        # What stands before the first heading is a paper's authors, one of whom may have the name that is asked for.
        places = [at for at in places if passages[at].section or not has_sections or passages[at].page is None]
        places.sort(key=lambda at: -_voice(passages[at].text, passages[at]) - self._share(lines[at]))
        for passage in (passages[at] for at in places[:_MOST_READ]):
            self._chars_read += len(passage.text)
            header, parts = parts_of(passage.text)
            is_headed = header and any(wanted.is_in(f"{passage.section} {header}") for wanted in need)
            quotes = [
                joined(header, [part]) for part in parts if is_headed or any(wanted.is_in(part) for wanted in need)
            ]
            scores = [_voice(quote, passage) + self._share(f" {' '.join(terms_of(quote))} ") for quote in quotes]
            if quotes:
                yield ScoredPassage(owner, field, passage, max(scores), 1, quote=quotes[scores.index(max(scores))])

    def _share(self, line: str) -> float:
        rarity = self._ranking.matches.rarity
        return 0.9 * sum(weight for term, weight in rarity.items() if f" {term} " in line) / (sum(rarity.values()) or 1)


def _is_own(quotes: Sequence[ScoredPassage], subject: Subject) -> bool:
    if subject.beside:
        quotes = [
            quote for quote in quotes if subject.beside.intersection(terms_of(f"{quote.passage.section} {quote.quote}"))
        ]
    return any(quote.score >= _PLAIN for quote in quotes) or sum(quote.score >= _UNSURE for quote in quotes) > 1


def _voice(quote: str, passage: CachedPassage) -> int:
    """Told from its form alone: its section, its numbers, its grammatical person and its citations."""
    if section_role(tuple(passage.section.split(" > "))) in ("related_work", "boilerplate"):
        return _OF_OTHERS
    if "\n" in quote:
        cells = quote.partition("\n")[2].split(" | ")[1:]
        if any(figures_in(cell[:1]) and len(cell.split()) <= 3 for cell in cells):
            return _MEASURED
        return _OF_OTHERS if _CITATION.search(passage.text) else _PLAIN
    if _FIRST_PERSON.search(quote):
        return _FIRST_HAND
    if _FIRST_PERSON.search(passage.text):
        return _UNSURE if _CITATION.search(quote) else _PLAIN
    return _OF_OTHERS if _CITATION.search(passage.text) else _PLAIN
