"""Copies what linking needs from a record into the catalogue, so that a page of 40 papers opens none of them."""

import json

from researchwiki.domain.base import Value
from researchwiki.domain.record import Evidence, Record, Term
from researchwiki.graph.concepts.concept_decisions import ConceptDecisions
from researchwiki.graph.concepts.concept_names import is_general, mention_pattern, name_key, spelled_out
from researchwiki.store.catalog import Catalog
from researchwiki.text.abbreviations import parted
from researchwiki.text.plain import shortened

_LONGEST_QUOTE = 500
_OPENING = ("tldr", "architecture")


class Saying(Value):
    """A checked statement or a quote, with its evidence."""

    text: str
    evidence: tuple[Evidence, ...]

    @classmethod
    def of(cls, text: str, evidence: tuple[Evidence, ...]) -> "Saying":
        placed = tuple(item.replace(box=None, pieces=(), section=()) for item in evidence)
        return cls(text=shortened(text, _LONGEST_QUOTE), evidence=placed)

    @classmethod
    def quoting(cls, evidence: Evidence) -> "Saying":
        return cls.of(evidence.quote, (evidence,))

    def stored(self) -> str:
        return self.model_dump_json(exclude_defaults=True)


def note_mentions(catalog: Catalog, source_id: str, record: Record | None, decisions: ConceptDecisions) -> None:
    """Replaces the source's rows in `mentions`, `spellings` and `uses`."""
    catalog.execute("DELETE FROM mentions WHERE source = ?", source_id)
    catalog.execute("DELETE FROM spellings WHERE source = ?", source_id)
    catalog.execute("DELETE FROM uses WHERE source = ?", source_id)
    if record is None:
        return
    for use in record.uses:
        catalog.put("uses", source=source_id, key=use.key, saying=use.evidence and _shown(use.evidence).stored())
    heads = set()
    for position, term in enumerate(record.terms):
        if not term.evidence or is_general(term.name):
            continue
        given = (term.name, *(alias for alias in term.aliases if not is_general(alias)))
        own_names = list(dict.fromkeys(part for name in given for part in parted(name)))
        names = decisions.names_in(source_id, own_names)
        head = name_key(spelled_out(names))
        if head in heads:
            continue
        heads.add(head)
        catalog.put(
            "mentions",
            source=source_id,
            head=head,
            position=position,
            names=json.dumps(own_names),
            saying=_saying(record, term, own_names).stored(),
            introduction=Saying.quoting(term.evidence[0]).stored(),
            defined=term.defined,
            role=term.role,
        )
        for key, text in {name_key(name): name for name in reversed(names)}.items():
            catalog.put(
                "spellings", source=source_id, head=head, key=key, text=text, is_name=text == names[0], kind=term.kind
            )


def _shown(evidence: Evidence) -> Saying:
    """A table's row says nothing without its table, so it is only linked."""
    return Saying.of("" if evidence.header else evidence.quote, (evidence,))


def _saying(record: Record, term: Term, names: list[str]) -> Saying:
    """A statement of the source's page that names the term, or else the sentence that the term was taken from."""
    pattern = mention_pattern(names)
    naming = [claim for claim in record.claims if claim.heading != "problem" and pattern.search(claim.line)]
    # Of a dataset or a metric one wants the result, and of an idea how it is used.
    if term.kind in ("dataset", "metric"):
        naming.sort(key=lambda claim: claim.heading != "impact")
    else:
        naming.sort(key=lambda claim: claim.heading not in _OPENING)
    # A definition stands at the top of the page already.
    naming.sort(key=lambda claim: term.defined and claim.text == term.evidence[0].quote)
    return Saying.of(naming[0].line, naming[0].evidence) if naming else _shown(term.evidence[0])
