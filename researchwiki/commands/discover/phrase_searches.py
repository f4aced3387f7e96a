"""Searches made from the key phrases of the best papers so far. They need no model."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from researchwiki.commands.discover.leads import Lead
from researchwiki.commands.discover.relevance import Relevance, topic_words
from researchwiki.text.words import STOP_WORDS, content_words, fold, stem, word_set, words

_PAPERS = 25
_SHORTLIST = 40
_CLAUSE_END = re.compile(r"[^\w\s-]")
# Words of any abstract, which say nothing about its subject.
_EMPTY = frozenset(
    map(
        stem,
        word_set("""
            achieve address analysis approach art based beyond case challenge comprehensive current demonstrate
            effective efficient empirical enable enhance evaluate existing experiment experimental extensive framework
            high improve introduce leverage method new novel outperform paper perform present problem propose provide
            real recent remain require result show significant state study survey task two use work world
        """),
    )
)
_EVERYWHERE = frozenset(
    content_words("large language model LLM deep machine learning neural network AI artificial intelligence")
)

Stems = tuple[str, ...]


def phrase_queries(relevance: Relevance, best: Sequence[Lead], asked: Sequence[str]) -> Iterator[str]:
    """Each on words that no earlier search used, so that it finds papers that those could not."""
    topic, used = set(relevance.stems), set(content_words(" ".join(asked)))
    best = best[:_PAPERS]
    in_titles = Counter(word for lead in best for word in set(content_words(lead.paper.title)))
    anchors = sorted(topic_words(relevance.topic), key=lambda word: (stem(word) in _EVERYWHERE, -in_titles[stem(word)]))
    for stems, phrase in _key_phrases(relevance, best):
        if new := set(stems) - used - _EVERYWHERE:
            used |= new
            # A phrase that has no word of the topic may mean something else in another field.
            yield " ".join([f'"{phrase}"', *([] if (topic - _EVERYWHERE) & set(stems) else anchors[:1])])


def looser_queries(topic: str) -> list[str]:
    """For a topic that few papers name in full: any of its words, and then each run of two."""
    plain = topic_words(topic)
    pairs = [" ".join(plain[at : at + 2]) for at in range(len(plain) - 1)] if len(plain) > 2 else plain
    return [" OR ".join(plain), *pairs] if len(plain) > 1 else []


def _key_phrases(relevance: Relevance, best: Sequence[Lead]) -> list[tuple[Stems, str]]:
    """Those that several of the papers use, and best those in their titles."""
    spellings: dict[Stems, str] = {}
    papers: Counter[Stems] = Counter()
    weights: Counter[Stems] = Counter()
    for lead in best:
        in_title, in_text = dict(_phrases(lead.paper.title)), dict(_phrases(lead.text))
        spellings = in_text | spellings
        papers.update(in_text.keys())
        weights.update({stems: 3 if stems in in_title else 1 for stems in in_text})
    shared = [stems for stems, _ in weights.most_common() if papers[stems] > 1 or len(best) < 5]
    shortlist = [stems for stems in shared if set(stems) - set(relevance.stems) - _EVERYWHERE][:_SHORTLIST]
    nearness = dict(zip(shortlist, relevance.of_phrases([spellings[stems] for stems in shortlist]), strict=True))
    shortlist.sort(key=lambda stems: (-weights[stems] * nearness[stems], -len(stems)))
    return [(stems, spellings[stems]) for stems in shortlist]


def _phrases(text: str) -> Iterator[tuple[Stems, str]]:
    """Runs of two or three words that cross no punctuation and cut no hyphenated word."""
    for clause in _CLAUSE_END.split(fold(text)):
        tokens = clause.split()
        for start in range(len(tokens)):
            for end in range(start + 1, min(start + 3, len(tokens)) + 1):
                phrase = " ".join(tokens[start:end])
                parts = words(phrase)
                if 2 <= len(parts) <= 3 and all(map(_says_something, parts)):
                    yield tuple(map(stem, parts)), phrase.lower()


def _says_something(word: str) -> bool:
    return word.lower() not in STOP_WORDS and stem(word) not in _EMPTY and not word.isdigit()
