"""Decides which names are one concept. The answer depends on what the papers say, and not on their order."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from researchwiki.graph.concepts.concept_decisions import ConceptDecisions
from researchwiki.graph.concepts.concept_names import as_title, is_abbreviation, mean_the_same, name_key
from researchwiki.graph.concepts.glosses import Glossary

_DOMINANCE = 3  # how many times as often as all others together a meaning must be given, to own its abbreviation
_MOST_ALIASES = 8


class NameUsage(NamedTuple):
    """How many sources use one spelling for one term."""

    key: str
    head: str  # the key of the term's spelled-out name
    text: str
    is_name: bool  # and not an alias
    kind: str
    sources: int


@dataclass(frozen=True)
class Group:
    keys: tuple[str, ...]  # the first is the concept's id
    name: str
    aliases: tuple[str, ...]
    kind: str
    spellings: tuple[str, ...]  # all that mean this concept alone


class _Partition:
    def __init__(self) -> None:
        self._groups: dict[str, frozenset[str]] = {}

    def of(self, key: str) -> frozenset[str]:
        return self._groups.get(key) or frozenset([key])

    def join(self, keys: Iterable[str]) -> None:
        joined = frozenset(member for key in keys for member in self.of(key))
        self._groups |= dict.fromkeys(joined, joined)


def group_names(usages: list[NameUsage], decisions: ConceptDecisions, glossary: Glossary) -> list[Group]:
    """The concepts among names that are connected by aliases. Banned and ambiguous names are in none."""
    partition, ambiguous = _join(usages, decisions, glossary)
    banned = {key for ban in decisions.of("ban") for key in ban.keys}
    grouped: dict[frozenset[str], list[NameUsage]] = defaultdict(list)
    for usage in usages:
        grouped[partition.of(usage.head)].append(usage)
    return [
        _describe(keys, members, decisions)
        for keys, members in grouped.items()
        if keys.isdisjoint(banned) and not keys <= ambiguous
    ]


def _join(usages: list[NameUsage], decisions: ConceptDecisions, glossary: Glossary) -> tuple[_Partition, set[str]]:
    split_off = _split_off(decisions)
    uses: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    meanings: dict[str, Counter[str]] = defaultdict(Counter)
    for usage in sorted(usages):
        spelling.setdefault(usage.key, usage.text)
        if usage.key == usage.head:
            uses[usage.key] += usage.sources
        elif split_off.isdisjoint((usage.key, usage.head)):
            meanings[usage.key][usage.head] += usage.sources

    partition, ambiguous = _Partition(), set()
    for heads in meanings.values():
        for head in heads:
            partition.join(
                [head, *(other for other in heads if other < head and mean_the_same(spelling[head], spelling[other]))]
            )
    joinable = spelling.keys() - split_off
    synonyms = ({key, *(glossary.synonyms(key) & joinable)} for key in joinable)
    for keys in (*synonyms, *(merge.keys for merge in decisions.joining())):
        partition.join(key for key in keys if key in spelling)
    owners = {}
    for alias, heads in meanings.items():
        votes: Counter[frozenset[str]] = Counter()
        for head, sources in heads.items():
            votes[partition.of(head)] += sources
        ((owner, given),) = votes.most_common(1)
        # One paper's loose synonym must not weld two established concepts.
        is_loose = min(uses[alias], sum(uses[head] for head in owner)) > _DOMINANCE * given
        if given < _DOMINANCE * (votes.total() - given):
            ambiguous |= {alias} if is_abbreviation(spelling[alias]) else set()
        elif is_abbreviation(spelling[alias]) or not is_loose:
            owners[alias] = owner
    for alias, owner in owners.items():
        partition.join([alias, *owner])
    return partition, ambiguous


def _split_off(decisions: ConceptDecisions) -> set[str]:
    return {name_key(split.to) for split in decisions.of("split") if not split.sources}


def _describe(keys: frozenset[str], usages: list[NameUsage], decisions: ConceptDecisions) -> Group:
    heads: Counter[str] = Counter()
    kinds: Counter[str] = Counter()
    explained = {usage.head for usage in usages if usage.key != usage.head}
    for usage in usages:
        if usage.is_name:
            heads[usage.head] += usage.sources
            # "Concept" is what a writer says when it knows no better.
            kinds[usage.kind] += usage.sources * (1 if usage.kind == "concept" else 2)
    kept = next((merge.keys[0] for merge in reversed(decisions.joining()) if merge.keys[0] in keys), None)
    first = min(heads, key=lambda head: (head != kept, head not in explained, -heads[head], head))

    spellings: Counter[str] = Counter()
    for usage in usages:
        spellings[usage.text] += usage.sources
    candidates = (usage.text for usage in usages if usage.is_name and usage.head == first)
    name = as_title(min(candidates, key=lambda text: (-spellings[text], not text[1:].islower(), len(text), text)))
    for rename in decisions.of("rename"):
        name = name if keys.isdisjoint(rename.keys) else rename.to

    elsewhere = _split_off(decisions) - keys
    aliases: dict[str, str] = {}
    for text in sorted(spellings, key=lambda text: (-spellings[text], text)):
        if name_key(text) not in {name_key(name), *elsewhere}:
            aliases.setdefault(name_key(text), text)
    return Group(
        keys=(first, *sorted(keys - {first})),
        name=name,
        aliases=tuple(sorted(list(aliases.values())[:_MOST_ALIASES])),
        kind=min(kinds, key=lambda kind: (-kinds[kind], kind)),
        spellings=tuple(sorted(text for text in spellings if name_key(text) in keys)),
    )
