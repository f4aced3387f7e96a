"""The part of a long passage that bears most on a question."""

import re
from collections.abc import Sequence

from researchwiki.search.index_terms import terms_of

ANSWER_LENGTH = 500  # characters

# The sentence splitter takes longer to load than a query may. A missed end only makes an excerpt longer.
_SENTENCE = re.compile(
    r"\S.*?(?:(?<!\bal)(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)(?<!\bFig)(?<!\b[A-Z])[.?!](?= [A-Z“(\[]|$)|[。！？]|$)"
)
# A number that is no year, no part of a name and points at no table, section or reference.
_FIGURE = re.compile(r"(?<![\w\[.,-])(?<!Table )(?<!Figure )(?<!Section )(?<!Fig\. )(?!(?:19|20)\d\d[a-z]?\b)\d")


def figures_in(text: str) -> int:
    return len(_FIGURE.findall(text))


def parts_of(text: str) -> tuple[str, list[str]]:
    """A table's header and rows. Or no header, and each sentence with the space that follows it."""
    if "\n" in text:
        header, *rows = text.split("\n")
        return header or " ", rows
    starts = [found.start() for found in _SENTENCE.finditer(text)]
    return "", [text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False)]


def joined(header: str, parts: Sequence[str]) -> str:
    return "\n".join([header, *parts]) if header else "".join(parts).rstrip()


def excerpt(text: str, query: str, length: int) -> str:
    """A run of whole sentences of about this length. A table, which has line breaks, stays whole."""
    if len(text) <= length or "\n" in text:
        return text
    wanted = set(terms_of(query))
    sentences = [(found.span(), wanted.intersection(terms_of(found[0]))) for found in _SENTENCE.finditer(text)]
    runs = []
    for first, ((start, _), opening) in enumerate(sentences):
        run = [sentences[first], *(later for later in sentences[first + 1 :] if later[0][1] - start <= length)]
        held = {term for _, terms in run for term in terms}
        runs.append((len(held), len(opening), -start, run[-1][0][1]))
    _, _, start, end = max(runs)
    return text[-start:end]
