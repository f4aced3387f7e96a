"""What a "which papers…" question asks for: the names or the phrase that a paper must hold."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest

from researchwiki.search.index_terms import terms_of
from researchwiki.search.question import ParsedQuestion
from researchwiki.search.request import LIST_OPENING
from researchwiki.text.words import fold

_WORD = re.compile(r'"[^"]+"|\w[\w@+#]*(?:[-.]\w[\w@+#]*)*(?:\'s\b)?|[,;:()/]')
_CITING = re.compile(r"(?:cite[sd]?|citing|mention(?:s|ed|ing)?)\b", re.IGNORECASE)
_MOST_WORDS = 60
_SHORT = 4  # letters of an alias that is an abbreviation, and no variable
_COMMON = 0.25  # of the sources; a name that more of them hold says too little alone
_FEW = 8
_LONGEST_PHRASE = 4  # words


@dataclass(frozen=True)
class Wanted:
    text: str  # as it was typed
    aliases: tuple[str, ...] = ()  # the terms of its concept's other names

    @cached_property
    def spellings(self) -> list[str]:
        """As terms. `Natural Questions` is also printed `NaturalQuestions`, and `GPT-4` as `GPT4`."""
        typed = (self.text, re.sub(r"[ -]", "", self.text))
        return list(dict.fromkeys(filter(None, (" ".join(terms_of(text)) for text in typed))))

    @property
    def phrases(self) -> list[str]:
        return [*self.spellings, *self.aliases]

    def is_in(self, text: str) -> bool:
        """A name that is also a word must have its capitals: MATH is not math, nor ReAct react."""
        terms = f" {' '.join(terms_of(text))} "
        capitals = terms_of(" ".join(word for word in _WORD.findall(text) if not word.islower()))
        if any(f" {alias} " in terms and (len(alias) > _SHORT or alias in capitals) for alias in self.aliases):
            return True
        if not any(f" {spelling} " in terms for spelling in self.spellings):
            return False
        name = fold(self.text).removesuffix("s")
        if name == name.lower() or any(map(str.isdigit, name)):
            return True
        printed = re.findall("[ -]?".join(map(re.escape, re.split("[ -]", name))), fold(text), re.IGNORECASE)
        return any(found.isupper() if name.isupper() else not found.islower() for found in printed)


@dataclass(frozen=True)
class Subject:
    needs: list[list[Wanted]]  # a paper must hold one of each list
    beside: frozenset[str]  # and, if there are any, one of these terms in the same passage
    asks_for_citations: bool  # so that a mention in passing is enough
    text: str  # all after the opening words and their verb

    def __str__(self) -> str:
        return " and ".join(" or ".join(wanted.text for wanted in need) for need in self.needs)


def read_subject(question: ParsedQuestion, holders: Callable[[Wanted], int], sources: int) -> Subject:
    """`holders` says how many of the `sources` hold something."""
    text = fold(question.text)
    opening = LIST_OPENING.match(text)
    text = text[opening.end() :] if opening else text
    words = _WORD.findall(text)[:_MOST_WORDS]
    cites = bool(_CITING.match(text))
    if opening and len(words) > 1 and not _is_name(words[0]) and (cites or opening["asks"]):
        words, text = words[1:], text.partition(" ")[2]  # the verb

    def wanted(name: str) -> Wanted:
        terms = terms_of(name)
        aliases = [question.aliases.get(term, []) for term in terms]
        # They are this name's only if the concept's name is this one, and no longer or shorter.
        others = [term for term, names in question.aliases.items() if term not in terms and [names] == aliases[:1]]
        is_concept = aliases and all(names == aliases[0] for names in aliases) and not others
        return Wanted(name, tuple(aliases[0]) if is_concept else ())

    def rarest(names: Iterable[str]) -> Wanted:
        return min(map(wanted, names), key=lambda name: holders(name) or math.inf)

    def is_common(name: Wanted) -> bool:
        return holders(name) > max(_COMMON * sources, _FEW)

    needs: list[list[Wanted]] = []
    for joint, names in _runs_of_names(words):
        if needs and joint in ("or", "/", ","):
            needs[-1].append(rarest(names))
        else:
            needs.append([rarest(names)])
    beside: list[str] = []
    if needs and all(any(map(is_common, need)) for need in needs):
        plain = ["of" if _is_name(word) else word for word in words]
        runs = (plain[start:end] for start, end in _runs_of_words(plain))
        rare = {word for word in plain if 1 < holders(Wanted(word)) <= sources / 2}
        beside = [word for run in runs if rare.intersection(run) for word in run]
    elif not needs and (phrases := _telling_phrases(words, lambda phrase: holders(wanted(phrase)))):
        needs, parts = [list(map(wanted, phrases))], phrases[0].split()
        # So long a phrase has many wordings: a cosine learning rate schedule is also a cosine decay of the rate.
        if len(phrases) == 1 and len(parts) > 2 and not is_common(word := rarest(parts)) and not needs[0][0].aliases:
            needs, beside = [[word]], [part for part in parts if part != word.text]
    return Subject(needs, frozenset(terms_of(" ".join(beside))), cites, text.rstrip("?. "))


def _telling_phrases(words: Sequence[str], holders: Callable[[str], int]) -> list[str]:
    """The run of plain words that says most, and another that an `or` joins to it."""

    def best(runs: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
        merits = {}
        for start, end in runs:
            phrase = " ".join(words[start:end])
            count, is_word = holders(phrase), len(terms_of(phrase)) == 1
            # A phrase that two papers share is a term of the field. One that a single paper has may be chance.
            if count or is_word:
                merits[start, end] = (count > 1 and not is_word, -count, end - start)
        return nlargest(1, merits, key=merits.__getitem__)

    runs = list(_runs_of_words(words))
    found = best(runs)
    for start, end in found[:1]:
        found += best(run for run in runs if run[0] == end + 1 and words[end] == "or")
        found += best(run for run in runs if run[1] == start - 1 and words[start - 1] == "or")
    return [" ".join(words[start:end]) for start, end in found]


def _is_name(word: str) -> bool:
    return bool(terms_of(word)) and (word.startswith('"') or word != word.lower() or bool(re.search(r"[a-z]\d", word)))


def _runs_of_names(words: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """Names that stand side by side, as in `A100 GPUs`, with the `or` or `and` that joins them to the last."""
    joint, run = "", list[str]()
    for before, word in zip(["", *words], [*words, ""], strict=True):
        if not _is_name(word) and not (run and word.isdigit()):
            if run:
                yield joint, run
                joint, run = "", []
            joint = word if word in ("or", "and", "/", ",") else joint
        elif run and before.endswith("'s"):
            run[-1] = word  # Anthropic's Claude
        elif run and (word.isdigit() or all(each.isalpha() and each.istitle() for each in (before, word))):
            run[-1] += f" {word}"
        else:
            run.append(word.strip('"'))


def _runs_of_words(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Where each run of neighbouring words with no stop word among them starts and ends."""
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
            if not terms_of(words[end - 1]):
                break
            yield start, end
