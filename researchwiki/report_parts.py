"""What a query needs of the reports. It stands apart because defining them all takes a tenth of a query's time."""

from collections.abc import Callable
from dataclasses import dataclass

Progress = Callable[[str, int, int], None]  # what is being done, how many are finished, and of how many


def no_progress(_step: str, _finished: int, _total: int) -> None:
    """For callers that show none."""


@dataclass(frozen=True)
class WaitingTask:
    """A task that was left for an agent."""

    id: str
    kind: str
    source: str | None  # None if it is about several


@dataclass(frozen=True)
class FoundPassage:
    text: str
    page: int | None
    link: str | None  # relative to the vault, with the block's id after `#^`
