"""Asks a model to explain a concept or the wiki, from its papers' checked statements."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from researchwiki.domain.draft import DraftStatement
from researchwiki.hashing import sha256
from researchwiki.llm.prompts import fill
from researchwiki.llm.schemas import TEXT, WHOLE_NUMBER, list_of, object_of
from researchwiki.llm.showing import as_data, title_line
from researchwiki.llm.task import Json, Task
from researchwiki.write.model.reply import read_statements

_MOST_CITED = 4
_MOST_TO_READ = 6
_CITES = list_of(WHOLE_NUMBER, _MOST_CITED, least=1)
_POINT = object_of(cites=_CITES, label=TEXT, text=TEXT)
# Prompts that readers have edited call the opening `tldr`.
_ITEMS = {
    "tldr": object_of(cites=_CITES, text=TEXT),
    "themes": object_of(cites=_CITES, label=TEXT, text=TEXT, reading=list_of(WHOLE_NUMBER, _MOST_TO_READ)),
}

# The lists of each reply, and how many sentences each may hold.
Form = Mapping[str, int]
CONCEPT_FORM: Form = {"tldr": 6, "approaches": 5, "findings": 5, "differences": 3, "limits": 4}
SYNTHESIS_FORM: Form = {"tldr": 6, "findings": 8, "differences": 3, "limits": 4}
OVERVIEW_FORM: Form = {"themes": 9}


class DraftPoint(NamedTuple):
    list_name: str
    statement: DraftStatement
    reading: tuple[int, ...]  # a line of each paper


def show_statements(statements: Sequence[tuple[str, str]]) -> str:
    """Each is a paper's title and a statement of its own. They are numbered from 1."""
    lines, previous = ["<source>"], None
    for number, (title, text) in enumerate(statements, 1):
        if title != previous:
            lines.append(f"\n{title_line(title)}")
        lines.append(f"[{number}] {as_data(text)}")
        previous = title
    return "\n".join([*lines, "</source>"])


def explanation_task(
    folder: str, system: str, template: str, form: Form, name: str, source: str, shows: Collection[str]
) -> Task:
    schema = object_of(**{part: list_of(_ITEMS.get(part, _POINT), most) for part, most in form.items()})
    prompt = fill(template, source=source, name=as_data(name))
    return Task("explain", folder, system, prompt, schema, sha256(system + template), shows=tuple(sorted(shows)))


def read_points(form: Form, reply: Json) -> list[DraftPoint]:
    if not any(isinstance(reply.get(part), list) for part in form):
        raise ValueError("it has no list of sentences")
    return [
        DraftPoint(part, statement, _reading(item))
        for part, most in form.items()
        if isinstance(items := reply.get(part), list)
        for item in items[:most]
        for statement in read_statements({"tldr": [item]}, "tldr")
    ]


def _reading(item: Json) -> tuple[int, ...]:
    lines = item.get("reading")
    return tuple(line for line in lines if isinstance(line, int))[:_MOST_TO_READ] if isinstance(lines, list) else ()
