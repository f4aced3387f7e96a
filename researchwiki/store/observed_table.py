"""The catalogue's `observed` table, for a folder whose files are each a fact."""

from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import About, Fact


def fingerprints(catalog: Catalog, about: About) -> dict[str, str]:
    """The last fingerprint of each fact of one kind, by the fact's name."""
    rows = catalog.rows("SELECT fact, fingerprint FROM observed WHERE fact GLOB ?", about.of("*"))
    return {fact.partition(":")[2]: fingerprint for fact, fingerprint in rows}


def observe_gone(catalog: Catalog, fact: Fact) -> None:
    catalog.execute("DELETE FROM observed WHERE fact = ?", fact)
    catalog.touch([fact])
