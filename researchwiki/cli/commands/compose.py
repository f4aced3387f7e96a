"""`compose`."""

from typing import Any

import click

from researchwiki.cli.common import finish, json_option, open_workspace, progress_display, say, warn, warn_notes
from researchwiki.cli.options import filter_options, lexical_option, max_cost_option, writer_option
from researchwiki.commands.compose.compose_report import ComposeReport
from researchwiki.text.plain import count


@click.command()
@click.argument("words", metavar="[TOPIC]", nargs=-1)
@click.option("--compare", multiple=True, metavar="ID", help="Compare this source with the others so named.")
@click.option("--outline", type=click.Path(exists=True, dir_okay=False), help="Follow these headings, in Markdown.")
@click.option("--limit", type=click.IntRange(min=1), default=12, metavar="N", help="The most sources in a survey.")
@click.option("--pandoc", is_flag=True, help="Cite with [@keys], and write the draft with a .bib beside it.")
@click.option("--latex", is_flag=True, help="Write LaTeX, with a .bib beside it. So does an output that ends in .tex.")
@click.option("-o", "--output", type=click.Path(dir_okay=False), help="Write to this new file.")
@click.option("--save", is_flag=True, help="Write to a new page under wiki/drafts/.")
@lexical_option
@writer_option
@max_cost_option
@filter_options
@json_option
def compose(words: tuple[str, ...], **options: Any) -> None:
    """Draft a survey or a comparison, with every sentence cited.

    \b
    researchwiki compose "agent memory" --save
    researchwiki compose --compare ReAct --compare Reflexion --pandoc -o related.md
    researchwiki compose --outline plan.md -o related.tex
    """
    workspace = open_workspace()
    with progress_display() as progress:
        report = workspace.compose(" ".join(words), progress=progress, **options)
    finish(report, _show)


def _show(report: ComposeReport) -> None:
    warn_notes(report.notes)
    if report.cost_usd:
        warn(f"Cost: {report.cost_usd:.4f} USD.")
    if not report.files:
        click.echo(report.markdown.encode(), nl=False)
        return
    say(f"Drafted from {count(len(report.sources), 'source')}.")
    for file in report.files:
        say(f"Wrote {file}")
