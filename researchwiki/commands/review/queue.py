"""`review`: held-back statements, our versions of lines that the reader had changed, and questions on claims."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Literal

from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.commands.review.claim_items import ClaimReview
from researchwiki.domain.edits import Offer
from researchwiki.domain.record import HeldBack, Question, Result, Ruling, Term
from researchwiki.errors import InvalidRequest, PaperNotFound, WorkspaceError
from researchwiki.graph.claims.claim_files import item_id, owns
from researchwiki.render.citation import shown_snapshot
from researchwiki.render.markdown import escape
from researchwiki.reports import FoundPassage, ReviewItem, ReviewReport, no_progress
from researchwiki.store.files import read_if_present, swap_file
from researchwiki.store.layout import snapshot_uri
from researchwiki.store.lookup import find_source
from researchwiki.store.page_bases import Bases
from researchwiki.store.page_table import has_pages, look_again, page_ids, page_path, pages_with_offers
from researchwiki.store.source_table import held_back_counts
from researchwiki.store.stores import Stores, reading
from researchwiki.text.notes import decode, encode
from researchwiki.text.plain import one_line
from researchwiki.verify.rulings import with_rulings

Decision = Literal["accept", "edit", "dismiss"]

_NOTES = re.compile(r"^#+ My notes *$", re.MULTILINE)


def list_items(root: Path, source: str | None, limit: int, *, everything: bool = False) -> ReviewReport:
    """What needs a person, the most important first. The rest follows with `everything`, or for one source."""
    with reading(root) as stores:
        only = find_source(stores.library, source) if source else None
        bases = Bases(stores.layout)
        pages = pages_with_offers(stores.catalog) if has_pages(stores.catalog) else sorted(bases.ids())
        offers = [
            ReviewItem(item_id(page_id, offer.ours), "offer", page_id, offer.ours, yours=offer.theirs)
            for page_id in pages
            if only in (None, page_id) and (base := bases.get(page_id))
            for offer in base.offers
        ]
        claims = ClaimReview(stores, only)
        claims.catch_up()
        needed, optional = (
            sum(held_back_counts(stores.catalog, only, pressing=pressing).values()) + claims.count(pressing=pressing)
            for pressing in (True, False)
        )
        items = chain(offers, claims.weak(fallen=True), claims.conflicts(), _statements(stores, only, pressing=True))
        if everything or only:
            items = chain(items, _statements(stores, only, pressing=False), claims.pairs(), claims.weak(fallen=False))
            needed, optional = needed + optional, 0
        return ReviewReport(list(islice(items, limit)), total=len(offers) + needed, optional=optional)


def decide(root: Path, item_ids: Sequence[str], decision: Decision, text: str | None = None) -> None:
    text = one_line(text or "")
    if (decision == "edit") != bool(text):
        raise InvalidRequest(
            "An edit, and only an edit, takes a text.", 'Use `researchwiki review edit ID "Your wording"`.'
        )
    with writing(root) as stores:
        compile_wiki(stores, no_progress)
        try:
            settled: set[str] = set()
            for item in item_ids:
                settled |= set() if item in settled else {item, *_decide(stores, item, decision, text)}
        finally:
            compile_wiki(stores, no_progress)


def split(root: Path, item_ids: Sequence[str], *, undo: bool) -> None:
    """Takes claims out of the canonical claims that they were merged into, or lets them merge again."""
    with writing(root) as stores:
        compile_wiki(stores, no_progress)
        ClaimReview(stores).split(item_ids, undo=undo)
        compile_wiki(stores, no_progress)


def _statements(stores: Stores, only: str | None, *, pressing: bool) -> Iterator[ReviewItem]:
    for source_id in held_back_counts(stores.catalog, only, pressing=pressing):
        yield from _statements_of(stores, source_id, pressing=pressing)


def _statements_of(stores: Stores, source_id: str, *, pressing: bool) -> Iterator[ReviewItem]:
    source, record = stores.library.source(source_id), stores.library.record(source_id)
    snapshot = shown_snapshot(source, record)
    if not record or not snapshot:
        return
    needing = record.pressing
    for held in (held for held in record.held_back if (held in needing) == pressing):
        note = snapshot_uri(source, snapshot)
        evidence = [FoundPassage(item.quote, item.page, f"{note}#^{item.block}") for item in held.evidence]
        said = held.statement.line if held.statement else held.text
        yield ReviewItem(item_id(source_id, held.id), held.part, source_id, said, list(held.reasons), evidence)


def _decide(stores: Stores, item: str, decision: Decision, text: str) -> list[str]:
    """Returns the ids of any other items that this settles: those in the same words."""
    if ClaimReview(stores).decide(item, decision):
        return []
    for owner in page_ids(stores.catalog):
        if not owns(owner, item):
            continue
        record = stores.library.record(owner) if owner in stores.library else None
        for held in record.held_back if record else ():
            if record and item_id(owner, held.id) == item:
                ruling = Ruling(held_text=held.text, reasons=held.reasons, decision=decision, at=stores.clock.now())
                ruling = ruling if decision == "dismiss" else _accepting(stores, owner, ruling, held, text)
                stores.library.save(stores.library.source(owner), with_rulings(record, (*record.rulings, ruling)))
                return [item_id(owner, other.id) for other in record.held_back if other.text == held.text]
        bases = Bases(stores.layout)
        base = bases.get(owner)
        for offer in base.offers if base else ():
            if base and item_id(owner, offer.ours) == item:
                if decision != "dismiss" and text != offer.theirs:
                    _replace_block(stores.layout.vault / base.path, offer, text)
                bases.save(base.replace(offers=tuple(other for other in base.offers if other != offer)))
                look_again(stores.catalog, owner)
                return []
    raise PaperNotFound(f"Nothing in review has the id {item}.", "`researchwiki review` lists what is there now.")


def _accepting(stores: Stores, source_id: str, ruling: Ruling, held: HeldBack, text: str) -> Ruling:
    """What has no passage to link to is not published as the paper's. It becomes a note of the reader's."""
    if held.evidence and held.is_statement:
        claim = held.as_claim().replace(accepted=True)
        return ruling.replace(claim=claim.replace(label="", text=text) if text else claim)
    if held.evidence and held.part == "question":
        return ruling.replace(question=Question(text=text or held.text, evidence=held.evidence))
    if held.evidence and held.part == "term":
        return ruling.replace(term=Term(name=text or held.text, evidence=held.evidence))
    if held.evidence and held.result and not text:
        return ruling.replace(result=Result(**dict(held.result), evidence=held.evidence))
    if held.evidence and held.part == "code" and not text:
        return ruling.replace(code_url=held.text)
    _add_note(stores, source_id, text or (held.statement.line if held.statement else held.text))
    return ruling


def _add_note(stores: Stores, source_id: str, text: str) -> None:
    path = page_path(stores.catalog, source_id)
    if not (path and (stores.layout.vault / path).is_file()):
        raise WorkspaceError(
            f"{source_id} has no page to put this on.", f"Run `researchwiki build --restore {source_id}`."
        )

    def noted(page: str) -> str:
        end = heading.end() if (heading := _NOTES.search(page)) else len(page.rstrip())
        return f"{page[:end]}\n\n- {escape(text)} (accepted by you){page[end:]}"

    _change(stores.layout.vault / path, noted)
    look_again(stores.catalog, source_id)


def _replace_block(page: Path, offer: Offer, text: str) -> None:
    bullet = "- " if offer.theirs.startswith("- ") and not text.startswith("- ") else ""
    theirs = re.compile(f"^{re.escape(offer.theirs)}$", re.MULTILINE)
    _change(page, lambda held: theirs.sub(lambda _: bullet + text if text else offer.ours, held, count=1))


def _change(page: Path, changed: Callable[[str], str]) -> None:
    data = read_if_present(page)
    old = decode(data or b"")
    if (new := changed(old)) == old or not swap_file(page, encode(new, like=data), expected=data):
        raise WorkspaceError(f"{page} has just changed, so it was left as it is.", "Run `researchwiki review` again.")
