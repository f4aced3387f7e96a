"""Counts the names and noun phrases of a paper in one pass, with the sentences that hold them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from researchwiki.text.words import STOP_WORDS
from researchwiki.write.extractive.prose import Sentence
from researchwiki.write.extractive.term_words import VAGUE_MODIFIERS

_LONGEST = 4  # words
_TOKEN = re.compile(r"https?://\S+|\w+(?:[-@]\w+|(?<=\d)\.\d\w*)*\+*|[^\w\s]")
_NOT_PLURAL = re.compile(r"(?:ss|us|is|ics|[ab]ias|series|species)$")


@dataclass
class Mentions:
    """Every use of one run of words, whatever its case, hyphens and number."""

    spellings: Counter[str] = field(default_factory=Counter)
    sentences: list[Sentence] = field(default_factory=list)
    # The word before and the word after each use, in lower case.
    neighbours: list[tuple[str, str]] = field(default_factory=list)
    complete: int = 0  # uses that are a whole phrase, and not part of a longer one

    @property
    def count(self) -> int:
        return len(self.sentences)

    @property
    def spelling(self) -> str:
        return self.spellings.most_common(1)[0][0]


def count_mentions(prose: list[Sentence]) -> dict[str, Mentions]:
    """Mentions by `key_of` their words. What occurs once counts only in the abstract."""
    uses = defaultdict(list)
    for sentence in prose:
        tokens = ["", *_TOKEN.findall(sentence.text), ""]
        for start, end, complete in _spans(tokens):
            spelling = " ".join(tokens[start:end])
            uses[key_of(spelling)].append((spelling, sentence, tokens[start - 1], tokens[end], complete))

    found = {}
    for key, occurrences in uses.items():
        if len(occurrences) > 1 or occurrences[0][1].role == "abstract":
            mentions = found[key] = Mentions()
            for spelling, sentence, before, after, complete in occurrences:
                # A capital at the start of a sentence says nothing about a name.
                mentions.spellings[spelling] += 1 if before else 0
                mentions.sentences.append(sentence)
                mentions.neighbours.append((before.lower(), after.lower()))
                mentions.complete += complete
    return found


@lru_cache(maxsize=20_000)
def key_of(name: str) -> str:
    *rest, last = name.replace("-", " ").split() or [""]
    return " ".join([*rest, singular(last)]).lower()


@lru_cache(maxsize=20_000)
def singular(word: str) -> str:
    if len(word) < 4 or not word.endswith("s") or _NOT_PLURAL.search(word):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "ches", "xes", "shes")) else word[:-1]


def _spans(tokens: list[str]) -> Iterator[tuple[int, int, bool]]:
    """Each stretch of up to four words with no stop word or punctuation in it, and whether it fills its run."""
    run_start = 0
    for position, token in enumerate(tokens):
        if not _is_content(token):
            run_start = position + 1
            continue
        ends_run = not _is_content(tokens[position + 1])
        for start in range(max(run_start, position + 1 - _LONGEST), position + 1):
            yield start, position + 1, ends_run and start == run_start


@lru_cache(maxsize=20_000)
def _is_content(token: str) -> bool:
    lowered = token.lower()
    return token[:1].isalpha() and lowered not in STOP_WORDS and lowered not in VAGUE_MODIFIERS
