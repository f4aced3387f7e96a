"""A paper's prose, with what the rules need to know about each sentence."""

from collections.abc import Iterator
from dataclasses import dataclass

from researchwiki.domain.draft import Paper, Passage
from researchwiki.text.sections import Role, block_roles, section_role
from researchwiki.write.extractive.cues import any_name, phrase

_UNREAD: tuple[Role, ...] = ("references", "boilerplate", "appendix")
_OPENING_SENTENCES = 12
_LONGEST_ABSTRACT = 30
_LONGEST_SENTENCE = 1000  # characters; more is a list or damage, and slow to match
_OWN_VOICE = phrase(r"(we|our|ours)\b|(this|the present) (paper|work|study|article|survey|thesis)|the proposed")


@dataclass(frozen=True, eq=False)
class Sentence:
    passage: Passage
    role: Role
    text: str
    lowered: str
    own: bool  # it speaks of this work: in the first person, or by the work's name

    @property
    def number(self) -> int:
        return self.passage.number


def read_prose(paper: Paper, own_names: tuple[str, ...]) -> list[Sentence]:
    """The sentences of the paragraphs, without the references, the appendix and the small print."""
    roles = block_roles(paper.document.blocks)
    prose = [p for p in paper.passages if p.block.kind == "paragraph" and roles[p.block.id] not in _UNREAD]
    prose = [passage for passage in prose if passage.end - passage.start <= _LONGEST_SENTENCE]
    named = any_name(own_names)

    return [
        Sentence(p, role, p.text, p.text.lower(), own=bool(_OWN_VOICE.search(p.text.lower()) or named.search(p.text)))
        for p, role in zip(prose, _fill_in([roles[p.block.id] for p in prose], prose), strict=True)
    ]


def sentence_of(passage: Passage, role: Role) -> Sentence:
    lowered = passage.text.lower()
    return Sentence(passage, role, passage.text, lowered, own=bool(_OWN_VOICE.search(lowered)))


def _fill_in(roles: list[Role], prose: list[Passage]) -> Iterator[Role]:
    """Roles by position, where the headings tell none.

    Text before the first heading stands for a missing abstract. Sections that are named for their topic give the
    method if they come before the experiments, and results if they come after.
    """
    has_abstract = "abstract" in roles
    chapters = [section_role(passage.block.section[:1]) for passage in prose]
    starts = (n for found in (chapters, roles) for n, role in enumerate(found) if role in ("setup", "results"))
    experiments = next(starts, None)
    for position, (role, passage) in enumerate(zip(roles, prose, strict=True)):
        if not passage.block.section:
            yield "abstract" if position < _OPENING_SENTENCES and not has_abstract else role
        elif role == "abstract" and position > _LONGEST_ABSTRACT:  # the next heading was not found
            yield "other"
        elif role == "other" and experiments is not None:
            yield "method" if position < experiments else "results"
        else:
            yield role
