"""`query` outside any workspace, and `query --all`."""

import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from researchwiki.cli.common import progress_when_needed, warn, warn_notes
from researchwiki.commands.wikis import ListedWiki, Route, cannot_tell, route
from researchwiki.errors import InvalidRequest
from researchwiki.search.query_result import QueryResult
from researchwiki.search.request import Filters, Request
from researchwiki.store.wiki_registry import EVERY_WIKI, registered_wikis
from researchwiki.workspace import Workspace


@dataclass(frozen=True)
class Answers:
    query: str
    answer: str | None  # of the best wiki that has one
    wikis: list[QueryResult]  # the one that fits best first
    notes: list[str]


def ask_wikis(text: str, options: dict[str, Any], here: Path | None, *, every: bool) -> QueryResult | Answers:
    """Each wiki answers by itself, under its own settings, so no text passes from one to another."""
    roots = registered_wikis()
    if here and here not in roots.values():
        roots[str(here)] = here
    filters: Any = {name: options[name] for name in Filters.__annotations__ if name in options}
    with progress_when_needed() as progress:
        found = route(Request(text, lexical=options["lexical"], filters=filters), progress, roots)
    if not every and (wiki := _chosen(found)):
        answer = _ask(wiki, text, options)
        return replace(answer, notes=[*found.notes, *answer.notes])
    if options["save"] or options["writer"] not in (None, "extractive"):
        raise InvalidRequest("A search of all wikis calls no model and saves nothing.", "Name one with `-w NAME`.")
    answers = [_ask(wiki, text, options | {"writer": "extractive"}) for wiki in found.wikis]
    return Answers(text, next((each.answer for each in answers if each.answer), None), answers, found.notes)


def _chosen(found: Route) -> ListedWiki | None:
    """None if the reader wants them all."""
    if found.is_clear:
        return found.wikis[0]
    if click.get_current_context().meta.get("json") or not sys.stdin.isatty():
        warn_notes(found.notes)
        raise cannot_tell(found.wikis, "Name one with `researchwiki -w NAME query`, or search them all with `--all`.")
    for wiki in found.wikis:
        warn(f"  {wiki}")
    named = {wiki.name: wiki for wiki in found.wikis}
    choices = click.Choice([*named, EVERY_WIKI], case_sensitive=False)
    return named.get(click.prompt("Which wiki is this for?", EVERY_WIKI, type=choices, err=True))


def _ask(wiki: ListedWiki, text: str, options: dict[str, Any]) -> QueryResult:
    with progress_when_needed() as progress:
        found = Workspace(Path(wiki.workspace)).query(text, progress=progress, **options)
    return replace(found, wiki=wiki.name, vault=wiki.vault)
