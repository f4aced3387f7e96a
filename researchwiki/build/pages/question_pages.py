"""A page for each standing question, and what other pages say of the reader's questions and tables."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from researchwiki.build.pages.site import Page, Site
from researchwiki.domain.standing_question import Change, Quote, Sentence, StandingQuestion
from researchwiki.render.citation import Citer
from researchwiki.render.markdown import Markdown, wikilink
from researchwiki.search.query_result import FLAGGED
from researchwiki.store.catalog import Catalog
from researchwiki.store.changes import PageChange, changes_on
from researchwiki.store.facts import ALWAYS, About
from researchwiki.store.standing_questions import QUESTIONS, age, observed_question, observed_questions
from researchwiki.vault.question_notes import new_notes

TEMPLATE = "question.md.j2"

_CHANGES_SHOWN = 10


def pages(catalog: Catalog) -> Iterator[Page]:
    for question_id in sorted(catalog.fingerprints(About.QUESTION)):
        yield Page(f"question:{question_id}", QUESTIONS, f"{question_id}.md", TEMPLATE, partial(_page, question_id))


def question_context(site: Site, question: StandingQuestion, successor: Markdown | None = None) -> dict[str, object]:
    passages = defaultdict(list)
    for passage in question.nearest:
        shown = {"text": passage.text, "kind": passage.kind, "evidence": _evidence(site, passage)}
        passages[_link(site, passage.quotes[0].source, passage.quotes[0].title, short=False)].append(shown)
    changes = [change for change in question.changes if change.kind not in ("answered", "passage")]
    return {
        "question": question.text,
        "shows_question": question.origin != "note",
        "asked": question.asked,
        "model": question.model,
        "false_premise": question.false_premise,
        "is_list": question.is_list,
        "is_due": question.is_due,
        "behind": question.behind if question.standing else 0,
        "successor": successor,
        "layers": question.layers,
        "sentences": [
            {
                "text": sentence.text,
                "sources": list(dict.fromkeys(_link(site, quote.source, quote.title) for quote in sentence.quotes)),
                "evidence": list(dict.fromkeys(_cite(site, quote) for quote in sentence.quotes)),
            }
            for sentence in question.sentences
        ],
        "changes": [_change(site, change) for change in reversed(changes[-_CHANGES_SHOWN:])],
        "results": [{"link": link, "passages": shown} for link, shown in passages.items()],
    }


def shown_changes(site: Site, day: str) -> list[dict[str, object]]:
    changes = site.ask(About.CHANGES.of(day), changes_on, day)
    return [
        {"link": site.link(each.page, each.name), **_change(site, each)} for each in changes if site.target(each.page)
    ]


def unanswered_questions(site: Site) -> list[Markdown]:
    """Newest first. A question leaves when it gets an answer, or when its `answered` is ticked."""
    known = site.ask(ALWAYS, observed_questions)
    asked = [(question, site.target(question.page_id), bool(question.sentences)) for question in known]
    for note in site.ask(ALWAYS, lambda catalog: new_notes(site.layout, catalog, known, site.clock.today())):
        if note.question.origin == "earlier release":
            asked.append((note.question, unicodedata.normalize("NFC", note.stem), note.has_answer))
    latest: dict[str, Markdown | None] = {}
    for question, target, has_answer in sorted(asked, key=lambda each: age(each[0]), reverse=True):
        if target:
            latest.setdefault(question.key, None if has_answer or question.closed else wikilink(target, question.text))
    return [link for link in latest.values() if link]


def _page(question_id: str, site: Site) -> dict[str, object]:
    question = site.ask(About.QUESTION.of(question_id), observed_question, question_id)
    newer = site.ask(About.SUCCESSOR.of(question_id), Catalog.fingerprint, About.SUCCESSOR.of(question_id))
    return question_context(site, question, site.link(newer, question.text) if newer else None)


def _change(site: Site, change: Change | PageChange) -> dict[str, object]:
    return {
        "day": change.day,
        "kind": change.kind,
        "sources": [_link(site, source_id, source_id) for source_id in change.sources],
        "text": change.line.text if change.line else "",
        "evidence": _evidence(site, change.line) if change.line else "",
    }


def _link(site: Site, source_id: str, title: str, *, short: bool = True) -> Markdown:
    if site.title(source_id) is None:
        return site.link(source_id, title)
    link, state = site.brief_link(source_id) if short else site.source_link(source_id), site.source(source_id).state
    return Markdown(f"{link} **({state})**") if state in FLAGGED else link


def _evidence(site: Site, sentence: Sentence) -> Markdown:
    """For one line, where a page link for each quote would crowd out the words."""
    blocks = {(quote.snapshot, quote.evidence.block): quote for quote in sentence.quotes}.values()
    last = {quote.source: quote for quote in blocks}
    return Markdown(" ".join(_cite(site, quote, with_page=last[quote.source] is quote) for quote in blocks))


def _cite(site: Site, quote: Quote, *, with_page: bool = True) -> Markdown:
    block, page = quote.evidence.block, quote.evidence.page
    links = [wikilink(f"{quote.snapshot}#^{block}", "¶")] if block else []
    if page and with_page and site.title(quote.source) is not None:
        citer = site.citer(quote.source)
        read = next((each for each in citer.source.snapshots if each.name == quote.snapshot), citer.snapshot)
        links.append((citer if read == citer.snapshot else Citer(citer.source, read, False)).pdf(f"p{page}", page))
    return Markdown(" ".join(links))
