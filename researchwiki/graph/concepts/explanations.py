"""`records/explanations/`: checked prose that a model wrote about several sources."""

from collections.abc import Collection
from pathlib import Path
from typing import Literal

from researchwiki.domain.base import Value
from researchwiki.domain.record import Evidence
from researchwiki.graph.concepts.meanings import Scope
from researchwiki.store.files import read_value, write_value
from researchwiki.store.layout import Layout

OVERVIEW = "page:overview"
SYNTHESIS = "page:synthesis"

Part = Literal["summary", "approaches", "themes", "findings", "differences", "limits"]


class Citation(Value):
    source: str
    evidence: Evidence


class CitedSentence(Value):
    text: str
    citations: tuple[Citation, ...]
    reasons: tuple[str, ...] = ()  # why it was held back

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(cited.source for cited in self.citations))


class Point(CitedSentence):
    """A sentence in its place on a page. Its label is checked with it, so `text` begins with that."""

    part: Part = "summary"
    label: str = ""
    reading: tuple[str, ...] = ()  # a theme's sources, in the order in which to read them

    @property
    def unlabelled(self) -> str:
        return self.text.removeprefix(f"{self.label}: ") if self.label else self.text


class Coverage(Value):
    """A page's sources at one time."""

    papers: int
    changed: str  # when the latest of them came or was written anew


class Explanation(Value):
    page: str
    model: str
    prompt_sha256: str | None
    rests_on: dict[str, str]  # each cited source, and the hash of the text that its evidence points into
    sentences: tuple[Point, ...]
    held_back: tuple[Point, ...] = ()
    critic: str | None = None
    scope: Scope = "all"  # `public` if no private source was among the page's, or the model could see none
    covers: Coverage | None = None
    read: int = 0  # how many of the sources the model was shown
    asked_for: bool = False  # by the reader
    pruned: bool = False  # sentences were taken out since it was written
    failed_at: Coverage | None = None  # a later try gave nothing, and is not repeated on the same sources

    def without(self, sources: Collection[str]) -> "Explanation":
        def kept(points: tuple[Point, ...]) -> tuple[Point, ...]:
            return tuple(
                point.replace(reading=tuple(source for source in point.reading if source not in sources))
                for point in points
                if not any(source in sources for source in point.sources)
            )

        return self.replace(
            rests_on={source: text for source, text in self.rests_on.items() if source not in sources},
            sentences=kept(self.sentences),
            held_back=kept(self.held_back),
        )


def file_stem(page_id: str) -> str:
    """Names both the explanation's file and the folder of its stored replies."""
    return page_id.replace(":", "--")


def explanations_folder(layout: Layout) -> Path:
    return layout.records / "explanations"


def explanation_file(layout: Layout, page_id: str) -> Path:
    return explanations_folder(layout) / f"{file_stem(page_id)}.json"


def load_explanation(layout: Layout, page_id: str) -> Explanation | None:
    path = explanation_file(layout, page_id)
    return read_value(path, Explanation) if path.exists() else None


def save_explanation(layout: Layout, explanation: Explanation) -> None:
    write_value(explanation_file(layout, explanation.page), explanation)
