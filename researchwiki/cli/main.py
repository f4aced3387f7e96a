"""The `researchwiki` command, and the one place where errors become words and exit codes."""

import gc
import io
import json
import os
import pkgutil
import sys
from importlib import import_module
from typing import Any, NoReturn

import click

from researchwiki.cli import commands
from researchwiki.cli.common import warn, without_backticks
from researchwiki.errors import InvalidRequest, ResearchWikiError
from researchwiki.store.database import CacheUnusable
from researchwiki.version import __version__


class _Commands(click.Group):
    def __call__(self, *arguments: Any, **options: Any) -> Any:
        _speak_utf8()
        return super().__call__(*arguments, **options)

    def list_commands(self, _context: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name not in self.list_commands(context):
            return None
        command: click.Command = getattr(import_module(f"{commands.__name__}.{name}"), name)
        _quote_in_help(command)
        return command

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except ResearchWikiError as error:
            _fail(context, error.message, error.hint, 2 if isinstance(error, InvalidRequest) else 1)
        except BrokenPipeError:
            raise
        except OSError as error:
            message = f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}."
            hint = "Check the free space and permissions, and that no other program holds the file. Then run again."
            _fail(context, message, f"{hint} Finished work is kept.", 1)
        except CacheUnusable as error:
            _fail(context, f"The cache cannot be used: {error}.", "Free some space, or set RESEARCHWIKI_CACHE.", 1)
        except KeyboardInterrupt:
            _fail(context, "Interrupted.", "Finished work is kept, and the next run does the rest.", 130)


def _speak_utf8() -> None:
    """Titles are printed and become file names, whatever the locale or Windows' code page can spell."""
    if sys.getfilesystemencoding() != "utf-8" and not sys.flags.utf8_mode:
        # Python settles the encoding of file names as it starts.
        os.environ["PYTHONUTF8"] = "1"
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def _quote_in_help(command: click.Command) -> None:
    command.help = command.help and without_backticks(command.help)
    for option in command.params:
        if isinstance(option, click.Option) and option.help:
            option.help = without_backticks(option.help)
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            _quote_in_help(subcommand)


def _fail(context: click.Context, message: str, hint: str, exit_code: int) -> NoReturn:
    if context.meta.get("json"):
        click.echo(json.dumps({"error": message, "hint": hint}))
    warn(f"error: {without_backticks(message)}")
    if hint:
        warn(f"hint: {without_backticks(hint)}")
    context.exit(exit_code)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "-w", "--workspace", metavar="DIR", help="A workspace, or a wiki's name. Default: the nearest one at or above here."
)
@click.version_option(__version__, prog_name="researchwiki")
@click.pass_context
def main(context: click.Context, workspace: str | None) -> None:
    """Compile the papers that you follow into an Obsidian wiki, with evidence for every statement.

    Exit status: 0 done, 1 failed, 2 wrong usage, 3 done in part, 130 interrupted.
    """
    gc.set_threshold(50_000)  # a large wiki's long lists hold no cycles, and the collector would walk them all the time
    context.obj = workspace
