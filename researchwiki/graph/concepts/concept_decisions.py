"""`records/concepts.json`: what the reader decided about concepts. Every linking obeys it."""

from typing import Literal

from researchwiki.domain.base import Value
from researchwiki.graph.concepts.concept_names import name_key
from researchwiki.store.files import read_value, write_value
from researchwiki.store.layout import Layout

Action = Literal["merge", "split", "rename", "ban"]


class Decision(Value):
    """Names are kept as text, so a decision holds for papers that arrive later."""

    action: Action
    names: tuple[str, ...]  # the concept's; in a merge, the one that stays comes first
    to: str = ""  # the new name, or the name that is split off
    sources: tuple[str, ...] = ()  # in a split, the sources that mean `to`
    page: str = ""  # in a merge, the id of the page that stays

    @property
    def keys(self) -> list[str]:
        return [name_key(name) for name in self.names]

    def __str__(self) -> str:
        first, *others = self.names
        if self.action == "merge":
            return f"merge {', '.join(others)} into {first}"
        if self.action == "split":
            return f"split {self.to} from {first}" + (f" in {', '.join(self.sources)}" if self.sources else "")
        return f"rename {first} to {self.to}" if self.action == "rename" else f"ban {first}"


class ConceptDecisions(Value):
    made: tuple[Decision, ...] = ()  # oldest first

    @classmethod
    def load(cls, layout: Layout) -> "ConceptDecisions":
        path = layout.records / "concepts.json"
        return read_value(path, cls) if path.exists() else cls()

    def save(self, layout: Layout) -> None:
        write_value(layout.records / "concepts.json", self)

    def of(self, action: Action) -> list[Decision]:
        return [decision for decision in self.made if decision.action == action]

    def names_in(self, source_id: str, names: list[str]) -> list[str]:
        """A term's names in one source, after the splits that name that source."""
        for split in self.of("split"):
            if source_id in split.sources and not set(split.keys).isdisjoint(map(name_key, names)):
                names = [split.to]
        return names
