"""What happened to a work after it was first published: a new version, a journal, a withdrawal, a notice."""

import re
from datetime import date
from typing import Literal

from researchwiki.domain.base import Value

UpdateKind = Literal["version", "journal", "withdrawal", "retraction", "correction", "concern", "reinstatement"]

_WORK = r"(?:paper|article|submission|manuscript|preprint|work|version|draft|report|note)"
# A withdrawal "from" a conference leaves the preprint standing.
_NOT_FROM_A_VENUE = r"(?! from (?!arxiv|the arxiv|public))"
_WITHDRAWAL = re.compile(
    rf"(?:^\W*(?:{_WORK} )?|\b(?:this|the) {_WORK} (?:has been|is|is being|was) (?:\w+ly )?)"
    rf"(?:withdrawn|retracted)\b{_NOT_FROM_A_VENUE}"
    rf"|\b(?:withdraw|withdrawing|(?:have|has) withdrawn|withdrawal of|retract) (?:this|the|our) {_WORK}\b"
    rf"{_NOT_FROM_A_VENUE}"
    rf"|\bwithdrawn by (?:the )?(?:arxiv|authors?)\b{_NOT_FROM_A_VENUE}",
    re.IGNORECASE,
)
_IN_PLACE_OF_ABSTRACT = re.compile(
    rf"(?:this |the )?{_WORK} (?:has been |is |was )?withdrawn\b{_NOT_FROM_A_VENUE}|withdrawn(?: by\b|\.|$)", re.I
)
_OF_AN_EARLIER_VERSION = re.compile(r"\b(?:v\d+ (?:of|was)|(?:earlier|previous|first|prior) version)\b[^.;]*$", re.I)


class Place(Value):
    """Where a sentence or a table row stands in a snapshot."""

    snapshot: str
    block: str
    page: int | None = None


class ChangedValue(Value):
    column: str = ""  # of a table
    before: str
    after: str


class ChangedResult(Value):
    """A sentence or table row whose numbers differ between two versions. All of its words are the paper's."""

    text: str  # the new sentence or the row's name; if it is gone, the old text
    values: tuple[ChangedValue, ...] = ()
    before: Place
    after: Place | None = None


class Update(Value):
    kind: UpdateKind
    day: date  # on which we learnt of it, in the workspace's time zone
    text: str
    doi: str | None = None  # of the journal's version, or of the notice
    results: tuple[ChangedResult, ...] = ()


def says_withdrawn(comment: str | None, abstract: str) -> bool:
    """arXiv has no flag for it. The authors say so in the comment, or in place of the abstract."""
    comment = (comment or "")[:1000]
    if _IN_PLACE_OF_ABSTRACT.match(abstract):
        return True
    return any(not _OF_AN_EARLIER_VERSION.search(comment, 0, found.start()) for found in _WITHDRAWAL.finditer(comment))
