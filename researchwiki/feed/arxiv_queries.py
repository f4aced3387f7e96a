"""Builds arXiv's query syntax from settings and from what the user typed.

arXiv's operators have no precedence and bind to the right: `a ANDNOT b AND c` is `a ANDNOT (b AND c)`. So what was
typed is read here, and sent with brackets wherever two operators meet.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from researchwiki.errors import InvalidRequest
from researchwiki.feed.categories import category_names, unknown_categories

_TOKEN = re.compile(
    r"(?:(?P<field>ti|au|abs|co|jr|cat|rn|id|all|submittedDate|lastUpdatedDate):(?=[^\s)]))?"
    r'(?P<text>[()]|"[^"]*"|(?<=Date:)\[[^\]]*\]|[^\s()]+)'
)
_WORD = re.compile(r"\w+(?:[-.']\w+)*")
_QUOTES = str.maketrans("“”„’", '"""\'')
_OPERATORS = ("AND", "OR", "ANDNOT", "NOT")
# arXiv does not index these, so requiring one would find nothing.
_STOP_WORDS = {"a", "an", "and", "are", "as", "at", "by", "for", "in", "is", "of", "on", "or", "the", "to", "with"}


class _Operand(NamedTuple):
    query: str
    words: tuple[str, ...] = ()  # those that a hit should have
    is_compound: bool = False

    @property
    def bracketed(self) -> str:
        return f"({self.query})" if self.is_compound else self.query


@dataclass
class _Group:
    """A query, or a bracket in it. OR joins its two neighbours, and NOT leaves what follows out of the whole group."""

    searched_field: str | None = None  # as in `ti:(a OR b)`
    operators: list[str] = field(default_factory=list)  # since the last operand
    wanted: list[list[_Operand]] = field(default_factory=list)
    unwanted: list[_Operand] = field(default_factory=list)
    alternatives: list[_Operand] | None = None  # where an operand after OR goes

    def add(self, operand: _Operand | None) -> None:
        if operand is None:
            return
        is_alternative = "OR" in self.operators
        if {"NOT", "ANDNOT"}.intersection(self.operators):
            if is_alternative:
                raise InvalidRequest("arXiv cannot search for OR NOT.", "Write NOT alone to leave a word out.")
            self.alternatives = self.unwanted
        elif not is_alternative or self.alternatives is None:
            self.alternatives = []
            self.wanted.append(self.alternatives)
        self.alternatives.append(operand)
        self.operators = []

    def close(self) -> _Operand | None:
        if not self.wanted:
            if self.unwanted:
                raise InvalidRequest(
                    "arXiv cannot search only for what is left out.", 'Add a word to find, as in "agents NOT survey".'
                )
            return None
        wanted = _joined("AND", [_joined("OR", alternatives) for alternatives in self.wanted])
        if not self.unwanted:
            return wanted
        return _joined("ANDNOT", [wanted, _joined("OR", self.unwanted)._replace(words=())])


def category_query(categories: Sequence[str]) -> str:
    return " OR ".join(f"cat:{name}" for name in category_names(categories))


def text_query(text: str) -> str:
    """Every word, quoted phrase and field such as `au:` is required, unless OR or NOT says otherwise."""
    if not (query := _read(text)):
        raise InvalidRequest(f"The query {text!r} has no word to search for.", 'Try one like --query "tool use".')
    return query.query


def query_terms(text: str) -> list[str]:
    """The words and phrases that a query asks for with no field, which rank its hits."""
    return list(query.words) if (query := _read(text)) else []


def submitted_between(query: str, start: datetime, end: datetime) -> str:
    return f"({query}) AND submittedDate:[{start:%Y%m%d%H%M} TO {end:%Y%m%d%H%M}]"


def _read(text: str) -> _Operand | None:
    """A bracket that closes nothing is passed over, and one left open ends with the text."""
    groups = [_Group()]
    for named, token in _TOKEN.findall(" ".join(text.translate(_QUOTES).split())):
        searched_field = named or groups[-1].searched_field
        if token == "(":
            groups.append(_Group(searched_field))
        elif token == ")":
            if len(groups) > 1:
                groups[-2].add(groups.pop().close())
        elif token in _OPERATORS and not named:
            groups[-1].operators.append(token)
        else:
            groups[-1].add(_in_field(searched_field, token) if searched_field else _anywhere(token))
    while len(groups) > 1:
        groups[-2].add(groups.pop().close())
    return groups[0].close()


def _anywhere(token: str) -> _Operand | None:
    term = " ".join(_WORD.findall(token))
    if not term or (term.lower() in _STOP_WORDS and not token.startswith('"')):
        return None
    term = term.lower() if term in _OPERATORS else term
    return _Operand(f"all:{term}" if term.isalnum() else f'all:"{term}"', (term,))


def _in_field(name: str, token: str) -> _Operand | None:
    # A name with no dot may be a closed archive, whose papers can still be searched for.
    if name == "cat" and "." in token and "*" not in token:
        if mistake := unknown_categories([token.strip('"')]):
            raise InvalidRequest(mistake, "Correct the query.")
        token = category_names([token.strip('"')])[0]
    return None if token in _STOP_WORDS else _Operand(f"{name}:{token}")


def _joined(operator: str, operands: list[_Operand]) -> _Operand:
    if len(operands) == 1:
        return operands[0]
    words = tuple(word for operand in operands for word in operand.words)
    return _Operand(f" {operator} ".join(operand.bracketed for operand in operands), words, is_compound=True)
