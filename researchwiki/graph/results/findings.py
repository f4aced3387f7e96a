"""Results that a paper gives in a sentence, as when its numbers are in a figure or in a table that was not read."""

from collections.abc import Iterator
from typing import NamedTuple

from researchwiki.domain.record import Record
from researchwiki.graph.claims.scope import DAY, standing
from researchwiki.graph.concepts.concept_names import is_general, mention_pattern, name_key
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
    datasets = [(t.name, *t.aliases) for t in record.terms if t.kind == "dataset" and t.role != "discusses"]
    spellings, found = spellings_in(record), set()
    for claim in record.under("impact"):
        if claim.repeats_cited_work or not measured_numbers(claim.text):
            continue
        # Where the label names a dataset, another in the text may be only what was trained on.
        for name in _named(claim.label, datasets) or _named(claim.text, datasets):
            if (key := name_key(dataset_name(name, spellings))) not in found and not is_general(name):
                found.add(key)
                yield key, Saying.of(claim.line, claim.evidence)


def _named(text: str, datasets: list[tuple[str, ...]]) -> list[str]:
    return [names[0] for names in datasets if mention_pattern(names).search(text)]


def newest_findings(catalog: Catalog, dataset_key: str, limit: int) -> list[Finding]:
    rows = catalog.rows(
        f"SELECT source, {DAY}, saying FROM {standing('findings', 'all')} AND dataset = ? ORDER BY 2 DESC, 1 LIMIT ?",
        dataset_key,
        limit,
    )
    return [Finding(source, day, Saying.model_validate_json(saying)) for source, day, saying in rows]
