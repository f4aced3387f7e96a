"""What the reader writes in `wiki/questions/`: notes that ask something, and the properties of a question's page."""

import posixpath
import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from researchwiki.domain.standing_question import StandingQuestion
from researchwiki.errors import WorkspaceError
from researchwiki.parse.properties import split_properties
from researchwiki.search.question import MOST_CHARACTERS
from researchwiki.search.raw_notes import plain
from researchwiki.search.request import Request
from researchwiki.store.catalog import Catalog
from researchwiki.store.files import read_if_present, swap_file
from researchwiki.store.layout import Layout
from researchwiki.store.page_bases import Base, Bases
from researchwiki.store.page_table import page_path
from researchwiki.store.stamps import stamps_under
from researchwiki.store.standing_questions import QUESTIONS, free_id, store_question
from researchwiki.text.front_matter import join_page, split_page
from researchwiki.text.notes import ID_PROPERTY, decode, encode, is_conflict_copy, property_text
from researchwiki.text.plain import one_line, storable
from researchwiki.text.withdrawn import without_withdrawn
from researchwiki.vault.file_names import slug

_UNNAMED = re.compile(r"Untitled(?: \d+)?")
_EARLIER_ID = re.compile(r"question:(\w[\w-]{0,200})")
_EARLIER_NO_ANSWER = "*The wiki had no answer. Tick `answered` to take this off the open questions.*"
_ANSWER = "### Answer"


@dataclass(frozen=True)
class QuestionNote:
    """It has no record yet: the reader wrote it, or an earlier release saved it."""

    question: StandingQuestion
    path: str
    text: str

    @property
    def stem(self) -> str:
        return _stem(self.path)

    @property
    def has_answer(self) -> bool:
        return self.question.origin != "note" and _EARLIER_NO_ANSWER not in self.text and _is(self.text, "answered")


def new_notes(layout: Layout, catalog: Catalog, known: Collection[StandingQuestion], today: date) -> list[QuestionNote]:
    """Changes nothing."""
    paths, ids, notes = {page_path(catalog, each.page_id) for each in known}, {each.id for each in known}, []
    for path in sorted(f"{QUESTIONS}/{name}" for name in stamps_under(layout.vault / QUESTIONS, (".md",))):
        data = None if path in paths or is_conflict_copy(path) else read_if_present(layout.vault / path)
        if data is not None and (question := _asked_in(path, decode(data), ids, today)):
            notes.append(QuestionNote(question, path, decode(data)))
            ids.add(question.id)
    return notes


def adopt(layout: Layout, note: QuestionNote, question: StandingQuestion) -> None:
    """Makes the note the question's page. Its merge base leaves all that it says to the reader."""
    file = layout.vault / note.path
    data = read_if_present(file)
    if data is None:
        raise WorkspaceError(f"{note.path} was moved during the run.", "The next run finds it.")
    ours = ""
    if question.origin == "earlier release":
        text = decode(data)
        saved = re.sub(rf"^{_ANSWER}$", f"{_ANSWER}\n\n### As saved on {question.asked}", text, count=1, flags=re.M)
        if _EARLIER_NO_ANSWER not in text:
            swap_file(file, encode(saved, like=data), expected=data)
        frame = (_ANSWER, "### My notes", _EARLIER_NO_ANSWER)
        lines = [
            line
            for line in split_page(text)[1].splitlines()
            if line in frame or (line.startswith("> [!question] ") and plain(line) == question.text)
        ]
        ours = join_page(f"answered: {str(note.has_answer).lower()}\n", storable("\n\n".join(lines)) + "\n")
    store_question(layout, question)
    Bases(layout).save(Base(id=question.page_id, path=note.path, text=ours))


def as_edited(question: StandingQuestion, note: str, rendered: str) -> StandingQuestion:
    """With what the reader has set in the properties of its page."""
    if (text := _question_property(note)) and text not in (_question_property(rendered), question.text):
        question = question.reworded(text).replace(is_list=Request(text).wants_a_list)
    return _with_switches(question, note, has_answer=_is(rendered, "answered"))


def _with_switches(question: StandingQuestion, note: str, *, has_answer: bool) -> StandingQuestion:
    return question.replace(
        standing=not _is_off(note, "standing"),
        private=bool(property_text(note, "private")) and not _is_off(note, "private"),
        closed=_is(note, "answered") and not has_answer,
    )


def _asked_in(path: str, note: str, taken: Collection[str], today: date) -> StandingQuestion | None:
    text, page_id = _question_property(note), property_text(note, ID_PROPERTY)
    if not page_id:
        text = text or _question_in(_stem(path), note)
        question_id = free_id(f"{today}-{slug(text)}", taken)
        question = StandingQuestion(id=question_id, text=text, asked=today, origin="note", is_due=True)
    # A page with `standing` on is of this release, and a sync has yet to bring its record.
    elif (earlier := _EARLIER_ID.fullmatch(page_id)) and earlier[1] not in taken and not _is(note, "standing"):
        with suppress(ValueError):
            today = date.fromisoformat(property_text(note, "asked")[:10])
        question = StandingQuestion(id=earlier[1], text=text, asked=today, origin="earlier release", is_due=True)
    else:
        return None
    question = question.replace(is_list=Request(text).wants_a_list)
    return _with_switches(question, note, has_answer=QuestionNote(question, path, note).has_answer) if text else None


def _question_in(name: str, note: str) -> str:
    """Most systems allow no question mark in a file's name, so the first line may stand for it."""
    lines = map(plain, without_withdrawn(split_page(note)[1]).splitlines())
    first = next(filter(None, lines), "")
    is_in_line = first.endswith(("?", "？", "؟")) and not name.endswith(("?", "？", "؟"))
    return _clean(first if is_in_line or _UNNAMED.fullmatch(name) else name)


def _question_property(note: str) -> str:
    properties = split_properties(storable(note))[0]
    return _clean(", ".join(properties["question"]) if "question" in properties else property_text(note, "question"))


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", one_line(storable(text)))[:MOST_CHARACTERS]


def _is(note: str, name: str) -> bool:
    return property_text(note, name).lower() in ("true", "yes")


def _is_off(note: str, name: str) -> bool:
    return property_text(note, name).lower() in ("false", "no")


def _stem(path: str) -> str:
    return posixpath.basename(path).removesuffix(".md")
