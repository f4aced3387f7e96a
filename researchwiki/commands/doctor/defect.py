"""What a check yields."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from researchwiki.domain.source import Source
from researchwiki.store.stores import Stores

FIX = "Run `researchwiki doctor --fix`."


@dataclass(frozen=True)
class Defect:
    subject: str
    message: str
    remedy: str = FIX
    severity: Literal["error", "warning"] = "error"
    repair: Callable[[], object] | None = None  # runs before the build that `--fix` ends with


def readable_sources(stores: Stores) -> Iterator[Source]:
    for source_id in stores.library.ids():
        if source_id not in stores.library.damaged:
            yield stores.library.source(source_id)
