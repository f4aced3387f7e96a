"""CSV of sources, claims and results, in which no cell can become a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import Literal

from researchwiki.export.shapes import PlacedEvidence, SourceFile
from researchwiki.text.plain import one_line

Table = Literal["sources", "claims", "results"]

_EVIDENCE = ("quote", "page", "link")
_SCORES = ("evidence_quality", "support", "definiteness")
_COLUMNS = {
    "sources": (
        *("id", "citation_key", "title", "authors", "published_date", "publication", "origin", "source_url"),
        *("arxiv_id", "doi", "categories", "tags", "added", "state", "rank_score", "rating", "read", "tldr"),
    ),
    "claims": (
        *("source", "title", "id", "section", "label", "text", "kind", "qualifiers", "null_result", "valid"),
        *("composite", *_SCORES, *_EVIDENCE),
    ),
    "results": (
        *("source", "title", "method", "dataset", "metric", "value", "setting", "baseline", "baseline_value", "own"),
        *_EVIDENCE,
    ),
}
# Where the list separator is a semicolon, a spreadsheet begins a new cell after one.
_BEFORE_FORMULA = re.compile(r'(?:^|(?<=;))(?="*[=+\-@＝＋－＠])')


def spreadsheet(table: Table, sources: Iterable[SourceFile]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS[table])
    for source in sources:
        writer.writerows([csv_cell(row.get(column)) for column in _COLUMNS[table]] for row in _rows(table, source))
    return text.getvalue()


def _rows(table: Table, source: SourceFile) -> Iterator[dict[str, object]]:
    about = {"source": source.id, "title": source.title}
    if table == "sources":
        yield dict(source)
    for claim in source.claims if table == "claims" else ():
        scores = {}
        if claim.scores:
            scores = {"composite": claim.scores.composite} | {n: getattr(claim.scores, n).value for n in _SCORES}
        yield about | dict(claim) | scores | _evidence(claim.evidence)
    for result in source.results if table == "results" else ():
        yield about | dict(result) | _evidence(result.evidence)


def _evidence(evidence: list[PlacedEvidence]) -> dict[str, object]:
    """Every quote, and the place of the first."""
    return dict(evidence[0]) | {"quote": " … ".join(item.quote for item in evidence)} if evidence else {}


def csv_cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        value = "; ".join(value)
    return _BEFORE_FORMULA.sub("'", one_line(value)) if isinstance(value, str) else value
