"""On a page that no model wrote: rows of the paper's results tables, as it prints them."""

from researchwiki.domain.document import CELL_SEPARATOR
from researchwiki.domain.record import Evidence, Record
from researchwiki.render.citation import Citer
from researchwiki.text.plain import shortened

_MOST_TABLES = 2
_MOST_ROWS = 12
_LONGEST_CAPTION = 400


def printed_tables(record: Record, citer: Citer) -> list[dict[str, object]]:
    """A record lists the paper's own results first, so those are the rows that are kept."""
    tables: dict[str, dict[int, Evidence]] = {}
    for row in (result.evidence[0] for result in record.results if result.evidence[0].header):
        tables.setdefault(row.block, {}).setdefault(row.start, row)
    shown = [sorted(list(rows.values())[:_MOST_ROWS], key=lambda row: row.start) for rows in tables.values()]
    return [
        {
            "caption": shortened(rows[0].caption, _LONGEST_CAPTION),
            "links": citer.cite((rows[0],)),
            "header": rows[0].header,
            "rows": [row.quote.split(CELL_SEPARATOR) for row in rows],
        }
        for rows in shown[:_MOST_TABLES]
    ]
