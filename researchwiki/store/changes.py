"""What changed in the reader's questions and tables, by day. The digest and the export tell it."""

import json
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Literal

from researchwiki.domain.base import Value
from researchwiki.domain.saved_table import SavedTable
from researchwiki.domain.standing_question import ChangeKind, Sentence, StandingQuestion
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import About


class PageChange(Value):
    day: date
    page: str
    name: str
    kind: ChangeKind | Literal["rows"]
    sources: tuple[str, ...]
    line: Sentence | None = None


def observe_changes(catalog: Catalog, questions: Iterable[StandingQuestion], tables: Iterable[SavedTable]) -> None:
    days = defaultdict(list)
    for question in questions:
        for change in question.changes:
            days[change.day].append(PageChange(page=question.page_id, name=question.text, **dict(change)))
    for table in tables:
        for day in set(filter(None, table.joined.values())):
            rows = tuple(row for row in table.rows if table.joined.get(row) == day)
            days[day].append(PageChange(day=day, page=table.page_id, name=table.name, kind="rows", sources=rows))
    told = {str(day): json.dumps([each.model_dump(mode="json") for each in changes]) for day, changes in days.items()}
    catalog.observe_all(About.CHANGES, told)


def changes_on(catalog: Catalog, day: str) -> list[PageChange]:
    return list(map(PageChange.model_validate, json.loads(catalog.fingerprint(About.CHANGES.of(day)) or "[]")))


def days_with_changes(catalog: Catalog) -> list[str]:
    facts = catalog.column("SELECT fact FROM observed WHERE fact GLOB ? ORDER BY fact", About.CHANGES.of("*"))
    return [fact.partition(":")[2] for fact in facts]
