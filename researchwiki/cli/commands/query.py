"""`query`."""

from __future__ import annotations

import shutil
import sys
import textwrap
from typing import TYPE_CHECKING, Any, get_args

import click

from researchwiki.cli.common import finish, json_option, open_workspace, place_of, progress_when_needed, say, warn_notes
from researchwiki.cli.options import filter_options, lexical_option, max_cost_option, writer_option
from researchwiki.search.query_result import FLAGGED, Depth, QueryResult, SearchResult
from researchwiki.text.plain import count

if TYPE_CHECKING:
    from researchwiki.cli.several_wikis import Answers

_PASSAGE_LENGTH = 320
_SHOWN_IN_FULL = 3  # the results after these show only their best passage
_WIDEST = 110
_LABELS = {"note": "Your note: ", "highlight": "You marked: ", "generated": "A model wrote, unchecked: "}


class _AnyText(click.Command):
    """`-x` and `-0.5` are text to search for. A misspelt `--option` is still a mistake."""

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        options: list[str] = []
        texts: list[str] = []
        valued = {name for p in self.params if isinstance(p, click.Option) and not p.is_flag for name in p.opts}
        for before, word in zip(["", *args], args[:end], strict=False):
            is_option = word == "-h" or (
                word.startswith("--") and word[2:3].isalpha() and " " not in word.split("=")[0]
            )
            (options if is_option or before in valued else texts).append(word)
        if options and options[-1] in valued:  # let click say that its value is missing
            return super().parse_args(context, options)
        return super().parse_args(context, [*options, "--", *texts, *args[end + 1 :]])


@click.command(cls=_AnyText)
@click.argument("words", metavar="[TEXT]", nargs=-1)
@click.option(
    "--depth", type=click.Choice(get_args(Depth), case_sensitive=False), default="auto", help="Search only this layer."
)
@click.option(
    "--limit", type=click.IntRange(min=1), metavar="N", help="The most sources to return: 10, or 200 for a list."
)
@click.option("--list", "whole_list", is_flag=True, help='List every source that fits, as for "which papers...".')
@lexical_option
@click.option("--save", is_flag=True, help="Keep the answer as a page under wiki/questions/, and keep it current.")
@click.option("--all", "every", is_flag=True, help="Search all your wikis, with no model.")
@writer_option
@max_cost_option
@filter_options
@json_option
def query(words: tuple[str, ...], every: bool, **options: Any) -> None:
    """Answer from the summaries, then the pages, then the full text. With no text, list the sources.

    Outside any workspace, it asks the wiki that fits the question.

    \b
    researchwiki query "what do I have on agent memory"
    researchwiki query "which learning rate?" --source 2302.04761
    researchwiki query "which papers report results on GSM8K?"
    researchwiki query --author Yao --unread
    """
    from researchwiki.store.layout import is_outside_workspaces
    from researchwiki.store.wiki_registry import registered_wikis

    context, text = click.get_current_context(), " ".join(words)
    workspace = None if is_outside_workspaces(context.obj) and registered_wikis() else open_workspace()
    found: QueryResult | Answers
    if workspace and not every:
        with progress_when_needed() as progress:
            found = workspace.query(text, progress=progress, **options)
    else:
        from researchwiki.cli.several_wikis import ask_wikis

        found = ask_wikis(text, options, workspace.root if workspace else None, every=every)
    if not context.meta.get("json"):
        warn_notes(found.notes)
    finish(found, _show_any)


def _show_any(found: QueryResult | Answers) -> None:
    if isinstance(found, QueryResult):
        _show(found)
        return
    warn_notes(dict.fromkeys(note for each in found.wikis for note in each.notes))
    for each in found.wikis:
        if each.results:
            _show(each)
            say()
    if empty := [str(each.wiki) for each in found.wikis if not each.results]:
        say(f"Nothing was found in: {', '.join(empty)}.")


