"""Merges a page's body by block. The reader's order and words are the frame, and our changes go into it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from researchwiki.domain.edits import Offer, Overruled
from researchwiki.text.plain import storable
from researchwiki.vault.merge.body_blocks import TICK, BodyBlock, pair_alike, split_blocks, split_edited


@dataclass(frozen=True)
class MergedBody:
    text: str
    offers: tuple[Offer, ...]
    overruled: tuple[Overruled, ...]


def merge_body(base: str, theirs: str, ours: str, overruled: Sequence[Overruled] = ()) -> MergedBody:
    if theirs == base and not overruled:
        return MergedBody(ours, (), ())
    return _Merge(base, theirs, ours, overruled).result()


class _Merge:
    def __init__(self, base: str, theirs: str, ours: str, overruled: Sequence[Overruled]) -> None:
        self.base, _ = split_blocks(base)
        self.theirs, self.tail = split_edited(theirs, self.base)
        self.ours, _ = split_blocks(ours)

        self.kept = _pair_equal(self.base, self.theirs)  # base block -> the reader's copy
        self.origin = {copy: block for block, copy in self.kept.items()}
        self.added = [block for block in self.theirs if block not in self.origin]
        struck = [block for block in self.base if block not in self.kept]
        self.edited = self._find_edits(struck)  # base block -> the reader's version

        self.successor, same_place = _follow(self.base, self.ours)  # base block -> ours
        # A block that the reader struck out stays out, wherever we would now put it.
        lost = [block for block in struck if block not in self.successor]
        lost += map(self._recall, overruled)
        self.successor |= pair_alike(lost, self._unclaimed())
        self.overruled = [block for block in lost if block not in self.successor]
        unclaimed = set(self._unclaimed())
        for old, new in same_place.items():
            is_replaceable = old in self.edited or (old in self.kept and not self._is_claimed_by_reader(old))
            if is_replaceable and old not in self.successor and new in unclaimed:
                self.successor[old] = new
        for old in self._out_of_order():
            del self.successor[old]

    def result(self) -> MergedBody:
        slots = self._slots()
        before, after = self._insertions(slots)
        merged = list(before.get(None, ()))
        stands_for = {slot: block for block, slot in slots.items()}
        waiting: list[BodyBlock] = []
        dropped_gap = ""
        for position, block in enumerate(self.theirs):
            # What the reader indented under a bullet stays with that bullet.
            if not block.text[0].isspace():
                merged += waiting
                waiting = []
            merged += before.get(block, ())
            text = self._text_for(block, position)
            if text is None:
                dropped_gap = dropped_gap or block.gap
            else:
                gap = self._gap_for(block, stands_for.get(block), dropped_gap, merged)
                merged.append(BodyBlock(text, gap))
                dropped_gap = ""
            waiting += after.get(block, ())
        offers = tuple(
            Offer(section=old.section, theirs=version.text, ours=new.text)
            for old, version in self.edited.items()
            if (new := self.successor.get(old)) and new.key not in (old.key, version.key)
        )
        return MergedBody(
            "".join(f"{block.gap}{block.text}\n" for block in (*merged, *waiting)) + self.tail,
            offers,
            tuple(dict.fromkeys(map(self._remember, self.overruled))),
        )

    def _remember(self, block: BodyBlock) -> Overruled:
        version = self.edited.get(block)
        return Overruled(section=block.section, text=block.text, theirs=storable(version.text) if version else "")

    def _recall(self, item: Overruled) -> BodyBlock:
        block = BodyBlock(item.text, section=item.section)
        if item.theirs:
            key, taken = BodyBlock(item.theirs).key, set(self.edited.values())
            if version := next((b for b in self.added if storable(b.key) == key and b not in taken), None):
                self.edited[block] = version
        return block

    def _find_edits(self, struck: list[BodyBlock]) -> dict[BodyBlock, BodyBlock]:
        edited = pair_alike(struck, self.added)
        free = set(self.added) - set(edited.values())
        for old, new in _follow(self.base, self.theirs)[1].items():
            if old not in self.kept and old not in edited and new in free:
                edited[old] = new
        return edited

    def _out_of_order(self) -> list[BodyBlock]:
        """Blocks that are still ours, and whose next version belongs elsewhere than in their place."""
        position = {block: number for number, block in enumerate(self.ours)}
        placed = [
            (old, position[self.successor[old]])
            for old in self.base
            if old in self.successor and (old in self.kept or old in self.edited)
        ]
        return [
            old
            for at, (old, then) in enumerate(placed)
            if old in self.kept
            and (old.section, old.key) != (self.ours[then].section, self.ours[then].key)
            and not self._is_claimed_by_reader(old)
            and any((other_at < at) != (other_then < then) for other_at, (_, other_then) in enumerate(placed))
        ]

    def _unclaimed(self) -> list[BodyBlock]:
        claimed = set(self.successor.values())
        return [block for block in self.ours if block not in claimed]

    def _is_claimed_by_reader(self, old: BodyBlock) -> bool:
        """They ticked it or moved it to another section, so it is theirs to delete."""
        copy = self.kept[old]
        return bool(TICK.match(copy.text)) or copy.section != old.section

    def _slots(self) -> dict[BodyBlock, BodyBlock]:
        """For each of our blocks that has a place on the reader's page, the block that holds that place."""
        slots = {
            new: slot for old, new in self.successor.items() if (slot := self.kept.get(old) or self.edited.get(old))
        }
        staying = self.added + [
            copy for old, copy in self.kept.items() if old not in self.successor and self._is_claimed_by_reader(old)
        ]
        taken = set(slots.values())
        return slots | _pair_equal(self._unclaimed(), [block for block in staying if block not in taken])

    def _insertions(
        self, slots: dict[BodyBlock, BodyBlock]
    ) -> tuple[dict[BodyBlock | None, list[BodyBlock]], dict[BodyBlock, list[BodyBlock]]]:
        """Our new blocks, by the reader's block that they go before or after."""
        before: dict[BodyBlock | None, list[BodyBlock]] = defaultdict(list)
        after: dict[BodyBlock, list[BodyBlock]] = defaultdict(list)
        new = set(self._unclaimed())
        previous: BodyBlock | None = None
        section: list[BodyBlock] = []  # a new section goes below what the reader added to the one above
        for block in self.ours:
            if block in slots:
                previous = slots[block]
                before[previous] += section
                section = []
            elif block not in new:
                continue
            elif section or block.is_heading:
                section.append(block)
            elif previous:
                after[previous].append(block)
            else:
                before[None].append(block)
        if self.theirs:
            after[self.theirs[-1]] += section
        else:
            before[None] += section
        return before, after

    def _text_for(self, block: BodyBlock, position: int) -> str | None:
        old = self.origin.get(block)
        if old is None:
            return block.text
        new = self.successor.get(old)
        if new is None:
            stays = self._is_claimed_by_reader(old) or (block.is_heading and self._heads_their_text(position))
            return block.text if stays else None
        if new.key == old.key:
            return block.text
        tick = TICK.match(block.text)
        return new.text.replace("[ ]", tick[0][-3:], 1) if tick else new.text

    def _heads_their_text(self, position: int) -> bool:
        for block in self.theirs[position + 1 :]:
            if block.is_heading:
                return False
            if block not in self.origin:
                return True
        return False

    def _gap_for(self, block: BodyBlock, ours: BodyBlock | None, dropped_gap: str, merged: list[BodyBlock]) -> str:
        old = self.origin.get(block)
        if ours and old and block.gap == old.gap:
            position = self.ours.index(ours)
            if position and merged and merged[-1].key == self.ours[position - 1].key:
                return ours.gap
        return block.gap or dropped_gap


