"""Questions about citations. A `work` is what bibliographies name, whether or not the wiki has it."""

from typing import NamedTuple

from researchwiki.graph.concepts.mentions import Saying
from researchwiki.store.catalog import Catalog


class OutgoingEdge(NamedTuple):
    target: str
    type: str


class WorkCitation(NamedTuple):
    source: str
    text: str  # the entry in its bibliography


def sources_cited_by(catalog: Catalog, source_id: str) -> list[str]:
    return _other_ends(catalog, source_id, own_end="origin", other_end="target")


def sources_citing(catalog: Catalog, source_id: str) -> list[str]:
    return _other_ends(catalog, source_id, own_end="target", other_end="origin")


def citing_sentence(catalog: Catalog, origin: str, target: str) -> Saying | None:
    stored = catalog.value(
        "SELECT saying FROM edges WHERE origin = ? AND target = ? AND type = 'cites'", origin, target
    )
    return Saying.model_validate_json(stored) if stored else None


def edges_from(catalog: Catalog, source_id: str) -> list[OutgoingEdge]:
    rows = catalog.rows("SELECT target, type FROM edges WHERE origin = ? ORDER BY target, type", source_id)
    return [OutgoingEdge(*row) for row in rows]


def most_cited(catalog: Catalog, limit: int) -> dict[str, int]:
    """Sources, and how many others cite each."""
    return dict(catalog.rows("SELECT source, papers FROM cited ORDER BY papers DESC, source LIMIT ?", limit))


def most_wanted(catalog: Catalog, limit: int) -> dict[str, int]:
    """Works that the wiki lacks, and how many sources cite each."""
    return dict(catalog.rows("SELECT work, papers FROM wanted ORDER BY papers DESC, work LIMIT ?", limit))


def citations_of_work(catalog: Catalog, work: str, limit: int) -> list[WorkCitation]:
    sql = "SELECT source, text FROM bibliography WHERE work = ? ORDER BY source, position LIMIT ?"
    return [WorkCitation(*row) for row in catalog.rows(sql, work, limit)]


def missing_works_of(catalog: Catalog, source_id: str) -> dict[str, str]:
    """The works that a source cites and the wiki lacks, with its entry for each."""
    sql = "SELECT work, text FROM bibliography WHERE source = ? AND target IS NULL AND work != ''"
    return dict(catalog.rows(sql, source_id))


def entries_for_work(catalog: Catalog, source_id: str, work: str) -> list[str]:
    sql = "SELECT text FROM bibliography WHERE source = ? AND work = ? ORDER BY position"
    return catalog.column(sql, source_id, work)


def _other_ends(catalog: Catalog, source_id: str, *, own_end: str, other_end: str) -> list[str]:
    """Newest first."""
    return catalog.column(
        f"SELECT id FROM edges CROSS JOIN sources ON id = {other_end} "
        f"WHERE {own_end} = ? AND type = 'cites' ORDER BY coalesce(published, added) DESC, id",
        source_id,
    )
