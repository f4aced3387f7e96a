"""`release`: a private source becomes one like any other."""

from collections.abc import Sequence
from pathlib import Path

from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.domain.source import Source
from researchwiki.errors import InvalidRequest
from researchwiki.ingest.author import KEPT_PRIVATE
from researchwiki.reports import Progress, ReleaseReport
from researchwiki.store.lookup import find_source


def release(root: Path, names: Sequence[str], progress: Progress) -> ReleaseReport:
    """If one name is unknown, nothing is released. No model is called."""
    with writing(root) as stores:
        library = stores.library
        named = [library.source(source_id) for source_id in dict.fromkeys(find_source(library, n) for n in names)]
        private = [source for source in named if source.private]
        for source in private:
            _refuse_earlier_parts(source)
        for source in private:
            record = library.record(source.id)
            if record and record.notice == KEPT_PRIVATE:
                record = record.replace(notice="")
            library.save(source.replace(private=False), record)
        built = compile_wiki(stores, progress)
    return ReleaseReport([s.id for s in private], [s.id for s in named if not s.private], built.problems)


def _refuse_earlier_parts(source: Source) -> None:
    """Snapshots never change, and all that rests on them would be released too."""
    if gone := {part.name for snapshot in source.snapshots for part in snapshot.parts if part not in source.parts}:
        raise InvalidRequest(
            f"Earlier snapshots of {source.id} hold what you took out or replaced: {', '.join(sorted(gone))}.",
            f"Run `researchwiki remove {source.id}`, add it again with the parts that may be public, and release that.",
        )
