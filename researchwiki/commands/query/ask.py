"""`query`: a search and then, only if they are wanted, a model's answer and a saved page."""

from __future__ import annotations

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from researchwiki.errors import InvalidRequest
from researchwiki.report_parts import Progress, no_progress
from researchwiki.search.query import NONE_PASSES, generated_matches, search_in
from researchwiki.search.query_result import QueryResult, SearchResult
from researchwiki.search.refresh import with_cache
from researchwiki.search.request import Request

if TYPE_CHECKING:
    from researchwiki.settings.writer_names import WriterName


def query(
    root: Path, request: Request, writer: WriterName | None, max_cost: float | None, save: bool, progress: Progress
) -> QueryResult:
    if save and not request.text.strip():
        raise InvalidRequest("There is no question to save.", "Give the query some text.")
    progress = announcing(progress)
    leads = None
    if request.wants_a_list and request.depth == "auto":
        from researchwiki.commands.query.graph_leads import graph_leads

        leads = partial(graph_leads, root)
    found, generated, setting = with_cache(
        root,
        lambda wiki: (
            search_in(wiki, request, progress, leads),
            generated_matches(wiki, request),
            wiki.settings.writer,
        ),
        progress,
    )
    if (found.answer or found.in_passing or found.is_near) and _may_have_a_model(writer or setting):
        from researchwiki.commands.query.model_answer import answer_with_model

        found = answer_with_model(root, request, found, writer, max_cost, leads, progress)
    if save and not found.tasks:
        from researchwiki.commands.query.save_question import save_question

        found = save_question(root, request, found, progress)
    return _with_generated(found, generated, request.limit) if generated else found


def _with_generated(found: QueryResult, generated: list[SearchResult], limit: int) -> QueryResult:
    """The best of them takes the last place, unless the answer cites the source that has it."""
    results, cited = found.results, {item.source for sentence in found.sentences for item in sentence.evidence}
    if len(results) >= limit > 1 and results[-1].id not in cited:
        results = results[:-1]
    return replace(
        found,
        results=[*results, *generated[: max(limit - len(results), 0)]],
        total=found.total + len(generated),
        layers_read=found.layers_read or ["wiki"],
        notes=[note for note in found.notes if note != NONE_PASSES],
    )


def announcing(progress: Progress) -> Progress:
    """A caller that shows no progress is told of a long wait through `logging`."""
    said = set()

    def log(step: str, _finished: int, _total: int) -> None:
        import logging

        if step not in said and step.startswith(("Embedding", "Downloading", "Indexing", "Waiting")):
            said.add(step)
            logging.getLogger("researchwiki").warning("%s...", step)

    return log if progress is no_progress else progress


def _may_have_a_model(writer: str) -> bool:
    """Told without loading the settings' schema, which takes longer than a search."""
    return "ANTHROPIC_API_KEY" in os.environ if writer == "auto" else writer != "extractive"
