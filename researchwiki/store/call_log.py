"""`records/audit.jsonl`: a row for each rank, parse and model call. It cannot be rebuilt, so it only grows."""

import threading
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path

from researchwiki.clock import Clock
from researchwiki.domain.base import Value
from researchwiki.store.files import append_line
from researchwiki.store.reserve import write_or_use_reserve


class CallRow(Value):
    step: str  # `rank`, `parse`, or for a model call its purpose, such as `write`
    source: str | None = None
    model: str | None = None
    prompt_sha256: str | None = None
    tokens_in: int = 0
    tokens_out: int = 0
    cost_usd: float = 0.0
    latency_ms: int = 0
    status: str = "ok"
    error: str | None = None
    batch: str | None = None  # the request's id in a batch, whose price is half
    time: datetime | None = None
    run: str | None = None


class CallLog:
    def __init__(self, path: Path, clock: Clock, run: str | None = None) -> None:
        self._path = path
        self._clock = clock
        self._run = run
        self._lock = threading.Lock()

    def add(self, row: CallRow) -> None:
        line = row.replace(time=self._clock.now(), run=self._run).model_dump_json()
        with self._lock:
            write_or_use_reserve(self._path.parent, lambda: append_line(self._path, line))

    def spent_this_month(self) -> float:
        month = self._clock.today().strftime("%Y-%m")
        return sum(
            row.cost_usd
            for row in self.paid()
            if row.time and row.time.astimezone(self._clock.zone).strftime("%Y-%m") == month
        )

    def spent_by(self, run: str) -> float:
        return sum(row.cost_usd for row in self._rows(lambda line: run.encode() in line) if row.run == run)

    def batch_requests(self, batch_name: str) -> set[str | None]:
        """The requests of a batch that have a row already."""
        return {row.batch for row in self._rows(lambda line: batch_name.encode() in line)}

    def paid(self) -> Iterator[CallRow]:
        return self._rows(lambda line: b'"cost_usd":0.0,' not in line)

    def _rows(self, is_wanted: Callable[[bytes], bool]) -> Iterator[CallRow]:
        if not self._path.exists():
            return
        with self._path.open("rb") as file:
            for line in filter(is_wanted, file):
                try:
                    yield CallRow.model_validate_json(line)
                except ValueError:
                    continue  # half a line, left by a crash
