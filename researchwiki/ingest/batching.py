"""One run's dealings with batches: what it sends, and what it collects from earlier runs."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from researchwiki.domain.source import Source
from researchwiki.errors import ConfigError, ModelError
from researchwiki.llm.reply_store import ReplyStore
from researchwiki.llm.task import Json
from researchwiki.reports import Problem
from researchwiki.settings.schema import Price
from researchwiki.store.batch_orders import BatchStore, Order
from researchwiki.store.call_log import CallLog
from researchwiki.store.stores import Stores
from researchwiki.text.plain import count

if TYPE_CHECKING:
    from researchwiki.llm.batches import Batches, Outcome

MOST_REQUESTS = 200  # about 25 MB, which bounds both the memory and the upload


class Batching:
    def __init__(self, stores: Stores, call_log: CallLog) -> None:
        self.problems: list[Problem] = []
        self.notes: list[str] = []
        self.replies = 0
        self.cost_usd = 0.0
        self._stores = stores
        self._call_log = call_log
        self._store = BatchStore(stores.layout.records)
        self._earlier = self._store.all()
        self._in_flight = {(order.source, order.text_sha256) for batch in self._earlier for order in batch.orders}
        self._queue: list[tuple[Order, Json]] = []

    def holds(self, source: Source) -> bool:
        """Whether the source's text is in a batch of an earlier run. Safe to call from any thread."""
        return source.current is not None and (source.id, source.current.text_sha256) in self._in_flight

    def collect(self) -> Iterator[list[tuple[Order, "Outcome"]]]:
        """A batch is forgotten only once the caller has dealt with all of it."""
        for batch in self._earlier:
            name = batch.id or batch.name
            try:
                outcomes = self._batches.collect(batch)
            except (ConfigError, ModelError) as error:
                self.problems.append(Problem(name, f"The batch was not collected. {error.message}", error.hint))
                continue
            if outcomes is None:
                state = "is not finished" if batch.id else "was sent, but is not confirmed yet"
                self.notes.append(f"A batch of {count(len(batch.orders), 'source')} {state} ({name}).")
                continue
            self.replies, self.cost_usd = self._batches.replies_collected, self._batches.collected_usd
            yield outcomes
            self._store.delete(batch)
            self._in_flight -= {(order.source, order.text_sha256) for order in batch.orders}
            if outcomes:
                self.notes.append(f"Collected a batch of {count(len(outcomes), 'source')} ({name}).")
            else:
                self.notes.append("An earlier batch never reached the server. The daily run sends its sources again.")

    def add(self, order: Order, body: Json, price: Price) -> None:
        self._queue.append((order, body))
        if len(self._queue) >= MOST_REQUESTS:
            self.send(price)

    def send(self, price: Price) -> None:
        requests, self._queue = self._queue, []
        if not requests:
            return
        try:
            batch = self._batches.send(requests, price)
        except ModelError as error:
            self.problems += [Problem(order.source, error.message, error.hint) for order, _ in requests]
            return
        self.notes.append(
            f"Sent a batch of {count(len(requests), 'source')} at half price, for at most "
            f"{sum(order.worst_usd for order in batch.orders):.2f} USD ({batch.id}). "
            "Most finish within an hour. Any later `ingest` or `rewrite` collects it."
        )

    @cached_property
    def _batches(self) -> "Batches":
        from researchwiki.llm.batches import Batches

        return Batches(self._stores.settings, self._store, ReplyStore(self._stores.layout.replies), self._call_log)
