"""The entries of a reference manager's export: BibTeX, RIS, PubMed's format or JSON."""

import re
from collections.abc import Callable, Iterable

from researchwiki.errors import UnreadableFile
from researchwiki.parse.decoding import decode
from researchwiki.parse.libraries.bibtex import read_bibtex
from researchwiki.parse.libraries.entry import EXPORT_AGAIN, Entry
from researchwiki.parse.libraries.json_items import read_json
from researchwiki.parse.libraries.pubmed import read_pubmed
from researchwiki.parse.libraries.ris import read_ris

_READERS: dict[str, Callable[[str], Iterable[Entry | UnreadableFile]]] = {".ris": read_ris, ".json": read_json}
_NO_ABSTRACT = "[No abstract available]"  # Scopus


def read_export(data: bytes, suffix: str) -> list[Entry | UnreadableFile]:
    """An entry that cannot be read costs only itself."""
    # Text pasted from a web page has no-break spaces where the formats want plain ones.
    text = decode(data).replace("\N{NO-BREAK SPACE}", " ")
    # PubMed's format looks like RIS, and is often saved as that.
    read = read_pubmed if re.match(r"\s*PMID- ", text) else _READERS.get(suffix, read_bibtex)
    if not (entries := list(read(text))):
        raise UnreadableFile("The file holds no BibTeX, RIS or CSL-JSON entry.", EXPORT_AGAIN)
    return [imported(entry) if isinstance(entry, Entry) else entry for entry in entries]


def imported(entry: Entry) -> Entry:
    work = entry.metadata
    reference = work.reference and work.reference.replace(imported=True)
    return entry._replace(metadata=work.replace(reference=reference, abstract=work.abstract.replace(_NO_ABSTRACT, "")))
