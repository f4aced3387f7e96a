"""`plot`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from researchwiki.cli.common import finish, json_option, open_workspace, warn
from researchwiki.text.plain import count

if TYPE_CHECKING:
    from researchwiki.commands.plot import PlotReport


@click.command()
@click.argument("source", metavar="SOURCE")
@click.option("--figure", metavar="NUMBER", help="The figure, as its caption numbers it.")
@click.option("--page", type=click.IntRange(min=1), metavar="N", help="Every plot on this page of the PDF.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="A file, in place of stdout.")
@json_option
def plot(source: str, figure: str | None, page: int | None, output: Path | None) -> None:
    """Read a vector plot's points into CSV, from a source or a PDF file. No model is asked.

    Example: researchwiki plot 2210.03629 --figure 3 -o points.csv
    """
    from researchwiki.commands.plot import as_csv, read_plot
    from researchwiki.store.files import write_file

    report = read_plot(open_workspace().root, source, figure, page)
    if output:
        write_file(output.expanduser().resolve(), as_csv(report))

    def show(report: PlotReport) -> None:
        if not output:
            click.echo(as_csv(report).encode(), nl=False)
        for panel in report.panels:
            points = count(sum(len(series.points) for series in panel.series), "point")
            read = f"{points} in {count(len(panel.series), 'series', 'series')}"
            left_out = f" Not read: {panel.left_out}." if panel.left_out else ""
            warn(f"Panel {panel.number}: {f'not read, because {panel.refused}' if panel.refused else read}.{left_out}")

    finish(report, show)
