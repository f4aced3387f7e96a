"""What stands near a token, within its clause or sentence."""

from collections.abc import Iterator
from itertools import islice

from researchwiki.text.words import word_set
from researchwiki.verify.rules.word_tokens import Token, Tokens

SENTENCE_ENDS = word_set(". ; ! ? |")
CLAUSE_ENDS = SENTENCE_ENDS | word_set(
    ", : — ( ) but while whereas because although though since so yet rather instead"
)


def walk(tokens: Tokens, place: int, step: int, ends: frozenset[str] = CLAUSE_ENDS) -> Iterator[Token]:
    """The tokens after (`step` 1) or before (-1) a place, nearest first, up to one of `ends`."""
    place += step
    while 0 <= place < len(tokens) and tokens[place].lower not in ends:
        yield tokens[place]
        place += step


def nearest(tokens: Tokens, place: int, step: int, count: int, ends: frozenset[str] = CLAUSE_ENDS) -> list[str]:
    """The keys of the nearest content tokens on one side."""
    return list(islice((token.key for token in walk(tokens, place, step, ends) if token.is_content), count))


def around(tokens: Tokens, place: int, count: int, ends: frozenset[str] = CLAUSE_ENDS) -> set[str]:
    return {*nearest(tokens, place, -1, count, ends), *nearest(tokens, place, 1, count, ends)}


def word_at(tokens: Tokens, place: int) -> str:
    """The token at a place in lower case, or nothing outside the text."""
    return tokens[place].lower if 0 <= place < len(tokens) else ""
