"""`records/concepts.json`: what the reader decided about concepts. Every linking obeys it."""

from collections.abc import Iterable
from typing import Literal

from researchwiki.domain.base import Value
from researchwiki.graph.concepts.concept_names import name_key
from researchwiki.store.files import read_value, write_value
from researchwiki.store.layout import Layout
from researchwiki.text.abbreviations import parted

Action = Literal["merge", "split", "rename", "ban", "add", "attach", "detach"]


class Decision(Value):
    """Names are kept as text, so a decision holds for papers that arrive later."""

    action: Action
    names: tuple[str, ...]  # the concept's; in a merge, the one that stays comes first
    to: str = ""  # the new name, or the name that is split off
    sources: tuple[str, ...] = ()  # those that are attached or detached; in a split, those that mean `to`
    page: str = ""  # in a merge, the id of the page that stays

    @property
    def keys(self) -> list[str]:
        return [name_key(parted(name)[0]) for name in self.names]

    def __str__(self) -> str:
        first, *others = self.names
        if self.action == "merge":
            return f"merge {', '.join(others)} into {first}"
        if self.action == "add":
            return f"add {first}" + (f" ({', '.join(others)})" if others else "")
        if self.action in ("attach", "detach"):
            return f"{self.action} {', '.join(self.sources)} {'to' if self.action == 'attach' else 'from'} {first}"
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

    def differing_from(self, other: "ConceptDecisions") -> list[Decision]:
        """Those that only one of the two has, and those whose order counts."""
        settled = {*self.of("attach"), *self.of("detach")} & set(other.made)
        return [made for made in (*self.made, *other.made) if made not in settled]

    def joining(self) -> list[Decision]:
        """Those that make several names one concept."""
        return [decision for decision in self.made if decision.action in ("merge", "add")]

    def sources_of(self, action: Action, keys: Iterable[str]) -> set[str]:
        """The sources that decisions of this kind name, for the concept with these keys."""
        own = set(keys)
        return {source for made in self.of(action) if not own.isdisjoint(made.keys) for source in made.sources}

    def names_in(self, source_id: str, names: list[str]) -> list[str]:
        """A term's names in one source, after the splits that name that source."""
        for split in self.of("split"):
            if source_id in split.sources and not set(split.keys).isdisjoint(map(name_key, names)):
                names = [split.to]
        return names
