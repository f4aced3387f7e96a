"""CSL-JSON, and Zotero's own items, as Better BibTeX and Zotero's API write them."""

import json
from collections.abc import Iterator
from typing import Any

from researchwiki.errors import UnreadableFile
from researchwiki.parse.csl import csl_metadata
from researchwiki.parse.libraries.entry import EXPORT_AGAIN, WEB_KINDS, Entry

_CSL_TYPES = {
    "journalArticle": "article-journal", "conferencePaper": "paper-conference", "bookSection": "chapter",
    "preprint": "article", "magazineArticle": "article-magazine", "newspaperArticle": "article-newspaper",
    "blogPost": "post-weblog", "forumPost": "post", "computerProgram": "software", "presentation": "speech",
    "encyclopediaArticle": "entry-encyclopedia", "dictionaryEntry": "entry-dictionary",
    **{name: name for name in ("book", "thesis", "report", "webpage", "dataset", "patent", "manuscript", "standard")},
}  # fmt: skip
_ZOTERO_FIELDS = {
    "abstract": ("abstractNote",),
    "issued": ("date",),
    "container-title": (
        *("publicationTitle", "proceedingsTitle", "bookTitle", "conferenceName"),
        *("websiteTitle", "blogTitle", "encyclopediaTitle", "dictionaryTitle"),
    ),
    "collection-title": ("series",),
    "citation-key": ("citationKey", "citekey"),
    "page": ("pages",),
    "number": ("number", "archiveID", "reportNumber"),
    "genre": ("thesisType", "reportType", "type"),
    "publisher": ("publisher", "university", "institution"),
    "publisher-place": ("place",),
    "note": ("extra",),
    **{name: (name,) for name in ("title", "volume", "issue", "edition", "DOI", "ISBN", "ISSN", "url")},
}
_NO_WORKS = ("note", "annotation", "attachment")
_NO_AUTHORS = ("editor", "seriesEditor", "translator", "contributor", "bookAuthor", "reviewedAuthor")


def read_json(text: str) -> Iterator[Entry | UnreadableFile]:
    try:
        loaded = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise UnreadableFile(f"The file is not valid JSON: {error}.", EXPORT_AGAIN) from error
    items = loaded.get("items", [loaded]) if isinstance(loaded, dict) else loaded
    for number, item in enumerate(items if isinstance(items, list) else (), 1):
        try:
            if entry := item_entry(item.get("data", item)):
                yield entry
        except (AttributeError, LookupError, TypeError, ValueError):
            yield UnreadableFile(f"Entry {number} is not valid CSL-JSON.", EXPORT_AGAIN)


def item_entry(item: dict[str, Any]) -> Entry | None:
    attachments = item.get("attachments") or [item]
    files = tuple(str(path) for each in attachments if (path := each.get("path") or each.get("localPath")))
    if "itemType" in item:
        # A PDF that has no parent item is a work too.
        if item["itemType"] in _NO_WORKS and not any(path.lower().endswith(".pdf") for path in files):
            return None
        item = _as_csl(item)
    return Entry(csl_metadata(item), files, str(item.get("type")).lower() in WEB_KINDS)


def _as_csl(item: dict[str, Any]) -> dict[str, Any]:
    creators = [
        (each.get("creatorType"), {"family": each.get("lastName") or each.get("name"), "given": each.get("firstName")})
        for each in item.get("creators") or ()
    ]
    return {
        **{variable: next(filter(None, map(item.get, names)), "") for variable, names in _ZOTERO_FIELDS.items()},
        "type": _CSL_TYPES.get(item["itemType"], "document"),
        "author": [name for role, name in creators if role not in _NO_AUTHORS],
        "editor": [name for role, name in creators if role == "editor"],
        "keyword": [tag["tag"] if isinstance(tag, dict) else tag for tag in item.get("tags") or ()],
    }
