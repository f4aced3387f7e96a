"""Options that several commands take."""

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
folder_argument = click.argument("folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False))
