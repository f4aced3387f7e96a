"""`plot`: the points of a vector plot."""

import csv
import io
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from researchwiki.domain.document import Document, Figure
from researchwiki.errors import InvalidRequest, UnreadableFile, WorkspaceError
from researchwiki.export.spreadsheet import csv_cell
from researchwiki.fetch.local import read_file
from researchwiki.fetch.tools import Tools
from researchwiki.parse.plots.reader import Panel, read_plots
from researchwiki.parse.pool import PdfPool
from researchwiki.store.files import read_if_present
from researchwiki.store.lookup import find_source
from researchwiki.store.stores import Stores, reading

_COLUMNS = ("panel", "title", "series", "name", "kind", "colour", "x", "y", "x_label", "y_label", "read_from")
_NO_GUESS = "No number was guessed. Look for a table of the values, or the authors' data."


@dataclass(frozen=True)
class PlotReport:
    page: int
    figure: str
    panels: list[Panel]

    @property
    def place(self) -> str:
        return f"Figure {self.figure} on page {self.page}" if self.figure else f"page {self.page}"

    @property
    def exit_code(self) -> int:
        return 3 if any(panel.refused for panel in self.panels) else 0


def read_plot(root: Path, name: str, figure: str | None, page: int | None) -> PlotReport:
    """`name` is a PDF's path, or a source."""
    with reading(root) as stores, closing(PdfPool(stores.settings.limits)) as pool:
        data, document = _pdf(stores, name)
        box, number = None, ""
        if figure or not page:
            chosen = _figure(document if document and document.figures else pool.read(data).document, figure, page)
            page, box, number = chosen.page, chosen.box, chosen.number
        panels, has_bitmap = pool.run(partial(read_plots, data, page, box))
    report = PlotReport(page, number, panels)
    if not any(panel.series for panel in panels):
        no_axes = "it is a bitmap" if has_bitmap else "no pair of axes with ticks and numbers in text was found"
        reasons = "; ".join(dict.fromkeys(panel.refused for panel in panels)) or no_axes
        raise UnreadableFile(f"No plot was read from {report.place}, because {reasons}.", _NO_GUESS)
    return report


def as_csv(report: PlotReport) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    origin = f"the drawing of {report.place}"
    for panel in report.panels:
        for number, series in enumerate(panel.series, 1):
            about = (panel.number, panel.title, number, series.name, series.kind, series.colour)
            rows = ((*about, *point, panel.x_label, panel.y_label, origin) for point in series.points)
            writer.writerows(map(csv_cell, row) for row in rows)
    return text.getvalue()


def _pdf(stores: Stores, name: str) -> tuple[bytes, Document | None]:
    if name.lower().endswith(".pdf"):
        with closing(Tools(stores.settings, stores.clock)) as tools:
            return read_file(Path(name).expanduser(), tools), None
    source = stores.library.source(find_source(stores.library, name))
    if not source.current or source.current.original_suffix != ".pdf":
        raise InvalidRequest(f"{source.id} has no PDF.", "Name a source that has one, or a PDF file.")
    if not (data := read_if_present(stores.layout.original_file(source, source.current))):
        raise WorkspaceError("Its PDF is not on this computer.", "Run `researchwiki doctor --fetch`.")
    return data, stores.library.document(source, source.current)


def _figure(document: Document, name: str | None, page: int | None) -> Figure:
    figures = [figure for figure in document.figures if page in (None, figure.page)]
    wanted = (name or "").lower().removeprefix("figure").removeprefix("fig").strip(". ")
    if found := next((figure for figure in figures if wanted and figure.number.lower() == wanted), None):
        return found
    if not figures and not name and document.page_count == 1:  # a plot that was saved by itself
        return Figure(page=1, box=(0, 0, 100_000, 100_000), caption="")
    listed = ", ".join(f"{figure.number} (page {figure.page})" for figure in figures) or "none"
    message = f"Figure {wanted} was not found." if name else "No figure was named."
    raise InvalidRequest(f"{message} Figures that were found: {listed}.", "Name one with --figure, or give --page.")
