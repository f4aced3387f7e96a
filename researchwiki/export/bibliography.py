"""BibTeX and CSL-JSON. Both go by the index, so a correction typed there is exported."""

import json
import re
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

from researchwiki.domain.entry_types import BETWEEN_EDITORS, CSL_OF_BIBTEX, CSL_OF_FIELD, CSL_SUBTYPES, NAMES
from researchwiki.domain.identifiers import is_web_url
from researchwiki.domain.names import OTHERS, PersonName, read_spelt_out, split_name
from researchwiki.export.citation_keys import citation_keys
from researchwiki.export.entry import IndexEntry
from researchwiki.store.catalog import Catalog
from researchwiki.store.entry_table import entry_json
from researchwiki.text.plain import one_line

Kind = Literal["preprint", "conference", "journal", "web", "other"]

_BIBTEX_TYPES = {"conference": "inproceedings", "journal": "article"}
_CSL_TYPES = {"preprint": "article", "conference": "paper-conference", "journal": "article-journal", "web": "webpage"}
_VENUE_FIELDS = {"article-journal": "journal", "periodical": "journal", "webpage": "organization"}  # by CSL type
_MEETING = re.compile(r"conference|proceedings of the \d|workshop|symposium|meeting", re.IGNORECASE)
_DATE = re.compile(r"(\d{4})(?:-(0[1-9]|1[0-2])(?:-(\d\d))?)?")
_LATEX = {
    **{sign: f"\\{sign}" for sign in "&%$#_"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    # BibTeX counts a brace even after a backslash.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
}
_PAIRED_BRACES = re.compile(r"\\textbraceleft\{\}((?:(?!\\textbrace).)*)\\textbraceright\{\}")
_SYMBOL = (
    r"\\(?i:alpha|beta|gamma|delta|(?:var)?epsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|(?:var)?phi|chi"
    r"|psi|omega|ell|infty|times|log|sqrt|math(?:bb|bf|cal|rm|sf)|text(?:bf|it|tt)?)(?![a-zA-Z])"
)
_ATOM = rf"[a-zA-Z\d_+=(),./* -]|\^(?!\^)|{_SYMBOL}"
# arXiv's titles hold maths such as `$\tau$-bench`. It stays maths if it can do nothing but print.
_MATHS = re.compile(rf"(\$(?! )(?:{_ATOM}|\{{(?:{_ATOM})*\}}){{1,60}}(?<! )\$(?!\d))")
_POWER = re.compile(r"(?<=\w)\\textasciicircum\{\}(-?\d+\+?)")
_FORMULA_INDEX = re.compile(r"(?<=[A-Z])\\_(\d)(?![\d\\])")  # as in CO_2
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=')(?=')|(?<=[`!?])(?=`)")


class Work(NamedTuple):
    key: str
    entry: IndexEntry

    @property
    def venue(self) -> str:
        return "" if self.entry.publication == "arXiv" else self.entry.publication or ""

    @property
    def kind(self) -> Kind:
        if self.entry.origin in ("web", "youtube", "github") and not self.entry.doi:
            return "web"
        if self.venue:
            return "conference" if _MEETING.search(self.venue) else "journal"
        return "preprint" if self.entry.arxiv_id else "other"

    @property
    def stated_type(self) -> str:
        """The type that a library, a catalogue or the reader gave, if it can stand after an `@`."""
        name = (self.entry.entry_type or "").lower()
        return name if name.isascii() and name.isalpha() and name not in ("comment", "preamble", "string") else ""

    @property
    def details(self) -> dict[str, str]:
        return {name: text for name in CSL_OF_FIELD if (text := self.entry.entry_fields.get(name))}

    @property
    def editors(self) -> list[PersonName]:
        return self._divided(filter(None, self.details.get("editor", "").split(BETWEEN_EDITORS)))

    @property
    def authors(self) -> list[PersonName]:
        """The index lists the editors of a work that has no authors."""
        authors = self._divided(self.entry.authors)
        return [] if authors == self.editors and not self.venue else authors

    @property
    def has_more_authors(self) -> bool:
        return bool(self.authors) and OTHERS in self._known_names.values()

    @property
    def _known_names(self) -> dict[str, PersonName]:
        return read_spelt_out(self.entry.entry_fields.get(NAMES, ""))

    def _divided(self, names: Iterable[str]) -> list[PersonName]:
        known = self._known_names
        return [known.get(name) or split_name(name) for name in names]

    @property
    def date(self) -> list[int]:
        found = _DATE.match(self.entry.published_date or "")
        return [int(part) for part in found.groups() if part] if found else []

    @property
    def url(self) -> str:
        return url if is_web_url(url := self.entry.source_url or "") else ""


def works(catalog: Catalog, source_ids: Iterable[str]) -> list[Work]:
    """In the order given, each once. The caller decides whether private sources are among them."""
    keys = citation_keys(catalog)
    return [
        Work(keys[source_id], IndexEntry.model_validate_json(entry))
        for source_id in dict.fromkeys(source_ids)
        if (entry := entry_json(catalog, source_id))
    ]


def bibtex(cited: Iterable[Work]) -> str:
    return "\n".join(map(_bibtex_entry, cited))


def csl_json(cited: Iterable[Work]) -> str:
    return json.dumps([_csl_item(work) for work in cited], ensure_ascii=False, indent=1) + "\n"


def _bibtex_entry(work: Work) -> str:
    entry, date = work.entry, work.date
    entry_type = work.stated_type or _BIBTEX_TYPES.get(work.kind, "misc")
    details = {name: _latex(text) for name, text in work.details.items()}
    details["editor"] = " and ".join(map(_bibtex_name, work.editors))
    details["pages"] = _latex(work.details.get("pages", "")).replace("-{}", "").replace("-", "--")
    # An article must have a journal, and this is how a preprint is cited as one.
    venue = work.venue or (
        f"arXiv preprint arXiv:{entry.arxiv_id}" if entry_type == "article" and entry.arxiv_id else ""
    )
    fields = {
        # The inner braces keep a style from lowering the capitals of `ReAct`.
        "title": f"{{{_latex(entry.title or entry.id)}}}",
        "author": " and ".join(map(_bibtex_name, work.authors)) + (" and others" if work.has_more_authors else ""),
        _VENUE_FIELDS.get(CSL_OF_BIBTEX.get(entry_type, "webpage"), "booktitle"): _latex(venue),
        **{name: text for name, text in details.items() if text},
        "year": str(date[0]) if date else "",
        "date": "-".join(f"{part:02}" for part in date) if len(date) > 1 else "",
        "doi": _verbatim(entry.doi),
        "eprint": _verbatim(entry.arxiv_id),
        "archiveprefix": "arXiv" if entry.arxiv_id else "",
        "primaryclass": _verbatim(entry.categories[0]) if entry.arxiv_id and entry.categories else "",
        "url": _verbatim(work.url),
        "keywords": _latex(", ".join(entry.tags)),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{entry_type}{{{work.key},\n{lines}}}\n"


def _bibtex_name(name: PersonName) -> str:
    if not name.given:
        return f"{{{_latex(str(name))}}}"
    parts = (_latex(part) for part in (name.family, name.suffix, name.given) if part)
    return ", ".join(f"{{{part}}}" if re.search(r",|\band\b", part) else part for part in parts)


def _latex(text: str) -> str:
    parts = _MATHS.split(one_line(text))
    return "".join(part if number % 2 else _latex_prose(part) for number, part in enumerate(parts))


def _latex_prose(text: str) -> str:
    escaped = _LIGATURE.sub("{}", "".join(_LATEX.get(character, character) for character in text))
    escaped = _POWER.sub(r"\\textsuperscript{\1}", _FORMULA_INDEX.sub(r"\\textsubscript{\1}", escaped))
    return _PAIRED_BRACES.sub(r"\\{\1\\}", escaped)  # pandoc knows only this spelling


def _verbatim(text: str | None) -> str:
    """These fields are read as they stand, so only what would end one is encoded."""
    return re.sub(r"[{}\\\s]", lambda found: quote(found[0]), text or "")


def _csl_item(work: Work) -> dict[str, Any]:
    entry, csl_type = work.entry, _csl_type(work)
    details: dict[str, Any] = {CSL_OF_FIELD[name]: text for name, text in reversed(work.details.items())}
    details["editor"] = [_csl_name(editor) for editor in work.editors]
    if not csl_type.startswith("article-") and "issue" in details:
        details["number"] = details.pop("issue")
    is_preprint = csl_type == "article"
    item = {
        "id": work.key,
        "citation-key": work.key,
        "type": csl_type,
        "title": entry.title or entry.id,
        "author": [_csl_name(author) for author in work.authors],
        "issued": work.date and {"date-parts": [work.date]},
        "container-title": work.venue,
        **details,
        **({"publisher": "arXiv", "number": f"arXiv:{entry.arxiv_id}"} if is_preprint else {}),
        "note": f"arXiv:{entry.arxiv_id}" if entry.arxiv_id and not is_preprint else "",
        "DOI": entry.doi,
        "URL": work.url,
        "keyword": ", ".join(entry.tags),
    }
    return {name: value for name, value in item.items() if name and value}


def _csl_type(work: Work) -> str:
    if (subtype := work.details.get("entrysubtype", "")) in CSL_SUBTYPES:
        return subtype
    if work.kind == "preprint" and work.stated_type in ("", "misc", "article", "online"):
        return "article"
    return CSL_OF_BIBTEX.get(work.stated_type) or _CSL_TYPES.get(work.kind, "document")


def _csl_name(name: PersonName) -> dict[str, str]:
    return {part: text for part, text in name._asdict().items() if text} if name.given else {"literal": name.family}
