"""Writes the receipts beside a draft."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from researchwiki.commands.audit.receipts import FAULTS, AuditEvidence, Receipt
from researchwiki.domain.document import CELL_SEPARATOR
from researchwiki.hashing import digest
from researchwiki.render.markdown import Markdown, link_label, web_link
from researchwiki.render.renderer import Renderer
from researchwiki.store.defaults import read_templates
from researchwiki.store.files import read_if_present, write_file
from researchwiki.store.stores import Stores
from researchwiki.text.standard_markdown import BLOCK_ANCHOR
from researchwiki.vault.saved_pages import free_path

SUFFIX = ".audit.md"

_SEAL = re.compile(rb"\n<!-- researchwiki audit (\w+) -->\n\Z")


def write_receipts(stores: Stores, draft: Path, receipts: Sequence[Receipt], notes: list[str]) -> Path:
    layout = stores.layout
    path = draft.with_name(draft.name.removesuffix(".md") + SUFFIX)
    if (held := read_if_present(path)) is not None and not _is_as_written(held):
        kept = path.rename(free_path(path.parent, f"{draft.stem}.edited").with_suffix(SUFFIX))
        notes.append(f"{path.name} had been edited, and is kept as {kept.name}.")

    def link(label: str, target: str) -> Markdown:
        if "://" in target:
            return web_link(target, label)
        file, _, place = target.partition("#")
        place = place.replace("^", BLOCK_ANCHOR) if stores.settings.links == "markdown" else place
        address = quote(Path(os.path.relpath(layout.vault / file, path.parent)).as_posix())
        return Markdown(f"[{link_label(label)}]({address}{'#' * bool(place)}{place})")

    def shown(item: AuditEvidence) -> dict[str, object]:
        links = [link("¶", item.link or ""), link(item.place, item.place_link) if item.place_link else item.place]
        return {"text": quoted(item), "decisive": item.decisive, "links": links}

    context = {
        "draft": draft.name,
        "counts": Counter(receipt.verdict for receipt in receipts).most_common(),
        "receipts": [
            {"it": receipt, "file": Path(receipt.file).name, "evidence": list(map(shown, receipt.evidence))}
            for receipt in sorted(receipts, key=lambda r: (r.verdict not in FAULTS, r.verdict == "VALID"))
        ],
    }
    text = Renderer(read_templates(layout.root)).render("receipts.md.j2", context)
    write_file(path, f"{text}\n<!-- researchwiki audit {digest(text)} -->\n")
    return path


def quoted(item: AuditEvidence) -> str:
    """A table's row with its columns' names."""
    cells = zip(item.header, item.text.split(CELL_SEPARATOR), strict=False)
    return " · ".join(f"{name}: {cell}" if name else cell for name, cell in cells if cell) or item.text


def _is_as_written(data: bytes) -> bool:
    data = data.replace(b"\r\n", b"\n")
    seal = _SEAL.search(data)
    return bool(seal and seal[1].decode() == digest(data[: seal.start()].decode(errors="replace")))
