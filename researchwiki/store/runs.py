"""`records/runs/`: one file for each run that changed something, and the last ingest that did its work."""

from datetime import datetime
from functools import cached_property
from pathlib import Path

from researchwiki.domain.run import Failure, Run
from researchwiki.store.failures import Failures
from researchwiki.store.files import read_value, write_value
from researchwiki.store.layout import Layout
from researchwiki.store.stamps import stamps_under


class Runs:
    def __init__(self, layout: Layout) -> None:
        self._folder = layout.records / "runs"
        self._last = layout.records / "last-run.json"
        self._unfinished = layout.records / "unfinished-run.json"
        self.failures = Failures(layout.records)

    @cached_property
    def stamps(self) -> dict[str, str]:
        """By run id. An id starts with its day in the workspace's time zone."""
        found = stamps_under(self._folder, (".json",))
        return dict(sorted((Path(path).stem, stamp) for path, stamp in found.items()))

    def new_id(self, local_time: datetime, taken: str | None = None) -> str:
        first = run_id = f"{local_time:%Y-%m-%d-%H%M%S}"
        number = 1
        while self._file(run_id).exists() or run_id == taken:
            number += 1
            run_id = f"{first}-{number:03}"
        return run_id

    def begin(self, run: Run) -> None:
        write_value(self._unfinished, run, inherit=False)

    def unfinished(self) -> Run | None:
        """A run that began and was never saved."""
        return read_value(self._unfinished, Run) if self._unfinished.exists() else None

    def end(self) -> None:
        self._unfinished.unlink(missing_ok=True)

    def save(self, run: Run) -> None:
        if run.added or run.updated or run.removed:
            write_value(self._file(run.id), run)
            self.__dict__.pop("stamps", None)
        if run.command == "ingest":
            self.failures.keep_earlier_release()
            write_value(self._last, run.replace(troubles=()), inherit=False)

    def get(self, run_id: str) -> Run:
        return read_value(self._file(run_id), Run)

    def in_order(self) -> list[Run]:
        """Oldest first. Ids do not tell, since the time zone and the clock may move."""
        return sorted(map(self.get, self.stamps), key=lambda run: run.order)

    def on(self, day: str) -> list[Run]:
        return [self.get(run_id) for run_id in self.stamps if run_id.startswith(day)]

    def last_ingest(self) -> Run | None:
        return read_value(self._last, Run) if self._last.exists() else None

    def last_started(self, failures: list[Failure]) -> datetime | None:
        """When the last ingest began, or a later run among these."""
        last = self.last_ingest()
        return max([failure.started for failure in failures] + ([last.started] if last else []), default=None)

    def _file(self, run_id: str) -> Path:
        return self._folder / run_id[:7] / f"{run_id}.json"
