"""What the commands share: the workspace, `--json`, progress and plain output."""

from __future__ import annotations

import dataclasses
import json
import re
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

import click

from researchwiki.text.plain import count, one_line

if TYPE_CHECKING:
    from researchwiki.reports import FoundPassage, Problem, Progress
    from researchwiki.workspace import Workspace

Report = TypeVar("Report")

_NAMED_SOURCES = 30
_CODE_SPAN = re.compile(r"(?<![`\w])`([^`]+)`(?![`\w])")


def _note_json(context: click.Context, _parameter: click.Parameter, value: bool) -> None:
    context.meta["json"] = value


json_option = click.option(
    "--json", is_flag=True, expose_value=False, callback=_note_json, help="Print the report as JSON."
)


def open_workspace() -> Workspace:
    from researchwiki.workspace import Workspace

    return Workspace.open(click.get_current_context().obj)


def say(line: str = "", **style: Any) -> None:
    """Prints one line. A title or a file name cannot move the cursor or recolour the terminal."""
    click.secho(_printable(line), **style)


def advise(line: str, **style: Any) -> None:
    """Prints a line of our own, which may name a command. A paper's or the reader's text goes through `say`."""
    say(without_backticks(line), **style)


def without_backticks(message: str) -> str:
    """Messages mark commands and keys as Markdown does, since pages and JSON show them too. A terminal gets quotes."""
    return _CODE_SPAN.sub(lambda span: f'"{span[1]}"' if "'" in span[1] else f"'{span[1]}'", message)


def warn_notes(notes: Iterable[str]) -> None:
    """For commands that keep stdout for their result."""
    for note in notes:
        warn(f"note: {without_backticks(note)}")


def warn(line: str) -> None:
    click.echo(_printable(line), err=True)


def _printable(line: str) -> str:
    return " " * (len(line) - len(line.lstrip(" "))) + one_line(line)


def finish(report: Report, show: Callable[[Report], None]) -> None:
    """Prints the report, and ends with its exit code, which is 3 if it left tasks for an agent."""
    context, left = click.get_current_context(), getattr(report, "tasks", ())
    if context.meta.get("json"):
        data: Any = report
        text = json.dumps(data, default=dataclasses.asdict, ensure_ascii=False, indent=2)
        click.echo(text.encode(errors="replace"))
    else:
        show(report)
        if left:
            named = f": {left[0].id}" if len(left) == 1 else ""
            advise(f"Waiting for your agent: {count(len(left), 'task')}{named}. See `researchwiki tasks list`.")
    context.exit(3 if left else getattr(report, "exit_code", 0))


def place_of(passage: FoundPassage) -> str:
    return " · ".join(filter(None, [f"p{passage.page}" if passage.page else None, passage.link]))


def show_problems(problems: Iterable[Problem], notes: Iterable[str] = ()) -> None:
    """One outage gives many sources the same problem, which is said once."""
    sources: dict[tuple[str, str], list[str]] = {}
    for problem in problems:
        sources.setdefault((problem.message, problem.hint), []).append(problem.source)
    for (message, hint), names in sources.items():
        more = f" and {len(names) - _NAMED_SOURCES} more" if len(names) > _NAMED_SOURCES else ""
        say(f"problem: {', '.join(names[:_NAMED_SOURCES])}{more}: {without_backticks(message)}", fg="yellow")
        if hint:
            advise(f"  hint: {hint}")
    for note in notes:
        advise(f"note: {note}")


@contextmanager
def stoppable() -> Iterator[None]:
    """SIGTERM, as at a shutdown, ends the block as Ctrl-C does, so that the run can say so."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)


@contextmanager
def progress_display() -> Iterator[Progress]:
    """A bar in a terminal, and a line for each step in a log."""
    if not sys.stderr.isatty():
        last = ""

        def log(step: str, finished: int, total: int) -> None:
            nonlocal last
            if step != last:
                warn(f"[{finished}/{total}] {step}" if total else step)
            last = step

        yield log
        return

    from rich import progress as bars
    from rich.console import Console
    from rich.table import Column

    description = bars.TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True, ratio=1))
    columns = (
        bars.SpinnerColumn(),
        bars.BarColumn(20),
        bars.MofNCompleteColumn(),
        bars.TimeElapsedColumn(),
        description,
    )
    with bars.Progress(*columns, console=Console(stderr=True), transient=True, expand=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda step, done, total: bar.update(
            task, description=one_line(step), completed=done, total=total or None
        )


@contextmanager
def progress_when_needed() -> Iterator[Progress]:
    """Starts at the first step. The bar takes longer to load than most queries, and would be drawn over a question."""
    with ExitStack() as stack:
        display = cache(lambda: stack.enter_context(progress_display()))
        yield lambda step, finished, total: display()(step, finished, total)
