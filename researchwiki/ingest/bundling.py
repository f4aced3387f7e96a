"""A bundle's text is the paper's, followed by that of each part. The parts stay through every new text of the paper."""

from dataclasses import dataclass

from researchwiki.domain.bundle import Part
from researchwiki.domain.document import Block, Document
from researchwiki.domain.source import Source
from researchwiki.errors import InvalidRequest, WorkspaceError
from researchwiki.fetch.arrival import Arrival, ArrivedPart
from researchwiki.store.library import Library
from researchwiki.store.source_table import ids_with_key
from researchwiki.store.tombstones import Tombstones, passage_hashes


@dataclass(frozen=True)
class Bundle:
    parts: tuple[Part, ...] = ()
    blocks: tuple[Block, ...] = ()

    def after(self, document: Document) -> Document:
        """In place of the parts that it has. The paper's blocks keep their ids, since they come first."""
        own = [block for block in document.blocks if not block.part]
        if not self.parts and len(own) == len(document.blocks):
            return document
        whole = Document.assemble([*own, *self.blocks], original=b"", parser=document.parser)
        return document.replace(blocks=whole.blocks, text_sha256=whole.text_sha256)


def bundle_of(library: Library, tombstones: Tombstones, source: Source, arrival: Arrival) -> Bundle:
    """What the source is to hold from now on. A part takes the place of one with its name."""
    held = {part.name: part for part in source.parts}
    if unknown := [name for name in arrival.without if name not in held]:
        raise InvalidRequest(f"It has no part called {unknown[0]}.", f"Its parts: {', '.join(held) or 'none'}.")
    if arrival.parts and (source.generated or not (source.current or (arrival.text and arrival.text.document.blocks))):
        raise InvalidRequest("There is no paper's text for the parts to join.", "Name the paper's PDF.")
    parts = {name: part for name, part in held.items() if name not in arrival.without}
    document = library.document(source, source.current) if source.current and held else None
    blocks = {name: _blocks_of(name, document) for name in parts}
    own = {snapshot.original_sha256 for snapshot in source.snapshots}
    own |= {arrival.text.document.original_sha256} if arrival.text else set()
    for each in arrival.parts:  # the paper may lie in the folder of its supplements
        others = (part.sha256 for part in parts.values() if part.name != each.part.name)
        if each.part.sha256 not in (*own, *others):
            _refuse_unfit(library, tombstones, source, each)
            parts[each.part.name], blocks[each.part.name] = each.part, each.blocks
    if lacking := [name for name in parts if not blocks[name]]:
        raise WorkspaceError(
            f"Its parts are not on this computer: {', '.join(lacking)}.",
            "Run `researchwiki ingest PAPER` with `--with FILE` or `--without NAME` for each.",
        )
    return Bundle(tuple(parts.values()), tuple(block for name in parts for block in blocks[name]))


def _blocks_of(name: str, document: Document | None) -> tuple[Block, ...]:
    return tuple(block for block in (document.blocks if document else ()) if block.part and block.part.name == name)


def _refuse_unfit(library: Library, tombstones: Tombstones, source: Source, arrived: ArrivedPart) -> None:
    """A file stays private, or a model's, when it is named as a part."""
    name, keys = arrived.part.name, [f"sha256:{arrived.part.sha256}", arrived.part.key]
    holders = [library.source(found) for key in keys for found in ids_with_key(library.catalog, key)]
    if any(holder.generated for holder in holders):
        raise InvalidRequest(f"A model wrote {name}, so it is no evidence for a paper.", "Leave it out.")
    passages = passage_hashes(Document.assemble(arrived.blocks, original=b"", parser=""))
    is_private = any(holder.private for holder in holders) or any(s.fits(keys, passages) for s in tombstones.private)
    if is_private and not source.private and arrived.part not in source.parts:
        raise InvalidRequest(f"{name} is private, and the paper is not.", "Add --private, or leave it out.")
