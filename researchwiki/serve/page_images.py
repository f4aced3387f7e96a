"""Pictures of a PDF's pages. They are drawn in another process, so that a bad PDF cannot stall or end the server."""

from pathlib import Path
from typing import NamedTuple

import anyio
from anyio import to_process

from researchwiki.errors import PaperNotFound, UnreadableFile
from researchwiki.hashing import sha256

_LONGEST_SIDE = 1800  # pixels
_SECONDS = 60
_ONE_AT_A_TIME = anyio.CapacityLimiter(1)


class Pdf(NamedTuple):
    path: Path
    sha256: str


class PageImage(NamedTuple):
    png: bytes
    width: float
    height: float


async def page_image(pdf: Pdf, number: int) -> PageImage:
    async with _ONE_AT_A_TIME:
        try:
            with anyio.fail_after(_SECONDS):
                return await to_process.run_sync(_draw, pdf, number, cancellable=True)
        except (TimeoutError, anyio.BrokenWorkerProcess) as error:
            raise UnreadableFile(f"Page {number} could not be drawn.", "Open the PDF itself.") from error


def _draw(pdf: Pdf, number: int) -> PageImage:
    import pymupdf

    from researchwiki.parse.pdf.pages import turn_upright

    data = pdf.path.read_bytes()
    if sha256(data) != pdf.sha256:
        raise PaperNotFound("The stored PDF is not the one that was read.", "Run `researchwiki doctor`.")
    with pymupdf.open(stream=data, filetype="pdf") as document:
        if number > document.page_count:
            raise PaperNotFound(f"The PDF ends on page {document.page_count}.")
        page = document[number - 1]
        turn_upright(page)  # as it was when the boxes were measured
        zoom = _LONGEST_SIDE / max(page.rect.width, page.rect.height)
        # Annotations are the reader's own notes.
        picture = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), annots=False)
        return PageImage(picture.tobytes("png"), page.rect.width, page.rect.height)
