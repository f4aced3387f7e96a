"""What BibTeX, CSL and RIS call each type of work and each detail of a reference. We store BibTeX's names."""

import re
from collections.abc import Mapping

from researchwiki.domain.source import Reference

CSL_OF_BIBTEX = {
    "article": "article-journal",
    "periodical": "periodical",
    **dict.fromkeys(("inproceedings", "conference"), "paper-conference"),
    **dict.fromkeys(("incollection", "inbook", "bookinbook"), "chapter"),
    **dict.fromkeys(("book", "mvbook", "collection", "proceedings", "reference", "manual"), "book"),
    **dict.fromkeys(("phdthesis", "mastersthesis", "thesis"), "thesis"),
    **dict.fromkeys(("techreport", "report"), "report"),
    **dict.fromkeys(("online", "electronic", "www"), "webpage"),
    **{name: name for name in ("dataset", "software", "patent", "standard")},
    "inreference": "entry-encyclopedia",
    "booklet": "pamphlet",
    "unpublished": "manuscript",
}
# These have no BibTeX type of their own, so they are remembered as biblatex's `entrysubtype`.
CSL_SUBTYPES = {
    **dict.fromkeys(("article-magazine", "article-newspaper", "review", "review-book"), "article"),
    **dict.fromkeys(("post", "post-weblog"), "online"),
    "entry-dictionary": "inreference",
    **dict.fromkeys(("bill", "broadcast", "graphic", "interview", "legal_case", "legislation", "map"), "misc"),
    **dict.fromkeys(("motion_picture", "personal_communication", "song", "speech"), "misc"),
}
CSL_OF_RIS = {
    **dict.fromkeys(("JOUR", "EJOUR", "JFULL"), "article-journal"),
    **dict.fromkeys(("CONF", "CPAPER"), "paper-conference"),
    **dict.fromkeys(("CHAP", "ECHAP"), "chapter"),
    **dict.fromkeys(("BOOK", "EBOOK", "EDBOOK"), "book"),
    **dict.fromkeys(("ELEC", "WEB"), "webpage"),
    **dict.fromkeys(("UNPB", "MANSCPT"), "manuscript"),
    "THES": "thesis",
    "RPRT": "report",
    "MGZN": "article-magazine",
    "NEWS": "article-newspaper",
    "BLOG": "post-weblog",
    "DATA": "dataset",
    "COMP": "software",
    "PAT": "patent",
    "STAND": "standard",
    "PAMP": "pamphlet",
    "ENCYC": "entry-encyclopedia",
    "DICT": "entry-dictionary",
}
# The fields that are kept, with their CSL variables. Where several share one, the first that is present has it.
CSL_OF_FIELD = {
    "editor": "editor",
    "series": "collection-title",
    "volume": "volume",
    "number": "issue",
    "chapter": "chapter-number",
    "pages": "page",
    "edition": "edition",
    "type": "genre",
    **dict.fromkeys(("publisher", "school", "institution", "organization", "howpublished"), "publisher"),
    **dict.fromkeys(("address", "location"), "publisher-place"),
    "version": "version",
    "isbn": "ISBN",
    "issn": "ISSN",
    "entrysubtype": "",
}
BETWEEN_EDITORS = "; "
NAMES = "names"  # a field of our own, for `names.spelt_out`

_BIBTEX_OF_CSL = {
    **{csl: name for name, csl in reversed(CSL_OF_BIBTEX.items())},
    **CSL_SUBTYPES,
    **dict.fromkeys(("article", "document"), "misc"),
    # Crossref's own names.
    "journal-article": "article",
    "proceedings-article": "inproceedings",
    "book-chapter": "incollection",
    "monograph": "book",
    "edited-book": "book",
    "dissertation": "phdthesis",
}
_PUBLISHER = {"phdthesis": "school", "techreport": "institution"}


def csl_reference(csl_type: str, variables: Mapping[str, str]) -> Reference | None:
    """None if the type is not one that we know."""
    if not (entry_type := _BIBTEX_OF_CSL.get(csl_type)):
        return None
    names = {variable: name for name, variable in reversed(CSL_OF_FIELD.items())}
    names["publisher"] = _PUBLISHER.get(entry_type, "publisher")
    fields = {names[variable]: text for variable, text in variables.items()}
    return reference(entry_type, fields | {"entrysubtype": csl_type if csl_type in CSL_SUBTYPES else ""})


def reference(entry_type: str, fields: Mapping[str, str]) -> Reference:
    fields = {**fields, "pages": re.sub(r" ?[-–]+ ?", "-", fields.get("pages", ""))}
    return Reference(type=entry_type, fields=tuple((name, fields[name]) for name in CSL_OF_FIELD if fields.get(name)))
