"""`export --format`: the public sources as a bibliography or a spreadsheet."""

from pathlib import Path
from typing import Literal

from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.export.bibliography import bibtex, csl_json, works
from researchwiki.export.citation_keys import citation_keys
from researchwiki.export.source_file import source_file
from researchwiki.export.spreadsheet import Table, spreadsheet
from researchwiki.reports import no_progress
from researchwiki.store.exported_table import exported_ids

Format = Literal["bibtex", "csl-json", "csv"]


def export_text(root: Path, kind: Format, table: Table) -> tuple[str, int]:
    """The text, and how many sources it covers. Compiles first, so that an edit of the index counts."""
    with writing(root) as stores:
        compile_wiki(stores, no_progress)
        ids = exported_ids(stores.catalog)
        if kind == "csv":
            listed = citation_keys(stores.catalog)
            sources = (source_file(stores.library, each).replace(citation_key=listed[each]) for each in ids)
            return spreadsheet(table, sources), len(ids)
        citable = [work for work in works(stores.catalog, ids) if not getattr(work.entry, "generated_by", None)]
        return (bibtex if kind == "bibtex" else csl_json)(citable), len(citable)
