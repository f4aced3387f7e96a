"""A statement and its evidence, read so that one thing has one key on both sides."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from researchwiki.domain.document import CELL_SEPARATOR
from researchwiki.domain.record import Evidence
from researchwiki.text.words import stem, words
from researchwiki.verify.lexicon import SELF_WORDS
from researchwiki.verify.tokens import Token, Tokens, keys, name_key, tokenize
from researchwiki.verify.vocabulary import Vocabulary

_LONGEST_NAME = 8  # tokens
_SECTION_NUMBER = re.compile(r"^[A-Z]?[\d.]+ ")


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
        statement = tokenize(text, vocabulary)
        everything = " . ".join(part for item in evidence for part in (item.quote, *item.header, item.caption))
        quoted = tokenize(everything, vocabulary)
        statement = _join_names(statement, quoted, vocabulary.abbreviations)

        def read(part: str) -> Tokens:
            return _join_names(tokenize(part, vocabulary), statement, vocabulary.abbreviations)

        rows = []
        for item in evidence:
            if item.header:
                cells = item.quote.split(CELL_SEPARATOR)
                header = (*item.header, *[""] * len(cells))[: len(cells)]
                rows.append(Row(tuple(map(read, cells)), tuple(map(read, header)), read(item.caption)))
        prose = " . ".join(item.quote.rstrip(". ") for item in evidence if not item.header)
        sections = " . ".join(_SECTION_NUMBER.sub("", name) for item in evidence for name in item.section)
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


def _join_names(tokens: Tokens, other: Tokens, abbreviations: Mapping[str, str]) -> list[Token]:
    """Makes one token of each run that spells out a name of the other text, such as `Llama 2` for `Llama-2`."""
    present = {token.key for token in tokens}
    wanted = {token.key: token.text for token in other if token.kind == "name" and token.key not in present}
    if not wanted:
        return list(tokens)
    long_forms = {
        _spelling(long): name_key(short) for short, long in abbreviations.items() if name_key(short) in wanted
    }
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
            key = name_key(text) if name_key(text) in wanted else long_forms.get(_spelling(text))
            if key := key or acronyms.get(_initials(run)):
                token, length = Token("name", text, key, frozenset(keys(run))), len(run)
        joined.append(token)
        start += length
    return joined


def _runs(tokens: Tokens, start: int) -> list[Tokens]:
    """The stretches that begin at `start` and cross no punctuation, shortest first."""
    runs = []
    for end in range(start, min(start + _LONGEST_NAME, len(tokens))):
        if tokens[end].kind == "mark":
            break
        runs.append(tokens[start : end + 1])
    return runs


def _spelling(text: str) -> str:
    return "".join(map(stem, words(text)))


def _initials(run: Tokens) -> str:
    if len(run) < 3 or not (run[0].is_content and run[-1].is_content):
        return ""
    return "".join(token.lower[0] for token in run)
