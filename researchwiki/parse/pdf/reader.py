"""Reads a PDF into a Document."""

import re
import unicodedata
from typing import Any

import pymupdf

from researchwiki.domain.document import Block, BlockKind, Document, Line
from researchwiki.domain.identifiers import find_arxiv_id
from researchwiki.domain.source import Metadata
from researchwiki.errors import UnreadableFile
from researchwiki.parse.pdf.opening import open_pdf

PARSER = "pdf/1"


def read_pdf(data: bytes, *, max_pages: int) -> Document:
    pdf = open_pdf(data)
    if pdf.page_count > max_pages:
        raise UnreadableFile(f"The PDF has {pdf.page_count} pages, and the limit is {max_pages}.", "Split it.")
    blocks: list[Block] = []
    section: tuple[str, ...] = ()
    title, title_size, stamp = "", 0.0, None
    for page in pdf:
        for raw in page.get_text("dict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]:
            text, lines = _joined(raw, page.number + 1)
            spans = [span for line in raw["lines"] for span in line["spans"]]
            if spans and raw["lines"][0]["dir"][0] < 0.9:
                stamp = stamp or find_arxiv_id(text)
                continue
            if not text or text.isdigit():
                continue
            if page.number == 0 and spans[0]["size"] > title_size and len(text) > 8:
                title, title_size = text, spans[0]["size"]
            kind = _kind(text, all(span["flags"] & 16 for span in spans), section)
            if kind == "heading":
                section = (*section[:1], text) if re.match(r"\w+\.\d", text) else (text,)
            elif kind == "paragraph" and not section:
                kind = "front" if len(text) < 500 else kind
            path = section or (("Abstract",) if kind == "paragraph" else ())
            blocks.append(Block(kind=kind, text=text, section=path, page=page.number + 1, box=raw["bbox"], lines=lines))
    abstract = " ".join(b.text for b in blocks if b.section == ("Abstract",) and b.kind == "paragraph")
    metadata = Metadata(title=title, abstract=abstract)
    if stamp:
        metadata = metadata.replace(arxiv_id=stamp.id, arxiv_version=stamp.version)
    return Document.assemble(blocks, original=data, parser=PARSER, page_count=pdf.page_count, metadata=metadata)


def _joined(raw: dict[str, Any], page: int) -> tuple[str, tuple[Line, ...]]:
    text, lines = "", []
    for line in raw["lines"]:
        part = "".join(span["text"] for span in line["spans"])
        part = " ".join("".join(c for c in part if unicodedata.category(c)[0] != "C").split())
        text = text[:-1] if text.endswith("-") and part[:1].islower() else text + " " * bool(text)
        lines.append(Line(len(text), page, line["bbox"]))
        text += part
    return ("Abstract" if text == "ABSTRACT" else text), tuple(lines)


def _kind(text: str, bold: bool, section: tuple[str, ...]) -> BlockKind:
    if re.match(r"(Figure|Fig\.|Table) \d+[:.]", text):
        return "caption"
    numbered = re.match(r"(\d{1,2}|[A-Z])(\.\d+)*\.? [A-Z][A-Za-z]", text) and (bold or text.isupper())
    if len(text) < 90 and (numbered or text.lower() in ("abstract", "references", "introduction")):
        return "heading"
    if section and "references" in section[0].lower():
        return "reference"
    return "paragraph" if len(text.split()) > 12 and sum(c.isalpha() for c in text) > 0.6 * len(text) else "listing"
