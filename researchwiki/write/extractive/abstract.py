"""The abstract or, where a source has none, its opening lines."""

from collections.abc import Sequence
from itertools import takewhile

from researchwiki.domain.draft import Paper, Passage
from researchwiki.text.sections import block_roles
from researchwiki.text.words import content_words, words

_LONGEST_ABSTRACT = 4_000  # characters; more means that the next heading was not found
_OPENING = 600
_SEARCHED = 80  # passages
_SHARED = 0.8  # of a sentence's words, by which it is one of the abstract's
_SUMMARY = 2  # sentences


def opening(paper: Paper) -> list[Passage]:
    prose = [passage for passage in paper.passages if passage.block.kind == "paragraph"] or list(paper.passages)
    roles = block_roles(paper.document.blocks)
    headed = [passage for passage in prose if roles[passage.block.id] == "abstract"]
    if abstract := (prose if paper.document.abstract_only else headed or _worded_as(paper.abstract, prose)):
        return _first(abstract, _LONGEST_ABSTRACT)
    # An unheaded abstract is one long paragraph, which is not cut.
    body = [passage for passage in prose if roles[passage.block.id] not in ("boilerplate", "references")] or prose
    blocks = {passage.block.id for passage in _first(body, _OPENING)}
    longest = _LONGEST_ABSTRACT if paper.document.page_count else _OPENING
    return _first(list(takewhile(lambda passage: passage.block.id in blocks, body)), longest)


def summary_of(sentences: Sequence[Passage], title: str) -> Sequence[Passage]:
    """For the index and the digest: two in a row, from the one that has most of the title's words."""
    wanted = set(content_words(title))
    starts = range(max(len(sentences) - _SUMMARY + 1, 1)) if sentences else ()
    start = max(starts, key=lambda place: len(wanted.intersection(content_words(sentences[place].text))), default=0)
    return sentences[start : start + _SUMMARY]


def _worded_as(abstract: str, prose: Sequence[Passage]) -> list[Passage]:
    """The first run of sentences that a catalogue's abstract has too."""
    known = {word.lower() for word in words(abstract)}
    found: list[Passage] = []
    for passage in prose[:_SEARCHED]:
        said = [word.lower() for word in words(passage.text)]
        is_known = sum(word in known for word in said) >= _SHARED * len(said) > 0
        if is_known or (found and passage.block is found[-1].block):
            found.append(passage)
        elif 2 * sum(len(other.text) for other in found) > len(abstract):
            break
        else:
            found = []
    return found if 2 * sum(len(other.text) for other in found) > len(abstract) else []


def _first(passages: Sequence[Passage], characters: int) -> list[Passage]:
    taken: list[Passage] = []
    for passage in passages:
        characters -= len(passage.text)
        if characters < 0 and taken:
            break
        taken.append(passage)
    return taken
