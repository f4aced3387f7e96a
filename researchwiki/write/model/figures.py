"""Figures in a `write` task, and what the model reads from them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate

from researchwiki.domain.document import Document, Figure
from researchwiki.domain.draft import Paper, Reading
from researchwiki.llm.prompts import fill
from researchwiki.llm.schemas import TEXT, list_of, object_of
from researchwiki.llm.showing import show_captions
from researchwiki.llm.task import Image, Json, Task
from researchwiki.llm.tokens import estimate_tokens
from researchwiki.text.plain import one_line, shortened

Shown = Sequence[tuple[Figure, Image]]
FiguresOf = Callable[[Paper], Shown]  # a paper's main figures, the best first

MOST_FIGURES = 3
TYPICAL_TOKENS = 800  # of a figure and its caption
REFUSED = "the figures, since the model takes no images"

_MOST_READINGS = 3
_LONGEST_READING = 400
_SHARE_OF_ROOM = 1 / 3  # the rest is the text's
_READINGS = list_of(object_of(image={"type": "integer"}, text=TEXT), _MOST_READINGS)


def main_figures(document: Document) -> list[Figure]:
    """The overview, and then the earliest. A document of an earlier release knows only the first."""
    return list(dict.fromkeys(filter(None, (document.figure, *document.figures))))[:MOST_FIGURES]


def fitting(figures: Shown, room: int, note: str) -> Shown:
    """As many as fit in their share of `room` tokens."""
    totals = accumulate(tokens([shown], "") for shown in figures)
    most = room * _SHARE_OF_ROOM - estimate_tokens(note)
    return [shown for shown, total in zip(figures, totals, strict=True) if total <= most]


def tokens(shown: Shown, note: str) -> int:
    """What showing them adds to a task."""
    return with_figures(Task("write", "", "", "", {"properties": {}}), shown, note).tokens


def with_figures(task: Task, shown: Shown, note: str) -> Task:
    captions = show_captions(figure.caption for figure, _ in shown)
    return replace(
        task,
        prompt=f"{fill(note, source=captions).strip()}\n\n{task.prompt}",
        schema=object_of(**task.schema["properties"], readings=_READINGS),
        images=tuple(image for _, image in shown),
    )


def read_readings(reply: Json, figures: Sequence[Figure]) -> tuple[Reading, ...]:
    """One that names no figure that was shown is dropped."""
    by_number = {str(number): figure for number, figure in enumerate(figures, 1)}
    items = reply.get("readings")
    readings = (
        Reading(text=shortened(text, _LONGEST_READING), figure=figure)
        for item in (items if isinstance(items, list) else ())
        if isinstance(item, dict) and (figure := by_number.get(str(item.get("image"))))
        if isinstance(item.get("text"), str) and (text := one_line(item["text"]))
    )
    return tuple(dict.fromkeys(readings))[:_MOST_READINGS]
