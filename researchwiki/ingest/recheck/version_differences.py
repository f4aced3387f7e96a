"""What differs between two versions of a paper. It reads their texts, so it needs no model and suits every writer."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from researchwiki.domain.document import Document
from researchwiki.domain.draft import Passage
from researchwiki.domain.record import Claim, Record, Result
from researchwiki.domain.updates import ChangedResult, ChangedValue, Place
from researchwiki.text.numbers import Number, measured_numbers
from researchwiki.text.passages import passages
from researchwiki.text.sections import block_roles
from researchwiki.text.words import content_words, words

_RESULT_ROLES = ("abstract", "introduction", "results", "discussion", "conclusion")
_SAME_SENTENCE = 0.6  # the share of their content words that two versions of a sentence have in common
_SAME_CAPTION = 0.5
_MOST_COMPARED = 400  # passages of each version; past that, the paper was written anew
_SMALL_EDIT = 0.04  # of all words


@dataclass(frozen=True, eq=False)
class _Finding:
    """A sentence or table row that holds a number."""

    passage: Passage
    snapshot: str
    numbers: list[Number]

    @cached_property
    def words(self) -> frozenset[str]:
        """For a row, those of its table's caption."""
        table = self.passage.block.table
        return frozenset(content_words(table.caption if table else self.passage.text))

    @cached_property
    def label(self) -> str:
        """What a row is about: its cells before the first measured one. A sentence has none."""
        cells = self.passage.cells
        measured = next((n for n, cell in enumerate(cells) if n and measured_numbers(cell)), len(cells))
        return " ".join(filter(None, cells[:measured]))

    @property
    def place(self) -> Place:
        page, _ = self.passage.block.locate(self.passage.start, self.passage.end)
        return Place(snapshot=self.snapshot, block=self.passage.block.id, page=page)


class Version:
    def __init__(self, document: Document, snapshot: str) -> None:
        self.roles = block_roles(document.blocks)
        self.passages = passages(document)
        self.findings = [
            _Finding(passage, snapshot, numbers)
            for passage in self.passages
            if (numbers := [number for number in measured_numbers(passage.text) if not number.spelled])
        ]

    def findings_not_in(self, other: "Version") -> list[_Finding]:
        kept = {tuple(words(finding.passage.text)) for finding in other.findings}
        return [finding for finding in self.findings if tuple(words(finding.passage.text)) not in kept]


def changed_results(old: Version, new: Version, record: Record | None) -> list[ChangedResult]:
    """Those that the old `record` showed come first. A number that changed in several places is listed once."""
    shown: tuple[Claim | Result, ...] = (
        (*record.under("tldr"), *record.under("impact"), *record.results) if record else ()
    )
    cited = {(evidence.block, evidence.start) for item in shown for evidence in item.evidence}

    def is_cited(finding: _Finding) -> bool:
        return (finding.passage.block.id, finding.passage.start) in cited

    gone = [
        finding
        for finding in old.findings_not_in(new)
        if is_cited(finding) or finding.label or old.roles[finding.passage.block.id] in _RESULT_ROLES
    ]
    gone = sorted(gone, key=lambda finding: not is_cited(finding))[:_MOST_COMPARED]
    successors = _successors(gone, new.findings_not_in(old))
    still_there = {number.value for finding in new.findings for number in finding.numbers}
    changed, dropped = [], []
    listed: set[tuple[str, str]] = set()
    for finding in gone:
        successor = successors.get(finding)
        if successor and (values := tuple(_changed_values(finding, successor))):
            pairs = {(value.before.rstrip("%"), value.after.rstrip("%")) for value in values}
            if not pairs <= listed:
                text = successor.label or successor.passage.text
                changed.append(ChangedResult(text=text, values=values, before=finding.place, after=successor.place))
            listed |= pairs
        elif is_cited(finding) and any(number.value not in still_there for number in finding.numbers):
            dropped.append((finding, ChangedResult(text=finding.passage.text, before=finding.place)))
    explained = {before for before, _ in listed}
    return changed + [
        result
        for finding, result in dropped
        if any(n.value not in still_there and n.text.rstrip("%") not in explained for n in finding.numbers)
    ]


def is_small_edit(old: Version, new: Version) -> bool:
    """Whether few words differ, in the abstract as in the whole. Counting words ignores how the pages break."""
    abstracts = (
        [passage for passage in version.passages if version.roles[passage.block.id] == "abstract"]
        for version in (old, new)
    )
    return _is_alike(old.passages, new.passages) and _is_alike(*abstracts)


def _is_alike(old: Iterable[Passage], new: Iterable[Passage]) -> bool:
    before, after = (Counter(word.lower() for p in version for word in words(p.text)) for version in (old, new))
    return max((before - after).total(), (after - before).total()) <= _SMALL_EDIT * before.total()


def _successors(gone: list[_Finding], arrived: list[_Finding]) -> dict[_Finding, _Finding]:
    """Pairs rows of one name, and sentences, the likest first."""
    by_label = defaultdict(list)
    for finding in arrived:
        by_label[finding.label].append(finding)
    pairs = [
        (likeness, before, after)
        for before in gone
        for after in by_label[before.label][: 5 * _MOST_COMPARED]
        if (likeness := _likeness(before, after)) >= (_SAME_CAPTION if before.label else _SAME_SENTENCE)
    ]
    successors: dict[_Finding, _Finding] = {}
    taken = set()
    for _, before, after in sorted(pairs, key=lambda pair: -pair[0]):
        if before not in successors and after not in taken:
            successors[before] = after
            taken.add(after)
    return successors


def _likeness(one: _Finding, other: _Finding) -> float:
    if not (one.words or other.words):
        return float(bool(one.label))  # rows of tables with no caption
    return 2 * len(one.words & other.words) / (len(one.words) + len(other.words))


def _changed_values(old: _Finding, new: _Finding) -> Iterator[ChangedValue]:
    before, after = _columns(old.passage), _columns(new.passage)
    for column, numbers in before.items():
        for was, now in _replaced(numbers, after.get(column, [])):
            yield ChangedValue(column=column[0], before=was.text, after=now.text)


def _columns(passage: Passage) -> dict[tuple[str, int], list[Number]]:
    """The numbers under each header, which may repeat. A sentence is one column with no name."""
    table = passage.block.table
    header, cells = (table.header, passage.cells) if table and passage.cells else (("",), (passage.text,))
    return {
        (name, header[:position].count(name)): [number for number in measured_numbers(cell) if not number.spelled]
        for position, (name, cell) in enumerate(zip(header, cells, strict=False))
    }


def _replaced(old: list[Number], new: list[Number]) -> Iterator[tuple[Number, Number]]:
    """A number that only moved, or that was added beside the others, replaces none."""
    before, after = ([number.value for number in numbers] for numbers in (old, new))
    if sorted(before) == sorted(after):
        return
    for edit, start, end, new_start, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if edit == "replace" and end - start == new_end - new_start:
            for was, now in zip(old[start:end], new[new_start:new_end], strict=True):
                if was.unit == now.unit and not was.agrees_with(now):
                    yield was, now
