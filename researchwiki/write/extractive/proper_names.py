"""Tells proper names from authors, symbols and units, and guesses what kind of thing each one names."""

import re
from collections import Counter

from researchwiki.domain.draft import TermKind
from researchwiki.text.words import word_set
from researchwiki.write.extractive import term_words
from researchwiki.write.extractive.mention_counts import Mentions, key_of

_COINED = re.compile(r"[A-Za-z][a-z]*(?:[A-Z]|-?\d)[\w.+@-]*|[A-Z][a-z]+-[A-Z][\w.-]*", re.ASCII)
_CAPITALISED = re.compile(r"[A-Z][\w.-]+(?: [A-Z][\w.-]+)*", re.ASCII)
_SYMBOL = re.compile(r"[A-Za-z]{1,2}|[a-z]\w{0,3}|[A-SU-Z]\d+|[AHV]\d{2,3}\w*|[A-Z]\d+[A-Z]|[A-Z]{2}-[a-z]+")
_VARIANT = re.compile(
    r"(?:-(?:based|like|style|level|specific|only|driven|\w{3,}ed|[\d.]+[bm])|base|large|small|xl)$", re.I
)
_KIND_NOUNS: dict[TermKind, frozenset[str]] = {
    "dataset": word_set("dataset datasets benchmark benchmarks corpus test dev validation leaderboard suite task"),
    "model": word_set("model models architecture encoder checkpoint family"),
    "method": word_set("algorithm method framework optimizer optimiser approach prompting retriever baseline library"),
    "metric": word_set("score scores metric"),
}
_MODEL_FAMILY = re.compile(
    r"GPT|BERT|.(?:LSTM|CNN|RNN)|\w\wLM\b|^(?i:llama|qwen|claude|gemini|gemma|mistral|deepseek|palm)|\d[Bb]\b"
)
_DATASET_NAME = re.compile(r"\wQA$|(?i:.bench)|.Eval$|.Arena|\d[Kk]$|.(?:Questions?|Corpus|Dataset|Challenge)$")
_LISTS_DATASETS = re.compile(r"\b(?:datasets|benchmarks)\b")


def is_coined(name: str) -> bool:
    """One word with a capital or a digit inside it, as no ordinary word has."""
    return bool(_COINED.fullmatch(name))


def is_name(key: str, uses: Mentions) -> bool:
    name = uses.spelling
    lower_case = sum(count for spelling, count in uses.spellings.items() if spelling.islower())
    return (
        bool(_CAPITALISED.fullmatch(name) or is_coined(name))
        and uses.spellings[name] > max(0 if is_coined(name) else 1, 3 * lower_case)
        and uses.complete > 0
        and not (_SYMBOL.fullmatch(name) or _VARIANT.search(name))
        and not any(word in term_words.NOT_NAMES for word in (key, key.split()[0]))
        and key not in term_words.VAGUE_HEADS
        and key not in term_words.TECHNICAL_HEADS - {"transformer"}
        and not (" " in name and any(is_coined(word) for word in name.split()))
        and not _is_citation_or_unit(uses)
    )


def is_cited(uses: Mentions) -> bool:
    """Whether a bracket follows the name anywhere, as one does when other people's work is first named."""
    return any(after in ("(", "[") for _, after in uses.neighbours)


def kind_of(name: str, *uses: Mentions) -> TermKind | None:
    """What the name's form and the words beside it suggest, if anything."""
    if key_of(name) in term_words.FIELDS:
        return "concept"
    if _DATASET_NAME.search(name):
        return "dataset"
    if _MODEL_FAMILY.search(name):
        return "model"
    neighbours = [pair for mentions in uses for pair in mentions.neighbours]
    votes: Counter[TermKind] = Counter()
    for before, after in neighbours:
        votes.update(kind for kind, nouns in _KIND_NOUNS.items() if after in nouns)
        votes["dataset"] += before == "on"
    if any(map(is_cited, uses)) and not name.istitle():
        listings = sum(bool(_LISTS_DATASETS.search(s.lowered)) for mentions in uses for s in mentions.sentences)
        votes["dataset"] += min(listings, 1) if 4 * listings >= len(neighbours) else 0
    kind, count = max(votes.items(), key=lambda vote: vote[1], default=(None, 0))
    needed = 1 if len(neighbours) < 6 and not name.istitle() else max(2, len(neighbours) / 12)
    return kind if count >= needed else None


def _is_citation_or_unit(uses: Mentions) -> bool:
    by_author = any(after in ("et", "&") for _, after in uses.neighbours)
    in_brackets_or_after_number = sum(before == "[" or before[:1].isdigit() for before, _ in uses.neighbours)
    return by_author or 2 * in_brackets_or_after_number > uses.count
