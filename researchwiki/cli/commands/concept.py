"""`concept`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from researchwiki.cli.common import (
    finish,
    json_option,
    open_workspace,
    progress_display,
    say,
    show_problems,
    without_backticks,
)
from researchwiki.errors import InvalidRequest
from researchwiki.settings.writer_names import PROVIDER_NAMES, ProviderName
from researchwiki.text.plain import count

if TYPE_CHECKING:
    from researchwiki.commands.concept.decide import ConceptsReport, DecisionReport
    from researchwiki.commands.concept.explain import ExplainReport
    from researchwiki.commands.concept.identify import IdentifyReport


@click.group()
def concept() -> None:
    """List, add, merge, split, rename, ban, identify or explain concepts."""


@concept.command("list")
@json_option
def list_() -> None:
    """Show the concepts, largest first, and your decisions about them."""
    from researchwiki.commands.concept import decide

    finish(decide.list_concepts(open_workspace().root), _show_concepts)


@concept.command()
@click.argument("name")
@click.option("--alias", "aliases", metavar="NAME", multiple=True, help="Another name for it.")
@json_option
def add(name: str, aliases: tuple[str, ...]) -> None:
    """Give NAME a page that lists the papers which use it.

    Example: researchwiki concept add "process reward model" --alias PRM
    """
    from researchwiki.commands.concept import decide

    finish(decide.add(open_workspace().root, name, aliases), _show_decision)


@concept.command()
@click.argument("name")
@click.argument("others", nargs=-1, required=True)
@json_option
def merge(name: str, others: tuple[str, ...]) -> None:
    """Make OTHERS aliases of NAME, whose page stays.

    Example: researchwiki concept merge "knowledge distillation" distillation
    """
    from researchwiki.commands.concept import decide

    finish(decide.merge(open_workspace().root, name, others), _show_decision)


@concept.command()
@click.argument("name")
@click.argument("other")
@click.option("--source", "sources", metavar="ID", multiple=True, help="A source in which NAME means OTHER.")
@json_option
def split(name: str, other: str, sources: tuple[str, ...]) -> None:
    """Make OTHER a concept of its own: an alias of NAME, or what some sources mean by NAME.

    Example: researchwiki concept split Atlas "ATLAS detector" --source 1207.7214
    """
    from researchwiki.commands.concept import decide

    finish(decide.split(open_workspace().root, name, other, sources), _show_decision)


@concept.command()
@click.argument("name")
@click.argument("new_name")
@json_option
def rename(name: str, new_name: str) -> None:
    """Rename a concept and its page. The old name becomes an alias."""
    from researchwiki.commands.concept import decide

    finish(decide.rename(open_workspace().root, name, new_name), _show_decision)


@concept.command()
@click.argument("name")
@json_option
def ban(name: str) -> None:
    """Never give NAME a page."""
    from researchwiki.commands.concept import decide

    finish(decide.ban(open_workspace().root, name), _show_decision)


@concept.command()
@click.argument("number", type=int, required=False)
@json_option
def undo(number: int | None) -> None:
    """Take back a decision, by its number in `researchwiki concept list`. Default: the last."""
    from researchwiki.commands.concept import decide

    finish(decide.undo(open_workspace().root, number), _show_decision)


@concept.command()
@click.argument("vocabulary")
@click.option(
    "--organism", type=click.IntRange(min=1), default=9606, metavar="TAXON", help="For uniprot. Default: 9606."
)
@click.option("--dry-run", is_flag=True, help="List the names that would be sent, and send none.")
@click.option("--forget", is_flag=True, help="Drop this vocabulary's ids and stored answers.")
@json_option
def identify(vocabulary: str, organism: int, dry_run: bool, forget: bool) -> None:
    """Give names the ids of VOCABULARY: uniprot, pubchem, mesh, bao or a CSV file. Names with one id become one.

    A service is sent the names of your public sources' terms, each once.
    """
    from researchwiki.commands.concept import identify

    root = open_workspace().root
    if forget and dry_run:
        raise InvalidRequest("--forget sends nothing, so it has no dry run.")
    if forget:
        return finish(identify.forget(root, vocabulary, organism), _show_forgotten)
    with progress_display() as progress:
        report = identify.identify(root, vocabulary, organism, progress, dry_run=dry_run)
    return finish(report, _show_unasked if dry_run and report.asked else _show_ids)


@concept.command()
@click.argument("name", required=False)
@click.option("--synthesis", is_flag=True, help="Write synthesis.md instead.")
@click.option("--overview", is_flag=True, help="Write the themes of overview.md instead.")
@click.option("--writer", type=click.Choice(PROVIDER_NAMES), help="Default: the one in the settings.")
@click.option("--max-cost", type=click.FloatRange(min=0), metavar="USD", help="Spend no more than this.")
@click.option("--dry-run", is_flag=True, help="Show the cost, and ask no model.")
@json_option
def explain(
    *,
    name: str | None,
    synthesis: bool,
    overview: bool,
    writer: ProviderName | None,
    max_cost: float | None,
    dry_run: bool,
) -> None:
    """Have a model explain NAME now, and keep that current. Each sentence is checked against its quotes."""
    from researchwiki.commands.concept.explain import ExplainRequest, explain

    if bool(name) + synthesis + overview != 1:
        raise InvalidRequest(
            "Name one concept or page.", "Use `researchwiki concept explain NAME`, `--synthesis` or `--overview`."
        )
    root = open_workspace().root
    with progress_display() as progress:
        report = explain(root, ExplainRequest(name or None, writer, max_cost, dry_run, overview), progress)
    finish(report, _show_explanation)


def _show_concepts(report: ConceptsReport) -> None:
    for found in report.concepts:
        say(f"{found.papers:>5} {found.name}" + (f" ({', '.join(found.aliases)})" if found.aliases else ""))
    if not report.concepts:
        say("No two sources share a concept yet.")
    for number, decision in enumerate(report.decisions, 1):
        say(f"Decision {number}: {decision}")


def _show_decision(report: DecisionReport) -> None:
    if report.undone:
        say(f"Took back: {report.decision}.")
    else:
        way_back = without_backticks(f"`researchwiki concept undo {report.number}` takes it back.")
        say(f"Decided: {report.decision}. {way_back}")
    show_problems(report.problems, report.notes)


def _show_ids(report: IdentifyReport) -> None:
    for identifier, names in sorted(report.ids.items()):
        say(f"{identifier}  {' = '.join(names)}")
    if report.ambiguous:
        say(f"Ambiguous, so with no id: {', '.join(report.ambiguous)}")
    say(f"{count(len(report.ids), 'id')} from {report.vocabulary}.")
    show_problems(report.problems)


def _show_unasked(report: IdentifyReport) -> None:
    for name in report.asked:
        say(name)
    say(f"{count(len(report.asked), 'name')} would be sent to {report.vocabulary}.", bold=True)


def _show_forgotten(report: IdentifyReport) -> None:
    say(f"Forgot the ids of {report.vocabulary}.")
    show_problems(report.problems)


def _show_explanation(report: ExplainReport) -> None:
    if report.dry_run:
        say(f"Writing from {count(report.sources, 'source')} would cost about {report.estimated_cost_usd:.2f} USD.")
        return
    if report.tasks:
        return
    for sentence in report.sentences:
        say(f"- {sentence}")
    for sentence, reasons in report.held_back.items():
        say(f"held back: {sentence} ({'; '.join(reasons)})", fg="yellow")
    if not report.sentences:
        say("No sentence passed its check, so the page is as it was. Another model may do better.")
    elif report.page:
        say(f"Written to {report.page}.")
    show_problems((), report.notes)
    say(f"Cost: {report.cost_usd:.2f} USD.")
