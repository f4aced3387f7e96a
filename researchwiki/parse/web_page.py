"""The article in a web page."""

import re
from typing import Any

import trafilatura

from researchwiki.domain.document import Document
from researchwiki.domain.identifiers import is_web_url, parse_doi
from researchwiki.domain.source import Metadata
from researchwiki.errors import UnreadableFile
from researchwiki.parse.decoding import decode
from researchwiki.parse.fields import distinct, person, published_date
from researchwiki.parse.outline import Outline
from researchwiki.parse.web_formulas import spell_out_formulas
from researchwiki.text.maths import Maths, replace_maths
from researchwiki.text.plain import one_line

PARSER = "html/2"

_HOLDS_BLOCKS = ("p", "list", "item", "quote", "table", "head", "div")


def read_web_page(data: bytes) -> Document:
    tree = trafilatura.load_html(decode(data, is_html=True))
    if tree is not None:
        spell_out_formulas(tree)
    # An extensive search would take any year on the page for its date.
    article: Any = trafilatura.bare_extraction(
        tree,
        include_comments=False,
        with_metadata=True,
        date_extraction_params={"extensive_search": False, "original_date": True},
    )
    outline = Outline()
    if article is not None:
        _add(outline, article.body)
    if not any(block.text for block in outline.blocks):
        raise UnreadableFile(
            "The page holds no article text.",
            "It may need a sign-in or JavaScript. Save it from your browser or with the Web Clipper, and add that.",
        )
    metadata = Metadata(
        title=one_line(article.title or ""),
        authors=distinct((article.author or "").split(";")),
        published_date=article.date,
        publication=one_line(article.sitename or "") or None,
        source_url=article.url if is_web_url(article.url or "") else None,
    )
    return Document.assemble(outline.blocks, original=data, parser=PARSER, metadata=metadata)


def paper_behind(data: bytes) -> tuple[Metadata, str]:
    """The paper that a publisher's page declares, and the link to its PDF."""
    tree = trafilatura.load_html(decode(data, is_html=True))
    tags = [] if tree is None else tree.iter("meta")
    pairs = [(tag.get("name", "").lower(), one_line(tag.get("content", ""))) for tag in tags]
    declared = dict(pairs)
    work = Metadata(
        title=declared.get("citation_title", ""),
        authors=distinct(person(value) for name, value in pairs if name == "citation_author"),
        abstract=declared.get("citation_abstract", ""),
        published_date=published_date(declared.get("citation_publication_date") or declared.get("citation_date", "")),
        doi=parse_doi(declared.get("citation_doi", "")),
    )
    return work, declared.get("citation_pdf_url", "")


def _add(outline: Outline, element: Any) -> None:
    if element.tag == "head":
        level = re.fullmatch(r"h(\d)", element.get("rend", ""))
        outline.heading(int(level[1]) if level else 2, _text(element).removesuffix(" #"))
    elif element.tag == "table":
        outline.table([[_text(cell) for cell in row] for row in element.iterchildren("row")])
    elif element.tag == "code":
        outline.listing(_text(element))
    else:
        prose = [element.text or ""]
        for child in element:
            is_listing = child.tag == "code" and (element.tag == "body" or "\n" in _text(child))
            if child.tag in _HOLDS_BLOCKS or is_listing:
                _add_prose(outline, "".join(prose))
                prose = []
                _add(outline, child)
            else:
                prose.append(_text(child))
            prose.append(child.tail or "")
        _add_prose(outline, "".join(prose))


def _add_prose(outline: Outline, text: str) -> None:
    """A display equation is a block, also where the page has it inside a paragraph."""

    def set_apart(maths: Maths) -> str:
        return f"\0{maths.in_dollars()}\0" if maths.display else maths.in_dollars()

    for part in replace_maths(text, set_apart).split("\0"):
        outline.paragraph(part)


def _text(element: Any) -> str:
    inner = (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)
    return f"{inner}\n" if element.tag in ("lb", "p", "item") else inner
