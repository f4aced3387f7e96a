"""The part of a long passage that bears most on a question."""

import re

from researchwiki.search.index_terms import terms_of

# The sentence splitter takes longer to load than a query may. A missed end only makes an excerpt longer.
_SENTENCE = re.compile(
    r"\S.*?(?:(?<!\bal)(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)(?<!\bFig)(?<!\b[A-Z])[.?!](?= [A-Z“(\[]|$)|[。！？]|$)"
)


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
