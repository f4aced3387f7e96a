"""A statement and its evidence, read so that one thing has one key on both sides."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from researchwiki.domain.document import CELL_SEPARATOR
from researchwiki.domain.record import Evidence
from researchwiki.text.words import fold, stem, words
from researchwiki.verify.rules.lexicon import SELF_WORDS
from researchwiki.verify.rules.vocabulary import Vocabulary
from researchwiki.verify.rules.word_tokens import FULL_STOP, Token, Tokens, keys, name_key, tokenize

_LONGEST_NAME = 8  # tokens
_SECTION_NUMBER = re.compile(r"^[A-Z]?[\d.]+ ")
# An ablation is named by a minus sign: `-planner` anywhere, or `- Planner` at the start of a cell.
_MINUS = re.compile(r'(?<![^\s("])-(?=[A-Za-z]{2})')
_MINUS_IN_CELL = re.compile(r"^\(?-\)? (?=[A-Za-z]{2})")


@dataclass(frozen=True)
class Row:
    cells: tuple[Tokens, ...]
    header: tuple[Tokens, ...]
    caption: Tokens


@dataclass(frozen=True)
class Case:
    statement: Tokens
    prose: Tokens  # the cited sentences, one after the other
    rows: tuple[Row, ...]
    sections: Tokens
    vocabulary: Vocabulary

    @classmethod
    def read(cls, text: str, evidence: Sequence[Evidence], vocabulary: Vocabulary) -> "Case":
        statement = tokenize(_spell_minus(text), vocabulary)
        parts = (part for item in evidence for part in (*_cells(item), *item.header, item.caption))
        quoted = [token for part in parts for token in (*tokenize(_spell_minus(part), vocabulary), FULL_STOP)]
        statement = _join_names(statement, quoted, vocabulary)

        @cache
        def read(part: str) -> Tokens:
            return _join_names(tokenize(_spell_minus(part), vocabulary), statement, vocabulary)

        rows = []
        for item in evidence:
            if item.header:
                cells = _cells(item)
                header = (*item.header, *[""] * len(cells))[: len(cells)]
                rows.append(Row(tuple(map(read, cells)), tuple(map(read, header)), read(item.caption)))
        prose = " . ".join(item.quote.rstrip(". ") for item in evidence if not item.header)
        # A table with a caption floats, so the heading above it may be about something else.
        headings = (name for item in evidence if not item.caption for name in item.section)
        sections = " . ".join(_SECTION_NUMBER.sub("", name) for name in headings)
        return cls(statement, read(prose), tuple(rows), read(sections), vocabulary)

    @cached_property
    def tabular(self) -> Tokens:
        """All that the cited rows show: cells, headers and captions."""
        return [token for row in self.rows for part in (*row.cells, *row.header, row.caption) for token in part]

    @cached_property
    def statement_keys(self) -> set[str]:
        return keys(self.statement)

    @cached_property
    def evidence_keys(self) -> set[str]:
        return keys([*self.prose, *self.tabular, *self.sections])

    @cached_property
    def own_keys(self) -> set[str]:
        names = self.vocabulary.own_names
        tokens = (token for name in names for token in tokenize(name, self.vocabulary) if token.kind == "name")
        return {*map(name_key, names), *(token.key for token in tokens)}

    def is_self(self, token: Token) -> bool:
        """Whether a token stands for the paper's authors or their own work."""
        return token.lower in SELF_WORDS or (token.kind == "name" and token.key in self.own_keys)


def _cells(item: Evidence) -> list[str]:
    """The cells of a row, or a sentence as one cell."""
    if not item.header:
        return [item.quote]
    return [_MINUS_IN_CELL.sub("-", fold(cell)) for cell in item.quote.split(CELL_SEPARATOR)]


def _spell_minus(text: str) -> str:
    return _MINUS.sub("minus ", fold(text))


def _join_names(tokens: Tokens, other: Tokens, vocabulary: Vocabulary) -> list[Token]:
    """Makes one token of each run that spells out a name of the other text, such as `Llama 2` for `Llama-2`."""
    if all(token.kind in ("number", "mark") for token in tokens):
        return list(tokens)
    present = {token.key for token in tokens}
    wanted = {token.key: token.text for token in other if token.kind == "name" and token.key not in present}
    if not wanted:
        return list(tokens)
    long_forms = {spelling: key for key, spelling in _long_forms(vocabulary) if key in wanted}
    acronyms = {text.removesuffix("s").lower(): key for key, text in wanted.items() if text[:3].isupper()}
    other_text = " ".join(token.lower for token in other)
    joined: list[Token] = []
    start = 0
    while start < len(tokens):
        token, length = tokens[start], 1
        for run in _runs(tokens, start):
            text = " ".join(part.text for part in run)
            if len(run) > 1 and text.lower() in other_text:
                continue  # both texts spell it out
            key: str | None = name_key(text)
            if key not in wanted:
                key = long_forms.get(_spelling(text)) if long_forms else None
            if key := key or acronyms.get(_initials(run)):
                token, length = Token("name", text, key, frozenset(keys(run))), len(run)
        joined.append(token)
        start += length
    return joined


@lru_cache(maxsize=8)
def _long_forms(vocabulary: Vocabulary) -> list[tuple[str, str]]:
    return [(name_key(short), _spelling(long)) for short, long in vocabulary.abbreviations.items()]


def _runs(tokens: Tokens, start: int) -> list[Tokens]:
    """The stretches that begin at `start` and cross no punctuation, shortest first."""
    runs = []
    for end in range(start, min(start + _LONGEST_NAME, len(tokens))):
        if tokens[end].kind == "mark":
            break
        runs.append(tokens[start : end + 1])
    return runs


@lru_cache(maxsize=4096)
def _spelling(text: str) -> str:
    return "".join(map(stem, words(text)))


def _initials(run: Tokens) -> str:
    if len(run) < 3 or not (run[0].is_content and run[-1].is_content):
        return ""
    return "".join(token.lower[0] for token in run)
