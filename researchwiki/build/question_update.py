"""Keeps the standing questions in step with their sources and their pages. It asks no model."""

from collections.abc import Mapping, Sequence
from datetime import date

from researchwiki.domain.standing_question import Change, Sentence, StandingQuestion
from researchwiki.search.query_result import FLAGGED
from researchwiki.store.catalog import Catalog
from researchwiki.store.changes import observe_changes
from researchwiki.store.facts import About
from researchwiki.store.files import read_if_present
from researchwiki.store.page_bases import Bases
from researchwiki.store.saved_tables import observed_tables
from researchwiki.store.standing_questions import GONE, load_questions, observed_questions, source_flags, store_question
from researchwiki.store.stores import Stores
from researchwiki.text.notes import decode
from researchwiki.vault.question_notes import as_edited


def update_questions(stores: Stores) -> None:
    """Takes out what rests on a source that was removed, retracted or made private since it was quoted."""
    questions = []
    for question in load_questions(stores.layout):
        questions.append(_pruned(stores.catalog, question, stores.clock.today()))
        if questions[-1] != question:
            store_question(stores.layout, questions[-1])
    _observe(stores.catalog, questions)


def take_question_edits(stores: Stores, bases: Bases, paths: Mapping[str, str]) -> None:
    """For when the pages have been found."""
    questions, newest, successors = observed_questions(stores.catalog), dict[str, str](), {}
    for place, question in reversed(list(enumerate(questions))):
        if not (path := paths.get(question.page_id)):
            continue
        data, base = read_if_present(stores.layout.vault / path), bases.get(question.page_id)
        if data and base and (edited := as_edited(question, decode(data), base.text)) != question:
            store_question(stores.layout, edited)
            questions[place] = edited
        if (successor := newest.setdefault(questions[place].key, question.page_id)) != question.page_id:
            successors[question.id] = successor
    stores.catalog.observe_all(About.SUCCESSOR, successors)
    _observe(stores.catalog, questions)


def _observe(catalog: Catalog, questions: Sequence[StandingQuestion]) -> None:
    catalog.observe_all(About.QUESTION, {question.id: question.model_dump_json() for question in questions})
    observe_changes(catalog, questions, observed_tables(catalog))


def _pruned(catalog: Catalog, question: StandingQuestion, today: date) -> StandingQuestion:
    named = filter(None, [question.subject, *(source for change in question.changes for source in change.sources)])
    flags = source_flags(
        catalog, {*question.read, *question.taken_out, *named, *(quote.source for quote in question.quotes())}
    )

    def stands(sentence: Sentence) -> bool:
        return all(set(flags[quote.source]) <= set(quote.flags) for quote in sentence.quotes)

    changes = [
        change.replace(sources=sources)
        for change in question.changes
        if (sources := tuple(source for source in change.sources if GONE not in flags[source]))
        and (change.line is None or stands(change.line))
    ]
    lost = [sentence for sentence in question.sentences if not stands(sentence)]
    quoted = [each for sentence in lost for each in sentence.quotes if not {*flags[each.source]} <= {*each.flags}]
    taken_out = [each for each in dict.fromkeys([*question.taken_out, *(q.source for q in quoted)]) if flags[each]]
    if retracted := {each.source for each in quoted if set(FLAGGED).intersection(flags[each.source])}:
        changes.append(Change(day=today, kind="retracted", sources=tuple(sorted(retracted))))
    return question.replace(
        sentences=tuple(filter(stands, question.sentences)),
        nearest=tuple(filter(stands, question.nearest)),
        changes=tuple(changes),
        subject=question.subject if question.subject and GONE not in flags[question.subject] else None,
        read={each: text for each, text in question.read.items() if GONE not in flags[each] and each not in taken_out},
        taken_out=tuple(each for each in taken_out if GONE not in flags[each]),
        false_premise=question.false_premise and not lost,
        is_due=question.is_due or (bool(lost) and not question.is_list),
    )
