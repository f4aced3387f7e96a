"""`serve`."""

import json
import webbrowser
from contextlib import suppress

import click

from researchwiki.cli.common import json_option, open_workspace, say


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8765, help="Default: 8765. With 0, any free one.")
@click.option("--origin", "origins", multiple=True, metavar="URL", help="A web page that may call the API. Repeatable.")
@click.option("--open", "opens", is_flag=True, help="Open the dashboard in a browser.")
@json_option
def serve(port: int, origins: tuple[str, ...], opens: bool) -> None:
    """Serve the dashboard and a read-only API on this computer, until interrupted.

    Example: researchwiki serve --open
    """
    from researchwiki.serve.app import create_app
    from researchwiki.serve.server import listen, new_server, url_of

    server = new_server(create_app(open_workspace().root, origins))
    with listen(port) as listener, suppress(KeyboardInterrupt):
        url = url_of(listener)
        is_json = click.get_current_context().meta.get("json")
        say(json.dumps({"url": url}) if is_json else f"Serving on {url} (Ctrl+C stops it)")
        if opens:
            webbrowser.open(url)
        server.run([listener])
