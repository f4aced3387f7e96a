"""Builds arXiv's query syntax from settings and from what the user typed."""

import re
from collections.abc import Sequence
from datetime import datetime

from researchwiki.errors import ConfigError, InvalidRequest

_CATEGORY = re.compile(r"([a-z]+(?:-[a-z]+)?)(?:\.([a-z]+(?:-[a-z]+)?|\*))?")
_DIVIDED_ARCHIVES = ("astro-ph", "cond-mat", "cs", "econ", "eess", "math", "nlin", "physics", "q-bio", "q-fin", "stat")
_FIELD = re.compile(r"(?:^|[\s(])(?:ti|au|abs|co|jr|cat|rn|all|submittedDate):\S")
_TERM = re.compile(r'"([^"]*)"|(\S+)')
_WORD = re.compile(r"\w+(?:[-.']\w+)*")
_QUOTES = str.maketrans("“”„’", '"""\'')
_OPERATORS = ("AND", "OR", "ANDNOT")
# arXiv does not index these, so requiring one would find nothing.
_STOP_WORDS = {"a", "an", "and", "are", "as", "at", "by", "for", "in", "is", "of", "on", "or", "the", "to", "with"}


def category_names(categories: Sequence[str]) -> tuple[str, ...]:
    """As arXiv spells them: `CS.ai` is `cs.AI`, and `cs` is `cs.*`."""
    hint = "List arXiv categories, such as [cs.AI, stat.ML], under `feed.categories` in config/settings.yaml."
    if not categories:
        raise ConfigError("The feed follows no category.", hint)
    names = set()
    for category in categories:
        match = _CATEGORY.fullmatch(category.lower())
        if not match:
            raise ConfigError(f"{category!r} is not an arXiv category.", hint)
        archive, subject = match[1], match[2] or ("*" if match[1] in _DIVIDED_ARCHIVES else "")
        names.add(f"{archive}.{subject.upper() if len(subject) == 2 else subject}" if subject else archive)
    return tuple(sorted(names))


def category_query(categories: Sequence[str]) -> str:
    return " OR ".join(f"cat:{name}" for name in category_names(categories))


def text_query(text: str) -> str:
    """Every word and quoted phrase is required. Text with a field such as `au:` is arXiv's own syntax, and is kept."""
    text = " ".join(text.translate(_QUOTES).split())
    if _FIELD.search(text):
        return text
    parts: list[str] = []
    operator = "AND"
    for term in _terms(text):
        if term in _OPERATORS:
            operator = term
        else:
            parts += [operator, f"all:{term}" if term.isalnum() else f'all:"{term}"']
            operator = "AND"
    if not parts:
        raise InvalidRequest(f"The query {text!r} has no word to search for.", 'Try one like --query "tool use".')
    return " ".join(parts[1:])


def query_terms(text: str) -> list[str]:
    """The words and phrases of a plain query, which rank its hits."""
    if _FIELD.search(text):
        return []
    return [term for term in _terms(text.translate(_QUOTES)) if term not in _OPERATORS]


def submitted_between(query: str, start: datetime, end: datetime) -> str:
    return f"({query}) AND submittedDate:[{start:%Y%m%d%H%M} TO {end:%Y%m%d%H%M}]"


def _terms(text: str) -> list[str]:
    terms = []
    for phrase, bare in _TERM.findall(text):
        term = " ".join(_WORD.findall(phrase or bare))
        if bare in _OPERATORS:
            terms.append(bare)
        elif term and (phrase or term.lower() not in _STOP_WORDS):
            terms.append(term.lower() if term in _OPERATORS else term)
    return terms
