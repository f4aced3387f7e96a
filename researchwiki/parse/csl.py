"""Works in the Citation Style Language's JSON, which Zotero exports and Crossref's replies resemble."""

import re
from typing import Any

from researchwiki.domain.entry_types import BETWEEN_EDITORS, CSL_OF_FIELD, csl_reference
from researchwiki.domain.identifiers import find_arxiv_id, is_web_url, parse_arxiv_id, parse_doi
from researchwiki.domain.source import Metadata
from researchwiki.parse.fields import distinct, person, published_date, without_markup


def csl_metadata(item: dict[str, Any]) -> Metadata:
    fields = {name.lower(): value for name, value in item.items()}

    def text(name: str) -> str:
        value = fields.get(name) or ""
        return without_markup(str(value[0] if isinstance(value, list) else value))

    keywords = fields.get("keyword") or ()
    details = {variable: text(variable.lower()) for variable in CSL_OF_FIELD.values() if variable}
    details["editor"] = BETWEEN_EDITORS.join(distinct(map(_name, fields.get("editor") or ())))
    details["issue"] = details["issue"] or text("number")
    work = Metadata(
        reference=csl_reference(text("type").lower(), details),
        title=text("title"),
        authors=distinct(map(_name, fields.get("author") or fields.get("editor") or ())),
        abstract=text("abstract"),
        published_date=_date(fields.get("issued") or fields.get("published") or ""),
        publication=text("container-title") or None,
        citation_key=text("citation-key") or (None if "/" in text("id") else text("id")) or None,
        tags=distinct(re.split("[,;]", keywords) if isinstance(keywords, str) else map(str, keywords)),
    )
    return identified(work, doi=text("doi"), url=text("url"), mentions=(text("number"), text("note")))


def identified(work: Metadata, *, doi: str, url: str, mentions: tuple[str, ...]) -> Metadata:
    """With the identifiers that a reference gives, wherever it keeps them. arXiv's own DOI is an arXiv id."""
    # A note may cite other papers, so an id counts only where a field begins with it.
    openings = (text[:60] for text in (*mentions, work.publication or "") if re.match(r"arxiv|corr|abs/", text, re.I))
    paper = parse_arxiv_id(doi) or parse_arxiv_id(url) or next(filter(None, map(find_arxiv_id, openings)), None)
    dois = (parse_doi(text) for text in (doi, url) if not parse_arxiv_id(text))
    is_preprint = (work.publication or "").lower().startswith("arxiv")
    return work.replace(
        doi=next(filter(None, dois), None),
        arxiv_id=paper.id if paper else None,
        source_url=url if is_web_url(url) else None,
        publication=None if is_preprint else work.publication,
    )


def _name(name: Any) -> str:
    if isinstance(name, str):
        return person(name)
    parts = ("given", "dropping-particle", "non-dropping-particle", "family", "literal", "name")
    return " ".join(str(name.get(part) or "") for part in parts)


def _date(value: Any) -> str | None:
    if isinstance(value, dict):
        parts = (value.get("date-parts") or [()])[0]
        value = "-".join(map(str, filter(None, parts))) or value.get("raw") or value.get("literal") or ""
    return published_date(str(value))
