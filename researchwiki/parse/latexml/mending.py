"""Puts what the PDF prints in the place of what the converter marked as an error."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from researchwiki.parse.latexml.matching import Pairs, Token, Wanted
from researchwiki.parse.latexml.parts import ERROR
from researchwiki.parse.latexml.printed import Print, letters_of
from researchwiki.parse.pdf.characters import printable, tidy

_MOST_WORDS = 40
_BROKEN_WORD = re.compile(r"(?<=[a-z])-\n(?=[a-z])")


def mended(texts: Sequence[str], wanted: Wanted, pairs: Pairs, pdf: Print) -> list[str]:
    """An error's macro may have spilled its arguments, so all is replaced between the nearest words that agree."""
    agreed = [
        (token, word)
        for word, place in pairs.items()
        if pdf.of_word[word] and pdf.of_word[word] == wanted.of_word[token := wanted.word_at[place]]
    ]
    if not agreed:
        return list(texts)
    first, last = (-1, _line_end(agreed[0][1], -1, pdf)), (len(wanted.tokens), _line_end(agreed[-1][1], 1, pdf))
    changes: list[tuple[list[Token], str]] = []
    for (before, left), (after, right) in pairwise([first, *agreed, last]):
        tokens = wanted.tokens[before + 1 : after]
        if any(ERROR.match(token.text) for token in tokens):
            ours = wanted.letters[wanted.starts[before + 1] : wanted.starts[after]]
            changes += _changes(tokens, ours, range(left + 1, right), pdf)
    result = list(texts)
    for tokens, words in reversed(changes):
        cell, start, end = tokens[0].cell, tokens[0].start, tokens[-1].start + len(tokens[-1].text)
        result[cell] = result[cell][:start] + f" {words} " * bool(words) + result[cell][end:]
    return [re.sub(" {2,}", " ", text).strip() for text in result]


def _changes(tokens: list[Token], ours: str, words: range, pdf: Print) -> Iterator[tuple[list[Token], str]]:
    printed = [tidy(printable(pdf.words[word].text)) for word in words[: _MOST_WORDS + 1]]
    cells = [
        [token for token in tokens if token.cell == cell] for cell in dict.fromkeys(token.cell for token in tokens)
    ]
    signs = (text for text in printed if not letters_of(text))
    has_all = ours == "".join(pdf.of_word[word] for word in words[: _MOST_WORDS + 1])
    if has_all and all(any(text in token.text for token in tokens) for text in signs):  # it printed nothing
        yield from (([token], "") for token in tokens if ERROR.match(token.text))
    elif len(words) > _MOST_WORDS or len({pdf.words[word].page for word in words}) > 1:
        return
    elif len(cells) == 1:
        breaks = ("\n" if word and not pdf.follows_on_line(word - 1, word) else " " for word in words)
        text = "".join(space + text for space, text in zip(breaks, printed, strict=True))
        yield tokens, " ".join(_BROKEN_WORD.sub("", text).split())
    elif len(cells) == len(words):
        yield from zip(cells, printed, strict=True)


def _line_end(word: int, step: int, pdf: Print) -> int:
    """The first word beyond those that are free on a word's line."""
    while 0 <= word + step < len(pdf.words) and not pdf.claimed[word + step]:
        if not pdf.follows_on_line(*sorted((word, word + step))):
            break
        word += step
    return word + step
