"""How a draft writes text and cites it: for Obsidian, or for Pandoc."""

import re
from collections.abc import Mapping, Sequence
from typing import Protocol

from researchwiki.build.pages.site import Site
from researchwiki.graph.concepts.explanations import Citation
from researchwiki.render.markdown import Markdown, escape
from researchwiki.text.plain import one_line
from researchwiki.text.titles import short_title

_LIVE_IN_PANDOC = re.compile(r"[\\`*_{}\[\]<>#$@^~|&]|^[-+:%(]")
_PLAIN_KEY = re.compile(r"\w+(?:[-:.]\w+)*")


class CitationStyle(Protocol):
    def text(self, text: str) -> Markdown: ...

    def name(self, source_id: str) -> Markdown:
        """What leads a statement of this source."""

    def cite(self, citations: Sequence[Citation], *, named: bool) -> Markdown:
        """`named` says that the source's name stands beside the statement already."""


class Wikilinks:
    def __init__(self, site: Site) -> None:
        self._site = site

    def text(self, text: str) -> Markdown:
        return escape(text)

    def name(self, source_id: str) -> Markdown:
        return self._site.source_link(source_id, short=True)

    def cite(self, citations: Sequence[Citation], *, named: bool) -> Markdown:
        sources = dict.fromkeys(cited.source for cited in citations)
        links = [
            self._site.citer(source).cite(tuple(cited.evidence for cited in citations if cited.source == source))
            for source in sources
        ]
        return Markdown(" ".join(links if named else [f"({', '.join(map(self.name, sources))})", *links]))


class PandocKeys:
    def __init__(self, keys: Mapping[str, str], titles: Mapping[str, str]) -> None:
        self._keys = keys
        self._titles = titles

    def text(self, text: str) -> Markdown:
        return Markdown(_LIVE_IN_PANDOC.sub(r"\\\g<0>", one_line(text)))

    def name(self, source_id: str) -> Markdown:
        title = self._titles[source_id]
        return Markdown(f"*{self.text(short_title(title) or title)}*")

    def cite(self, citations: Sequence[Citation], *, named: bool) -> Markdown:
        parts = []
        for source in dict.fromkeys(cited.source for cited in citations):
            key = self._keys[source]
            pages = sorted({c.evidence.page for c in citations if c.source == source and c.evidence.page})
            place = f", {'p' if len(pages) == 1 else 'pp'}. {', '.join(map(str, pages))}" if pages else ""
            parts.append(f"@{key if _PLAIN_KEY.fullmatch(key) else f'{{{key}}}'}{place}")
        return Markdown(f"[{'; '.join(parts)}]")
