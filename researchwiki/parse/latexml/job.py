"""What a parser's process is handed. It is a module of its own so that the caller need not import the parsers."""

from researchwiki.domain.document import Document


def read_html(html: bytes, pdf: bytes, parsed: Document) -> Document:
    from researchwiki.parse.latexml.reader import read_with_html

    return read_with_html(html, pdf, parsed)
