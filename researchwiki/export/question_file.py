"""What the export says of the reader's questions: what rests on public sources alone, and none of their notes."""

from researchwiki.domain.standing_question import Sentence, StandingQuestion
from researchwiki.export.shapes import AnswerSentence, Change, ListedQuestion, QuestionFile
from researchwiki.export.source_file import placed
from researchwiki.hashing import digest
from researchwiki.store.changes import PageChange, changes_on, days_with_changes
from researchwiki.store.exported_table import exported_among
from researchwiki.store.facts import About
from researchwiki.store.library import Library
from researchwiki.store.page_table import page_path
from researchwiki.store.standing_questions import observed_questions

_DAYS = 30  # with changes, in the index


class PublicQuestions:
    """As with a table, the reader's wording is exported only once a public source has something to say to it."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._catalog = catalog = library.catalog
        asked = filter(self._is_public, observed_questions(catalog))
        self.files = {file.id: file for file in map(self._file, asked) if file.sentences}

    def changed(self) -> set[str]:
        texts = {page_id: digest(file.model_dump_json()) for page_id, file in self.files.items()}
        return {
            page_id for page_id, text in texts.items() if self._catalog.observe(About.EXPORT_FILE.of(page_id), text)
        }

    def lists(self, day: str | None) -> dict[str, list[str]]:
        """Each item as JSON. With a day, what changed on it or since."""
        days = [each for each in days_with_changes(self._catalog) if each >= (day or "")][-_DAYS:]
        told = (change for each in reversed(days) for change in changes_on(self._catalog, each))
        changes = [
            public
            for each in told
            if (each.kind == "rows" or each.page in self.files) and (public := self._change(each))
        ]
        listed = (file for file in self.files.values() if (file.changed or file.asked) >= (day or ""))
        return {
            "questions": [file.model_dump_json(include={*ListedQuestion.model_fields}) for file in listed],
            "changes": [change.model_dump_json() for change in changes],
        }

    def _is_public(self, question: StandingQuestion) -> bool:
        may_name_private = question.subject and not exported_among(self._catalog, [question.subject])
        return not (question.private or may_name_private) and bool(page_path(self._catalog, question.page_id))

    def _file(self, question: StandingQuestion) -> QuestionFile:
        sentences = list(filter(None, map(self._sentence, question.sentences)))
        told = (PageChange(page=question.page_id, name=question.text, **dict(each)) for each in question.changes)
        changes = list(filter(None, map(self._change, told)))[::-1]
        return QuestionFile(
            id=question.page_id,
            question=question.text,
            asked=str(question.asked),
            changed=changes[0].day if changes else None,
            standing=question.standing and not self._catalog.fingerprint(About.SUCCESSOR.of(question.id)),
            model=question.model,
            sources=list(dict.fromkeys(item.source for sentence in sentences for item in sentence.evidence)),
            is_list=question.is_list,
            false_premise=question.false_premise and len(sentences) == len(question.sentences),
            sentences=sentences,
            changes=changes,
        )

    def _change(self, change: PageChange) -> Change | None:
        sources, line = exported_among(self._catalog, change.sources), change.line and self._sentence(change.line)
        if not sources or (change.line and not line):
            return None
        return Change(
            day=str(change.day),
            id=change.page,
            name=change.name,
            kind=change.kind,
            sources=sources,
            text=line.text if line else None,
            evidence=line.evidence if line else [],
        )

    def _sentence(self, sentence: Sentence) -> AnswerSentence | None:
        public = filter(self._library.__contains__, exported_among(self._catalog, sentence.sources))
        if sentence.confidential or list(public) != sentence.sources:
            return None
        evidence = []
        for quote in sentence.quotes:
            source = self._library.source(quote.source)
            snapshot = next((each for each in source.snapshots if each.name == quote.snapshot), source.current)
            evidence += [item | {"source": source.id} for item in placed([quote.evidence], source, snapshot)]
        return AnswerSentence.model_validate({"text": sentence.text, "evidence": evidence})
