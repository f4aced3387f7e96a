"""The JSON Schema of a writer's reply. What each field means is under `write.reply` in `config/prompts.yaml`.

`cites` comes first in every object, so that the model picks its evidence before it words the statement.
"""

from typing import get_args

from researchwiki.domain.draft import SPLITS, ClaimKind, Role, TermKind
from researchwiki.llm.schemas import CITES, TEXT, YES_OR_NO, list_of, object_of, one_of

MOST = {
    "problem": 1,
    "tldr": 2,
    "takeaway": 1,
    "impact": 6,
    "architecture": 5,
    "risk": 4,
    "results": 8,
    "terms": 30,
    "questions": 3,
}
_MOST_COMPARED = 4
MOST_ROWS = MOST["results"] * _MOST_COMPARED
KINDS = (*get_args(ClaimKind), "null_result", "cited_work")

_SENTENCE = object_of(cites=CITES, text=TEXT)
_BULLET = object_of(cites=CITES, label=TEXT, text=TEXT)
_FINDING = object_of(cites=CITES, label=TEXT, text=TEXT, kind=one_of(KINDS))
_ITEMS = {
    "problem": _SENTENCE,
    "tldr": _SENTENCE,
    "takeaway": object_of(cites=CITES, text=TEXT, kind=one_of(KINDS)),
    "impact": _FINDING,
    "architecture": _BULLET,
    "risk": _FINDING,
    "results": object_of(
        cites=CITES,
        dataset=TEXT,
        metric=TEXT,
        model=TEXT,
        split=one_of((*SPLITS, "unstated")),
        setting=TEXT,
        better=one_of(("higher", "lower", "neither")),
        rows=list_of(object_of(cell=TEXT, method=TEXT, origin=one_of(("own", "baseline", "copied"))), _MOST_COMPARED),
    ),
    "terms": object_of(
        cites=CITES,
        name=TEXT,
        kind=one_of(get_args(TermKind)),
        aliases=list_of(TEXT, 3),
        role=one_of(get_args(Role)),
        defined=YES_OR_NO,
    ),
    "questions": _SENTENCE,
}

REPLY_SCHEMA = object_of(**{part: list_of(item, MOST[part]) for part, item in _ITEMS.items()}, code_url=TEXT)
