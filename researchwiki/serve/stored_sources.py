"""The little that is read from `records/` and not from the export: a public source's PDF, and the text at a quote."""

from collections.abc import Iterable

from researchwiki.domain.document import Block
from researchwiki.domain.source import Snapshot, Source
from researchwiki.errors import PaperNotFound
from researchwiki.export.shapes import Piece, SourceFile
from researchwiki.serve.page_images import Pdf
from researchwiki.serve.response_shapes import Context
from researchwiki.store.files import read_value
from researchwiki.store.layout import Layout, snapshot_uri
from researchwiki.store.library import read_document

_AROUND = 500  # characters, on each side of a quote
_LONGEST_QUOTE = 2_000


def original_pdf(layout: Layout, exported: SourceFile, link: str = "") -> Pdf | None:
    """The file that the evidence was read from."""
    source, snapshot = _stored(layout, exported, link)
    if source is None or snapshot is None or snapshot.original_suffix != ".pdf":
        return None
    path = layout.original_file(source, snapshot)
    return Pdf(path, snapshot.original_sha256) if path.is_file() else None


def context_of(layout: Layout, exported: SourceFile, link: str, quote: str) -> Context:
    """A quote that its block does not hold word for word stands for the whole block."""
    source, snapshot = _stored(layout, exported, link)
    document = read_document(layout, source, snapshot) if source and snapshot else None
    blocks = document.blocks if document else ()
    at = next((number for number, block in enumerate(blocks) if block.id == link.partition("#^")[2]), None)
    if at is None:
        raise PaperNotFound("The text around this quote is not here.", "`researchwiki doctor --fetch` may get it.")
    block = blocks[at]
    start = block.text.find(quote) if quote else -1
    start, end = (start, start + len(quote)) if start >= 0 else (0, min(len(block.text), _LONGEST_QUOTE))
    before = [*_prose(blocks[max(0, at - 3) : at], block), block.text[:start]]
    after = [block.text[end:], *_prose(blocks[at + 1 : at + 4], block)]
    return Context(
        section=list(block.section),
        before=_ending("\n\n".join(before)),
        quote=block.text[start:end],
        after=_opening("\n\n".join(after)),
        pieces=[Piece(page=page, box=list(box)) for page, box in block.pieces(start, end)],
    )


def _stored(layout: Layout, exported: SourceFile, link: str) -> tuple[Source | None, Snapshot | None]:
    """The snapshot that a link names, or else the record's. No path from a request or the index is followed."""
    try:
        source = read_value(layout.source_file(exported.added[:7], exported.id), Source) if exported.added else None
    except FileNotFoundError:
        source = None
    if source is None or source.private:
        return None, None
    if note := link.partition("#")[0]:
        return source, next((each for each in source.snapshots if snapshot_uri(source, each) == note), None)
    return source, source.snapshot_of(exported.provenance.text_sha256) if exported.provenance else None


def _prose(blocks: Iterable[Block], beside: Block) -> list[str]:
    return [each.text for each in blocks if each.section == beside.section and each.text not in beside.section]


def _ending(text: str) -> str:
    return text if len(text) <= _AROUND else f"…{text[-_AROUND:].split(' ', 1)[-1]}"


def _opening(text: str) -> str:
    return text if len(text) <= _AROUND else f"{text[:_AROUND].rsplit(' ', 1)[0]}…"
