"""Every command that a message, a page or the help tells the reader to run is one that runs."""

import ast
import re
import shlex
from pathlib import Path

import click
import pytest

import researchwiki
from researchwiki.cli.main import main
from researchwiki.settings.packaged import DEFAULTS

PACKAGE = Path(researchwiki.__file__).parent
VALUE = "7"  # stands for whatever a message fills in
COMMANDS = main.list_commands(None)
PRINTED = re.compile(
    r"`researchwiki ([^`]+)`|(?:^ *|[Ee]xample: |run: |them: )researchwiki (?=[a-z]+(?: |$))(.+)", re.MULTILINE
)
UNFINISHED = re.compile(rf"`(?:{'|'.join(COMMANDS)}) [^`]+`")
# These would wait for ever, reach outside the workspace, or need a key.
NOT_RUN = ("serve", "mcp", "schedule", "init", "demo", "discover", "rewrite --batch")


def messages(path):
    """The strings of a module, without the docstrings that are no help text."""
    tree = ast.parse(path.read_bytes())
    inner = {part for node in ast.walk(tree) if isinstance(node, ast.JoinedStr) for part in node.values}
    is_help = path.parent == PACKAGE / "cli" / "commands"
    inner |= {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr) and not is_help}
    for node in (node for node in ast.walk(tree) if node not in inner):
        if isinstance(node, ast.JoinedStr):
            yield "".join(part.value if isinstance(part, ast.Constant) else VALUE for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


TEXTS = [
    *(text for path in PACKAGE.rglob("*.py") for text in messages(path)),
    *(re.sub(r"\{\{.*?\}\}", VALUE, path.read_text()) for path in (DEFAULTS / "templates").glob("*.j2")),
]
HINTS = sorted(
    {
        line
        for text in TEXTS
        for found in PRINTED.finditer(text)
        if (line := found[1] or found[2]).split()[0] in (*COMMANDS, "-w") or found[1]
    }
)


def parse(line):
    """As the command line would, down to the last subcommand, but without running it or looking for its files."""
    command, context, arguments = main, None, shlex.split(line, comments=True)
    while True:
        context = click.Context(command, parent=context, **command.context_settings)
        given, rest, _ = command.make_parser(context).parse_args(list(arguments))
        for parameter in command.params:
            value = given.get(parameter.name)
            is_given = isinstance(value, str | list | tuple) and value
            if parameter.required and not is_given:
                raise click.MissingParameter(param=parameter)
            if isinstance(parameter.type, click.Choice) and isinstance(value, str) and value != VALUE:
                parameter.type.convert(value, parameter, context)
        if not rest:
            return
        if not (isinstance(command, click.Group) and (command := command.get_command(context, rest[0]))):
            raise click.UsageError(f"unexpected {rest[0]}")
        arguments = rest[1:]


@pytest.mark.parametrize(
    "line", ["compost", "compose --compares A", "review accept", "audit A --writer me", "status A"]
)
def test_the_check_can_fail(line):
    with pytest.raises(click.UsageError):
        parse(line)


def test_every_hint_is_a_whole_command():
    assert len(HINTS) > 40
    faults = [span for text in TEXTS for span in UNFINISHED.findall(text)]
    for line in HINTS:
        try:
            parse(line)
        except click.UsageError as error:
            faults.append(f"{line}: {error.format_message()}")
    assert faults == []


def test_every_hint_with_nothing_to_fill_in_is_right_usage(demo, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    ready = [line for line in HINTS if re.fullmatch(r"[a-z -]+", line) and not line.startswith(NOT_RUN)]
    assert len(ready) > 8
    results = {line: demo.run(*line.split()) for line in ready}
    assert {line: result.output for line, result in results.items() if result.exit_code == 2} == {}
