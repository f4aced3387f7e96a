"""Works in the Citation Style Language's JSON, which Zotero exports and Crossref's replies resemble."""

import re
from collections.abc import Sequence
from typing import Any

from researchwiki.domain.entry_types import BETWEEN_EDITORS, CSL_OF_FIELD, NAMES, csl_reference
from researchwiki.domain.identifiers import find_arxiv_id, is_web_url, parse_arxiv_id, parse_doi
from researchwiki.domain.names import OTHERS, PersonName, spelt_out
from researchwiki.domain.source import Metadata
from researchwiki.parse.fields import distinct, name_parts, published_date, without_markup
from researchwiki.parse.latex import plain_field


def csl_metadata(item: dict[str, Any]) -> Metadata:
    fields = {name.lower(): value for name, value in item.items()}

    def text(name: str) -> str:
        value = fields.get(name) or ""
        plain = without_markup if name == "abstract" else plain_field  # a page can set an abstract's maths
        return plain(str(value[0] if isinstance(value, list) else value))

    notes = str(fields.get("note") or "").splitlines()  # Zotero's "Extra", with a field on each line
    noted_keys = [line.partition(":")[2].strip() for line in notes if line.lower().startswith("citation key:")]
    keywords = fields.get("keyword") or ()
    details = {variable: text(variable.lower()) for variable in CSL_OF_FIELD.values() if variable not in ("", "editor")}
    details["issue"] = details["issue"] or text("number")
    work = Metadata(
        reference=csl_reference(text("type").lower(), details),
        title=text("title"),
        abstract=text("abstract"),
        published_date=_date(fields.get("issued") or fields.get("published") or ""),
        publication=text("container-title") or None,
        citation_key=text("citation-key")
        or next(iter(noted_keys), "")
        or (None if "/" in text("id") else text("id"))
        or None,
        tags=distinct(re.split("[,;]", keywords) if isinstance(keywords, str) else map(str, keywords)),
    )
    work = credited(work, *([_name(name) for name in fields.get(role) or ()] for role in ("author", "editor")))
    return identified(work, doi=text("doi"), url=text("url"), mentions=(text("number"), *notes))


def credited(work: Metadata, authors: Sequence[PersonName], editors: Sequence[PersonName]) -> Metadata:
    """With its people. The reference remembers how a name divides, where that cannot be told from the name."""

    def shown(names: Sequence[PersonName]) -> tuple[str, ...]:
        return tuple(str(name) for name in names if str(name) and name != OTHERS)

    if reference := work.reference:
        listed = (*authors, *(name for name in editors if name != OTHERS))
        people = {"editor": BETWEEN_EDITORS.join(shown(editors)), NAMES: spelt_out(listed)}
        reference = reference.replace(fields=(*(field for field in people.items() if field[1]), *reference.fields))
    return work.replace(authors=shown(authors) or shown(editors), reference=reference)


def identified(work: Metadata, *, doi: str, url: str, mentions: Sequence[str]) -> Metadata:
    """With the identifiers that a reference gives, wherever it keeps them. arXiv's own DOI is an arXiv id."""
    # A note may cite other papers, so an id counts only where a field begins with it, and a DOI where it is the field.
    openings = (text[:60] for text in (*mentions, work.publication or "") if re.match(r"arxiv|corr|abs/", text, re.I))
    links = (doi, *doi.split(), url, *(text.removesuffix(" [doi]") for text in mentions if ":" in text or "/" in text))
    paper = next(filter(None, (*map(parse_arxiv_id, links), *map(find_arxiv_id, openings))), None)
    dois = (parse_doi(text) for text in links if not parse_arxiv_id(text))
    is_preprint = (work.publication or "").lower().startswith("arxiv")
    return work.replace(
        doi=next(filter(None, dois), None),
        arxiv_id=paper.id if paper else None,
        source_url=url if is_web_url(url) else None,
        publication=None if is_preprint else work.publication,
    )


def _name(name: Any) -> PersonName:
    if isinstance(name, str):
        return name_parts(name)

    def joined(*parts: str) -> str:
        return without_markup(" ".join(str(name.get(part) or "") for part in parts))

    family = joined("dropping-particle", "non-dropping-particle", "family") or joined("literal", "name")
    family, given = re.sub(r"(?<=\w['’-]) ", "", family), joined("given")
    if "," in given:  # Zotero has no field for `Jr.`
        return name_parts(f"{family}, {given}")
    return PersonName(family, given, joined("suffix")) if family else PersonName(given)


def _date(value: Any) -> str | None:
    if isinstance(value, dict):
        parts = (value.get("date-parts") or [()])[0]
        value = "-".join(map(str, filter(None, parts))) or value.get("raw") or value.get("literal") or ""
    return published_date(str(value))
