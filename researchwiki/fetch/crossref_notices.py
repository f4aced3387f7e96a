"""Where a published work stands at Crossref: its retractions, its corrections, and a preprint's journal version."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from researchwiki.domain.identifiers import parse_doi
from researchwiki.domain.likeness import is_same_work
from researchwiki.domain.source import Metadata
from researchwiki.domain.updates import UpdateKind
from researchwiki.fetch.catalogues import crossref_list, crossref_search, understood
from researchwiki.fetch.tools import Tools
from researchwiki.net.services import CROSSREF

DOIS_PER_REQUEST = 40

_NOTICES: dict[str, tuple[UpdateKind, str]] = {
    "retraction": ("retraction", "Retracted"),
    "withdrawal": ("retraction", "Withdrawn by its publisher"),
    "removal": ("retraction", "Removed by its publisher"),
    "reinstatement": ("reinstatement", "Reinstated"),
    "partial_retraction": ("correction", "Retracted in part"),
    "correction": ("correction", "Corrected"),
    "corrigendum": ("correction", "Corrected"),
    "erratum": ("correction", "Corrected"),
    "expression_of_concern": ("concern", "An expression of concern was issued"),
}


class Notice(NamedTuple):
    issued: str  # as much of an ISO date as is known
    kind: UpdateKind
    text: str
    doi: str | None


@dataclass(frozen=True)
class WorkStanding:
    notices: tuple[Notice, ...]  # oldest first
    journal_doi: str | None


def crossref_standings(dois: Sequence[str], tools: Tools) -> dict[str, WorkStanding]:
    """By DOI, in one request. A work that Crossref does not know is left out."""
    wanted = [doi for doi in dois if "," not in doi]  # a comma would end the filter
    if not wanted:
        return {}
    among = ",".join(f"doi:{doi}" for doi in wanted)
    reply = crossref_list({"filter": among, "rows": str(len(wanted))}, tools)
    with understood(CROSSREF):
        works = {work["DOI"].lower(): work for work in reply["message"]["items"]}
        return {doi: _standing(works[doi]) for doi in wanted if doi in works}


def journal_version(preprint: Metadata, tools: Tools) -> Metadata | None:
    """For a preprint whose authors never told arXiv. A copy on another preprint server has no journal's name."""
    found = crossref_search(preprint.title, tools)
    return next((work for work in found if work.doi and work.publication and is_same_work(preprint, work)), None)


def _standing(work: dict[str, Any]) -> WorkStanding:
    # The publisher and Retraction Watch may each report one event.
    notices = {
        (notice.kind, notice.doi): notice for entry in work.get("updated-by") or () if (notice := _notice(entry))
    }
    titles = work.get("title") or [""]
    if titles[0].startswith(("RETRACTED:", "RETRACTED ARTICLE:")) and all(kind != "retraction" for kind, _ in notices):
        notices["retraction", None] = Notice("", "retraction", "Retracted, as its title at the publisher says.", None)
    related = (work.get("relation") or {}).get("is-preprint-of") or ()
    journals = (parse_doi(entry["id"]) for entry in related if entry.get("id-type") == "doi")
    return WorkStanding(tuple(sorted(notices.values(), key=lambda notice: notice.issued)), next(journals, None))


def _notice(entry: dict[str, Any]) -> Notice | None:
    known = _NOTICES.get(entry["type"].lower().replace("-", "_").replace(" ", "_"))
    if not known:
        return None
    parts = ((entry.get("updated") or {}).get("date-parts") or [()])[0]
    issued = "-".join(f"{int(part):02}" for part in parts if part)
    text = f"{known[1]} ({issued})." if issued else f"{known[1]}."
    return Notice(issued, known[0], text, parse_doi(entry.get("DOI") or ""))