def _pair_equal(old: list[BodyBlock], new: list[BodyBlock]) -> dict[BodyBlock, BodyBlock]:
    """Blocks with the same text: in the same section if possible, else anywhere."""
    pairs: dict[BodyBlock, BodyBlock] = {}
    for same_section in (True, False):
        taken = set(pairs.values())
        free = defaultdict(list)
        for block in reversed(new):
            if block not in taken:
                free[block.key, block.section if same_section else ""].append(block)
        for block in old:
            if block not in pairs and (found := free.get((block.key, block.section if same_section else ""))):
                pairs[block] = found.pop()
    return pairs


def _follow(
    old: list[BodyBlock], new: list[BodyBlock]
) -> tuple[dict[BodyBlock, BodyBlock], dict[BodyBlock, BodyBlock]]:
    """What each old block became: surely, and for the rest, what merely stands in its place."""
    sure: dict[BodyBlock, BodyBlock] = {}
    same_place: dict[BodyBlock, BodyBlock] = {}
    for is_equal, before, now in _stretches(old, new):
        if is_equal:
            sure |= zip(before, now, strict=True)
            continue
        alike = pair_alike(before, now)
        sure |= alike
        taken = set(alike.values())
        left = [block for block in now if block not in taken]
        for block in before:
            if block not in alike and (found := next(filter(block.could_replace, left), None)):
                same_place[block] = found
                left.remove(found)
    return sure, same_place


def _stretches(old: list[BodyBlock], new: list[BodyBlock]) -> Iterator[tuple[bool, list[BodyBlock], list[BodyBlock]]]:
    keys = [[(block.section, block.key) for block in blocks] for blocks in (old, new)]
    for tag, i, j, k, m in SequenceMatcher(None, keys[0], keys[1], autojunk=False).get_opcodes():
        yield tag == "equal", old[i:j], new[k:m]
