"""What an earlier version of a source said, and the present one says otherwise."""

from researchwiki.domain.draft import Paper
from researchwiki.domain.record import Claim, Record, Superseded
from researchwiki.text.hedges import hedges, negations
from researchwiki.text.numbers import measured_numbers
from researchwiki.text.words import content_words
from researchwiki.verify.reanchor import letters

_SAME_POINT = 0.6  # share of the words of two statements that both have


def with_superseded(held: Record, record: Record, paper: Paper) -> Record:
    """A claim is superseded when its words have left the text, and one on the same point says something else."""
    earlier = list(held.superseded)
    if held.provenance.original_sha256 != record.provenance.original_sha256:
        text = letters(" ".join(passage.text for passage in paper.passages))
        earlier += [
            Superseded(id=claim.id, text=claim.text, text_sha256=held.provenance.text_sha256, by="")
            for claim in held.claims
            if any(letters(item.quote) not in text for item in claim.evidence)
        ]
    followed = (old.replace(by=new.id) for old in earlier if (new := _successor(old.text, record.claims)))
    return record.replace(superseded=tuple(followed))


def _successor(old: str, claims: tuple[Claim, ...]) -> Claim | None:
    closest = max(claims, key=lambda claim: _likeness(old, claim.text), default=None)
    is_revised = closest and _likeness(old, closest.text) >= _SAME_POINT and _substance(old) != _substance(closest.text)
    return closest if is_revised else None


def _likeness(first: str, second: str) -> float:
    ours, theirs = ({word for word in content_words(text) if not word[0].isdigit()} for text in (first, second))
    return len(ours & theirs) / max(len(ours | theirs), 1)


def _substance(text: str) -> tuple[object, ...]:
    return {number.value for number in measured_numbers(text)}, len(negations(text)), set(hedges(text))
