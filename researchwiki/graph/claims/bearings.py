"""`records/claims/bearings/`: what a model found in other papers for and against a source's claims, as checked."""

from pathlib import Path

from researchwiki.domain.base import Value
from researchwiki.domain.record import Claim
from researchwiki.graph.claims.claim_files import folder
from researchwiki.graph.claims.scope import INVALID
from researchwiki.graph.claims.trend import Stance
from researchwiki.graph.concepts.meanings import Scope
from researchwiki.hashing import digest
from researchwiki.report_parts import FoundPassage
from researchwiki.store.files import read_value, write_value
from researchwiki.store.layout import Layout
from researchwiki.store.library import Library


class Bearing(Value):
    claim: str  # by `wording_of`, so that it lapses when the claim says something else
    source: str
    read_from: str  # by `text_stamp`
    stance: Stance
    text: str
    evidence: tuple[FoundPassage, ...]
    model: str
    scope: Scope = "all"  # `public` if the model was shown nothing private


class Bearings(Value):
    found: tuple[Bearing, ...] = ()


def wording_of(claim: Claim) -> str:
    return digest(claim.line, length=12)


def text_stamp(library: Library, source_id: str) -> str | None:
    """Of the texts that a quote can come from. None for a source that is gone or retracted."""
    if source_id not in library or (source := library.source(source_id)).state in INVALID:
        return None
    record = library.record(source_id)
    texts = (source.current and source.current.text_sha256, record and record.provenance.text_sha256)
    return digest(*map(str, texts), length=12)


def bearings_file(layout: Layout, source_id: str) -> Path:
    return folder(layout) / "bearings" / f"{source_id}.json"


def sources_with_bearings(layout: Layout) -> list[str]:
    return sorted(path.stem for path in (folder(layout) / "bearings").glob("*.json"))


def load_bearings(layout: Layout, source_id: str) -> tuple[Bearing, ...]:
    path = bearings_file(layout, source_id)
    return read_value(path, Bearings).found if path.exists() else ()


def save_bearings(layout: Layout, source_id: str, found: tuple[Bearing, ...]) -> None:
    if found:
        write_value(bearings_file(layout, source_id), Bearings(found=found), inherit=False)
    else:
        bearings_file(layout, source_id).unlink(missing_ok=True)


def prune_bearings(library: Library, source_id: str) -> None:
    """Drops those whose claim is gone, or whose paper was removed, retracted or parsed anew."""
    record = library.record(source_id) if source_id in library else None
    claims = {wording_of(claim) for claim in record.claims} if record else ()
    stored = load_bearings(library.layout, source_id)
    left = tuple(each for each in stored if each.claim in claims and each.read_from == text_stamp(library, each.source))
    if left != stored:
        save_bearings(library.layout, source_id, left)
