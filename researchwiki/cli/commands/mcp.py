"""`mcp`."""

import click

from researchwiki.cli.common import open_workspace


@click.command()
def mcp() -> None:
    """Give an agent read-only tools, over the Model Context Protocol on stdin and stdout.

    Example: claude mcp add researchwiki -- researchwiki -w ~/research mcp
    """
    from researchwiki.agents.mcp_server import create_server

    create_server(open_workspace().root).run()
