"""Finds a paper's title behind a repository's cover sheet, and under a journal's banner.

Both are told by layout, and by whether the paper goes on to use a title's words.
"""

import re
from functools import cached_property
from itertools import takewhile

from researchwiki.parse.pdf.characters import folded, letter_share
from researchwiki.parse.pdf.geometry import Rect
from researchwiki.parse.pdf.headings import NUMBER, is_usual_heading
from researchwiki.parse.pdf.pages import Page
from researchwiki.parse.pdf.regions import Body, Region, ends_sentence
from researchwiki.text.words import content_words

_MOST_COVERS = 2
_PAGES_OF_WORDS = 4
_FEW_LINES, _SOME_LINES = 5, 20  # of running text on a cover


class TitleFinder:
    def __init__(self, regions: list[Region], pages: list[Page], body: Body) -> None:
        self._first = regions[0].page
        self._regions = [region for region in regions if region.page <= self._first + _MOST_COVERS + _PAGES_OF_WORDS]
        self._pages, self._body = pages, body

    def opening_page(self) -> int:
        """The number of the page on which the paper itself begins."""
        for number in range(self._first + 1, self._first + _MOST_COVERS + 1):
            covers = [region for region in self._regions if region.page < number]
            if any(self._begins_paper(title, covers) for title in self._over_bylines(number)):
                return number
        return self._first

    def title(self, page: int, stated: str) -> Region | None:
        """`stated` is the title in the file's metadata, which is often a file name."""
        candidates = self.candidates(page)
        named = [
            region for region in candidates if len(region.text) > 12 and folded(stated).startswith(folded(region.text))
        ]
        largest = max(named or candidates, key=_prominence, default=None)
        if largest is None or (largest.is_prose(self._body) and len(largest.lines) > 3):
            return None
        rivals = (title for title in self._over_bylines(page) if self._is_banner_over(largest, title))
        return max(rivals, key=_prominence, default=largest)

    def candidates(self, page: int) -> list[Region]:
        return [
            region
            for region in self._regions
            if region.page == page and region.kind == "paragraph"
            if letter_share(region.text) > 0.5 and 3 < len(region.text) < 500 and not is_usual_heading(region.text)
        ]

    def _over_bylines(self, page: int) -> list[Region]:
        """What is set like a title: above the running text, and with names in smaller or lighter type under it."""
        on_page = sorted((region for region in self._regions if region.page == page), key=lambda region: region.box.top)
        text_top = min((region.box.top for region in on_page if self._is_running_text(region)), default=float("inf"))
        titles = []
        for region in self.candidates(page):
            size = size_of(region) / self._body.style.size
            if region.box.top < text_top and (size > 1.15 or (size > 0.98 and region.style.bold)):
                under = [r for r in on_page if r.box.top > region.box.top and r.box.shared_width(region.box) > 0]
                under = [line for line in under if letter_share(line.text) > 0.3]
                is_heading = NUMBER.match(region.text) and not region.text[0].isalpha()
                if (
                    not is_heading
                    and not region.text.endswith(".")
                    and any(_is_byline(line, region) for line in under[:2] if line.box.top <= text_top)
                ):
                    titles.append(region)
        return titles

    def _is_running_text(self, region: Region) -> bool:
        return region.is_prose(self._body) and not _is_capitalised(region) and len(region.text) > 120

    def _begins_paper(self, title: Region, covers: list[Region]) -> bool:
        """A cover has little text in the paper's type. It names the paper, or else it has next to none."""
        lines = sum(len(region.lines) for region in covers if self._is_running_text(region))
        if len(title.text) > 14 and folded(title.text) in folded(" ".join(region.text for region in covers)):
            return lines < _SOME_LINES and self._has_text(title.page)
        own = max(self.candidates(self._first), key=_prominence, default=None)
        is_about_more = self._use_of(title) >= (self._use_of(own) if own else 0) + 0.25
        return lines < _FEW_LINES and is_about_more and self._has_credits(title) and self._has_text(title.page)

    def _has_credits(self, title: Region) -> bool:
        """A chapter's title can stand over one line that looks like a name, but not over several or an abstract."""
        under = [region for region in self._regions if region.page == title.page and region.box.top > title.box.top]
        names = takewhile(lambda region: not _is_sentences(region), sorted(under, key=lambda region: region.box.top))
        lines = [line.text for region in names for line in region.lines]
        return len(lines) > 1 or any("," in line for line in lines)

    def _has_text(self, page: int) -> bool:
        """Slides have none."""
        return any(_is_sentences(region) for region in self._regions if page <= region.page <= page + 1)

    def _is_banner_over(self, largest: Region, title: Region) -> bool:
        """A subtitle is set close under its title and in its typeface, and the paper uses the words of both."""
        is_above = title.box.top < largest.box.top
        if size_of(title) > size_of(largest) - 0.6 or (is_above and not self._is_under_text(largest)):
            return False
        use, banners_use = self._use_of(title), self._use_of(largest)
        if use < 0.5 and use < banners_use + 0.2:
            return False
        signs = (
            use >= banners_use + 0.25,
            is_above or self._are_apart(largest, title),
            _typeface(largest) != _typeface(title),
            title.style.bold and largest.box.top < 0.09 * self._pages[title.page - 1].box.height,
        )
        return sum(signs) - (use < banners_use - 0.25) >= 2

    def _is_under_text(self, region: Region) -> bool:
        on_page = (other for other in self._regions if other.page == region.page)
        return any(other.box.top < region.box.top and self._is_running_text(other) for other in on_page)

    def _are_apart(self, above: Region, below: Region) -> bool:
        """By space, by small print, by a rule, or by the edge of a coloured band."""
        page = self._pages[below.page - 1]
        between = Rect(0, above.box.bottom, page.box.right, below.box.top)
        edges = [box._replace(top=box.bottom) for box in (*page.rules, *page.drawings)]
        lines = [region.box for region in self._regions if region.page == below.page]
        return between.height > 1.3 * size_of(above) or any(map(between.holds, [*edges, *lines]))

    def _use_of(self, title: Region) -> float:
        """The share of its words that the paper's sentences have."""
        words = set(content_words(title.text))
        used = self._words[title.page] if title.page > self._first else self._words[self._first + 1] | self._own_words
        return len(words & used) / max(1, len(words))

    def _is_own(self, region: Region) -> bool:
        """On the first page, that is. A cover's sentences name the repository, and are not in the paper's type."""
        return _is_sentences(region) and region.style.font == self._body.style.font

    @cached_property
    def _own_words(self) -> set[str]:
        text = (region.text for region in self._regions if region.page == self._first and self._is_own(region))
        return set(content_words(" ".join(text)))

    @cached_property
    def _words(self) -> dict[int, set[str]]:
        """From each page on."""
        sentences = [(region.page, content_words(region.text)) for region in self._regions if _is_sentences(region)]
        firsts = range(self._first + 1, self._first + _MOST_COVERS + 1)
        return {first: {word for page, words in sentences if page >= first for word in words} for first in firsts}


