"""What is derived from several sources: concepts, explanations, results tables and conflicts."""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Query

from researchwiki.errors import PaperNotFound
from researchwiki.export import shapes
from researchwiki.export.shapes import (
    ComparisonFile,
    ConflictFile,
    ListedComparison,
    ListedExplanation,
)
from researchwiki.serve.parameters import ConflictFilters, ExplanationFilters, Named, Wiki
from researchwiki.serve.published import Index, Json, listed, read_item
from researchwiki.serve.response_shapes import Comparison, Conflict, Dataset, ExplanationFile, ListedConcept, Page

router = APIRouter(tags=["knowledge"])


@router.get("/concepts", response_model=Page[ListedConcept])
def list_concepts(wiki: Wiki, asked: Annotated[Named, Query()]) -> Any:
    """Those in the most sources first."""
    index = wiki.index()
    matching = [each for each in index.concepts.values() if asked.matches(each["name"], *each["aliases"])]
    return {"total": len(matching), "items": [_concept(index, each["id"]) for each in asked.of(matching)]}


@router.get("/concepts/{concept_id:path}", response_model=ListedConcept)
def get_concept(wiki: Wiki, concept_id: str) -> Any:
    """`/sources?concept=` lists its sources."""
    return _concept(wiki.index(), concept_id)


@router.get("/explanations", response_model=Page[ListedExplanation])
def list_explanations(wiki: Wiki, asked: Annotated[ExplanationFilters, Query()]) -> Any:
    """The concepts that a model has explained, and the overview and the synthesis."""
    named = [each for each in wiki.index().explanations.values() if asked.matches(each["name"])]
    matching = [each for each in named if asked.whole_wiki in (None, each["concept"] is None)]
    return {"total": len(matching), "items": asked.of(matching)}


@router.get("/explanations/{explanation_id:path}", response_model=ExplanationFile)
def get_explanation(wiki: Wiki, explanation_id: str) -> Any:
    index = wiki.index()
    listed(index.explanations, explanation_id, "explanation")
    found = read_item(wiki.path("explanations", explanation_id), shapes.ExplanationFile)
    named = (each for said in found.sentences for each in (*said.read_in_order, *(e.source for e in said.evidence)))
    return dict(found) | {"titles": index.titles(named)}


@router.get("/datasets", response_model=Page[Dataset])
def list_datasets(wiki: Wiki, asked: Annotated[Named, Query()]) -> Any:
    """The comparisons by dataset, in their order."""
    matching = [
        _dataset(key, metrics)
        for key, metrics in wiki.index().comparisons_by_dataset.items()
        if any(asked.matches(each["dataset"], each["metric"]) for each in metrics)
    ]
    return {"total": len(matching), "items": asked.of(matching)}


@router.get("/datasets/{dataset_id:path}", response_model=Dataset)
def get_dataset(wiki: Wiki, dataset_id: str) -> Any:
    return _dataset(dataset_id, listed(wiki.index().comparisons_by_dataset, dataset_id, "dataset"))


@router.get("/comparisons", response_model=Page[ListedComparison])
def list_comparisons(wiki: Wiki, asked: Annotated[Named, Query()]) -> Any:
    """Each metric of each dataset that several papers report, those with the most papers first."""
    matching = [each for each in wiki.index().comparisons.values() if asked.matches(each["dataset"], each["metric"])]
    return {"total": len(matching), "items": asked.of(matching)}


@router.get("/comparisons/{comparison_id:path}", response_model=Comparison)
def get_comparison(wiki: Wiki, comparison_id: str) -> Any:
    """Rows may be compared only within a table that is `ranked`."""
    index = wiki.index()
    listed(index.comparisons, comparison_id, "results table")
    found = read_item(wiki.path("comparisons", comparison_id), ComparisonFile)
    named = (each for table in found.tables for row in table.rows for each in (row.source, *row.repeated_by))
    return dict(found) | {"titles": index.titles(named)}


@router.get("/conflicts", response_model=Page[Conflict])
def list_conflicts(wiki: Wiki, asked: Annotated[ConflictFilters, Query()]) -> Any:
    """Newest first, each with its sides."""
    conflicts = wiki.index().conflicts.values()
    matching = [each for each in conflicts if asked.status in (None, each["status"]) and asked.matches(each["title"])]
    items = []
    for conflict in asked.of(matching):
        with suppress(PaperNotFound):  # gone this instant
            items.append(get_conflict(wiki, conflict["id"]))
    return {"total": len(matching), "items": items}


@router.get("/conflicts/{conflict_id:path}", response_model=Conflict)
def get_conflict(wiki: Wiki, conflict_id: str) -> Any:
    index = wiki.index()
    listed(index.conflicts, conflict_id, "conflict")
    found = read_item(wiki.path("conflicts", conflict_id), ConflictFile)
    return dict(found) | {"titles": index.titles(side.source for side in found.sides)}


def _concept(index: Index, concept_id: str) -> Json:
    concept = listed(index.concepts, concept_id, "concept")
    return concept | {"papers": len(concept["sources"]), "explanation": index.explanations_by_concept.get(concept_id)}


def _dataset(key: str, metrics: list[Json]) -> Json:
    return {"id": key, "name": metrics[0]["dataset"], "metrics": metrics}
