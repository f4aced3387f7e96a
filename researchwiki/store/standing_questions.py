"""`records/questions/`: a file for each standing question."""

import json
from collections.abc import Collection
from itertools import count

from researchwiki.domain.standing_question import StandingQuestion
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import About
from researchwiki.store.files import read_value, write_value
from researchwiki.store.layout import Layout

QUESTIONS = "wiki/questions"
GONE, PRIVATE = "gone", "private"


def load_questions(layout: Layout) -> list[StandingQuestion]:
    """Oldest first. A sync tool's second copy of a file is left alone."""
    found = ((path, read_value(path, StandingQuestion)) for path in (layout.records / "questions").glob("*.json"))
    return sorted((question for path, question in found if path.stem == question.id), key=age)


def age(question: StandingQuestion) -> tuple[str, int, str]:
    """A second page of one day has a number after its name."""
    return str(question.asked), len(question.id), question.id


def free_id(name: str, taken: Collection[str]) -> str:
    return next(each for each in (f"{name}-{n}" if n > 1 else name for n in count(1)) if each not in taken)


def store_question(layout: Layout, question: StandingQuestion) -> None:
    write_value(layout.records / "questions" / f"{question.id}.json", question)


def observed_questions(catalog: Catalog) -> list[StandingQuestion]:
    """As the last build saw them, oldest first."""
    return sorted(map(StandingQuestion.model_validate_json, catalog.fingerprints(About.QUESTION).values()), key=age)


def observed_question(catalog: Catalog, question_id: str) -> StandingQuestion:
    return StandingQuestion.model_validate_json(catalog.fingerprint(About.QUESTION.of(question_id)) or "")


def source_flags(catalog: Catalog, source_ids: Collection[str]) -> dict[str, tuple[str, ...]]:
    """What speaks against quoting each: that it is gone, private, retracted or withdrawn."""
    sql = "SELECT sources.id, private, state FROM json_each(?) CROSS JOIN sources ON sources.id = value"
    held = {
        source_id: (*([PRIVATE] if private else []), *([state] if state in ("retracted", "withdrawn") else []))
        for source_id, private, state in catalog.rows(sql, json.dumps(list(source_ids)))
    }
    return dict.fromkeys(source_ids, (GONE,)) | held
