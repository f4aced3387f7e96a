"""What happened to a work after it was first published: a new version, a journal, a withdrawal, a notice."""

import re
from datetime import date
from typing import Literal

from researchwiki.domain.base import Value

UpdateKind = Literal["version", "journal", "withdrawal", "retraction", "correction", "concern"]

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
_OF_AN_EARLIER_VERSION = re.compile(r"\b(?:v\d+|(?:earlier|previous|first|prior) version|previously)\b[^.;]*$", re.I)


class Place(Value):
    """Where a sentence or a table row stands in a snapshot."""

    snapshot: str
    block: str
    page: int | None = None


class ChangedResult(Value):
    """A sentence or table row whose numbers differ between two versions. All of its words are the paper's."""

    text: str  # as the new version has it, or the old one if it is gone
    values: tuple[tuple[str, str], ...] = ()  # each number before and after; none if it is gone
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
    for text, reach in ((comment or "", 1000), (abstract, 0)):
        found = _WITHDRAWAL.search(text[: reach + 100])
        if found and found.start() <= reach and not _OF_AN_EARLIER_VERSION.search(text[: found.start()]):
            return bool(reach) or not text.lower().startswith(("withdrawn ", "retracted ")) or " by " in text[:14]
    return False
