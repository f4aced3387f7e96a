"""The one task in which a model reads the leads on a claim."""

from collections.abc import Sequence

from researchwiki.commands.query.material import Excerpt, Material, in_reading_order, within
from researchwiki.errors import ModelError
from researchwiki.graph.concepts.explanations import Citation
from researchwiki.hashing import sha256
from researchwiki.llm.model import Model
from researchwiki.llm.models import Models
from researchwiki.llm.prompts import DraftingPrompts, fill, load_prompts
from researchwiki.llm.showing import as_data, show_excerpts
from researchwiki.llm.task import Json, Task
from researchwiki.llm.tokens import estimate_tokens
from researchwiki.store.stores import Stores

_SHARE_OF_QUOTES = 0.9  # of a task's room; titles take the rest


def model_for(models: Models, source_id: str | None, notes: list[str]) -> Model | None:
    model = models.for_kind("answer")
    if model and source_id and not model.may_see(source_id):
        notes.append(f"The claim is from a private source, so {model.settings.model} was not asked.")
        return None
    return model


def weighing_task(
    stores: Stores,
    model: Model,
    kind: str,
    schema: Json,
    *,
    claim: str,
    source_id: str | None,
    leads: Sequence[Excerpt],
    material: Material,
) -> tuple[Task, list[Citation]]:
    """With the quotes that fit into it, as they are numbered. `kind` also names its prompts."""
    prompts: DraftingPrompts = getattr(load_prompts(stores.layout.root), kind)
    most = stores.settings.challenge.input_tokens
    most = min(most, model.settings.input_tokens) if model.small_context else most
    room = most - estimate_tokens(prompts.system + prompts.user + claim + str(schema))
    shown = in_reading_order(within(leads, int(room * _SHARE_OF_QUOTES)))
    if not shown:
        raise ModelError(
            "No passage fits its input.", "Raise `challenge.input_tokens`, or the model's, in config/settings.yaml."
        )
    quotes = show_excerpts((material.titles[cited.source], cited.evidence) for cited in shown)
    task = Task(
        kind,
        f"page:{kind}",
        prompts.system,
        fill(prompts.user, source=quotes, name=as_data(claim)),
        schema,
        sha256(prompts.system + prompts.user),
        private=not model.remote and material.is_unvouched,
        shows=tuple(sorted({*(cited.source for cited in shown), *filter(None, [source_id])})),
    )
    return task, shown
