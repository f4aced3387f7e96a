"""`query`."""

from typing import get_args

import click

from researchwiki.cli.common import finish, json_option, open_workspace, say, warn
from researchwiki.search.results import Depth, QueryResult


@click.command()
@click.argument("text")
@click.option("--depth", type=click.Choice(get_args(Depth)), default="auto", help="Fix the layer that is searched.")
@click.option("--limit", type=click.IntRange(min=1), default=10, metavar="N", help="The most sources to return.")
@json_option
def query(text: str, depth: Depth, limit: int) -> None:
    """Search the summaries, then the pages, then the full text."""
    finish(open_workspace().query(text, limit, depth), _show)


def _show(found: QueryResult) -> None:
    for note in found.notes:
        warn(note)
    if found.answer is None:
        say("The wiki has no answer to this.")
    for number, result in enumerate(found.results, 1):
        say(f"{number}. {result.title}", bold=True)
        for passage in result.passages:
            say(f"   {passage.text}")
            say(f"   {f'p{passage.page} · ' if passage.page else ''}{passage.link}", dim=True)
    say(f"Read {found.chars_read:,} characters in: {', '.join(found.layers_read) or 'no layer'}.", dim=True)
