"""Tells a table's header from its body, and finds the columns that each header stands over."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from researchwiki.parse.grid import is_measure
from researchwiki.parse.pdf.geometry import Rect
from researchwiki.parse.pdf.table_cells import DASHES, DECIMAL, Phrase
from researchwiki.parse.pdf.table_columns import (
    FLUSH,
    Column,
    Patch,
    columns_under,
    cut_at_gutters,
    nearest_column,
    off_centre,
    runs_around,
)

_MOST_LINES = 8
_LONGEST_NAME = 70  # characters on one line; more is the text of an example


def header_depth(lines: list[list[Phrase]], bands: list[int]) -> int:
    """How many printed lines the header has. `bands` counts the rules above each line."""
    left = min(line[0].box.left for line in lines)
    results = [_has_results(line, left) for line in lines]
    first_result = results.index(True, 1) if any(results[1:]) else None
    wraps = len(lines[1]) == 1 and bands[0] == bands[1] and len(lines[1][0].text) > _LONGEST_NAME / 2
    is_text = len(lines[0]) == 2 and (wraps or len(lines[0][1].text) > _LONGEST_NAME)
    are_results = all(results[:2]) and all(re.search(r"\d\.\d", line[-1].text) for line in lines[:2])
    is_title = (
        len(lines[0]) == 1 and results[1] and lines[1][0].box.left < left + 1 and not is_measure(lines[1][0].text)
    )
    if is_text or ((are_results or is_title) and bands[0] == bands[1]):
        return 0
    ruled = [n for n in range(1, min(len(lines), _MOST_LINES + 1)) if bands[n] != bands[n - 1]]
    # Where only groups of rows are ruled off, the first rule comes after some results.
    if ruled and not any(results[n] and _has_named_decimals(lines[n], lines[:n]) for n in range(1, ruled[0])):
        depth = ruled[0]
        if sum(results[:depth]) < 2 or (len(lines) > 2 * depth and any(map(_decimals, lines[depth:]))):
            return _with_ruled_off_names(depth, lines, bands, first_result)
    is_like_first = (
        len(lines[1]) == len(lines[0]) > 1 and lines[1][0].text[0] != "(" and not is_measure(lines[1][0].text)
    )
    has_labels = all(line[0].box.left < lines[first_result or 0][0].box.right for line in lines[:2])
    if first_result is None or first_result > _MOST_LINES or (is_like_first and has_labels):
        return 1
    depth = first_result
    while depth > 1 and len(lines[depth - 1]) == 1 and lines[depth - 1][0].box.top > lines[depth - 2][0].box.bottom:
        depth -= 1
    return depth


def _has_named_decimals(line: list[Phrase], above: list[list[Phrase]]) -> bool:
    """Under names that are too few for them, numbers are themselves the names of columns."""
    return _decimals(line) > 0 and 2 * max(map(len, above)) > len(line)


def _decimals(line: list[Phrase]) -> int:
    return sum(bool(DECIMAL.fullmatch(phrase.text)) for phrase in line)


def _has_results(line: list[Phrase], left: float) -> bool:
    """Numbers with no label before them are the names of columns."""
    filled = [phrase for phrase in line[1:] if phrase.text not in DASHES]
    is_labelled = not is_measure(line[0].text) or line[0].box.left < left + 2 * line[0].size
    is_labelled = is_labelled or 2 * _decimals(line) > len(filled)
    return is_labelled and sum(is_measure(phrase.text) for phrase in filled) >= max(1, len(filled) / 2)


def _with_ruled_off_names(depth: int, lines: list[list[Phrase]], bands: list[int], first_result: int | None) -> int:
    """A rule can also divide the names of groups from the names of their columns."""
    if not first_result and depth + 1 < len(lines) and bands.count(bands[depth]) == 1:
        return depth + (2 * max(map(len, lines[:depth])) <= len(lines[depth]))
    while first_result and depth < first_result and len(lines[depth]) > 1:
        line, results = lines[depth], lines[first_result]
        is_ruled_off = (
            bands[depth] != bands[first_result] and bands.count(bands[depth]) < 3 and first_result < depth + 4
        )
        is_unlabelled = line[0].box.left > results[0].box.right and max(map(len, lines[:depth])) < len(results) - 1
        if line[-1].box.right < results[-1].box.left - 2 * line[-1].size or not (is_ruled_off or is_unlabelled):
            break
        depth += 1
    return depth


@dataclass
class Header:
    """Is read from the bottom up, since the names of columns say what a name above them can span."""

    columns: list[Column]  # these grow to hold their names
    rules: list[Rect]
    uprights: list[Rect]
    stacks: list[list[Patch]] = field(default_factory=list)  # for each column, from the top down

    def read(self, lines: list[list[Phrase]]) -> None:
        self.stacks = [[] for _ in self.columns]
        for line in reversed(lines):
            parts = [part for phrase in line for part in self._parts(phrase)]
            claimed: set[int] = set()
            # Those whose span is ruled or certain go first, and leave the rest to the others.
            patches = {part: self._certain(part, parts) for part in parts}
            claimed.update(n for patch in patches.values() if patch for n in patch.columns)
            for part, certain in patches.items():
                patches[part] = patch = certain or self._centred(part, parts, claimed)
                claimed.update(patch.columns)
            for patch in filter(None, reversed(patches.values())):
                self._add(patch)

    def _parts(self, phrase: Phrase) -> list[Phrase]:
        is_above_names = all(self.stacks[n] for n in columns_under(phrase.box, self.columns))
        # Authors nudge long names, but words with only a space between them must be exactly in line.
        is_spaced = any(b.box.left - a.box.right > 0.3 * phrase.size for a, b in pairwise(phrase.words))
        parts = cut_at_gutters(phrase, self.columns, slack=0.4 * phrase.size if is_spaced else 2 * FLUSH)
        are_aligned = all(self._column_of(part).misalignment(part.box) < FLUSH for part in parts)
        are_apart = all(after.box.left - before.box.right > 0.35 * phrase.size for before, after in pairwise(parts))
        return parts if not is_above_names or (are_aligned and are_apart) else [phrase]

    def _column_of(self, phrase: Phrase) -> Column:
        return self.columns[nearest_column(phrase.box, self.columns)]

    def _add(self, patch: Patch) -> None:
        if len(patch.columns) == 1 and len(columns_under(patch.box, self.columns)) < 2:
            self.columns[patch.columns[0]] = self.columns[patch.columns[0]].widened(patch.box)
        lower = next(iter(self.stacks[patch.columns[0]]), None)
        if lower and lower.columns == patch.columns and not self._rules_under(patch.box):
            lower.lines[:0] = patch.lines
        else:
            for column in patch.columns:
                self.stacks[column].insert(0, patch)

    def _rules_under(self, box: Rect) -> list[Rect]:
        """But for one that only underlines the words."""
        near = (rule for rule in self.rules if -1 < rule.mid_y - box.bottom < box.height)
        return [rule for rule in near if rule.left < box.mid_x < rule.right and rule.width > box.width + 1.5]

    def _certain(self, phrase: Phrase, line: list[Phrase]) -> Patch | None:
        box, columns = phrase.box, self.columns
        others = [other.box for other in line if other is not phrase]
        touched = columns_under(box, columns)
        own = nearest_column(box, columns)
        is_lowest = not any(self._is_named(n, box) for n in touched or [own])
        for rule in self._rules_under(box):
            ruled = [n for n, column in enumerate(columns) if rule.left < (column.left + column.right) / 2 < rule.right]
            if 0 < len(ruled) < len(columns) and not any(rule.left < other.mid_x < rule.right for other in others):
                return Patch([phrase], range(ruled[0], ruled[-1] + 1))
        if len(touched) < 2 and (phrase.words[0].sideways or self._wraps(phrase, own)):
            return Patch([phrase], range(own, own + 1))
        if is_lowest:
            return self._lowest(phrase, others)
        return None

    def _is_named(self, column: int, above: Rect) -> bool:
        """Whether the column has a name below the box. One that is half a line down belongs to both lines."""
        return bool(self.stacks[column]) and self.stacks[column][0].box.top > above.mid_y + 0.3 * above.height

    def _wraps(self, phrase: Phrase, column: int) -> bool:
        """The lines of one cell are drawn one after the other, with no other cell of the lower line before them."""
        if not self.stacks[column] or len(self.stacks[column][0].columns) > 1:
            return False
        lower = self.stacks[column][0].lines[0]
        return lower.order == phrase.words[-1].order + 1 and self.columns[column].misalignment(phrase.box) < FLUSH

    def _lowest(self, phrase: Phrase, others: list[Rect]) -> Patch:
        box, columns = phrase.box, self.columns
        own = nearest_column(box, columns)
        taken = {nearest_column(other, columns) for other in others} | {n for n, s in enumerate(self.stacks) if s}
        touched = [n for n in columns_under(box, columns) if n not in taken]
        if len(touched) < 2 and columns[own].misalignment(box) < 2 * FLUSH:
            return Patch([phrase], range(own, own + 1))
        free = set(range(len(columns))) - taken
        runs = [run for run in runs_around(box, columns, free) if len(run) > 1 and set(run) <= free]
        best = min(runs, key=lambda run: off_centre(box, run, columns), default=None)
        if best and off_centre(box, best, columns) < min(box.height, off_centre(box, range(own, own + 1), columns)):
            return Patch([phrase], best)
        return Patch([phrase], range(touched[0], touched[-1] + 1) if len(touched) > 1 else range(own, own + 1))

    def _centred(self, phrase: Phrase, line: list[Phrase], claimed: set[int]) -> Patch:
        box, columns = phrase.box, self.columns
        others = [other.box for other in line if other is not phrase]
        own, touched = nearest_column(box, columns), columns_under(box, columns)
        taken = claimed | {n for other in others for n in columns_under(other, columns)}
        free = [n for n in range(1, len(columns)) if self._is_named(n, box) and n not in taken]
        walled = self._between_uprights(box)
        runs = [run for run in runs_around(box, columns, set(free) & set(walled)) if self._is_whole(run)]
        for group in self._repeating_groups():
            left, right = columns[group[0]].left - box.height, columns[group[-1]].right + box.height
            if left < box.mid_x < right and not any(left < other.mid_x < right for other in others):
                wider = [run for run in runs if len(run) > len(group) and off_centre(box, run, columns) < FLUSH]
                is_loose = off_centre(box, group, columns) > FLUSH
                is_shared = wider and (is_loose or len(line) < len(self._repeating_groups()))
                return Patch([phrase], wider[0] if is_shared else group)
        exact = [run for run in runs if off_centre(box, run, columns) < FLUSH]
        is_own = len(touched) < 2 and columns[own].misalignment(box) < FLUSH
        if is_own and (len(line) > len(columns) / 2 or own == 0 or not exact):
            return Patch([phrase], range(own, own + 1))
        near = [run for run in runs if off_centre(box, run, columns) < 0.9 * box.height]
        if walled in runs and len(walled) < len(columns) - 1 and off_centre(box, walled, columns) < 2 * box.height:
            return Patch([phrase], walled)
        if found := near or exact:
            return Patch([phrase], found[0] if not exact or len(exact[0]) == 1 else exact[0])
        if len(touched) > 1 and abs(box.left - columns[touched[0]].left) < FLUSH:
            return Patch([phrase], range(touched[0], touched[-1] + 1))
        closest = min(runs, key=lambda run: off_centre(box, run, columns), default=range(own, own + 1))
        return Patch([phrase], closest, is_adrift=True)

    def _between_uprights(self, box: Rect) -> range:
        walls = [rule.mid_x for rule in self.uprights if rule.top < box.mid_y < rule.bottom]
        left = max((wall for wall in walls if wall < box.mid_x), default=self.columns[0].left - 1)
        right = min((wall for wall in walls if wall > box.mid_x), default=self.columns[-1].right + 1)
        inside = [n for n, column in enumerate(self.columns) if left < (column.left + column.right) / 2 < right]
        return range(inside[0], inside[-1] + 1) if inside else range(0)

    def _is_whole(self, run: range) -> bool:
        """A header covers all of a lower one or none of it, and the columns under it have different names."""
        lower = [self.stacks[n][0].columns for n in run if self.stacks[n]]
        names = list({tuple(self.stacks[n]): self._name(n) for n in run}.values())
        return all(span[0] in run and span[-1] in run for span in lower) and len(set(names)) == len(names)

    def _name(self, column: int) -> str:
        return " ".join(patch.text for patch in self.stacks[column])

    def _repeating_groups(self) -> list[range]:
        """Runs of columns with the same names, such as the same two metrics for each of several data sets."""
        names = [self._name(n) for n in range(len(self.columns))]
        for start, name in enumerate(names):
            if name and name in names[start + 2 :]:
                size = names.index(name, start + 1) - start
                pattern = names[start : start + size]
                firsts = [first for first in range(len(names)) if names[first : first + size] == pattern]
                if size > 1 and len(firsts) > 1:
                    return [range(first, first + size) for first in firsts]
        return []
