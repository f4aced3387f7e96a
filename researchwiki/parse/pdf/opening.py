"""Opens a PDF, or says why it can't be read."""

import pymupdf

from researchwiki.errors import UnreadableFile

_FETCH_AGAIN = "Download it again, and check that it opens in a PDF viewer."
_HEADER_WINDOW = 1024  # viewers accept this much before the header


def open_pdf(data: bytes) -> pymupdf.Document:
    pymupdf.TOOLS.mupdf_display_errors(False)
    pymupdf.TOOLS.mupdf_display_warnings(False)
    _check_header(data)
    try:
        pdf = pymupdf.open(stream=data, filetype="pdf")
    except pymupdf.FileDataError as error:
        raise damaged() from error
    if pdf.needs_pass:
        raise UnreadableFile("The PDF is protected by a password.", "Save a copy without the password, and add that.")
    # MuPDF repairs what it can of a cut-off file, and would pass half a paper off as the whole.
    if pdf.is_repaired and not _is_complete(data):
        raise UnreadableFile("The PDF is truncated: its end is missing.", _FETCH_AGAIN)
    if not pdf.page_count:
        raise damaged()
    return pdf


def damaged() -> UnreadableFile:
    return UnreadableFile("The PDF is damaged or truncated.", _FETCH_AGAIN)


def _is_complete(data: bytes) -> bool:
    return data.rfind(b"%%EOF") > data.rfind(b" obj")


def _check_header(data: bytes) -> None:
    if not data.strip():
        raise UnreadableFile("The file is empty.", _FETCH_AGAIN)
    start = data[:_HEADER_WINDOW].lower()
    if b"%pdf-" in start:
        return
    if b"<html" in start or b"<!doctype html" in start:
        raise UnreadableFile(
            "The file is a web page (HTML), not a PDF.",
            "It may be a sign-in or error page. Open the link in a browser, and save the PDF from there.",
        )
    raise UnreadableFile("The file is not a PDF.", "Give it the extension of what it really is, or export it as a PDF.")
