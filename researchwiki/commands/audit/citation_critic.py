"""Has the critic of pages read a draft's sentences against a source's passages."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from researchwiki.domain.source import Source
from researchwiki.errors import ModelError, ModelRefused
from researchwiki.llm.faults import Malformed, Waiting
from researchwiki.store.stores import Stores
from researchwiki.verify.assertions import Assertion, Opinions

if TYPE_CHECKING:
    from researchwiki.llm.model import Model
    from researchwiki.llm.models import Models

_FOLDER = "page:audit"  # of the stored replies; no source's id holds a colon


class CitationCritic:
    def __init__(self, stores: Stores, models: "Models | None", notes: list[str]) -> None:
        self._root = stores.layout.root
        self._notes = notes
        self._models: list[Model] = []
        if models:
            own = models.for_kind("audit")
            self._models = ([own] if own else []) if stores.settings.tasks.audit else models.critics(own)

    def model_for(self, sources: Sequence[Source]) -> "Model | None":
        """A sentence that cites a private source may repeat it."""
        ids, private = [source.id for source in sources], any(source.private for source in sources)
        return next((model for model in self._models if model.may_see(*ids, private=private)), None)

    @property
    def is_there(self) -> bool:
        return bool(self._models)

    def read(self, model: "Model", assertions: Sequence[Assertion], sources: Sequence[Source]) -> Opinions | str:
        """Its opinions, or why there are none. `sources` are all that the sentences cite, with the quoted one first."""
        from researchwiki.llm.prompts import load_prompts
        from researchwiki.verify.critic import Critic

        prompts = load_prompts(self._root).check
        prompts = prompts.replace(system=f"{prompts.system}\n{prompts.citations}")
        shows = tuple(sorted({source.id for source in sources}))
        try:
            return Critic(model, prompts, _FOLDER, any(source.private for source in sources), shows).read(assertions)
        except Waiting:
            return "it waits for your agent"
        except (ModelRefused, Malformed) as error:
            return f"the critic gave no verdict: {error.message}"
        except ModelError as error:
            self._notes.append(f"No critic read the rest. {error.message} {error.hint}".strip())
            self._models = []
            return "no critic could be asked"
