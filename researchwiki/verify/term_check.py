"""Checks that a term is the paper's own name for something, and finds where it is used."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import chain

from researchwiki.domain.draft import DraftTerm, Paper
from researchwiki.domain.record import Evidence, Term
from researchwiki.text.abbreviations import parted
from researchwiki.text.words import words
from researchwiki.verify.details import one_line, spaced_stems

MAX_NAME_LENGTH = 100
_BEFORE_A_VERSION = re.compile(r"(?<=[^\W\d_])(?=\d)")


class TermFinder:
    def __init__(self, paper: Paper) -> None:
        self._paper = paper
        self._stems = cache(_form)

    def term(self, drafted: DraftTerm, evidence: Sequence[Evidence]) -> Term | None:
        """Under the first of its names that the paper uses."""
        given = dict.fromkeys(part for name in (drafted.name, *drafted.aliases) for part in parted(one_line(name)))
        names = [name for name in given if self._occurs(name, evidence)]
        if not names:
            return None
        forms = [_form(name) for name in names]
        naming = tuple(item for item in evidence if any(form in _stems_shown(item) for form in forms))
        # The name is the paper's own even where the writer points at the wrong passage, so code finds its first use.
        checked = {"name": names[0], "aliases": tuple(names[1:]), "defined": drafted.defined and bool(naming)}
        return Term(**(dict(drafted) | checked), evidence=naming or self._first_use(forms))

    def _occurs(self, name: str, evidence: Sequence[Evidence]) -> bool:
        if len(name) > MAX_NAME_LENGTH or not words(name):
            return False
        form = _form(name)
        blocks = (block.text for block in self._paper.document.blocks if block.kind != "reference")
        # The cited passages come first, so that the rest of the paper is seldom read.
        texts = chain((item.quote for item in evidence), (self._paper.title,), blocks)
        return any(form in self._stems(text) for text in texts)

    def _first_use(self, forms: Sequence[str]) -> tuple[Evidence, ...]:
        for passage in self._paper.passages:
            if any(form in self._stems(passage.text) for form in forms):
                return (Evidence.of(passage),)
        return ()


def _form(text: str) -> str:
    """In which "Llama 2" is found in "Llama2-7B"."""
    return spaced_stems(_BEFORE_A_VERSION.sub(" ", text))


def _stems_shown(item: Evidence) -> str:
    return "|".join(map(_form, (item.quote, *item.header, item.caption)))
