"""Reads a query: what it is about, and what else the wiki calls those things."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from researchwiki.search.cache import SearchCache
from researchwiki.search.index_terms import is_cjk_character, terms_of
from researchwiki.text.words import CJK

MOST_CHARACTERS = 2_000
MOST_TERMS = 48

_LONGEST_NAME = 6  # terms
_MOST_ALIASES = 6
_LONGEST_TOPIC = 4  # terms
_WIKI = r"(?:my|the|this|our) (?:wiki|vault|notes|papers|sources|library|literature)"
_TOPIC_FRAME = re.compile(
    r"(?:what (?:do|did|have) (?:i|we|you) (?:have|know|got|read|saved?|collected)"
    rf"|what(?:'s| is| does| do) (?:in )?{_WIKI}(?: say| have| know)?|what(?:'s| is) (?:there|known)"
    r"|(?:do (?:i|we|you) have |is there |are there |find |show |list |give )?(?:me )?(?:any |all |my |the )*"
    r"(?:anything|everything|papers?|sources?|notes|work|articles?)|tell me) (?:on|about|regarding) (?=\S)",
    re.IGNORECASE,
)
_ASKS = re.compile(
    r"(?:how|what|which|who|whom|whose|when|where|why|is|are|was|were|do|does|did|can|has|have|by how)\b|.*[?？]$",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?<=[\w,] )[A-Z][A-Za-z\d]{2,}")
# Words with which people ask about a paper, and which the passage that answers need not hold.
_ASKING_WORDS = frozenset(
    terms_of("""
    paper papers author authors work study use used using many kind kinds type types sort propose proposed exactly
    get got obtain make consider report describe mention say tell explain need know called specific particular
""")
)


@dataclass(frozen=True)
class ParsedQuestion:
    text: str  # without "what do I have on"
    is_topic: bool  # it asks which sources there are, and not for a fact
    asks: bool  # it is worded as a question
    terms: dict[str, float]  # each with how much it matters, from 0 to 1
    names: dict[str, str]  # words that are typed with a capital inside a question, each with its term
    pairs: list[str]  # of neighbouring terms
    aliases: dict[str, list[str]]  # for a term that is part of a concept's name, the concept's other names
    concepts: list[int]
    is_cut: bool


def is_question(text: str) -> bool:
    return not _TOPIC_FRAME.match(text) and bool(_ASKS.match(text[:MOST_CHARACTERS]))


def read_question(text: str, cache: SearchCache, is_known: Callable[[str], bool]) -> ParsedQuestion:
    """`is_known` says whether a concept's name may be used."""
    frame = _TOPIC_FRAME.match(text)
    subject = (text[frame.end() :].rstrip("?？ ") if frame else text)[:MOST_CHARACTERS]
    found = terms_of(subject)
    # The last character of a run is there for queries of one character, and adds nothing to the pair before it.
    found = [t for before, t in pairwise(["", *found]) if not (is_cjk_character(t) and _ends_pair(before, t))]
    terms = list(dict.fromkeys(found))
    kept = terms[:MOST_TERMS]
    asks = is_question(text)
    aliases, concepts = _aliases(found[: 2 * MOST_TERMS], cache, is_known)
    pairs = (f"{first} {second}" for first, second in pairwise(found) if first in kept and second in kept)
    names = _NAME.findall(subject) if asks and not subject.isupper() and not subject.istitle() else []
    return ParsedQuestion(
        text=subject,
        is_topic=bool(frame) or (not asks and len(terms) <= _LONGEST_TOPIC),
        asks=asks,
        terms={term: 0.2 if asks and term in _ASKING_WORDS else 1.0 for term in kept},
        names={word: term for word in names for term in terms_of(word)[:1] if term in kept},
        pairs=list(dict.fromkeys(pairs))[:MOST_TERMS],
        aliases=aliases,
        concepts=concepts,
        is_cut=len(text) > MOST_CHARACTERS or len(terms) > MOST_TERMS,
    )


def _ends_pair(before: str, character: str) -> bool:
    return bool(re.fullmatch(f"[{CJK}]{character}", before))


def _aliases(
    terms: list[str], cache: SearchCache, is_known: Callable[[str], bool]
) -> tuple[dict[str, list[str]], list[int]]:
    runs = {" ".join(terms[at : at + size]) for at in range(len(terms)) for size in range(1, _LONGEST_NAME + 1)}
    named = cache.rows(
        "SELECT name, owner FROM names WHERE kind = 'concept' AND name IN (SELECT value FROM json_each(?)) "
        "ORDER BY length(name) DESC, name",
        json.dumps(sorted(runs)),
    )
    aliases: dict[str, list[str]] = {}
    concepts = []
    for name, owner in named:
        if aliases.keys() & name.split() or not is_known(name):
            continue
        concepts.append(owner)
        others = cache.column("SELECT name FROM names WHERE owner = ? AND name != ? ORDER BY name", owner, name)
        # A name that is part of this one would make a match of part count for the whole.
        others = [other for other in others if not {*other.split()} <= {*name.split()} and is_known(other)]
        aliases |= dict.fromkeys(name.split(), others[:_MOST_ALIASES])
    return aliases, concepts
