"""The reader's tables and standing questions, and what changed in them."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from researchwiki.export.shapes import ListedQuestion, ListedTable, QuestionFile, TableFile
from researchwiki.serve.parameters import Days, Named, Wiki
from researchwiki.serve.published import listed, read_item
from researchwiki.serve.response_shapes import Changes, Page, Question

router = APIRouter(tags=["questions"])


@router.get("/tables", response_model=Page[ListedTable])
def list_tables(wiki: Wiki, asked: Annotated[Named, Query()]) -> Any:
    matching = [each for each in wiki.index().tables.values() if asked.matches(each["name"])]
    return {"total": len(matching), "items": asked.of(matching)}


@router.get("/tables/{table_id:path}", response_model=TableFile)
def get_table(wiki: Wiki, table_id: str) -> Any:
    listed(wiki.index().tables, table_id, "table")
    return read_item(wiki.path("tables", table_id), TableFile)


@router.get("/questions", response_model=Page[ListedQuestion])
def list_questions(wiki: Wiki, asked: Annotated[Named, Query()]) -> Any:
    """Those that changed last first."""
    matching = [each for each in wiki.index().questions.values() if asked.matches(each["question"])]
    matching.sort(key=lambda each: each["changed"] or each["asked"], reverse=True)
    return {"total": len(matching), "items": asked.of(matching)}


@router.get("/questions/{question_id:path}", response_model=Question)
def get_question(wiki: Wiki, question_id: str) -> Any:
    index = wiki.index()
    listed(index.questions, question_id, "question")
    found = read_item(wiki.path("questions", question_id), QuestionFile)
    quoted = [item.source for change in found.changes for item in change.evidence]
    named = [*found.sources, *quoted, *(each for change in found.changes for each in change.sources)]
    return dict(found) | {"titles": index.titles(named)}


@router.get("/changes", response_model=Changes)
def list_changes(wiki: Wiki, asked: Annotated[Days, Query()]) -> Any:
    """Newest first, of the last 30 days that have any, with the conflicts that opened on the days asked for."""
    index = wiki.index()
    matching = [change for change in index.changes if asked.holds(change["day"])]
    items = asked.of(matching)
    named = [each for change in items for each in (*change["sources"], *(e["source"] for e in change["evidence"]))]
    opened = [each for each in index.conflicts.values() if each["status"] == "open" and asked.holds(each["since"])]
    return {"total": len(matching), "items": items, "titles": index.titles(named), "conflicts": opened[: asked.limit]}
