"""The process in which PDFs are read. It answers pickled jobs on its standard input until that closes."""

import os
import pickle
import signal
import sys
from contextlib import suppress

from researchwiki.domain.document import Document
from researchwiki.domain.placement import Piece
from researchwiki.errors import UnreadableFile
from researchwiki.parse.pdf.crops import crop_blocks
from researchwiki.parse.pdf.figures import crop_figure
from researchwiki.parse.pdf.reader import read_pdf


def read(
    data: bytes, max_pages: int, ocr_languages: tuple[str, ...]
) -> tuple[Document, bytes | None, dict[Piece, bytes]]:
    document = read_pdf(data, max_pages=max_pages, ocr_languages=ocr_languages)
    picture, crops = None, {}
    if document.figure:
        with suppress(Exception):  # a paper without its figure is still worth having
            picture = crop_figure(data, document.figure)
    with suppress(Exception):  # then the snapshot shows their text
        crops = crop_blocks(data, (block for block in document.blocks if block.pictured))
    return document, picture, crops


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a library that prints must not garble an answer
    while True:
        job = pickle.load(sys.stdin.buffer)
        answer: object
        try:
            answer = job() if callable(job) else read(*job)
        except UnreadableFile as error:
            answer = error
        except Exception as error:
            answer = UnreadableFile(
                f"The PDF could not be read ({type(error).__name__}: {error}).", "Try another copy of the file."
            )
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    with suppress(EOFError):
        serve()
