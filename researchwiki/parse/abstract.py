"""The Document of a work whose full text cannot be had."""

from researchwiki.domain.document import Block, Document
from researchwiki.domain.source import Metadata
from researchwiki.text.plain import one_line

PARSER = "abstract/1"


def read_abstract(metadata: Metadata) -> Document:
    blocks = [
        Block(kind="heading", text="Abstract", section=("Abstract",)),
        Block(kind="paragraph", text=one_line(metadata.abstract), section=("Abstract",)),
    ]
    return Document.assemble(blocks, original=metadata.abstract.encode(), parser=PARSER, abstract_only=True)
