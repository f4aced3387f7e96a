"""The watchlist's score for a paper, with its reasons in words."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from fnmatch import fnmatchcase
from functools import lru_cache

from slugify import slugify

from researchwiki.domain.source import Metadata, Pick
from researchwiki.settings.schema import Watchlist

WATCHED_POINTS = 50
KEYWORD_POINTS = 10
MOST_OCCURRENCES = 3
TITLE_WEIGHT = 2

# A phrase may run over a hyphen or a slash, and never over the punctuation that ends a clause.
_TOKEN = re.compile(r"[^\W_]+(?:\+\+|#)?|[,;:!?]|\.(?!\w)")
_ACCENT = re.compile("[\u0300-\u036f]")
_NOT_PLURAL = ("news", "bias", "alias", "atlas", "canvas", "lens", "gas")


@dataclass(frozen=True)
class Match:
    points: float
    reasons: tuple[str, ...]
    is_watched: bool = False  # by an author or a lab

    def pick(self, announced: date, age_days: float, half_life_days: float) -> Pick:
        score = self.points * 0.5 ** (age_days / half_life_days)
        # Significant digits, so that an old paper's score does not round to nothing.
        return Pick(score=float(f"{score:.5g}"), reasons=self.reasons, announced=announced)


class Ranker:
    """`terms` are the words of a search, which count as keywords do."""

    def __init__(self, watchlist: Watchlist, terms: Sequence[str] = ()) -> None:
        self._authors = [words for name in watchlist.authors if (words := _name_words(name))]
        self._labs = _phrases(watchlist.labs)
        self._keywords = _phrases([*watchlist.keywords, *watchlist.labs, *terms])
        self._excluded_categories = [entry.lower() for entry in watchlist.exclude]
        # What the reader searches for is not excluded from that search.
        searched = _normalise(" ".join(terms))
        excluded = _phrases(entry for entry in watchlist.exclude if not entry.endswith(".*"))
        self._excluded = [pattern for pattern in excluded.values() if not pattern.search(searched)]
        self._excluded_authors = [words for entry in watchlist.exclude if len(words := _name_words(entry)) > 1]

    def excludes(self, paper: Metadata) -> bool:
        """An entry may be a word or phrase, an author's full name, or a category."""
        if not self._excluded_categories:
            return False
        text, authors = _normalise(f"{paper.title}; {paper.abstract}"), map(_name_words, paper.authors)
        return (
            any(fnmatchcase(held.lower(), entry) for held in paper.categories for entry in self._excluded_categories)
            or any(pattern.search(text) for pattern in self._excluded)
            or any(_same_person(excluded, author) for author in authors for excluded in self._excluded_authors)
        )

    def match(self, paper: Metadata) -> Match:
        reasons = self._watched(paper)
        points = WATCHED_POINTS if reasons else 0
        title, abstract = _normalise(paper.title), _normalise(paper.abstract)
        keywords = []
        for keyword, pattern in self._keywords.items():
            in_title = min(len(pattern.findall(title)), MOST_OCCURRENCES)
            in_abstract = min(len(pattern.findall(abstract)), MOST_OCCURRENCES - in_title)
            if weight := TITLE_WEIGHT * in_title + in_abstract:
                keywords.append((weight, f'"{keyword}" in the {"title" if in_title else "abstract"}'))
        keywords.sort(key=lambda keyword: -keyword[0])
        points += KEYWORD_POINTS * sum(weight for weight, _ in keywords)
        return Match(points, (*reasons, *(reason for _, reason in keywords)), is_watched=bool(reasons))

    def _watched(self, paper: Metadata) -> list[str]:
        reasons = [
            f"its author {author}"
            for author in paper.authors
            if any(_same_person(watched, _name_words(author)) for watched in self._authors)
        ]
        places = {"affiliations": "; ".join(paper.affiliations), "comment": paper.comment or ""}
        for place, text in places.items():
            words = _normalise(text)
            reasons += [f'the lab "{lab}" in the {place}' for lab, found in self._labs.items() if found.search(words)]
        return reasons


def _phrases(entries: Iterable[str]) -> dict[str, re.Pattern[str]]:
    """A pattern for each entry, in which "multi-agent" is also "multi agent" and "multiagent"."""
    patterns = {}
    spellings = set()
    for entry in entries:
        words = _normalise(entry).strip(" .,;:!?").split()
        letters = "".join(words)
        if letters and letters not in spellings:
            spellings.add(letters)
            patterns[entry] = re.compile(" " + " ?".join(map(re.escape, words)) + "(?= )")
    return patterns


def _normalise(text: str) -> str:
    """Singular words in lower case with no accents, each with a space on both sides."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold()
    return f" {' '.join(map(_singular, _TOKEN.findall(plain)))} "


@lru_cache(maxsize=50_000)
def _singular(word: str) -> str:
    """One form for a noun and its plural. A stemmer would go too far: "agentic" is not "agent"."""
    if len(word) < 3 or word in _NOT_PLURAL:
        return word
    if word.endswith("es") and word[:-2] in _NOT_PLURAL:
        return word[:-2]
    if word.endswith(("ysis", "yses", "thesis", "theses")):
        return word[:-2]
    if word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    if word.endswith(("sse", "xe", "che", "she")):
        return word[:-1]
    return word[:-2] + "y" if word.endswith("ie") else word


def _name_words(name: str) -> list[str]:
    family, comma, given = name.partition(",")
    is_inverted = comma and given.strip(" .").lower() not in ("jr", "sr", "ii", "iii")
    return slugify(f"{given} {family}" if is_inverted else family).replace("-", " ").split()


def _same_person(watched: list[str], author: list[str]) -> bool:
    """Middle names may be missing on either side. An initial counts only where the watchlist itself gives one."""
    if "".join(watched) == "".join(author):
        return True
    if not author or watched[-1] != author[-1]:
        return False
    if len(watched) == 1:
        return True
    same_first = watched[0] in (author[0], author[0][0])
    middles = zip(watched[1:-1], author[1:-1], strict=False)
    return same_first and all(ours[0] == theirs[0] for ours, theirs in middles)
