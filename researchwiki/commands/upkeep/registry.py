"""The kinds of chore. Each lists what is behind, without asking a model and without writing."""

from collections.abc import Callable, Iterable

from researchwiki.commands.upkeep.chore import Chore, Upkeep

KINDS: tuple[Callable[[Upkeep], Iterable[Chore]], ...] = ()
