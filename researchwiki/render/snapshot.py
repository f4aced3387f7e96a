"""The notes under `raw/`: a source's text with an id on each block, and the reader's highlights."""

from collections.abc import Sequence

from researchwiki.domain.document import Block, Document, Highlight, Table
from researchwiki.domain.source import Snapshot
from researchwiki.render.markdown import cell, escape, web_link, yaml_value
from researchwiki.text.plain import clock_time

_PIXELS_A_POINT = 1.6  # at which a paper's type is as large as the note's


def snapshot_text(title: str, document: Document, snapshot: Snapshot | None = None) -> str:
    parts = [f"---\ntitle: {yaml_value(title)}\ntext_sha256: {yaml_value(document.text_sha256)}\n---"]
    page, within = None, ""
    for block in document.blocks:
        if block.page and block.page != page:
            page = block.page
            parts.append(f"*Page {page}*")
        if block.part and (block.part.page or block.part.rows) and block.part.opening != within:
            within = block.part.opening
            parts.append(f"*From {escape(within)}*")
        if block.seconds is not None:
            parts.append(f"*{clock_time(block.seconds)}*")
        parts.append(_picture(block, snapshot) if snapshot and block.id in snapshot.crops else _block_text(block))
    return "\n\n".join(parts) + "\n"


def highlights_text(title: str, highlights: Sequence[Highlight]) -> str:
    front = f"---\ntitle: {yaml_value(f'Highlights in {title}')}\n---"
    return "\n\n".join([front, *map(highlight_line, highlights)]) + "\n"


def highlight_line(highlight: Highlight) -> str:
    place = f" ({web_link(highlight.link, f'p{highlight.page}', ('zotero',))})" if highlight.page else ""
    marked = f"“{escape(highlight.text)}”" if highlight.text else ""
    note = f"**Note:** {escape(highlight.note)}" if highlight.note else ""
    return f"{marked} {note}".strip() + f"{place} ^{highlight.id}"


def _picture(block: Block, snapshot: Snapshot) -> str:
    width = f"|{round(_PIXELS_A_POINT * (block.box[2] - block.box[0]))}" if block.box else ""
    why = f"{escape(block.text)}\n" if block.table else ""
    return f"{why}![[{snapshot.crop_name(block.id)}{width}]] ^{block.id}"


def _cells(table: Table) -> list[list[str]]:
    return [
        [f"**{cell(text)}**" if table.cell(row, column).bold else cell(text) for column, text in enumerate(texts)]
        for row, texts in enumerate(table.rows)
    ]


def _block_text(block: Block) -> str:
    if block.kind == "heading":
        return f"{'#' * min(len(block.section) + 1, 6)} {escape(block.text)}"
    # After a table or a quotation, Obsidian wants the id on a line of its own.
    if block.table and not block.table.flaw:
        header, *rows = (f"| {' | '.join(row)} |" for row in (map(cell, block.table.header), *_cells(block.table)))
        return "\n".join([header, "|" + " --- |" * len(block.table.header), *rows, "", f"^{block.id}"])
    if block.kind == "listing":
        return "\n".join([*(f"> {escape(line)}".rstrip() for line in block.text.splitlines()), "", f"^{block.id}"])
    if block.kind == "equation" and block.text.startswith("$$"):
        return f"{escape(block.text)}\n\n^{block.id}"
    return f"{escape(block.text)} ^{block.id}"
