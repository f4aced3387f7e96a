"""`records/audit.jsonl`: a row for each rank, parse and model call. It cannot be rebuilt, so it only grows."""

import secrets
import threading
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path

from researchwiki.clock import Clock
from researchwiki.domain.base import Value
from researchwiki.store.files import append_line, read_if_present, write_file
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
    call: str | None = None  # the name under which `expect` noted it
    time: datetime | None = None
    run: str | None = None


class CallLog:
    def __init__(self, path: Path, clock: Clock, run: str | None = None) -> None:
        self._path = path
        self._in_flight = path.with_name("calls-in-flight")
        self._clock = clock
        self._run = run
        self._lock = threading.Lock()

    def expect(self, row: CallRow) -> CallRow:
        """Notes a call at its worst cost until the returned row is added. So a call that a kill cuts short counts."""
        if not row.cost_usd:
            return row
        row = row.replace(call=secrets.token_hex(8))
        write_file(self._in_flight / f"{row.call}.json", self._line(row.replace(status="in_flight")), durable=False)
        return row

    def add(self, row: CallRow) -> None:
        with self._lock:
            write_or_use_reserve(self._path.parent, lambda: append_line(self._path, self._line(row)))
        if row.call:
            (self._in_flight / f"{row.call}.json").unlink(missing_ok=True)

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
        logged = set()
        for line in filter(is_wanted, self._lines()):
            try:
                row = CallRow.model_validate_json(line)
            except ValueError:
                continue  # half a line, left by a crash
            if not row.call or row.call not in logged:  # a crash may leave the note of a call beside its row
                yield row
            logged.add(row.call)

    def _lines(self) -> Iterator[bytes]:
        if self._path.exists():
            with self._path.open("rb") as file:
                yield from file
        yield from (read_if_present(path) or b"" for path in self._in_flight.glob("*.json"))

    def _line(self, row: CallRow) -> str:
        return row.replace(time=self._clock.now(), run=self._run).model_dump_json()
