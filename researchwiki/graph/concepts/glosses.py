"""`records/concept-names.json`: what a model said of each concept's name. The reader's decisions overrule it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from researchwiki.domain.base import Value
from researchwiki.graph.concepts.concept_names import is_abbreviation, name_key
from researchwiki.store.files import read_value, write_value
from researchwiki.store.layout import Layout


class Gloss(Value):
    name: str
    synonyms: tuple[str, ...] = ()
    signs: tuple[str, ...] = ()  # words that a paper may write when it uses the concept and does not name it

    @property
    def keys(self) -> list[str]:
        """Those of one concept. An abbreviation may be another's too."""
        return [name_key(name) for name in (self.name, *(name for name in self.synonyms if not is_abbreviation(name)))]


class Glosses(Value):
    given: tuple[Gloss, ...] = ()

    @classmethod
    def load(cls, layout: Layout) -> "Glosses":
        path = layout.records / "concept-names.json"
        return read_value(path, cls) if path.exists() else cls()

    def save(self, layout: Layout) -> None:
        write_value(layout.records / "concept-names.json", self)


class Glossary:
    """The glosses by their names' keys, and the ids that vocabularies gave them."""

    def __init__(self, glosses: Glosses, keys_by_id: Mapping[str, Sequence[str]] | None = None) -> None:
        self._own = {name_key(gloss.name): gloss for gloss in glosses.given}
        self._synonyms: dict[str, set[str]] = defaultdict(set)
        for own, *others in (gloss.keys for gloss in self._own.values()):
            self._synonyms[own].update(others)
            for other in others:
                self._synonyms[other].add(own)
        self._ids: dict[str, set[str]] = defaultdict(set)
        for identifier, keys in (keys_by_id or {}).items():
            for key in keys:
                self._ids[key].add(identifier)
                self._synonyms[key].update(other for other in keys if other != key)

    def ids(self, keys: Iterable[str]) -> list[str]:
        return sorted({identifier for key in keys for identifier in self._ids.get(key, ())})

    def of(self, keys: Iterable[str]) -> list[Gloss]:
        return [self._own[key] for key in keys if key in self._own]

    def synonyms(self, key: str) -> set[str]:
        return self._synonyms.get(key, set())
