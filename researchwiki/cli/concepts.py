"""`concept`."""

import click


@click.group()
def concept() -> None:
    """Merge, split, rename or ban concepts."""
