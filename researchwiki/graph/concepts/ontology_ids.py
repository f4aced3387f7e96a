"""`records/ontology-ids.json`: what each vocabulary said of each name."""

from collections import defaultdict
from typing import NamedTuple

from pydantic import Field

from researchwiki.domain.base import Value
from researchwiki.store.catalog import Catalog
from researchwiki.store.files import read_value, write_value
from researchwiki.store.layout import Layout


class Answers(Value):
    """Of one vocabulary."""

    ids: dict[str, tuple[str, ...]] = Field(default_factory=dict)  # by name as it was asked: none, one or several
    terms: dict[str, str] = Field(default_factory=dict)  # by a term's key, the one id that its names have


class OntologyIds(Value):
    vocabularies: dict[str, Answers] = Field(default_factory=dict)

    @classmethod
    def load(cls, layout: Layout) -> "OntologyIds":
        path = layout.records / "ontology-ids.json"
        return read_value(path, cls) if path.exists() else cls()

    def save(self, layout: Layout) -> None:
        write_value(layout.records / "ontology-ids.json", self, inherit=False)

    def keys_by_id(self) -> dict[str, list[str]]:
        found = defaultdict(set)
        for answers in self.vocabularies.values():
            for key, identifier in answers.terms.items():
                found[identifier].add(key)
        return {identifier: sorted(keys) for identifier, keys in sorted(found.items())}


class PublicName(NamedTuple):
    term: str  # the key of its spelled-out name
    name: str
    is_alias: bool


def public_names(catalog: Catalog) -> list[PublicName]:
    """One spelling of each name of each public term, but for a name that the papers spell out in different ways."""
    public = "spellings CROSS JOIN public_sources ON id = source"
    rows = catalog.rows(
        f"SELECT head, min(text), key != head FROM {public} WHERE key NOT IN ("
        f"  SELECT spellings.key FROM {public} LEFT JOIN meanings ON scope = 'public' AND meanings.key = head"
        "  WHERE spellings.key != head GROUP BY spellings.key HAVING count(DISTINCT coalesce(concept, head)) > 1"
        ") GROUP BY head, key ORDER BY head, key != head, key"
    )
    return [PublicName(term, name, bool(is_alias)) for term, name, is_alias in rows]