def size_of(region: Region) -> float:
    """Of the capitals, where the text is in small capitals."""
    sizes = [span.style.size for span in region.lines[0].spans if any(map(str.isalpha, span.text))]
    return max(sizes) if sizes and region.lines[0].text.isupper() else region.style.size


def _prominence(region: Region) -> tuple[int, float]:
    """One large word is more often a logo than a title."""
    return round(size_of(region) * (1 if len(region.text) > 14 else 0.7)), -region.box.top


def _is_byline(region: Region, title: Region) -> bool:
    is_lesser = region.style.size < size_of(title) - 0.6 or (title.style.bold and not region.style.bold)
    return is_lesser and _is_capitalised(region) and not is_usual_heading(region.text)


def _is_capitalised(region: Region) -> bool:
    """As names are, in scripts that have capitals."""
    words = [word for word in re.findall(r"[^\W\d_]+", region.lines[0].text) if len(word) > 1]
    if words and all(word.upper() == word.lower() for word in words):
        return max(map(len, words)) < 6 and len(region.text) < 40
    return len(words) > 1 and sum(word[0].isupper() for word in words) > 0.6 * len(words)


def _is_sentences(region: Region) -> bool:
    is_long = len(region.text) > 150 or (len(region.text) > 50 and ends_sentence(region.text))
    return region.kind == "paragraph" and is_long and not _is_capitalised(region)


def _typeface(region: Region) -> str:
    return region.style.font[:5].lower()
