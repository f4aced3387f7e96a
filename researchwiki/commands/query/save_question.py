"""`query --save`."""

import posixpath
from dataclasses import replace
from pathlib import Path

from researchwiki.build.pages.site import Site
from researchwiki.build.pages.unanswered_questions import QUESTIONS
from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.errors import WorkspaceError
from researchwiki.render.markdown import Markdown, escape, wikilink
from researchwiki.render.renderer import Renderer
from researchwiki.reports import FoundPassage, Progress
from researchwiki.search.excerpts import excerpt
from researchwiki.search.query_result import FLAGGED, QueryResult, SearchResult
from researchwiki.search.question import MOST_CHARACTERS
from researchwiki.store.defaults import read_templates
from researchwiki.store.stores import Stores, reading
from researchwiki.text.plain import one_line
from researchwiki.text.titles import short_title
from researchwiki.vault.saved_pages import dated_name, save_page

_PASSAGE_LENGTH = 400


def save_question(root: Path, found: QueryResult, progress: Progress) -> QueryResult:
    with reading(root) as stores:
        text = Renderer(read_templates(root)).render("question.md.j2", _context(stores, found))
        path = save_page(stores.layout.vault / QUESTIONS, dated_name(stores, found.query), "question", text)
        found = replace(found, saved=f"{QUESTIONS}/{path.name}")
        # A query must not be what restores a missing index.
        if not stores.layout.index.exists():
            return found
    try:
        with writing(root) as stores:
            compile_wiki(stores, progress)
    except WorkspaceError as error:
        return replace(found, notes=[*found.notes, f"The next run updates open-questions.md. {error.message}"])
    return found


def _context(stores: Stores, found: QueryResult) -> dict[str, object]:
    site = Site(stores.library, stores.runs, stores.settings, stores.clock)
    results = {result.id: result for result in found.results}

    def cite(source_id: str, passage: FoundPassage) -> Markdown:
        note, _, block = (passage.link or "").partition("#^")
        links = [wikilink(f"{_stem(note)}#^{block}", "¶")] if block else []
        if passage.page and source_id in stores.library:
            links.append(site.citer(source_id).pdf(f"p{passage.page}", passage.page))
        return Markdown(" ".join(links))

    def link(result: SearchResult, *, short: bool = False) -> Markdown:
        target = site.target(result.id) or _stem(result.uri_source_page or "")
        shown = wikilink(target, short_title(result.title) if short else None) if target else escape(result.title)
        return Markdown(f"{shown} **({result.state})**") if result.state in FLAGGED else shown

    return {
        "question": one_line(found.query)[:MOST_CHARACTERS],
        "asked": stores.clock.today(),
        "model": None if found.answered_by == "quotation" else found.answered_by,
        "false_premise": found.false_premise,
        "is_list": found.is_list,
        "layers": found.layers_read,
        "sentences": [
            {
                "text": sentence.text,
                "sources": list(dict.fromkeys(link(results[item.source], short=True) for item in sentence.evidence)),
                "evidence": list(dict.fromkeys(cite(item.source, item) for item in sentence.evidence)),
            }
            for sentence in found.sentences
        ],
        "results": [
            {
                "link": link(result),
                "passages": [
                    {
                        "text": excerpt(passage.quote or passage.text, found.query, _PASSAGE_LENGTH),
                        "kind": passage.kind,
                        "evidence": cite(result.id, passage),
                    }
                    for passage in result.passages
                ],
            }
            for result in (() if found.is_list else found.results)
        ],
    }


def _stem(path: str) -> str:
    return posixpath.basename(path).removesuffix(".md")
