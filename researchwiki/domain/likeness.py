"""Whether two descriptions are of one work, when they share no identifier."""

import re
import unicodedata
from difflib import SequenceMatcher

from researchwiki.domain.document import Document
from researchwiki.domain.source import Metadata

_MISREAD_TITLE = 0.96  # as alike as a long title with a misread letter or two
_NAME_SUFFIXES = ("jr", "sr", "ii", "iii", "et", "al", "others")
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
