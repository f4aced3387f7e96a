"""Overlaps downloads, parsing and model calls. Threads do the waiting; only the calling thread changes the library."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any

from researchwiki.domain.source import Source
from researchwiki.errors import ResearchWikiError, UnreadableFile
from researchwiki.fetch.arrival import Arrival, Wanted
from researchwiki.ingest.author import Author, Authored
from researchwiki.ingest.register import Registrar
from researchwiki.llm.faults import Waiting
from researchwiki.reports import Problem, Progress
from researchwiki.store.call_log import CallLog, CallRow
from researchwiki.store.library import is_unwritten
from researchwiki.text.plain import count

_FETCHES_AHEAD = 5  # keeps arXiv and both parsers busy, and bounds the originals in memory


class Scheduler:
    def __init__(self, registrar: Registrar, author: Author, call_log: CallLog, progress: Progress) -> None:
        self._registrar = registrar
        self._library = registrar.stores.library
        self._author = author
        self._call_log = call_log
        self._progress = progress
        self._fetchers = ThreadPoolExecutor(_FETCHES_AHEAD)
        self._writers = ThreadPoolExecutor(author.roles.parallel_calls)
        self._writing: dict[Future[Authored], Source] = {}
        self._started: set[tuple[str, str]] = set()
        self._without_text = 0
        self.asked: list[str] = []
        self.added: dict[str, None] = {}
        self.updated: dict[str, None] = {}
        self.unchanged: dict[str, None] = {}
        self.problems: list[Problem] = []
        self.notes: list[str] = []

    def run(self, wanted: Sequence[Wanted], to_write: Iterable[str] = ()) -> None:
        """Sources are registered in the order given. Those `to_write` come last, so new papers get the budget first."""
        self.asked += [item.label for item in wanted]
        waiting, later = deque(wanted), list(to_write)
        fetching: deque[tuple[Wanted, Future[Arrival]]] = deque()
        total = len(waiting) + len(later)
        try:
            self._collect_batches()
            while waiting or fetching or later or self._writing:
                while waiting and len(fetching) < _FETCHES_AHEAD:
                    item = waiting.popleft()
                    if not self._take_held(item):
                        fetching.append((item, self._fetchers.submit(item.fetch)))
                while later and not fetching:
                    self._start_writing(self._library.source(later.pop(0)))
                unfinished = len(waiting) + len(fetching) + len(later) + len(self._writing)
                self._progress(f"Reading {fetching[0][0].label}" if fetching else "Writing", total - unfinished, total)
                self._finish_next(fetching)
            self._author.send_batch()
        finally:
            self._fetchers.shutdown(wait=False, cancel_futures=True)
            # A reply on its way has been paid for, so it is stored before the lock is let go.
            self._writers.shutdown(cancel_futures=True)
        self.problems += self._author.batching.problems
        self.notes += self._author.batching.notes
        if self._without_text:
            self.notes.append(
                f"No full text was found for {count(self._without_text, 'item')}. `researchwiki status` says why. "
                "Attach a PDF in Zotero, and the next run takes it."
            )

    def _collect_batches(self) -> None:
        for collected in self._author.collected():
            self._progress("Collecting a batch", 0, 0)
            for source, future in [(source, self._writers.submit(write)) for source, write in collected]:
                self._store(source, future.result)
                if source.current:
                    self._started.add((source.id, source.current.name))

    def _finish_next(self, fetching: deque[tuple[Wanted, Future[Arrival]]]) -> None:
        watched: list[Future[Any]] = [*self._writing, *([fetching[0][1]] if fetching else [])]
        done, _ = wait(watched, return_when=FIRST_COMPLETED)
        if fetching and fetching[0][1] in done:
            self._register(*fetching.popleft())
        for future in [future for future in self._writing if future in done]:
            self._store(self._writing.pop(future), future.result)

    def _take_held(self, wanted: Wanted) -> bool:
        source_id = self._library.find([wanted.held_as] if wanted.held_as else [])
        if source_id is None or source_id in self._library.damaged:
            return False
        held = self._library.source(source_id)
        if held.current and not self._library.has_document(held, held.current):
            return False  # as in a git clone
        source = self._registrar.claim(held, wanted)
        if source != held:
            self._library.save(source)
        self._note(source_id, changed=source != held)
        self._write_if_needed(source)
        return True

    def _register(self, wanted: Wanted, fetched: Future[Arrival]) -> None:
        try:
            arrival = fetched.result()
            source, before = self._registrar.register(wanted, arrival)
        except ResearchWikiError as error:
            self._fail(wanted.label, error)
            if isinstance(error, UnreadableFile):
                self._call_log.add(
                    CallRow(step="parse", source=wanted.label.rpartition("/")[2], status="failed", error=error.message)
                )
            return
        if arrival.text or arrival.problem:
            self._call_log.add(
                CallRow(
                    step="parse",
                    source=source.id,
                    latency_ms=round(1000 * arrival.text.seconds) if arrival.text else 0,
                    status="failed" if arrival.problem else "ok",
                    error=arrival.problem and arrival.problem.message,
                )
            )
        if arrival.problem and wanted.may_lack_text:
            self._without_text += not source.has_full_text
        elif arrival.problem:
            hint = source.history[-1].remedy if source.state == "needs_attention" else arrival.problem.hint
            if source.current and source.current.abstract_only:
                hint = f"Its page was written from the abstract. {hint}"
            self.problems.append(Problem(wanted.label, arrival.problem.message, hint))
        for label, missed in arrival.missed:
            self._fail(label, missed)
        self.notes += [f"{each.part.name} was {each.part.left_out}." for each in arrival.parts if each.part.left_out]
        if source.private and not (self._registrar.private or (before and before.private)):
            self.notes.append(
                f"{source.id} is private, since it matches a private source that you removed. "
                f"`researchwiki release {source.id}` makes it public."
            )
        if before is None:
            self.added[source.id] = None
        else:
            self._note(
                source.id, changed=source.replace(attempts=(), retry=None) != before.replace(attempts=(), retry=None)
            )
        self._write_if_needed(source)

    def _write_if_needed(self, source: Source) -> None:
        awaits_model = self._author.has_model and source.retry is not None and source.retry.step == "write"
        if awaits_model or is_unwritten(source, self._library.record(source.id)):
            self._start_writing(source)

    def _start_writing(self, source: Source) -> None:
        if self._author.awaits_batch(source) and not is_unwritten(source, self._library.record(source.id)):
            return
        if source.current and (job := (source.id, source.current.name)) not in self._started:
            self._started.add(job)
            self._writing[self._writers.submit(self._author.write, source)] = source

    def _store(self, source: Source, written: Callable[[], Authored]) -> None:
        label = source.metadata.arxiv_id or source.id
        try:
            authored = written()
        except ResearchWikiError as error:
            self._fail(label, error)
            return
        before = self._library.record(source.id)
        self._author.store(source.id, authored)
        after = self._library.record(source.id)
        self._note(source.id, changed=(before and before.replace(draft=None)) != (after and after.replace(draft=None)))
        if isinstance(authored.problem, Waiting):
            return
        if authored.problem:
            self._fail(label, authored.problem)
        elif authored.record.notice:
            self.notes.append(f"{label}: {authored.record.notice}")

    def _note(self, source_id: str, *, changed: bool) -> None:
        if source_id in self.added or source_id in self.updated:
            return
        self.unchanged.pop(source_id, None)
        (self.updated if changed else self.unchanged)[source_id] = None

    def _fail(self, label: str, error: ResearchWikiError) -> None:
        self.problems.append(Problem(label, error.message, error.hint))
