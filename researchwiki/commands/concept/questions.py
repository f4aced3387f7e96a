"""The two things that a model is asked about concepts: their other names, and which of them a paper uses."""

from collections.abc import Sequence
from itertools import zip_longest

from researchwiki.domain.draft import Paper, Passage
from researchwiki.domain.record import Evidence, Use
from researchwiki.graph.concepts.concept_names import LONGEST_NAME, is_general, name_key
from researchwiki.graph.concepts.doubt_queries import Described, Doubt
from researchwiki.graph.concepts.glosses import Gloss
from researchwiki.graph.concepts.name_phrases import has_phrase
from researchwiki.hashing import sha256
from researchwiki.llm.prompts import ConceptPrompts, fill
from researchwiki.llm.schemas import TEXT, WHOLE_NUMBER, list_of, object_of
from researchwiki.llm.showing import as_data, show_source
from researchwiki.llm.task import Json, Task
from researchwiki.text.plain import one_line, storable

MOST_CONCEPTS = 40  # in one question
_MOST_SYNONYMS = 4
_MOST_SIGNS = 8
_PASSAGES = 4  # for one concept
_OPENING = 5  # sentences of the abstract

_GLOSS = object_of(concept=WHOLE_NUMBER, synonyms=list_of(TEXT, _MOST_SYNONYMS), signs=list_of(TEXT, _MOST_SIGNS))
_NAMES_SCHEMA = object_of(concepts=list_of(_GLOSS, MOST_CONCEPTS))
_USES_SCHEMA = object_of(uses=list_of(object_of(concept=WHOLE_NUMBER, line=WHOLE_NUMBER), MOST_CONCEPTS))


class NamesQuestion:
    def __init__(self, prompts: ConceptPrompts, asked: Sequence[Described], largest: Sequence[Described]) -> None:
        self._asked = asked
        others = "; ".join(as_data(concept.name) for concept in largest if concept not in asked)
        prompt = fill(prompts.names, source=f"<source>\n{_numbered(asked)}\n\nOther pages: {others}\n</source>")
        system = prompts.names_system
        self.task = Task(
            "concept-names", "concept--names", system, prompt, _NAMES_SCHEMA, sha256(system + prompts.names)
        )

    def read(self, reply: Json) -> list[Gloss]:
        answers = _by_concept(reply, "concepts")
        return [
            Gloss(
                name=concept.name,
                synonyms=_phrases(answers.get(number, {}).get("synonyms"), _MOST_SYNONYMS),
                signs=_phrases(answers.get(number, {}).get("signs"), _MOST_SIGNS),
            )
            for number, concept in enumerate(self._asked, 1)
        ]


class UsesQuestion:
    """It takes as many of the doubts as fit into `room` characters of the paper."""

    def __init__(self, prompts: ConceptPrompts, paper: Paper, doubts: Sequence[Doubt], room: int) -> None:
        self._shown = {passage.number: passage for passage in paper.passages[:_OPENING]}
        self.doubts: list[Doubt] = []
        for doubt in doubts:
            more = self._shown | {passage.number: passage for passage in _passages(paper, doubt)}
            if self.doubts and sum(len(passage.text) for passage in more.values()) > room:
                break
            self._shown = more
            self.doubts.append(doubt)
        source = show_source(paper, (self._shown[number] for number in sorted(self._shown)))
        prompt = fill(prompts.uses, source=source, concepts=_numbered([doubt.concept for doubt in self.doubts]))
        system, version = prompts.uses_system, sha256(prompts.uses_system + prompts.uses)
        self.task = Task("concept-uses", paper.id, system, prompt, _USES_SCHEMA, version, paper.private, (paper.id,))

    def read(self, reply: Json) -> list[Use]:
        """A use that points at no line which was shown is none."""
        lines = {number: _number(item.get("line")) for number, item in _by_concept(reply, "uses").items()}
        cited = (self._shown.get(lines.get(number, 0)) for number in range(1, len(self.doubts) + 1))
        return [
            Use(key=doubt.key, evidence=Evidence.of(passage) if passage else None)
            for doubt, passage in zip(self.doubts, cited, strict=True)
        ]


def _passages(paper: Paper, doubt: Doubt) -> list[Passage]:
    """One for each phrase in turn, so that a common phrase does not crowd out a telling one."""
    found = [
        [p for p in paper.passages if p.block.id in blocks and has_phrase(_with_header(p), phrase)]
        for phrase, blocks in doubt.blocks.items()
    ]
    in_turn = {passage.number: passage for turn in zip_longest(*found) for passage in turn if passage}
    return list(in_turn.values())[:_PASSAGES]


def _with_header(passage: Passage) -> str:
    table = passage.block.table
    return " | ".join((*table.header, passage.text)) if table and passage.cells == table.rows[0] else passage.text


def _numbered(concepts: Sequence[Described]) -> str:
    return "\n".join(
        f"{number}. {as_data(concept.name)} ({as_data('; '.join([concept.kind, *concept.aliases]))})"
        for number, concept in enumerate(concepts, 1)
    )


def _by_concept(reply: Json, name: str) -> dict[int, Json]:
    if not isinstance(items := reply.get(name), list):
        raise ValueError(f'it has no list "{name}"')
    return {_number(item.get("concept")): item for item in items if isinstance(item, dict)}


def _number(value: object) -> int:
    return int(str(value)) if str(value).isdecimal() else 0


def _phrases(value: object, most: int) -> tuple[str, ...]:
    texts = (one_line(storable(text)) for text in (value if isinstance(value, list) else ()) if isinstance(text, str))
    return tuple(text for text in texts if name_key(text) and len(text) <= LONGEST_NAME and not is_general(text))[:most]
