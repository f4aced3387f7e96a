"""`build`, and bringing back pages that the reader deleted."""

from collections.abc import Sequence
from pathlib import Path

from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.reports import BuildReport, Progress
from researchwiki.store.lookup import find_source
from researchwiki.store.page_bases import Bases
from researchwiki.store.page_table import forget_page


def build(root: Path, restore: Sequence[str], progress: Progress) -> BuildReport:
    with writing(root) as stores:
        report = compile_wiki(stores, progress)
        deleted = set(report.deleted_by_reader)
        if "all" not in restore:
            deleted &= {name if name in deleted else find_source(stores.library, name) for name in restore}
        if not deleted:
            return report
        for page_id in deleted:
            Bases(stores.layout).delete(page_id)
            forget_page(stores.catalog, page_id)
        return compile_wiki(stores, progress)
