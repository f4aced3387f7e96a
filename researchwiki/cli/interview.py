"""The questions that `init` asks in a terminal."""

import re
from pathlib import Path

import click

from researchwiki.cli.common import advise, progress_display, say, show_problems, without_backticks
from researchwiki.errors import ConfigError
from researchwiki.feed.categories import category_names
from researchwiki.settings.load import load_settings, load_watchlist
from researchwiki.settings.packaged import DEFAULTS
from researchwiki.settings.preferences import Preferences
from researchwiki.settings.schema import Settings, Watchlist
from researchwiki.settings.writer_names import WRITER_NAMES
from researchwiki.text.plain import count, one_line
from researchwiki.workspace import Workspace

_PREVIEWED = 10
_OWN_FOLDER = "Research"


def ask_preferences(root: Path) -> Preferences:
    defaults = load_settings(DEFAULTS)
    say("A few questions. Enter takes the default, and every answer can be changed later in config/.")
    watchlist = _ask_interests()
    categories = click.prompt("arXiv categories", ", ".join(defaults.feed.categories), value_proc=_categories)
    vault = click.prompt("Folder for the pages (it may be in a vault that you have)", defaults.vault).strip("'\" ")
    folder = (root / Path(vault).expanduser()).resolve()
    if (folder / ".obsidian").is_dir():
        vault = f"{vault.rstrip('/')}/{_OWN_FOLDER}"
        say(f"That is a vault of yours, so the pages go to {vault}.")
    show_monthly_costs(defaults)
    advise("The writer `auto` is Claude when ANTHROPIC_API_KEY is set, and otherwise extractive.")
    writers = click.Choice(["auto", *WRITER_NAMES], case_sensitive=False)
    return Preferences(watchlist, categories, vault, click.prompt("Writer", "auto", type=writers))


def show_monthly_costs(settings: Settings) -> None:
    from researchwiki.commands.costs import DAYS_A_MONTH, monthly_costs

    say(f"A month of {settings.feed.top} papers on each of {DAYS_A_MONTH} days, written and checked, costs about:")
    for choice in monthly_costs(settings):
        click.echo(f"  {choice.month_usd:4.0f} USD  {one_line(choice.name):<18} {choice.remark}".rstrip())


def show_preview(workspace: Workspace) -> None:
    if not click.confirm("See what the feed would have picked from the latest papers?", default=True):
        return
    with progress_display() as progress:
        report = workspace.ingest(top=_PREVIEWED, writer="extractive", dry_run=True, progress=progress)
    picks = report.plan.picks if report.plan else []
    if picks:
        say(f"The best of {count(report.considered, 'paper')}. Nothing was added.", bold=True)
    elif not report.problems:
        say(f"None of {count(report.considered, 'paper')} matched. Try other words in config/watchlist.json.")
    for pick in picks:
        say(f"  {pick.title}")
        say(f"      {'; '.join(pick.why)}", dim=True)
    show_problems(report.problems, report.notes)


def _ask_interests() -> Watchlist:
    interests = click.prompt("Your interests, in a sentence or two (none: AI agents)", "", show_default=False)
    if not interests.strip():
        return load_watchlist(DEFAULTS)
    keywords, authors = (
        tuple(filter(None, map(one_line, re.split("[,;]", click.prompt(question, "", show_default=False)))))
        for question in ("Keywords that always count, with commas between", "Authors to watch, likewise")
    )
    return Watchlist(interests=one_line(interests), keywords=keywords, authors=authors)


def _categories(answer: str) -> tuple[str, ...]:
    try:
        return category_names(re.findall(r"[^\s,;]+", answer))
    except ConfigError as error:
        raise click.UsageError(f"{without_backticks(error.message)} Write them like cs.AI, stat.ML.") from None
