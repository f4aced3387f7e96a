"""The concepts' part in a run's upkeep: a model gives their other names, and settles which papers use them."""

from collections.abc import Iterator
from functools import partial

from researchwiki.commands.concept.questions import MOST_CONCEPTS, NamesQuestion, UsesQuestion
from researchwiki.commands.upkeep.chore import ASKED_FOR, Chore, Upkeep, Usage
from researchwiki.graph.concepts import doubt_queries
from researchwiki.graph.concepts.glosses import Glossary, Glosses
from researchwiki.graph.concepts.occurrences import quoted_document
from researchwiki.llm.model import Model
from researchwiki.llm.prompts import ConceptPrompts, load_prompts
from researchwiki.store.source_table import source_count
from researchwiki.text.passages import paper_of
from researchwiki.text.titles import short_title

_LEAST_SOURCES = 10  # with fewer, most concepts have no page yet, and each paper would be asked about again and again
_NAMES_A_RUN = 4  # questions
_PAPERS_A_RUN = 60  # since planning one opens it
_OTHER_NAMES = 150
# Explanations are written from the lists, so the lists come first, up to a share of the allowance.
_CARE_WITHIN_SHARE, _CARE_BEYOND = ASKED_FOR / 2, 0.1
_SHARE = 1 / 3
_TOKENS_OUT = {"names": 60, "uses": 15}  # for each concept
_CHARACTERS_A_TOKEN = 2  # of a model's input, which leaves room for the prompt and for headings


def chores(upkeep: Upkeep) -> Iterator[Chore]:
    stores = upkeep.stores
    if source_count(stores.catalog) >= _LEAST_SOURCES and (model := upkeep.models.for_kind("judge")):
        prompts = load_prompts(stores.layout.root).concepts
        naming = list(_naming(upkeep, model, prompts))
        yield from naming
        # While most names are unknown, every paper would soon have to be asked about again.
        if len(naming) <= 1:
            yield from _judging(upkeep, model, prompts)


def _naming(upkeep: Upkeep, model: Model, prompts: ConceptPrompts) -> Iterator[Chore]:
    catalog, layout = upkeep.stores.catalog, upkeep.stores.layout
    due = doubt_queries.unglossed(catalog, Glossary(Glosses.load(layout)))[: _NAMES_A_RUN * MOST_CONCEPTS]
    largest = doubt_queries.public_concepts(catalog, _OTHER_NAMES)

    def ask(question: NamesQuestion) -> list[str]:
        given = model.answer(question.task, question.read).content
        Glosses(given=(*Glosses.load(layout).given, *given)).save(layout)
        return []

    for start in range(0, len(due), MOST_CONCEPTS):
        asked = due[start : start + MOST_CONCEPTS]
        question = NamesQuestion(prompts, asked, largest)
        usage = Usage(model, 1, question.task.tokens, _TOKENS_OUT["names"] * len(asked))
        name = asked[0].name + (f" and {len(asked) - 1} more" if asked[1:] else "")
        yield Chore("names of concepts", name, 0, _CARE_WITHIN_SHARE, [usage], partial(ask, question), overlaps=True)


def _judging(upkeep: Upkeep, model: Model, prompts: ConceptPrompts) -> Iterator[Chore]:
    catalog, library = upkeep.stores.catalog, upkeep.stores.library

    def ask(source_id: str, question: UsesQuestion) -> list[str]:
        uses = model.answer(question.task, question.read).content
        if record := library.record(source_id):
            library.save(library.source(source_id), record.replace(uses=(*record.uses, *uses)))
        return []

    share = _SHARE * upkeep.stores.settings.upkeep.tokens
    for source_id, scope in doubt_queries.most_doubted(catalog, _PAPERS_A_RUN, private_too=not model.remote):
        source, record = library.source(source_id), library.record(source_id)
        if not record or record.draft or not model.may_see(source_id):
            continue
        doubts = doubt_queries.doubts_about(catalog, source_id, scope, MOST_CONCEPTS)
        if doubts and (document := quoted_document(library, source, record)):
            room = _CHARACTERS_A_TOKEN * model.settings.input_tokens
            question = UsesQuestion(prompts, paper_of(source, document), doubts, room)
            usage = Usage(model, 1, question.task.tokens, _TOKENS_OUT["uses"] * len(question.doubts))
            share -= usage.tokens_in + usage.tokens_out
            name, care = short_title(source.title) or source.title, _CARE_WITHIN_SHARE if share >= 0 else _CARE_BEYOND
            yield Chore("concepts of a paper", name, 0, care, [usage], partial(ask, source_id, question), overlaps=True)
