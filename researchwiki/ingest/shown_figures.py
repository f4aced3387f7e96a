"""Crops a source's main figures out of its PDF, for a model that takes images."""

import threading
from contextlib import closing
from functools import partial
from pathlib import Path

from researchwiki.domain.draft import Paper
from researchwiki.errors import UnreadableFile
from researchwiki.llm.task import Image
from researchwiki.parse.pool import PdfPool
from researchwiki.settings.schema import Limits
from researchwiki.store.files import read_if_present
from researchwiki.write.model.figures import Shown, main_figures

_AT_ONCE = threading.Semaphore(2)  # writers run in many threads, and each PDF is opened in a process of its own


def shown_figures(limits: Limits, paper: Paper) -> Shown:
    """None if the PDF is not on this computer, or cannot be drawn."""
    figures = main_figures(paper.document)
    if not (figures and paper.original and (data := read_if_present(Path(paper.original)))):
        return []

    from researchwiki.parse.pdf.figures import crop_for_model

    with _AT_ONCE, closing(PdfPool(limits)) as pool:
        try:
            crops = pool.run(partial(crop_for_model, data, figures))
        except UnreadableFile:
            return []
    return [(figure, Image.of(png)) for figure, png in zip(figures, crops, strict=True)]
