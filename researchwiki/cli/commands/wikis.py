"""`wikis`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from researchwiki.cli.common import advise, finish, json_option, progress_when_needed, say
from researchwiki.cli.options import folder_argument
from researchwiki.text.plain import count

if TYPE_CHECKING:
    from researchwiki.commands.wikis import ListedWiki


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def wikis(context: click.Context) -> None:
    """List your wikis. Outside any workspace, `query` and `mcp` choose among them, and `-w` takes their names."""
    if context.invoked_subcommand is None:
        from researchwiki.commands.wikis import list_wikis

        with progress_when_needed() as progress:
            listed = list_wikis(progress=progress)
        finish({"wikis": listed}, _show)


@wikis.command()
@folder_argument
@click.option("--name", metavar="NAME", help="Default: the folder's name. It also renames a wiki that is listed.")
@json_option
@click.pass_obj
def add(workspace: str | None, folder: str | None, name: str | None) -> None:
    """Add a workspace that was cloned or moved, or made by `demo` or an earlier release. `init` adds its own."""
    from researchwiki.store.layout import find_workspace
    from researchwiki.store.wiki_registry import register_wiki

    root = find_workspace(folder or workspace)
    added = {"name": register_wiki(root, name), "workspace": str(root)}
    finish(added, lambda _: say(f"{root} is your wiki {added['name']}."))


@wikis.command()
@click.argument("name")
@json_option
def forget(name: str) -> None:
    """Take a wiki off the list. Its files stay."""
    from researchwiki.store.wiki_registry import forget_wiki

    forget_wiki(name)
    finish({"name": name}, lambda _: say(f"{name} is off the list. Its files were not touched."))


def _show(report: dict[str, list[ListedWiki]]) -> None:
    if not report["wikis"]:
        advise("No wiki is listed. Make one with `researchwiki init DIR`, or run `researchwiki wikis add DIR`.")
    for wiki in report["wikis"]:
        say(wiki.name if wiki.problem else f"{wiki.name}: {wiki.topic} · {count(wiki.sources, 'source')}", bold=True)
        advise(f"  {wiki.problem or wiki.workspace}", dim=not wiki.problem)
