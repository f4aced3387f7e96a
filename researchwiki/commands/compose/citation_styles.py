"""How a draft writes text and cites it: for Obsidian, for Pandoc or for LaTeX."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from pylatexenc.latexencode import unicode_to_latex

from researchwiki.build.pages.site import Site
from researchwiki.graph.concepts.explanations import Citation
from researchwiki.parse.latex import with_plain_maths
from researchwiki.render.markdown import Markdown, cell, escape
from researchwiki.text.plain import one_line
from researchwiki.text.titles import short_title

_LIVE_IN_PANDOC = re.compile(r"[\\`*_{}\[\]<>#$@^~|&]|^[-+:%(]")
_PLAIN_KEY = re.compile(r"\w+(?:[-:.]\w+)*")


class CitationStyle(ABC):
    @abstractmethod
    def text(self, text: str) -> Markdown: ...

    @abstractmethod
    def name(self, source_id: str) -> Markdown:
        """What leads a statement of this source."""

    @abstractmethod
    def cite(self, citations: Sequence[Citation], *, named: bool) -> Markdown:
        """`named` says that the source's name stands beside the statement already."""

    def sentence(self, text: str, citation: Markdown) -> Markdown:
        return Markdown(f"{self.text(text)} {citation}")

    def cell(self, content: Markdown) -> Markdown:
        return cell(content)


class Wikilinks(CitationStyle):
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


class _Keys(CitationStyle):
    def __init__(self, keys: Mapping[str, str], titles: Mapping[str, str]) -> None:
        self._keys = keys
        self._titles = titles

    def sentence(self, text: str, citation: Markdown) -> Markdown:
        """A citation stands before the full stop, unless that is a quotation's."""
        body = text.removesuffix(".")
        return Markdown(f"{self.text(body)} {citation}{text[len(body) :]}")

    def _short_name(self, source_id: str) -> Markdown:
        return self.text(short_title(self._titles[source_id]) or self._titles[source_id])


class PandocKeys(_Keys):
    def text(self, text: str) -> Markdown:
        return Markdown(_LIVE_IN_PANDOC.sub(r"\\\g<0>", one_line(text)))

    def name(self, source_id: str) -> Markdown:
        return Markdown(f"*{self._short_name(source_id)}*")

    def cite(self, citations: Sequence[Citation], *, named: bool) -> Markdown:
        parts = []
        for source in dict.fromkeys(cited.source for cited in citations):
            key = self._keys[source]
            place = f", {pages}" if (pages := _pages(citations, source)) else ""
            parts.append(f"@{key if _PLAIN_KEY.fullmatch(key) else f'{{{key}}}'}{place}")
        return Markdown(f"[{'; '.join(parts)}]")


class NatbibKeys(_Keys):
    def text(self, text: str) -> Markdown:
        """With nothing left in it that TeX would run, and the signs that pdfLaTeX lacks as commands."""
        plain = one_line(with_plain_maths(text))
        latex = unicode_to_latex(plain, replacement_latex_protection="braces-all", unknown_char_warning=False)
        return Markdown(latex.replace(r"{\textquotedblleft}", "``").replace(r"{\textquotedblright}", "''"))

    def name(self, source_id: str) -> Markdown:
        return Markdown(f"\\emph{{{self._short_name(source_id)}}}")

    def cite(self, citations: Sequence[Citation], *, named: bool) -> Markdown:
        sources = list(dict.fromkeys(cited.source for cited in citations))
        pages = _pages(citations, sources[0]).replace(". ", ".~") if len(sources) == 1 else ""
        return Markdown(f"\\citep{f'[{pages}]' if pages else ''}{{{','.join(map(self._keys.__getitem__, sources))}}}")

    def cell(self, content: Markdown) -> Markdown:
        return content


def _pages(citations: Sequence[Citation], source_id: str) -> str:
    pages = sorted({cited.evidence.page for cited in citations if cited.source == source_id and cited.evidence.page})
    return f"{'p' if len(pages) == 1 else 'pp'}. {', '.join(map(str, pages))}" if pages else ""
