"""Sentences that a model writes from the quotes of several sources, each checked against what it cites."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from researchwiki.domain.draft import Authorship, DraftStatement
from researchwiki.link.explanations import Citation, Sentence
from researchwiki.llm.model import Model, ModelName, open_model
from researchwiki.llm.tokens import estimate_tokens
from researchwiki.pipeline.stores import Stores
from researchwiki.render.site import short_title
from researchwiki.store.audit import AuditLog
from researchwiki.verify.verifier import Verifier
from researchwiki.verify.vocabulary import Vocabulary
from researchwiki.write.model.explainer import explain_question, read_sentences
from researchwiki.write.model.prompts import DraftingPrompts

_TOKENS_AROUND_A_QUOTE = 25  # its number, and its share of titles
_MOST_TOKENS = 4_000


def open_capped(stores: Stores, name: ModelName, max_cost: float | None, audit: AuditLog) -> Model:
    settings = stores.settings
    if max_cost is not None:
        settings = settings.replace(budget=settings.budget.replace(run_usd=max_cost))
    return open_model(name, settings, replies=stores.layout.replies, audit=audit)


def draft(
    model: Model,
    purpose: str,
    prompts: DraftingPrompts,
    subject: str,
    material: Iterable[Citation],
    titles: Mapping[str, str],
) -> list[Sentence]:
    """One call. A sentence that failed its check has reasons."""
    room = min(_MOST_TOKENS, model.settings.input_tokens) - estimate_tokens(prompts.system + prompts.user + subject)
    shown = fitting(material, room)
    quotes = [(titles[cited.source], cited.evidence) for cited in shown]
    # No source's id holds a colon, so the stored replies have a folder to themselves.
    question = explain_question(
        f"page:{purpose}", prompts.system, prompts.user, subject, quotes, {cited.source for cited in shown}
    )
    reply = model.ask(replace(question, purpose=purpose))
    drafted = read_sentences(reply, Authorship(writer=model.name, model=model.settings.model))
    return list({statement.text: check(statement, shown, titles) for statement in drafted}.values())


def fitting(material: Iterable[Citation], room: int) -> list[Citation]:
    shown = []
    for cited in dict.fromkeys(material):
        evidence = cited.evidence
        room -= estimate_tokens(" ".join([evidence.quote, evidence.caption, *evidence.header])) + _TOKENS_AROUND_A_QUOTE
        if room < 0:
            break
        shown.append(cited)
    return shown


def check(statement: DraftStatement, shown: Sequence[Citation], titles: Mapping[str, str]) -> Sentence:
    if not all(1 <= number <= len(shown) for number in statement.cites):
        return Sentence(text=statement.text, citations=(), reasons=("it cites a line that was not shown",))
    citations = tuple(shown[number - 1] for number in dict.fromkeys(statement.cites))
    cited_titles = {titles[cited.source] for cited in citations}
    # "We" in a quote may become the work's name only when there is no doubt whose quote it is.
    own_name = short_title(cited_titles.pop()) if len(cited_titles) == 1 else None
    verifier = Verifier(Vocabulary(own_names=(own_name,) if own_name else ()))
    verdict = verifier.check(statement.text, [cited.evidence for cited in citations])
    return Sentence(text=statement.text, citations=citations, reasons=verdict.reasons)
