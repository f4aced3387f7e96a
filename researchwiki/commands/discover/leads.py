"""A paper that a discovery came across, and how."""

from dataclasses import dataclass, field
from typing import Literal, Protocol

from researchwiki.domain.source import Metadata

Standing = Literal["new", "held", "private", "removed"]


class Holdings(Protocol):
    """What the wiki has."""

    def standing(self, paper: Metadata) -> Standing: ...

    def bibliography(self, paper: Metadata) -> list[str]:
        """The entries of a paper that is `held`."""


@dataclass(eq=False)
class Lead:
    paper: Metadata
    standing: Standing
    queries: list[str] = field(default_factory=list)
    cited_by: list[str] = field(default_factory=list)  # titles of the papers that were followed
    cites: list[str] = field(default_factory=list)
    score: float = 0.0

    @property
    def text(self) -> str:
        return f"{self.paper.title}. {self.paper.abstract}"

    @property
    def may_guide(self) -> bool:
        """Whether queries may be made from it, and its citations followed. Both leave this computer."""
        return self.standing in ("new", "held")
