"""Compares new sources' claims with the others', by embeddings and with the run's model.

What either says is stored under `records/claims/`, so that compiling needs neither.
"""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING

from researchwiki.errors import ConfigError, ModelError, ModelRefused, SourceUnavailable
from researchwiki.graph.claims.claim_files import JudgeVerdict, Neighbours, neighbours_file, verdict_file
from researchwiki.graph.claims.claim_linker import ClaimLinker
from researchwiki.graph.claims.proposals import ClaimPair, Measure, candidates, likenesses
from researchwiki.graph.conflicts.conflict_queries import proposed_conflict_ids, stored_conflict
from researchwiki.llm.faults import Malformed, Waiting
from researchwiki.reports import Progress
from researchwiki.store.files import write_value
from researchwiki.store.source_table import touched_ids_changed_since
from researchwiki.store.stores import Stores

if TYPE_CHECKING:
    from researchwiki.llm.model import Model
    from researchwiki.llm.models import Models
    from researchwiki.search.embedding.embedder import Embedder

_RECENT = timedelta(days=7)  # with a new cache every source looks changed, and older ones were compared long ago
_BY_WORDS = "shared words"


def compare_claims(stores: Stores, models: "Models", progress: Progress) -> list[str]:
    """Returns notes for the reader. Nothing that goes wrong here costs a source."""
    catalog, settings = stores.catalog, stores.settings.claims
    if settings.synthesis == "manual" or stores.library.damaged:
        return []
    model = models.for_kind("judge")
    if model and not (model.answers_now or stores.settings.tasks.judge):
        model = None  # an agent's paper is two tasks, unless the user asked for more
    linker = ClaimLinker(stores.library, settings)
    with catalog.transaction():
        linker.note()
        recent = touched_ids_changed_since(catalog, stores.clock.now() - _RECENT)
        notes = _propose(stores, {source_id: candidates(catalog, source_id) for source_id in recent}, progress)
        if model is None:
            return notes
        linker.propose_conflicts()
    return notes + _judge(stores, model, progress)


def _propose(stores: Stores, found: dict[str, list[ClaimPair]], progress: Progress) -> list[str]:
    settings, embedder, notes = stores.settings, None, []
    if any(found.values()):
        from researchwiki.search.embedding.embedder import open_embedder

        try:
            embedder = open_embedder(settings.search.embedding_model, settings.search.embedding_file, progress)
        except (SourceUnavailable, ConfigError) as error:
            notes.append(f"Claims were compared by their words alone. {error.message}")
    measure: Measure = partial(_by_meaning, embedder) if embedder else partial(_by_words, settings.claims.merge_above)
    for source_id, pairs in found.items():
        path = neighbours_file(stores.layout, source_id)
        if alike := likenesses(pairs, measure, settings.claims.review_from):
            write_value(path, Neighbours(model=f"embedding {embedder.name}" if embedder else _BY_WORDS, found=alike))
        else:
            path.unlink(missing_ok=True)
    return notes


def _by_meaning(embedder: "Embedder", pairs: Sequence[ClaimPair]) -> list[float]:
    vectors = embedder.embed([side.text for pair in pairs for side in (pair.ours, pair.theirs)])
    return [float(product) for product in (vectors[::2] * vectors[1::2]).sum(axis=1)]


def _by_words(merge_above: float, pairs: Sequence[ClaimPair]) -> list[float]:
    """Shared words are enough to ask the reader, and never enough to merge."""
    return [min(pair.ours.overlap(pair.theirs), merge_above) for pair in pairs]


def _judge(stores: Stores, model: "Model", progress: Progress) -> list[str]:
    from researchwiki.llm.prompts import load_prompts
    from researchwiki.write.model.dispute import Quoted, dispute_task, read_finding

    most, asked = stores.settings.claims.judged_per_run, 0
    for conflict_id in proposed_conflict_ids(stores.catalog):
        if asked >= most:
            break
        path, conflict = verdict_file(stores.layout, conflict_id), stored_conflict(stores.catalog, conflict_id)
        pairs = ([conflict.sides[place] for place in pair] for pair in conflict.pairs)
        private = {source_id for source_id in conflict.sources if stores.library.source(source_id).private}
        sides = min(pairs, key=lambda pair: any(side.source in private for side in pair))
        if path.exists() or not all(model.may_see(side.source, private=side.source in private) for side in sides):
            continue
        progress("Judging disagreements", asked, most)
        asked += 1
        quoted = [Quoted(side.source, stores.library.source(side.source).title, side.evidence) for side in sides]
        prompts = load_prompts(stores.layout.root).dispute
        try:
            task = dispute_task(conflict_id.replace(":", "--"), prompts, quoted)
            finding = model.answer(task, partial(read_finding, sides=quoted)).content
        except (ModelRefused, Malformed):
            finding = None
        except Waiting:
            continue
        except ModelError as error:
            return [f"Possible disagreements wait for a later run, or for `researchwiki review`. {error.message}"]
        sources = tuple(side.source for side in sides)
        write_value(path, JudgeVerdict(model=model.settings.model, finding=finding, sources=sources))
    return []
