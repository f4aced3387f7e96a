"""The concepts and entities of a paper: its defined abbreviations, its proper names and its key phrases."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from researchwiki.domain.draft import DraftTerm, TermKind
from researchwiki.text.abbreviations import defined_abbreviations
from researchwiki.write.extractive import term_words
from researchwiki.write.extractive.definitions import best_sentence
from researchwiki.write.extractive.mention_counts import Mentions, count_mentions, key_of
from researchwiki.write.extractive.phrases import key_phrase
from researchwiki.write.extractive.proper_names import is_cited, is_coined, is_name, kind_of
from researchwiki.write.extractive.prose import Sentence

_LIMIT = 20
_PHRASE_LIMIT = 9
_MOST_SENTENCES = 3000  # of a book, the beginning tells its subjects
_PRESENTED_AS_DATASET = re.compile(r", (?:an?|the first) (?:[\w-]+,? ){0,4}(?:dataset|benchmark|corpus)\b")
_NOT_SPELLED_OUT = re.compile(r"\w+(?:ly|forms) |\b(?:can|is|are|we) |\d$| baseline$|^state.of.the.art$")


@dataclass(frozen=True)
class _PossibleTerm:
    name: str
    kind: TermKind
    sentences: list[Sentence]
    weight: float  # how sure it is that this is a term
    aliases: tuple[str, ...] = ()

    @property
    def keys(self) -> set[str]:
        return {key_of(name) for name in (self.name, *self.aliases)}


class Glossary:
    """Everything that a paper names, most important first."""

    def __init__(self, title: str, prose: list[Sentence], own_names: tuple[str, ...]) -> None:
        self._body = prose[:_MOST_SENTENCES]
        self._mentions = count_mentions(self._body)
        self._title = " ".join(["", *map(key_of, re.findall(r"\w+", title)), ""])
        self._own = {key_of(name): name for name in own_names}

        phrases = sorted(self._phrases(), key=self._importance, reverse=True)[:_PHRASE_LIMIT]
        distinct = _distinct([*self._abbreviations(), *self._names(), *phrases])
        self._ranked = sorted(distinct, key=self._importance, reverse=True)

    def terms(self) -> tuple[DraftTerm, ...]:
        return tuple(_term(candidate) for candidate in self._ranked[:_LIMIT])

    def named(self, *kinds: TermKind) -> list[str]:
        """Every name and alias of these kinds, however minor."""
        return [name for entry in self._ranked if entry.kind in kinds for name in (entry.name, *entry.aliases)]

    def _importance(self, candidate: _PossibleTerm) -> float:
        uses = sum(0.3 if sentence.role == "related_work" else 1 for sentence in candidate.sentences)
        return (
            candidate.weight
            + math.log2(uses)
            + 2 * any(self._in_title(key) for key in candidate.keys)
            + 1.5 * any(sentence.role == "abstract" for sentence in candidate.sentences)
            + 5 * any(key in self._own for key in candidate.keys)
        )

    def _in_title(self, key: str) -> bool:
        return f" {key} " in self._title

    def _abbreviations(self) -> Iterator[_PossibleTerm]:
        for short, (long, sentence) in _first_definitions(self._body).items():
            uses = [self._mentions.get(key_of(name), Mentions()) for name in (short, long)]
            sentences = list(dict.fromkeys([sentence, *uses[0].sentences, *uses[1].sentences]))
            if len(sentences) > 1 or sentence.role == "abstract":
                kind = self._kind_of_abbreviation(short, long, uses)
                # A dataset or a model goes by its short name, and an idea by its long one.
                by_short = len(short) > 3 and (kind in ("dataset", "model") or (kind == "method" and len(long) > 40))
                name, alias = (short, long) if by_short else (long, short)
                yield _PossibleTerm(name, kind, sentences, weight=2, aliases=(alias,))

    def _kind_of_abbreviation(self, short: str, long: str, uses: list[Mentions]) -> TermKind:
        if term_words.METRIC.fullmatch(long):
            return "metric"
        kind = kind_of(short, *uses) or kind_of(long)
        if key_of(short) in self._own or key_of(long) in self._own:
            return kind or "method"
        is_idea = key_of(long).split()[-1] in term_words.TECHNICAL_HEADS and len(short) <= 3
        return "concept" if long[1:].islower() or is_idea else kind or "concept"

    def _names(self) -> Iterator[_PossibleTerm]:
        for key, uses in self._mentions.items():
            name = uses.spelling
            if key in self._own:
                yield _PossibleTerm(self._own[key], kind_of(name, uses) or _own_kind(uses), uses.sentences, weight=1.5)
            elif term_words.METRIC.fullmatch(name) and name not in ("f1", "em", "FiD"):
                yield _PossibleTerm(name, "metric", uses.sentences, weight=0.5)
            elif name in term_words.LABS:
                yield _PossibleTerm(name, "lab", uses.sentences, weight=-1)
            elif name[0].isascii() and not name.islower() and is_name(key, uses):
                yield from self._proper_name(re.sub(r"(?<=[A-Z])s$", "", name), uses)

    def _proper_name(self, name: str, uses: Mentions) -> Iterator[_PossibleTerm]:
        if kind := kind_of(name, uses):
            yield _PossibleTerm(name, kind, uses.sentences, weight=1.5)
        elif is_coined(name) and uses.count > 2:
            if is_cited(uses):
                yield _PossibleTerm(name, "concept" if name.isupper() else "method", uses.sentences, weight=0.5)
            elif any(sentence.role == "abstract" for sentence in uses.sentences):
                yield _PossibleTerm(name, "concept", uses.sentences, weight=0)

    def _phrases(self) -> Iterator[_PossibleTerm]:
        for key, uses in self._mentions.items():
            if name := key_phrase(uses, in_title=self._in_title(key)):
                yield _PossibleTerm(name, "concept", uses.sentences, weight=0 if " " in name else -1)


def _first_definitions(prose: list[Sentence]) -> dict[str, tuple[str, Sentence]]:
    """Each abbreviation's long form, and the sentence that first gives it."""
    found: dict[str, tuple[str, Sentence]] = {}
    for sentence in prose:
        for short, long in defined_abbreviations(sentence.text).items():
            if not _NOT_SPELLED_OUT.search(long.lower()):
                found.setdefault(short, (long.strip("“”\"'‘’"), sentence))
    return found


def _own_kind(uses: Mentions) -> TermKind:
    return "dataset" if _PRESENTED_AS_DATASET.search(uses.sentences[0].lowered) else "method"


def _distinct(candidates: list[_PossibleTerm]) -> Iterator[_PossibleTerm]:
    claimed: set[str] = set()
    for candidate in candidates:
        keys = {key.replace(" ", "") for key in candidate.keys}
        if not keys & claimed:
            claimed |= keys
            yield candidate


def _term(candidate: _PossibleTerm) -> DraftTerm:
    sentence, defined = best_sentence((candidate.name, *candidate.aliases), candidate.sentences)
    return DraftTerm(
        name=candidate.name, kind=candidate.kind, aliases=candidate.aliases, defined=defined, cites=(sentence.number,)
    )
