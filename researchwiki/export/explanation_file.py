"""An explanation as the export has it: only the sentences that rest on public sources."""

from researchwiki.export.shapes import ExplanationFile, ListedExplanation
from researchwiki.export.source_file import placed
from researchwiki.graph.concepts.explanations import Citation, file_stem, load_explanation
from researchwiki.graph.explanations.explanation_queries import Standing, all_standings, public_sentences
from researchwiki.graph.explanations.subjects import WHOLE_WIKI
from researchwiki.graph.gist_queries import source_outline
from researchwiki.store.catalog import Catalog
from researchwiki.store.library import Library


def public_explanations(catalog: Catalog) -> dict[str, Standing]:
    """By their ids in the export."""
    standings = all_standings(catalog).values()
    return {f"explanation:{file_stem(each.public_id)}": each for each in standings if each.public_id}


def listed_explanation(explanation_id: str, standing: Standing) -> ListedExplanation:
    concept = None if standing.page in WHOLE_WIKI else standing.public_id
    return ListedExplanation(id=explanation_id, name=standing.public_name, concept=concept, behind=standing.behind)


def explanation_file(library: Library, explanation_id: str, standing: Standing) -> ExplanationFile:
    stored = load_explanation(library.layout, standing.page)
    sentences = [
        {
            "part": point.part,
            "label": point.label,
            "text": point.unlabelled,
            "evidence": [_placed(library.catalog, cited) for cited in point.citations],
            "read_in_order": point.reading,
        }
        for point in (public_sentences(library.catalog, stored) if stored else ())
    ]
    details = {"model": stored and stored.model, "critic": stored and stored.critic, "sentences": sentences}
    return ExplanationFile.model_validate(dict(listed_explanation(explanation_id, standing)) | details)


def _placed(catalog: Catalog, cited: Citation) -> dict[str, object]:
    source = source_outline(catalog, cited.source)
    return {"source": cited.source, **placed([cited.evidence], source, source.current)[0]}
