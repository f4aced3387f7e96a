"""What a paper as a whole tells about its words: its own names, its abbreviations, and which words are ordinary."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from researchwiki.domain.draft import Paper
from researchwiki.text.abbreviations import defined_abbreviations
from researchwiki.text.passages import PROSE
from researchwiki.text.words import STOP_WORDS, fold, stem
from researchwiki.verify.rules.lexicon import ORDINARY, ORDINARY_ENDINGS

_NAME = r"[A-Z][\w+]*(?:[-.&][\w+]+)*(?: [A-Z][\w+-]*){0,4}"
_INTRODUCED = re.compile(
    rf"\b[Ww]e (?:\w+ )?(?:propose|introduce|present|develop|release)d? (?:the )?({_NAME})(?: \((\w[\w-]+)\))?"
    rf"|\b(?:[Ww]e|[Oo]ur)\b[^.]{{0,100}}?\b(?:call|called|dub|dubbed|named|termed) (?:it |this )?\"?({_NAME})"
    rf"|\b[Oo]ur (?:proposed )?(?:method|model|approach|system|framework),? \(?({_NAME})"
)
_OPENING_PASSAGES = 120  # a paper names its own work in its abstract or introduction
_TITLE_NAME = re.compile(r"([^:]{2,40}):")
_MID_SENTENCE_WORD = re.compile(r"(?<=[a-z,] )[A-Za-z]{2,}")


@dataclass(frozen=True, eq=False)
class Vocabulary:
    own_names: tuple[str, ...] = ()
    abbreviations: Mapping[str, str] = field(default_factory=dict)
    lower_case: frozenset[str] = frozenset()  # stems that the paper mostly writes in lower case
    capitalised: frozenset[str] = frozenset()  # and those that it mostly does not

    @classmethod
    def of(cls, paper: Paper) -> "Vocabulary":
        prose = fold(" ".join(block.text for block in paper.document.blocks if block.kind in PROSE))
        abbreviations = defined_abbreviations(prose)
        balance: Counter[str] = Counter()
        for word, count in Counter(_MID_SENTENCE_WORD.findall(prose)).items():
            balance[stem(word)] += count if word.islower() else -count
        return cls(
            _own_names(paper, abbreviations),
            abbreviations,
            frozenset(word for word, lead in balance.items() if lead >= 0),
            frozenset(word for word, lead in balance.items() if lead < 0),
        )

    def is_ordinary(self, word: str) -> bool:
        """Whether a word is capitalised only because it opens a sentence."""
        key = stem(word)
        if word.lower() in STOP_WORDS or key in ORDINARY or key in self.lower_case:
            return True
        return key not in self.capitalised and word.endswith(ORDINARY_ENDINGS)


def _own_names(paper: Paper, abbreviations: Mapping[str, str]) -> tuple[str, ...]:
    title = fold(paper.title)
    names = [match[1]] if (match := _TITLE_NAME.match(title)) and len(match[1].split()) <= 3 else []
    for passage in paper.passages[:_OPENING_PASSAGES]:
        names += [name for match in _INTRODUCED.finditer(fold(passage.text)) for name in match.groups() if name]
    lower = {name.lower() for name in names}
    names += [short for short, long in abbreviations.items() if long.lower() in lower or _opens(title, long)]
    return tuple(dict.fromkeys(names))


def _opens(title: str, phrase: str) -> bool:
    return title.lower().replace("-", " ").startswith(phrase.lower().replace("-", " "))
