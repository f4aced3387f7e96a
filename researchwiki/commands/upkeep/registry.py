"""The kinds of chore. Each lists what is behind, without asking a model and without writing."""

from collections.abc import Callable, Iterable

from researchwiki.commands.concept import chores as concept_chores
from researchwiki.commands.explain import chores as explanation_chores
from researchwiki.commands.questions import chores as question_chores
from researchwiki.commands.table import chores as table_chores
from researchwiki.commands.upkeep.chore import Chore, Upkeep

KINDS: tuple[Callable[[Upkeep], Iterable[Chore]], ...] = (
    concept_chores.chores,
    question_chores.chores,
    table_chores.chores,
    explanation_chores.chores,
)
