"""The saved questions that have no answer, for `open-questions.md`. The pages themselves are the reader's."""

import unicodedata

from researchwiki.build.pages.site import Site
from researchwiki.render.markdown import Markdown, wikilink
from researchwiki.store.facts import ALWAYS
from researchwiki.text.notes import decode, property_text

QUESTIONS = "wiki/questions"

_NEWEST = 300  # pages that are looked at


def unanswered_questions(site: Site) -> list[Markdown]:
    """Newest first. A question leaves when its `answered` is ticked, or when it is saved again with an answer."""
    site.depends_on(ALWAYS)
    latest: dict[str, Markdown | None] = {}
    paths = sorted((site.layout.vault / QUESTIONS).glob("*.md"), key=lambda path: path.stem, reverse=True)
    for path in paths[:_NEWEST]:
        note = decode(path.read_bytes()) if path.is_file() else ""
        question = property_text(note, "question").replace('\\"', '"')
        is_open = property_text(note, "answered").lower() in ("false", "no")
        link = wikilink(unicodedata.normalize("NFC", path.stem), question)
        latest.setdefault(question.casefold(), link if is_open else None)
    return [link for link in latest.values() if link]
