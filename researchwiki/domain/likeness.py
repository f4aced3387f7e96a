"""Whether two descriptions are of one work, when they share no identifier."""

import re
import unicodedata
from difflib import SequenceMatcher

from researchwiki.domain.document import Document
from researchwiki.domain.source import Metadata

_MISREAD_TITLE = 0.96  # as alike as a long title with a misread letter or two
_RETYPED_TITLE = 0.8  # as alike as two catalogues' titles of one work
_PARTS = {"incollection", "inbook", "inproceedings", "conference", "inreference"}
_THESES = {"phdthesis", "mastersthesis", "thesis"}
_REISSUED = {"book", "techreport", "report", "manual", "standard"}
_NAME_SUFFIXES = ("jr", "sr", "ii", "iii", "iv", "et", "al", "others")
_PLAIN_LETTERS = str.maketrans("øłđı", "oldi")


def folded_title(text: str) -> str:
    """Without case, accents, spaces and punctuation. `+` and `#` stay, which tell C++ from C#."""
    return re.sub(r"[^\w+#]|_", "", _unaccented(text))


def name_words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", _unaccented(text))


def surnames(metadata: Metadata) -> set[str]:
    names = (name_words(author.partition(",")[0]) for author in metadata.authors)
    kept = ([word for word in words if word not in _NAME_SUFFIXES] for words in names)
    return {words[-1] for words in kept if words}


def identifiers_differ(one: Metadata, other: Metadata) -> bool:
    pairs = ((one.doi, other.doi), (one.arxiv_id, other.arxiv_id))
    return any(first and second and first != second for first, second in pairs)


def is_same_work(one: Metadata, other: Metadata) -> bool:
    """The same title and an author in common. A title alone is never enough."""
    title = folded_title(one.title)
    is_alike = bool(title) and title == folded_title(other.title) and bool(surnames(one) & surnames(other))
    return is_alike and not identifiers_differ(one, other)


def are_two_works(one: Metadata, other: Metadata) -> bool:
    """Whether two catalogued works differ, though they share a DOI, a file or a title.

    Chapters may all bear their book's DOI, and each year's report has the same title.
    """
    if not (one.reference and other.reference and one.title and other.title) or one.arxiv_id or other.arxiv_id:
        return False
    types = {one.reference.type, other.reference.type}
    places = _place(one), _place(other)
    stated = {name for name in places[0] if places[0][name] and places[1][name]}
    differing = {name for name in stated if places[0][name] != places[1][name]}
    shorter, longer = sorted((folded_title(one.title), folded_title(other.title)), key=len)
    is_one_key = bool(one.citation_key) and one.citation_key == other.citation_key
    if shorter == longer:
        if is_one_key or (one.doi and one.doi == other.doi):
            return False
        # One detail that differs is a correction, or the year in which a paper came online.
        is_reissue = "edition" in differing or ("year" in differing and types <= _REISSUED)
        is_thesis_and_paper = bool(types & _THESES and types & {"article", *_PARTS})
        return is_reissue or is_thesis_and_paper or len(differing) > 1
    if shorter in longer or SequenceMatcher(None, shorter[:300], longer[:300]).ratio() > _RETYPED_TITLE:
        return not is_one_key and types <= _PARTS and bool(differing & {"chapter", "pages"})
    if "pages" in stated:
        return "pages" in differing
    has_other_authors = bool(one.authors and other.authors and not surnames(one) & surnames(other))
    return has_other_authors or (bool(types & _PARTS) and not is_one_key)


def _place(work: Metadata) -> dict[str, str]:
    """Where and when it appeared, each by its first number."""
    fields = {**dict(work.reference.fields if work.reference else ()), "year": work.published_date or ""}
    names = ("year", "edition", "volume", "number", "chapter", "pages")
    return {name: found[0] if (found := re.search(r"[1-9]\d*", fields.get(name, ""))) else "" for name in names}


def shows_work(document: Document, work: Metadata) -> bool:
    """Whether page 1 has the work's title and, if it has any, one of its authors."""
    page = [block for block in document.blocks if block.page == 1 and block.kind != "reference"]
    # A long paragraph may name the title of a work that it cites.
    top = "".join(folded_title(block.text) for block in page if block.kind != "paragraph" or len(block.text) < 500)
    title, own_title = folded_title(work.title), folded_title(document.metadata.title)
    if not title or (title not in top and SequenceMatcher(None, title, own_title).ratio() < _MISREAD_TITLE):
        return False
    words = set(name_words(" ".join(block.text for block in page)))
    # An affiliation's letter may cling to a name.
    words |= {word[:-1] for word in words if len(word) > 4}
    return not work.authors or bool(surnames(work) & words)


def _unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