def _show(found: QueryResult) -> None:
    if found.wiki:
        say(f"In the wiki {found.wiki} · {found.vault}", fg="cyan")
    if found.ranking == "newest":
        _show_list(found)
    elif found.layers_read:
        if found.is_list:
            _show_papers(found)
        else:
            _show_answer(found)
            for number, result in enumerate(found.results, 1):
                _show_result(number, result, found.query)
        say()
        for page in found.concept_pages:
            say(f"Concept page: {page}")
        layers = ", ".join(found.layers_read)
        cost = f" Cost: {found.cost_usd:.4f} USD." if found.cost_usd else ""
        say(f"Read {found.chars_read:,} characters in: {layers}.{cost}", dim=True)
    if found.saved:
        say(f"Saved as {found.saved}")


def _show_list(found: QueryResult) -> None:
    for result in found.results:
        say(f"{result.published_date or '':10}  {_title(result)}")
        say(f"{'':10}  {result.id}", dim=True)
    more = " Raise --limit for more." if found.total > len(found.results) else ""
    say(f"{len(found.results):,} of {count(found.total, 'source')}, last added first.{more}", dim=True)


def _show_papers(found: QueryResult) -> None:
    if not found.results:
        say("No source in the wiki was found to fit this.", bold=True)
    elif found.answered_by == "quotation":
        say(f"{count(len(found.results), 'source')}, found by words. Each passage shows whether it fits.", bold=True)
    else:
        say(
            f"{count(len(found.results), 'source')}, judged by {found.answered_by} and checked against the quotes.",
            bold=True,
        )
    for number, (result, sentence) in enumerate(zip(found.results, found.sentences, strict=True), 1):
        say()
        say(f"{number}. {_title(result)}", bold=True)
        _paragraph(sentence.text, "   ")
        for place in dict.fromkeys(map(place_of, sentence.evidence)):
            say(f"   {place}", dim=True)
    if found.in_passing:
        say()
        say("Not listed, since they seem only to mention it:")
    for result in found.in_passing:
        say(f"   {_title(result)} · {place_of(result.passages[0])}", dim=True)


def _show_answer(found: QueryResult) -> None:
    if found.answer is None:
        say(
            ("No passage clearly answers this." if found.is_near else "The wiki has no answer to this.")
            + (" The nearest sources:" if found.results else ""),
            bold=True,
        )
    elif found.false_premise:
        say("The question assumes something that the sources contradict.")
    elif found.answered_by == "quotation":
        say("The best passage, which may not be the answer:", dim=True)
        tables = (p for result in found.results for p in result.passages if "\n" in p.quote)
        if table := next((p for p in tables if found.answer in (p.quote, p.text)), None):
            _paragraph(table.section.rpartition(" > ")[2], "")
    numbers = {result.id: (number, result) for number, result in enumerate(found.results, 1)}
    for sentence in found.sentences:
        _paragraph(sentence.text, "", bold=True)
        for source, place in dict.fromkeys((item.source, place_of(item)) for item in sentence.evidence):
            number, result = numbers[source]
            say(f"  [{number}] {_title(result)} · {place}", dim=True)
    if found.answered_by not in (None, "quotation"):
        say(f"Written by {found.answered_by}, and checked against the quotes.", dim=True)


def _show_result(number: int, result: SearchResult, text: str) -> None:
    from researchwiki.search.excerpts import excerpt

    say()
    say(f"{number}. {_title(result)}", bold=True)
    for passage in result.passages[: None if number <= _SHOWN_IN_FULL else 1]:
        _paragraph(_LABELS.get(passage.kind, "") + excerpt(passage.quote or passage.text, text, _PASSAGE_LENGTH), "   ")
        part = passage.section if passage.section.startswith("Supplementary ") and not passage.page else ""
        say(f"   {' · '.join(filter(None, [part, place_of(passage)]))}", dim=True)


def _title(result: SearchResult) -> str:
    return f"[{result.state.upper()}] {result.title}" if result.state in FLAGGED else result.title


def _paragraph(text: str, indent: str, **style: Any) -> None:
    width = min(shutil.get_terminal_size().columns, _WIDEST) - len(indent)
    for line in text.split("\n"):
        for part in textwrap.wrap(line, max(width, 20)) if sys.stdout.isatty() else [line]:
            say(indent + part, **style)
