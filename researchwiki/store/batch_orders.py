"""`records/batches/`: requests that were sent to be answered later. A file stays until its replies are in records."""

from datetime import datetime
from pathlib import Path

from researchwiki.domain.base import Value
from researchwiki.domain.document import Figure
from researchwiki.domain.draft import Authorship
from researchwiki.settings.schema import Price
from researchwiki.store.files import read_value, write_value


class Order(Value):
    """One request, with what is needed to read its reply even if the prompts or the model have changed since."""

    source: str
    request: str  # the name under which the reply is stored
    worst_usd: float
    text_sha256: str
    authorship: Authorship
    left_out: tuple[str, ...] = ()
    figures: tuple[Figure, ...] = ()  # those that were shown


class Batch(Value):
    name: str  # our own, and random
    id: str | None = None  # the server's; missing if we never heard that it took the batch
    sent: datetime  # by the real clock, as it is compared with the server's
    price: Price
    orders: tuple[Order, ...]

    def by_custom_id(self) -> dict[str, Order]:
        return {f"{self.name}-{number}": order for number, order in enumerate(self.orders)}


class BatchStore:
    def __init__(self, records: Path) -> None:
        self._folder = records / "batches"

    def all(self) -> list[Batch]:
        return sorted((read_value(path, Batch) for path in self._folder.glob("*.json")), key=lambda batch: batch.sent)

    def reserved_usd(self) -> float:
        """The most that the batches in flight can cost."""
        return sum(order.worst_usd for batch in self.all() for order in batch.orders)

    def save(self, batch: Batch) -> None:
        write_value(self._folder / f"{batch.name}.json", batch)

    def delete(self, batch: Batch) -> None:
        (self._folder / f"{batch.name}.json").unlink(missing_ok=True)
