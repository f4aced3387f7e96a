"""The sources that one scope may learn from. The scope `public` never sees a private one, not even in a count."""

from dataclasses import dataclass

from researchwiki.graph.claims.claim_files import ClaimDecisions
from researchwiki.graph.concepts.meanings import Scope
from researchwiki.settings.schema import ClaimSettings
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import About
from researchwiki.store.layout import Layout

INVALID = ("retracted", "withdrawn")
DAY = "coalesce(sources.published, sources.added)"

_IS_PUBLIC = "EXISTS (SELECT 1 FROM public_sources WHERE public_sources.id = sources.id)"
_PUBLIC_TWINS = {
    About.CLAIMS: About.PUBLIC_CLAIMS,
    About.COMPARISON: About.PUBLIC_COMPARISON,
    About.CONFLICT: About.PUBLIC_CONFLICT,
}


def visible(scope: Scope) -> str:
    """A condition on `sources`."""
    return _IS_PUBLIC if scope == "public" else "1"


def standing(table: str, scope: Scope) -> str:
    """A table's rows whose source is in the scope and not retracted. More conditions may follow with AND."""
    return (
        f"{table} CROSS JOIN sources ON sources.id = {table}.source WHERE state NOT IN {INVALID} AND {visible(scope)}"
    )


@dataclass(frozen=True)
class View:
    catalog: Catalog
    layout: Layout
    scope: Scope
    settings: ClaimSettings
    decisions: ClaimDecisions

    def sees(self, source_id: str) -> bool:
        return bool(self.catalog.value(f"SELECT 1 FROM sources WHERE id = ? AND {visible(self.scope)}", source_id))

    def reassess(self, source_ids: list[str]) -> None:
        self.catalog.touch(map(About.TO_ASSESS.of, source_ids))

    def announce(self, about: About, *names: str) -> None:
        """Pages read the facts of the scope `all`, and the export reads the public twins of a few."""
        if kind := (about if self.scope == "all" else _PUBLIC_TWINS.get(about)):
            self.catalog.touch(map(kind.of, names))
