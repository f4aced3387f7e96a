"""Results that a paper gives in a sentence, as when its numbers are in a figure or in a table that was not read."""

from collections.abc import Iterator
from typing import NamedTuple

from researchwiki.domain.record import Record
from researchwiki.graph.claims.scope import DAY, standing
from researchwiki.graph.concepts.concept_names import is_general, may_mention, mention_pattern, name_key
from researchwiki.graph.concepts.mentions import Saying
from researchwiki.graph.results.result_rows import dataset_name, spellings_in
from researchwiki.store.catalog import Catalog
from researchwiki.text.numbers import measured_numbers


class Finding(NamedTuple):
    source: str
    day: str
    saying: Saying


def findings_of(record: Record) -> Iterator[tuple[str, Saying]]:
    """For each dataset among its terms, by key, the first measured claim of its own that names it."""
    claims = [claim for claim in record.under("impact") if not claim.repeats_cited_work]
    spellings = spellings_in(record)
    for term in record.terms:
        names = (term.name, *term.aliases)
        if term.kind != "dataset" or term.role == "discusses" or is_general(term.name):
            continue
        naming = (c for c in claims if may_mention(c.line, names) and mention_pattern(names).search(c.line))
        if claim := next((claim for claim in naming if measured_numbers(claim.text)), None):
            yield name_key(dataset_name(term.name, spellings)), Saying.of(claim.line, claim.evidence)


def newest_findings(catalog: Catalog, dataset_key: str, limit: int) -> list[Finding]:
    rows = catalog.rows(
        f"SELECT source, {DAY}, saying FROM {standing('findings', 'all')} AND dataset = ? ORDER BY 2 DESC, 1 LIMIT ?",
        dataset_key,
        limit,
    )
    return [Finding(source, day, Saying.model_validate_json(saying)) for source, day, saying in rows]
