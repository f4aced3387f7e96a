"""`init`."""

import os
import sys
from pathlib import Path

import click

from researchwiki.cli.common import advise, finish, json_option, say, warn_notes
from researchwiki.cli.options import folder_argument
from researchwiki.reports import StatusReport


@click.command()
@folder_argument
@click.option("--yes", "-y", is_flag=True, help="Ask nothing, and take the defaults.")
@json_option
@click.pass_context
def init(context: click.Context, folder: str | None, yes: bool) -> None:
    """Make a workspace in DIR, or here. In a terminal it asks about your interests. No existing file is replaced."""
    from researchwiki.cli.interview import ask_preferences, show_monthly_costs, show_preview
    from researchwiki.commands.init import create_workspace
    from researchwiki.settings.load import load_settings
    from researchwiki.store.wiki_registry import register_wiki
    from researchwiki.workspace import Workspace

    root = Path(folder or context.obj or os.environ.get("RESEARCHWIKI_WORKSPACE") or ".").expanduser().resolve()
    is_new = not any((root / "config" / name).exists() for name in ("settings.yaml", "watchlist.json"))
    asks = is_new and sys.stdin.isatty() and sys.stdout.isatty() and not (yes or context.meta.get("json"))
    if asks:
        create_workspace(root, ask_preferences(root))
        show_preview(Workspace(root))
    else:
        create_workspace(root)
    try:
        name = register_wiki(root)
    except OSError as error:
        name = None
        warn_notes([f"It is not among your wikis: {error.filename}: {error.strerror}. Try `researchwiki wikis add`."])

    def show(report: StatusReport) -> None:
        say(f"The workspace is ready: {report.workspace}")
        verb = "Refine" if asks else "Put"
        say(f"  1. {verb} your interests in config/watchlist.json, and your categories in config/settings.yaml.")
        advise("  2. Run `researchwiki ingest` there. Set ANTHROPIC_API_KEY first if Claude should write the pages.")
        say(f"  3. In Obsidian, open this folder as a vault: {report.vault}")
        if name:
            advise(f"From any other folder, `researchwiki -w {name}` names it, and `researchwiki query` finds it.")
        if not asks:
            show_monthly_costs(load_settings(root))

    finish(Workspace(root).status(), show)
