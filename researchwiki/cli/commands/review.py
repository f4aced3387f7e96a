"""`review`."""

import click

from researchwiki.cli.common import advise, finish, json_option, open_workspace, say
from researchwiki.reports import ReviewReport
from researchwiki.text.plain import count

_ids = click.argument("ids", metavar="ID...", nargs=-1, required=True)


@click.group(invoke_without_command=True)
@click.option("--source", metavar="ID", help="All the items of this source, and no others.")
@click.option("--all", "everything", is_flag=True, help="Add what failed its check, possible twins and low scores.")
@click.option("--limit", type=click.IntRange(min=1), default=20, metavar="N", help="The most items to show.")
@json_option
@click.pass_context
def review(context: click.Context, source: str | None, limit: int, everything: bool) -> None:
    """List what needs your decision, the most important first."""
    if context.invoked_subcommand is None:
        finish(open_workspace().review(source, limit, everything=everything), _show)


@review.command()
@_ids
@json_option
def accept(ids: tuple[str, ...]) -> None:
    """Publish a statement, take our version of a line, open a conflict, or merge two claims."""
    open_workspace().decide(ids, "accept")
    finish({"accepted": ids}, lambda _: say("Accepted."))


@review.command()
@click.argument("item", metavar="ID")
@click.argument("text")
@json_option
def edit(item: str, text: str) -> None:
    """Accept an item in your own wording."""
    open_workspace().decide([item], "edit", text)
    finish({"accepted": [item]}, lambda _: say("Accepted in your wording."))


@review.command()
@_ids
@json_option
def dismiss(ids: tuple[str, ...]) -> None:
    """Drop items from review, and leave the pages as they are."""
    open_workspace().decide(ids, "dismiss")
    finish({"dismissed": ids}, lambda _: say("Dismissed."))


@review.command()
@_ids
@click.option("--undo", is_flag=True, help="Let them merge again.")
@json_option
def split(ids: tuple[str, ...], undo: bool) -> None:
    """Undo a merge: take claims out of their groups. The page "Shared claims" has their ids."""
    from researchwiki.commands.review import queue

    queue.split(open_workspace().root, ids, undo=undo)
    finish({"rejoined" if undo else "split": ids}, lambda _: say("They may merge again." if undo else "Split off."))


def _show(report: ReviewReport) -> None:
    for item in report.items:
        say(f"{item.id}  {item.source} ({item.kind})", bold=True)
        if item.yours is not None:
            say(f"  yours: {item.yours}")
        say(f"  {'said' if item.yours is None else 'ours'}:  {item.text}")
        for passage in item.evidence:
            say(f"  quote: {passage.text}{f' (p{passage.page})' if passage.page else ''}")
        if item.reasons:
            say(f"  why:   {'; '.join(item.reasons)}", fg="yellow")
        say()
    if report.items:
        say(f"Showing {len(report.items)} of {report.total}.")
        advise("Decide with `researchwiki review accept ID` or `researchwiki review dismiss ID`.")
        advise("For your own wording: `researchwiki review edit ID TEXT`.")
    else:
        say("Nothing waits for review.")
    if report.optional:
        advise(f"`researchwiki review --all` adds {count(report.optional, 'item')} that can do without you.")
