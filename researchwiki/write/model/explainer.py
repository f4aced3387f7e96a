"""Asks a model for a few sentences about several sources, from their quotes."""

from collections.abc import Iterable, Sequence

from researchwiki.domain.draft import Authorship, DraftStatement
from researchwiki.domain.record import Evidence
from researchwiki.hashing import sha256
from researchwiki.llm.call import Question
from researchwiki.write.model.prompts import fill, show_quotes
from researchwiki.write.model.reply import read_reply

_MOST_SENTENCES = 6
_SENTENCE = {
    "type": "object",
    "properties": {
        "cites": {"type": "array", "items": {"type": "integer"}, "minItems": 1, "maxItems": 4},
        "text": {"type": "string"},
    },
    "required": ["cites", "text"],
    "additionalProperties": False,
}
# The list is called `tldr` so that the reader of a source's reply, which mends slips, can read this one too.
_SCHEMA = {
    "type": "object",
    "properties": {"tldr": {"type": "array", "items": _SENTENCE, "maxItems": _MOST_SENTENCES}},
    "required": ["tldr"],
    "additionalProperties": False,
}


def explain_question(
    folder: str,
    system: str,
    template: str,
    name: str,
    quotes: Sequence[tuple[str, Evidence]],
    shows: Iterable[str] = (),
) -> Question:
    """`folder` is where the reply is stored. A quote comes with its source's title, and `shows` has their ids."""
    user = fill(template, source=show_quotes(quotes), name=name)
    return Question(
        "explain", folder, system, user, _SCHEMA, prompt_sha256=sha256(system + template), shows=tuple(shows)
    )


def read_sentences(reply: str, authorship: Authorship) -> list[DraftStatement]:
    statements = read_reply(reply, authorship).statements
    return [statement for statement in statements if statement.heading == "tldr"][:_MOST_SENTENCES]
