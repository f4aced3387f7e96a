"""Asks a model for a few sentences about several sources, from their quotes."""

from collections.abc import Iterable, Sequence

from researchwiki.domain.draft import DraftStatement
from researchwiki.domain.record import Evidence
from researchwiki.hashing import sha256
from researchwiki.llm.prompts import fill
from researchwiki.llm.schemas import CITES, TEXT, list_of, object_of
from researchwiki.llm.showing import show_quotes
from researchwiki.llm.task import Json, Task
from researchwiki.write.model.reply import read_statements

_MOST_SENTENCES = 6
# Prompts that readers have edited call the list `tldr`.
_SCHEMA = object_of(tldr=list_of(object_of(cites=CITES, text=TEXT), _MOST_SENTENCES))


def sentences_task(
    kind: str,
    folder: str,
    system: str,
    template: str,
    name: str,
    quotes: Sequence[tuple[str, Evidence]],
    shows: Iterable[str],
) -> Task:
    """`folder` is where the reply is stored. A quote comes with its source's title, and `shows` has their ids."""
    prompt = fill(template, source=show_quotes(quotes), name=name)
    return Task(kind, folder, system, prompt, _SCHEMA, sha256(system + template), shows=tuple(sorted(shows)))


def read_sentences(reply: Json) -> list[DraftStatement]:
    if "tldr" not in reply:
        raise ValueError("it has no list of sentences")
    return read_statements(reply, "tldr")[:_MOST_SENTENCES]
