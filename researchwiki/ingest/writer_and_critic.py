"""Who writes a run's records and who checks them, and what that is likely to cost."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from researchwiki.domain.draft import Draft, Paper
from researchwiki.ingest.shown_figures import shown_figures
from researchwiki.llm.model import BATCH_SHARE, Estimate, Model
from researchwiki.llm.models import Models
from researchwiki.llm.prompts import load_prompts
from researchwiki.settings.routing import council_for
from researchwiki.settings.schema import Settings
from researchwiki.verify.candidates import Cited, Examiner
from researchwiki.verify.critic import TYPICAL_TOKENS, Critic
from researchwiki.write.council import Council
from researchwiki.write.model.model_writer import ModelWriter, Usage


class WriterAndCritic:
    """A mistake in the settings or the prompts stops a run here, before any download."""

    def __init__(self, root: Path, settings: Settings, models: Models, *, checks_anyway: bool = False) -> None:
        """`checks_anyway` opens the critic even where there is no writer."""
        self._root = root
        self.writer: ModelWriter | Council | None = None
        figures_of = partial(shown_figures, settings.limits) if models.shows_figures else None
        if seats := council_for(settings, models.asked):
            writers = [ModelWriter(models.open(route), root, figures_of) for route in seats]
            self.writer = Council(writers, models.open(settings.council.chair or seats[0]), root, _sifted)
        elif model := models.for_kind("write"):
            self.writer = ModelWriter(model, root, figures_of)
        self.critics = (
            models.critics(self.writer.model if self.writer else None) if self.writer or checks_anyway else []
        )
        if self.writer:
            self.writer.authorship()

    @property
    def parallel_calls(self) -> int:
        models = [*self.critics, *([self.writer.model] if self.writer else [])]
        return max((model.settings.parallel_calls for model in models), default=1)

    def critic_of(self, source_id: str, *, private: bool = False) -> Model | None:
        return next((model for model in self.critics if model.may_see(source_id, private=private)), None)

    def critic(self, paper: Paper) -> Critic | None:
        model = self.critic_of(paper.id, private=paper.private)
        return Critic(model, load_prompts(self._root).check, paper.id, paper.private) if model else None

    def estimate(self, paper: Paper | None, *, by_batch: bool = False) -> Estimate:
        """Of writing and checking one source, or a typical paper. Only the writing goes into a batch."""
        usage = self.writer.usage(paper) if self.writer else []
        writing, checking = _sum(usage), self.estimate_check(paper) if usage else Estimate(0, 0)
        share = BATCH_SHARE if by_batch else 1
        return Estimate(share * writing.cost_usd + checking.cost_usd, writing.seconds + checking.seconds)

    def estimate_check(self, paper: Paper | None) -> Estimate:
        critic = self.critic_of(paper.id, private=paper.private) if paper else next(iter(self.critics), None)
        return _sum([(critic, Usage(*TYPICAL_TOKENS))] if critic else [])


def _sum(usage: Iterable[tuple[Model, Usage]]) -> Estimate:
    estimates = [model.estimate(*tokens) for model, tokens in usage]
    return Estimate(sum(each.cost_usd for each in estimates), sum(each.seconds for each in estimates))


def _sifted(draft: Draft, paper: Paper) -> Draft:
    examiner = Examiner(paper)
    parts: dict[str, Iterable[Cited]] = {
        "statements": draft.statements,
        "results": draft.results,
        "questions": draft.questions,
    }
    return draft.replace(
        **{name: tuple(item for item in items if not examiner.examine(item).faults) for name, items in parts.items()}
    )
