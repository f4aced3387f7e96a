"""`mcp`."""

import click

from researchwiki.cli.common import open_workspace


@click.command()
def mcp() -> None:
    """Give an agent read-only tools, over the Model Context Protocol on stdin and stdout.

    Outside any workspace, it serves all your wikis.

    Example: claude mcp add researchwiki -- researchwiki -w ~/research mcp
    """
    from researchwiki.agents.mcp_server import create_server
    from researchwiki.store.layout import is_outside_workspaces

    create_server(None if is_outside_workspaces(click.get_current_context().obj) else open_workspace().root).run()
