"""`query --save`."""

from dataclasses import replace
from pathlib import Path

from researchwiki.build.pages.question_pages import TEMPLATE, question_context
from researchwiki.build.pages.site import Site
from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.commands.questions.bearing import Bearing
from researchwiki.commands.questions.quoting import Quoter
from researchwiki.commands.stored_filters import stored_filters
from researchwiki.domain.standing_question import StandingQuestion
from researchwiki.errors import WorkspaceError
from researchwiki.render.renderer import Renderer
from researchwiki.reports import Progress, no_progress
from researchwiki.search.filters import passing_ids
from researchwiki.search.query_result import QueryResult
from researchwiki.search.question import MOST_CHARACTERS
from researchwiki.search.refresh import with_cache
from researchwiki.search.request import Filters, Request
from researchwiki.store.defaults import read_templates
from researchwiki.store.listings import last_change
from researchwiki.store.page_bases import Base, Bases
from researchwiki.store.standing_questions import QUESTIONS, free_id, load_questions, store_question
from researchwiki.store.stores import Stores, reading
from researchwiki.text.plain import one_line
from researchwiki.vault.page_writer import with_id
from researchwiki.vault.saved_pages import dated_name, save_page


def save_question(root: Path, request: Request, found: QueryResult, progress: Progress) -> QueryResult:
    """The page is written at once, since another command may hold the lock."""
    with reading(root) as stores:
        question, site = (
            _standing(stores, request, found),
            Site(stores.library, stores.runs, stores.settings, stores.clock),
        )
        text = Renderer(read_templates(root)).render(TEMPLATE, question_context(site, question))
        path = save_page(stores.layout.vault / QUESTIONS, question.id, "question", text)
        question, uri = question.replace(id=path.stem), f"{QUESTIONS}/{path.name}"
        store_question(stores.layout, question)
        base = Base(id=question.page_id, path=uri, text=with_id(question.page_id, text), links=site.links)
        Bases(stores.layout).save(base)
        found = replace(found, saved=uri)
        # A query must not be what restores a missing index.
        if not stores.layout.index.exists():
            return found
    try:
        with writing(root) as stores:
            compile_wiki(stores, progress)
    except WorkspaceError as error:
        return replace(found, notes=[*found.notes, f"The next run updates open-questions.md. {error.message}"])
    return found


def _standing(stores: Stores, request: Request, found: QueryResult) -> StandingQuestion:
    filters = stored_filters(request.filters)
    if "source" in filters:  # by id, since a name may come to mean another source
        named = Filters(source=request.filters["source"])
        filters["source"] = tuple(with_cache(stores.layout.root, lambda w: passing_ids(w.cache, named), no_progress))
    question = StandingQuestion(
        id=free_id(dated_name(stores, found.query), {each.id for each in load_questions(stores.layout)}),
        text=one_line(found.query)[:MOST_CHARACTERS],
        asked=stores.clock.today(),
        filters=filters,
        is_list=request.wants_a_list,
        was_put_to_model=found.was_put_to_model,
    )
    bearing = Bearing(stores, question)
    shown = bearing.usable(result.id for result in (*found.results, *found.in_passing))
    read = bearing.hashes(shown if question.is_list else [*shown, *bearing.sources])
    question = question.replace(read=read, subject=bearing.subject, seen_until=last_change(stores.catalog) or "")
    return Quoter(stores).answered(question, found)
