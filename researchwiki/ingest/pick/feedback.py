"""What the reader has said about papers, as examples for the learned score. Our own picks say nothing."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice, zip_longest
from typing import Literal

from researchwiki.errors import ConfigError, SourceUnavailable
from researchwiki.feed.learned_score import Example, LearnedScore, interest_examples
from researchwiki.reports import Progress
from researchwiki.search.embedding.embedder import open_embedder
from researchwiki.settings.schema import Watchlist
from researchwiki.store.page_bases import Bases
from researchwiki.store.source_table import public_ids, public_ids_chosen_and_unrated, public_ratings
from researchwiki.store.stores import Stores
from researchwiki.store.tombstones import Tombstone

# The newest count, so that the feed follows a changing interest, and costs the same in a wiki of any size.
MOST_LIKES = 150
MOST_DISLIKES = 40
_MOST_RATED_LIKES = 100
_CHOSEN = 0.8
_REMOVED = -0.8
_SCALES = (5, 7, 10, 100)


def learn_score(
    stores: Stores, watchlist: Watchlist, examples: Sequence[Example], notes: list[str], progress: Progress
) -> LearnedScore | None:
    """None with no feedback, and then no model is loaded or downloaded."""
    examples = [*interest_examples(watchlist.interests), *examples]
    if not examples:
        return None
    search = stores.settings.search
    try:
        embedder = open_embedder(search.embedding_model, search.embedding_file, progress)
    except (SourceUnavailable, ConfigError) as error:
        notes.append(f"Papers were ranked by their words alone. {error.message} {error.hint}")
        embedder = None
    return LearnedScore(examples, embedder, progress)


def read_feedback(stores: Stores, pages: Collection[str], tombstones: Sequence[Tombstone]) -> list[Example]:
    """`pages` are the ids of those that are in the vault. Private sources give none, since reasons are exported."""
    catalog, deleted = stores.catalog, _deleted_pages(stores, pages)
    ratings = public_ratings(catalog)
    top = _top_of_scale(list(ratings.values()))
    strengths = {key: _strength(rating, top) for key, rating in ratings.items() if key not in deleted}
    chosen = public_ids_chosen_and_unrated(catalog)

    loved = _examples(stores, {key: value for key, value in strengths.items() if value > 0}, "rated")
    likes = list(islice(loved, _MOST_RATED_LIKES))
    taken = _examples(stores, {key: _CHOSEN for key in chosen[: 2 * MOST_LIKES] if key not in deleted}, "chosen")
    likes += islice(taken, MOST_LIKES - len(likes))
    kinds_of_dislike = (
        _examples(stores, {key: value for key, value in strengths.items() if value < 0}, "rated"),
        _examples(stores, dict.fromkeys(deleted, _REMOVED), "removed"),
        _removals(stores, tombstones),
    )
    in_turn = (example for turn in zip_longest(*kinds_of_dislike) for example in turn if example)
    return [*likes, *islice(in_turn, MOST_DISLIKES)]


def _top_of_scale(ratings: list[float]) -> int:
    """The smallest usual scale that holds nine in ten of the ratings, so that one slip does not change it."""
    fitting = (top for top in _SCALES if sum(rating <= top for rating in ratings) >= 0.9 * len(ratings))
    return next(fitting, _SCALES[-1])


def _strength(rating: float, top: int) -> float:
    middle = (1 + top) / 2
    return max(-1.0, min((rating - middle) / (top - middle), 1.0))


def _deleted_pages(stores: Stores, pages: Collection[str]) -> dict[str, None]:
    """Deleting a paper's page is how one removes it in Obsidian. Deleting all of them only asks for a rebuild."""
    sources = public_ids(stores.catalog)
    missing = [source_id for source_id in sources if source_id not in pages]
    if len(missing) == len(sources):
        return {}
    bases = Bases(stores.layout)
    return dict.fromkeys(source_id for source_id in missing[: 2 * MOST_LIKES] if bases.get(source_id))


def _examples(
    stores: Stores, strengths: dict[str, float], kind: Literal["rated", "chosen", "removed"]
) -> Iterator[Example]:
    library = stores.library
    for source_id, strength in strengths.items():
        if source_id in library.damaged:
            continue
        source, record = library.source(source_id), library.record(source_id)
        # A note or a sample is in the wiki for other reasons than an interest in such papers, unless it is rated.
        if kind == "rated" or (source.origin in ("arxiv", "pdf") and not source.invented):
            abstract = source.metadata.abstract or (record.summary if record else "")
            yield Example(source.title, abstract, strength, kind)


def _removals(stores: Stores, tombstones: Sequence[Tombstone]) -> Iterator[Example]:
    for stone in sorted(tombstones, key=lambda stone: stone.removed, reverse=True):
        if stone.abstract and not stores.library.find(stone.keys):
            yield Example(stone.title, stone.abstract, _REMOVED, "removed")
