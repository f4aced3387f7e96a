"""`tasks`."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from researchwiki.cli.common import advise, finish, json_option, open_workspace, progress_display, say, show_problems
from researchwiki.errors import UnreadableFile
from researchwiki.text.plain import count, without_controls

if TYPE_CHECKING:
    from researchwiki.commands.tasks import AnswerReport
    from researchwiki.reports import WaitingTask


@click.group()
def tasks() -> None:
    """List, show and answer the requests that `--writer agent` leaves for your agent."""


@tasks.command("list")
@json_option
def list_() -> None:
    """List the tasks that wait."""
    from researchwiki.commands.tasks import list_tasks

    finish({"tasks": list_tasks(open_workspace().root)}, _show_list)


@tasks.command()
@click.argument("task_id", metavar="ID")
@json_option
def show(task_id: str) -> None:
    """Print a task: its instructions, its prompt, and the JSON Schema of its reply."""
    from researchwiki.commands.tasks import show_task

    finish(show_task(open_workspace().root, task_id), _show_task)


@tasks.command()
@click.argument("task_id", metavar="ID")
@click.argument("file", metavar="[FILE]", type=click.File("rb"), default="-")
@json_option
def answer(task_id: str, file: BinaryIO) -> None:
    """Give a task its JSON reply, from FILE or stdin.

    The answer to a paper's `write` task brings its `check` task, and the answer to that its page. Any other command is
    run again, and finds its replies.
    """
    from researchwiki.commands.tasks import LONGEST_REPLY, answer_task
    from researchwiki.parse.decoding import decode

    root, data = open_workspace().root, file.read(LONGEST_REPLY + 1)
    if len(data) > LONGEST_REPLY:
        raise UnreadableFile(
            f"The reply is longer than {LONGEST_REPLY:,} bytes.", "Give only the JSON that the task asks for."
        )
    with progress_display() as progress:
        report = answer_task(root, task_id, decode(data), progress)
    finish(report, _show_answer)


@tasks.command()
@click.argument("task_ids", metavar="[ID]...", nargs=-1)
@json_option
def drop(task_ids: tuple[str, ...]) -> None:
    """Drop the named tasks or, with none, all that are not for a page. Their command leaves them again if it is run."""
    from researchwiki.commands.tasks import drop_tasks

    dropped = drop_tasks(open_workspace().root, task_ids)
    finish({"dropped": dropped}, lambda _: say(f"Dropped {count(len(dropped), 'task')}."))


def _show_list(found: dict[str, list[WaitingTask]]) -> None:
    for task in found["tasks"]:
        say(f"{task.id}  {task.source or ''}")
    advise(
        "Read one with `researchwiki tasks show ID`, and reply with `researchwiki tasks answer ID`."
        if found["tasks"]
        else "No task is waiting."
    )


def _show_task(task: dict[str, Any]) -> None:
    schema = json.dumps(task["schema"], separators=(",", ":"))
    click.echo(without_controls(f"{task['system'].strip()}\n\n{task['prompt'].strip()}\n\nJSON Schema: {schema}"))
    for number, image in enumerate(task.get("images", ()), 1):
        click.echo(f"Open and look at image {number}: {image['path']}")


def _show_answer(report: AnswerReport) -> None:
    say(f"Answered {report.answered}." + ("" if report.is_for_a_page else " Run its command again to use the reply."))
    for source in report.updated:
        say(f"Written: {source.page or source.title}")
    show_problems(report.problems, report.notes)
    if report.cost_usd:
        say(f"Cost: {report.cost_usd:.2f} USD.")
