"""`export`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack

import click

from researchwiki.cli.common import finish, json_option, open_workspace, say
from researchwiki.cli.options import filter_options
from researchwiki.errors import InvalidRequest
from researchwiki.reports import ExportReport
from researchwiki.text.plain import count

if TYPE_CHECKING:
    from researchwiki.commands.export import Format
    from researchwiki.commands.training.export_training import Trainer, TrainingReport
    from researchwiki.export.spreadsheet import Table
    from researchwiki.search.request import Filters

_BY_SUFFIX: dict[str, Format] = {".bib": "bibtex", ".json": "csl-json", ".csv": "csv"}


@click.command()
@click.option(
    "--format",
    "kind",
    type=click.Choice(["json", "bibtex", "csl-json", "csv", "notebooklm", "sft", "dpo", "grpo"], case_sensitive=False),
    help="Default: what --output ends with, else json, which is export/.",
)
@click.option(
    "--table",
    type=click.Choice(["sources", "claims", "results"], case_sensitive=False),
    help="What the rows of a CSV are. Default: sources.",
)
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), help="A file, in place of stdout. For notebooklm, a folder."
)
@filter_options
@json_option
def export(
    kind: Format | Trainer | Literal["json", "notebooklm"] | None,
    table: Table | None,
    output: Path | None,
    **filters: Unpack[Filters],
) -> None:
    """Write export/, a bibliography, a spreadsheet, NotebookLM files or training data. Private sources are left out.

    Example: researchwiki export -o library.bib
    """
    kind = kind or (output and _BY_SUFFIX.get(output.suffix.lower())) or ("csv" if table else "json")
    if table and kind != "csv":
        raise InvalidRequest(f"--table does not apply to {kind}.", "Use it with --format csv.")
    if kind == "notebooklm":
        from researchwiki.commands.notebook_export import export_notebook

        root = open_workspace().root
        return finish(export_notebook(root, (output or root / "notebooklm").expanduser().resolve(), filters), _show)
    if any(value not in (None, ()) for value in filters.values()):
        raise InvalidRequest(f"Filters do not apply to {kind}.", "Use them with --format notebooklm.")
    if output and output.expanduser().is_dir():
        raise InvalidRequest(f"{output} is a folder.", "Name a file.")
    if kind in ("sft", "dpo", "grpo"):
        return _export_training(kind, output)
    if kind == "json":
        if output:
            raise InvalidRequest("JSON is written to export/.", "For a file, add --format bibtex, csl-json or csv.")
        return finish(open_workspace().export(), _show)
    if not output and click.get_current_context().meta.get("json"):
        raise InvalidRequest("--json reports on a file.", "Name one with --output, or leave --json out.")

    from researchwiki.commands.export import export_text
    from researchwiki.store.files import write_file

    text, sources = export_text(open_workspace().root, kind, table or "sources")
    if output is None:
        return click.echo(text.encode(), nl=False)
    output = output.expanduser().resolve()
    write_file(output, text)
    return finish(ExportReport(str(output), sources), _show)


def _show(report: ExportReport) -> None:
    say(f"Exported {count(report.sources, 'source')} to {report.path}")
    for line in [*(f"  {name}" for name in report.files), *report.notes]:
        say(line)


def _export_training(trainer: Trainer, output: Path | None) -> None:
    from researchwiki.commands.training.export_training import export_training

    if output is None:
        raise InvalidRequest("Training data is written to files.", f"Name one, as in -o {trainer}.jsonl.")
    finish(export_training(open_workspace().root, trainer, output.expanduser().resolve()), _show_training)


def _show_training(report: TrainingReport) -> None:
    for name, file in (("To train on", report.train), ("To test on", report.test)):
        held = f"{count(file.rows, 'row')} of {count(len(file.sources), 'source')} in {file.path}"
        say(f"{name}: {held if file.path else 'nothing, since no paper with such rows falls on this side'}")
    say(f"The papers keep their own licences. Read {report.licences} before you share these.")
