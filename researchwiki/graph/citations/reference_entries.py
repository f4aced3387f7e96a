"""Reads one entry of a bibliography: which work it names, and whether that is a given title."""

import re

from researchwiki.domain.identifiers import find_arxiv_id, parse_doi
from researchwiki.text.words import fold, word_set

LONGEST_ENTRY = 3000  # characters that are read; a long list of authors comes before the title

LABEL = re.compile(r"\s*(?:\[([^\]]{1,40})\]|\(?(\d{1,3})[.)]?(?=\s|[A-Z]))\s*")
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>]+")
_BARE_ARXIV = re.compile(r"\barxiv(?: preprint| e-prints?)?,? (?=\d{4}\.\d{4})", re.IGNORECASE)
_BREAK = re.compile(r"((?:[.,:;?!\"()\[\]]|\b(?:19|20)\d\d[a-z]?\b|\b(?:ar[xX]iv|ArXiv|CoRR|URL|https?)\b)+)")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_LAST_AUTHOR = re.compile(r"(?:[a-z] [A-Z]{1,3}|et al|^ ?)$")  # some styles put a colon before the title

_QUOTED = re.compile(r"\"([^\"]{10,300}?)[,.]?\"")
_PIECE = re.compile(r"(?:[^.,:;]|[.,:;](?! ))+")
_NAME_WORD = re.compile(r"[(\[]?(?:\d{4}[a-z]?[)\]]?|[^\W\d_][^\W\d]*(?:[-'.]+[^\W\d]+)*\.?)")
_PARTICLES = word_set(
    "& al al. and bin collaboration da de del della den der di dos du el et la le others team van von"
)
_TITLE_END = re.compile(
    r"(?<!\bvs)\.(?: |$)|(?<=[?!]) (?=In\b|[A-Z]\w* (?:of|in|on) )|,? \(?(?:19|20)\d\d\b|,? arXiv|, [iI]n "
)
_VENUE = re.compile(
    r"(?:in|arxiv|corr|proc|proceedings|advances in|journal|transactions|ieee|acm|url|https?|www|pages|pp|vol|volume"
    r"|technical report|accessed|doi|association for|unpublished|private communication|to appear)\b(?!-)",
    re.IGNORECASE,
)


def squashed(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", fold(text).casefold())


def identifiers(entry: str) -> list[str]:
    """Such as `arxiv:2210.03629` and `doi:10.1000/x`."""
    arxiv = find_arxiv_id(_BARE_ARXIV.sub("arXiv:", entry))
    found = _DOI.search(entry)
    doi = found and parse_doi(found[0].rstrip(".,;").removesuffix(")") if "(" not in found[0] else found[0])
    return [*([f"arxiv:{arxiv.id}"] if arxiv else []), *([f"doi:{doi}"] if doi else [])]


def title_key(title: str) -> str:
    """A title's longest stretch without punctuation, which `possible_title_keys` finds in any entry that holds it."""
    return max(map(squashed, _BREAK.split(fold(title))[::2]), key=len)


def possible_title_keys(entry: str) -> set[str]:
    """Each stretch without punctuation, but for authors' names: a word or two next to a comma."""
    parts = ["", *_BREAK.split(fold(entry)), ""]
    return {
        key
        for before, stretch, after in zip(parts[::2], parts[1::2], parts[2::2], strict=False)
        if len(key := squashed(stretch)) > 5
        and (len(stretch.split()) > 2 or before != "," or not stretch.istitle())
        and not (after == "," and before == "")
    }


def holds_title(entry: str, title: str) -> bool:
    """Whether the title stands whole in the entry, and not as a part of a longer one."""
    wanted = squashed(title)
    parts = [".", *_BREAK.split(fold(entry)), "."]
    for start in range(1, len(parts), 2):
        if parts[start - 1] == ":" and not _LAST_AUTHOR.search(parts[start - 2]):
            continue  # a subtitle
        found = ""
        for end in range(start, len(parts) - 1):
            found += squashed(parts[end])
            if found == wanted and parts[end + 1] != ":":
                return True
            if found == wanted or not wanted.startswith(found):
                break
    return False


def guess_title(entry: str) -> str:
    """What follows the authors, or nothing where the style prints no title."""
    text = fold(entry)
    text = text[label.end() :] if (label := LABEL.match(text)) else text
    if quoted := _QUOTED.search(text):
        return quoted[1]
    for piece in _PIECE.finditer(text):
        opens_title = text.startswith(":", piece.end()) and not _LAST_AUTHOR.search(piece[0]) and piece[0][-1] != "."
        if opens_title or not _is_author(piece[0]):
            title = _TITLE_END.split(text[piece.start() :].strip(), maxsplit=1)[0]
            is_title = 2 <= len(title.split()) <= 40 and len(re.findall("[a-z]{3,}", title)) >= 2
            return title if is_title and not _VENUE.match(title) and not re.search(r"\d, \d|\d \(", title) else ""
    return ""


def _is_author(piece: str) -> bool:
    people = [person.split() for person in re.split(r"\band\b|&", piece)]
    return all(
        len(person) <= 4
        and all(word in _PARTICLES or (_NAME_WORD.fullmatch(word) and not word[0].islower()) for word in person)
        for person in people
    )
