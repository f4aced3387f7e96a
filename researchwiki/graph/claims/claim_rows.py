"""Copies a source's claims and results into the catalogue, and touches what they bear on."""

from typing import Literal

from researchwiki.domain.base import Value
from researchwiki.domain.record import Claim, Record
from researchwiki.domain.source import Source
from researchwiki.graph.claims.assertion import assertion
from researchwiki.graph.claims.claim_files import ClaimDecisions, claim_key
from researchwiki.graph.claims.scores import ClaimScore, definiteness, evidence_quality
from researchwiki.graph.results.findings import findings_of
from researchwiki.graph.results.result_queries import datasets_of
from researchwiki.graph.results.result_rows import rows_of
from researchwiki.hashing import digest
from researchwiki.settings.schema import ScoreWeights
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import About
from researchwiki.store.library import Library

Check = Literal["code", "critic", "reader", "independent_paper", "peer_review"]


class Earlier(Value):
    id: str
    text: str
    version: int | None = None


class Noted(Value):
    """A claim, with the scores that no other source has a say in."""

    claim: Claim
    quality: ClaimScore
    definiteness: ClaimScore
    supersedes: tuple[Earlier, ...] = ()
    informal: bool = False  # a note or a post scores low as such, which is nothing to review
    checked_by: tuple[Check, ...] = ()


def noted_claim(catalog: Catalog, source_id: str, claim_id: str) -> Noted:
    return Noted.model_validate_json(
        catalog.value("SELECT body FROM claims WHERE source = ? AND id = ?", source_id, claim_id)
    )


def note_source(library: Library, source_id: str, weights: ScoreWeights, decisions: ClaimDecisions) -> None:
    catalog = library.catalog
    touch_around(catalog, source_id)
    before = catalog.rows("SELECT wording, text FROM claims WHERE source = ? AND wording NOT NULL", source_id)
    catalog.execute("DELETE FROM claims WHERE source = ?", source_id)
    catalog.execute("DELETE FROM results WHERE source = ?", source_id)
    catalog.execute("DELETE FROM findings WHERE source = ?", source_id)
    for wording, text in before:
        if not catalog.value("SELECT 1 FROM claims WHERE wording = ?", wording) and (said := assertion(text)):
            unfiled = ((key, wording) for key in said.filing_keys)
            catalog.database.executemany("DELETE FROM claim_keys WHERE key = ? AND wording = ?", unfiled)
    if source_id in library and (record := library.record(source_id)):
        source = library.source(source_id)
        _note_claims(catalog, source, record, weights, decisions)
        for position, row in enumerate(rows_of(source, record)):
            keys = {"dataset": row.dataset_key, "metric": row.metric_key, "method": row.method_key}
            body = row.model_dump_json(exclude_defaults=True)
            catalog.put(
                "results", source=source_id, position=position, amount=row.amount, own=row.own, body=body, **keys
            )
        tabled = datasets_of(catalog, source_id)
        for dataset, saying in findings_of(record):
            if dataset not in tabled:
                catalog.put("findings", dataset=dataset, source=source_id, saying=saying.stored())
        touch_around(catalog, source_id)


def touch_around(catalog: Catalog, source_id: str) -> None:
    """Everything that may come out otherwise when a source changes, goes or becomes private."""
    wordings = catalog.column("SELECT wording FROM claims WHERE source = ? AND wording NOT NULL", source_id)
    catalog.touch(map(About.WORDING.of, wordings))
    results = catalog.rows("SELECT dataset, method FROM results WHERE source = ?", source_id)
    catalog.touch(map(About.TEST.of, datasets_of(catalog, source_id)))
    catalog.touch(About.ENTRANT.of(f"{dataset}-{method}") for dataset, method in results)
    citing = catalog.column("SELECT origin FROM edges WHERE target = ?", source_id)
    copying = catalog.column(
        "SELECT copy.source FROM results AS mine CROSS JOIN results AS copy "
        "USING (dataset, method, metric, amount) WHERE mine.source = ? AND mine.own",
        source_id,
    )
    quoting = catalog.column(  # it is among the first to share a claim, so the others' histories quote it
        "SELECT theirs.source FROM claims AS mine "
        "CROSS JOIN groupings AS own ON own.scope IN ('all', 'public') AND own.wording = mine.wording "
        "CROSS JOIN canonical AS c ON c.scope = own.scope AND c.id = own.canonical AND instr(members, json_quote(?1)) "
        "CROSS JOIN groupings AS g ON g.scope = c.scope AND g.canonical = c.id "
        "CROSS JOIN claims AS theirs ON theirs.wording = g.wording WHERE mine.source = ?1",
        source_id,
    )
    catalog.touch(map(About.TO_ASSESS.of, {source_id, *citing, *copying, *quoting}))


def _note_claims(
    catalog: Catalog, source: Source, record: Record, weights: ScoreWeights, decisions: ClaimDecisions
) -> None:
    versions = {snapshot.text_sha256: snapshot.version for snapshot in source.snapshots}
    for position, claim in enumerate(record.claims):
        said = (
            None
            if claim.label == "Reproducibility" or claim.heading == "problem"
            else assertion(claim.line if claim.heading == "impact" else claim.text)
        )
        wording = said and said.wording
        if said and claim_key(source.id, claim.id) in decisions.split:
            wording = digest(said.wording, source.id, length=12)
        elif said:
            filed = ((key, wording) for key in said.filing_keys)
            catalog.database.executemany("INSERT OR IGNORE INTO claim_keys VALUES (?, ?)", filed)
        noted = Noted(
            claim=claim,
            quality=evidence_quality(claim, source, record.study, weights),
            definiteness=definiteness(claim, weights),
            checked_by=_checks(claim, source, record, decisions),
            informal=record.study == "essay",
            supersedes=tuple(
                Earlier(id=old.id, text=old.text, version=versions.get(old.text_sha256))
                for old in record.superseded
                if old.by == claim.id
            ),
        )
        catalog.put(
            "claims",
            source=source.id,
            id=claim.id,
            position=position,
            wording=wording,
            topic=said and said.topic,
            stance=said and said.stance,
            null_result=claim.null_result,
            text=claim.line,
            body=noted.model_dump_json(exclude_defaults=True),
        )


def _checks(claim: Claim, source: Source, record: Record, decisions: ClaimDecisions) -> tuple[Check, ...]:
    passed: dict[Check, bool] = {
        "code": not claim.accepted,
        "critic": bool(record.provenance.critic) and not (claim.accepted or claim.stands_in),
        "reader": decisions.holds.get(claim_key(source.id, claim.id), claim.accepted),
        "peer_review": _is_in_a_venue(source),
    }
    return tuple(check for check, has_passed in passed.items() if has_passed)


def _is_in_a_venue(source: Source) -> bool:
    """A journal or proceedings. A DOI alone may be a preprint's, and a name alone a blog's."""
    metadata, venue = source.metadata, (source.metadata.publication or "").lower()
    if not venue or "rxiv" in venue or "preprint" in venue or venue == "corr":
        return False
    if metadata.reference and metadata.reference.type in ("article", "inproceedings", "conference"):
        return "entrysubtype" not in dict(metadata.reference.fields)  # as a newspaper's article has
    return bool(metadata.arxiv_id or (metadata.doi and not metadata.reference))
