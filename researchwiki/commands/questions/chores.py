"""The standing questions' part in a run's upkeep."""

from collections.abc import Iterator
from functools import partial

from researchwiki.commands.questions.look import Look
from researchwiki.commands.upkeep.chore import ASKED_FOR, Chore, Upkeep, failing
from researchwiki.domain.standing_question import StandingQuestion
from researchwiki.errors import InvalidRequest, PaperNotFound
from researchwiki.store.facts import About
from researchwiki.store.page_table import page_path
from researchwiki.store.standing_questions import age, load_questions, store_question
from researchwiki.vault.question_notes import QuestionNote, adopt, new_notes


def chores(upkeep: Upkeep) -> Iterator[Chore]:
    layout = upkeep.stores.layout
    for question, note in _standing(upkeep):
        try:
            look = Look(upkeep, question, note)
        except (InvalidRequest, PaperNotFound) as error:
            yield failing("question", question.text, error)
            continue
        if not look.is_needed:
            continue
        # With no model to read the new papers, they are the same ones in every run.
        if look.is_free and question.behind == look.behind and question.model and question.sentences:
            continue
        is_noted = note or question.behind == look.behind
        mark = None if is_noted else partial(store_question, layout, question.replace(behind=look.behind))
        run = partial(_take, upkeep, look, note)
        yield Chore("question", question.text, look.behind, ASKED_FOR, look.usage, run, question.page_id, mark)


def _standing(upkeep: Upkeep) -> list[tuple[StandingQuestion, QuestionNote | None]]:
    """A question stands until its page is deleted, its `standing` is unticked, or it is saved again."""
    stores = upkeep.stores
    known = load_questions(stores.layout)
    asked: list[tuple[StandingQuestion, QuestionNote | None]] = [
        (question, None)
        for question in known
        if page_path(stores.catalog, question.page_id)
        and not stores.catalog.fingerprint(About.SUCCESSOR.of(question.id))
    ]
    asked += [(note.question, note) for note in new_notes(stores.layout, stores.catalog, known, stores.clock.today())]
    newest = {question.key: (question, note) for question, note in sorted(asked, key=lambda each: age(each[0]))}
    return [(question, note) for question, note in newest.values() if question.standing]


def _take(upkeep: Upkeep, look: Look, note: QuestionNote | None) -> list[str]:
    question = look.take()
    if note:
        adopt(upkeep.stores.layout, note, question)
    else:
        store_question(upkeep.stores.layout, question)
    return look.notes
