"""Options that several commands take."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from researchwiki.settings.writer_names import WRITER_NAMES

DATE = click.DateTime(["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d"])
writer_option = click.option(
    "--writer",
    type=click.Choice(WRITER_NAMES, case_sensitive=False),
    help="Default: claude if ANTHROPIC_API_KEY is set, else extractive.",
)
max_cost_option = click.option(
    "--max-cost", type=click.FloatRange(min=0), metavar="USD", help="This run's spending cap. Default: 3."
)
batch_option = click.option(
    "--batch", is_flag=True, help="Ask Claude in a batch, at half price. A later ingest or rewrite collects it."
)
figures_option = click.option("--figures", is_flag=True, help="Show the model each PDF's main figures too.")
folder_argument = click.argument("folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False))

Command = TypeVar("Command", bound=Callable[..., Any])
_FILTERS = (
    click.option("--source", multiple=True, metavar="ID", help="Only this source: its id, arXiv id, DOI or title."),
    click.option("--origin", multiple=True, metavar="KIND", help="Only this origin, such as arxiv, pdf or web."),
    click.option("--author", multiple=True, metavar="NAME", help="Only by this author. A surname will do."),
    click.option("--tag", multiple=True, metavar="TAG", help="Only with this tag, in the index or on the page."),
    click.option("--category", multiple=True, metavar="NAME", help="Only in this arXiv category: cs.AI, or cs."),
    click.option("--publication", multiple=True, metavar="NAME", help="Only from a venue with these words."),
    click.option("--from", "published_from", metavar="DATE", help="Published from this day, month or year."),
    click.option("--to", "published_to", metavar="DATE", help="Published up to and including it."),
    click.option("--added-from", metavar="DATE", help="Added to the wiki from this day, month or year."),
    click.option("--added-to", metavar="DATE", help="Added up to and including it."),
    click.option("--min-relevance", type=float, metavar="0..1", help="At least this relevance_score."),
    click.option("--min-rating", type=float, metavar="N", help="Rated by you at least this."),
    click.option("--read/--unread", default=None, help="Only what you marked as read, or did not."),
    click.option("--chosen/--not-chosen", default=None, help="Only what you added yourself, or the feed did."),
)
lexical_option = click.option(
    "--lexical", is_flag=True, help="Search by words alone, without the embedding model or the reranker."
)


def filter_options(command: Command) -> Command:
    """Those with which `query` and `compose` narrow down the sources."""
    for option in reversed(_FILTERS):
        command = option(command)
    return command
