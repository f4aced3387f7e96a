"""Finds a table's columns, and the columns that each header stands over."""

from collections import Counter
from typing import NamedTuple

from researchwiki.parse.pdf.geometry import Rect
from researchwiki.parse.pdf.table_cells import Phrase, is_measure


class Column(NamedTuple):
    left: float
    right: float


def find_columns(rows: list[list[Phrase]], header: list[Phrase]) -> list[Column]:
    """The fullest rows lay the columns out, and the others widen them or add to them."""
    columns: list[Column] = []
    full = sorted((row for row in rows if len(row) > 1), key=len, reverse=True)
    if full and len(header) > len(full[0]):
        full.insert(0, header)
    for phrase in (phrase for row in full for phrase in row):
        box = phrase.box
        touched = columns_under(box, columns)
        if not touched:
            columns = sorted([*columns, Column(box.left, box.right)])
        elif len(touched) == 1:
            old = columns[touched[0]]
            columns[touched[0]] = Column(min(old.left, box.left), max(old.right, box.right))
    # A label that is centred beside several rows can be alone on its line.
    labels = [row[0] for row in rows if len(row) == 1 and columns and row[0].box.right < columns[0].left]
    for phrase in (*labels, *header):
        box = phrase.box
        is_over_gutter = columns and columns[0].left < box.mid_x < columns[-1].right and len(header) <= len(columns)
        if not columns_under(box, columns) and not is_over_gutter:
            columns = sorted([*columns, Column(box.left, box.right)])
    return _without_false_gutters(columns, rows)


def columns_under(box: Rect, columns: list[Column]) -> list[int]:
    return [n for n, column in enumerate(columns) if min(column.right, box.right) > max(column.left, box.left)]


def nearest_column(box: Rect, columns: list[Column]) -> int:
    return max(range(len(columns)), key=lambda n: min(columns[n].right, box.right) - max(columns[n].left, box.left))


def cells_of(row: list[Phrase], columns: list[Column]) -> list[str]:
    cells = [""] * len(columns)
    for phrase in row:
        for number, part in _parts(phrase, columns, alone=len(row) == 1):
            cells[number] = f"{cells[number]} {part.text}".strip()
    return cells


def header_cells(rows: list[list[Phrase]], columns: list[Column], rules: list[Rect]) -> list[list[str]]:
    """For each header row, the text over each column. A header that spans columns is repeated for each."""
    lower = [""] * len(columns)
    lines: list[list[str]] = []
    for row in reversed(rows):
        cells = [""] * len(columns)
        if any(lower):
            for number, phrase in enumerate(row):
                for column in _spanned(row, number, columns, rules, lower, cells):
                    cells[column] = f"{cells[column]} {phrase.text}".strip()
        else:
            cells = _lowest_header(row, columns)
        lower = [f"{cell} {below}".strip() for cell, below in zip(cells, lower, strict=True)]
        lines.insert(0, cells)
    return lines


def _lowest_header(row: list[Phrase], columns: list[Column]) -> list[str]:
    cells = [""] * len(columns)
    for phrase in row:
        parts = _parts(phrase, columns, alone=False)
        spanned = columns_under(phrase.box, columns)
        words = [Phrase([word]) for word in phrase.words]
        names_each = len(words) == len(spanned) and len(row) + len(words) >= len(columns) - 1
        if names_each and all(_is_aligned(w.box, columns[n]) for w, n in zip(words, spanned, strict=True)):
            parts = list(zip(spanned, words, strict=True))
        elif len(parts) == 1 and len(spanned) > 1:
            others = {nearest_column(other.box, columns) for other in row if other is not phrase}
            parts = [(number, phrase) for number in spanned if number not in others] or parts
        for number, part in parts:
            cells[number] = f"{cells[number]} {part.text}".strip()
    return cells


def _is_aligned(box: Rect, column: Column) -> bool:
    left, right = box.left - column.left, box.right - column.right
    return min(abs(left), abs(right), abs(left + right) / 2) < 1.5


def _parts(phrase: Phrase, columns: list[Column], *, alone: bool) -> list[tuple[int, Phrase]]:
    """A phrase in its column, or cut up where it is really the cells of narrow columns."""
    spanned = columns_under(phrase.box, columns)
    if len(spanned) < 2:
        return [(nearest_column(phrase.box, columns), phrase)]
    parts: list[tuple[int, Phrase]] = []
    for word in phrase.words:
        number = nearest_column(word.box, columns)
        if parts and parts[-1][0] == number:
            parts[-1][1].words.append(word)
            continue
        is_plain_space = parts and word.box.left - parts[-1][1].box.right < 0.36 * word.size
        is_flush = abs(word.box.left - columns[number].left) < 0.3
        if parts and not is_flush and (alone or (is_plain_space and not is_measure(word.text))):
            return [(spanned[0], phrase)]
        parts.append((number, Phrase([word])))
    return parts


def _spanned(
    row: list[Phrase], number: int, columns: list[Column], rules: list[Rect], lower: list[str], claimed: list[str]
) -> list[int]:
    box = row[number].box
    others = [phrase.box for phrase in row if phrase is not row[number]]
    for rule in rules:
        is_underline = -1 < rule.mid_y - box.bottom < box.height and rule.left < box.mid_x < rule.right
        if is_underline and not any(rule.left < other.mid_x < rule.right for other in others):
            ruled = [n for n, column in enumerate(columns) if rule.left < (column.left + column.right) / 2 < rule.right]
            if 0 < len(ruled) < len(columns):
                return ruled
    for group in _repeating_groups(lower):
        left, right = columns[group[0]].left - box.height, columns[group[-1]].right + box.height
        if left < box.mid_x < right and not any(left < other.mid_x < right for other in others):
            return group
    touched = columns_under(box, columns)
    if len(touched) == 1 and (len(row) > len(columns) / 2 or not lower[touched[0]]):
        return touched
    taken = {n for other in others for n in columns_under(other, columns)} - set(touched)
    free = [bool(lower[n]) and not claimed[n] and n not in taken for n in range(len(columns))]
    free[0] = free[0] and 0 in touched
    return _centred_range(box, columns, free, lower, touched) or touched or [nearest_column(box, columns)]


def _centred_range(
    box: Rect, columns: list[Column], free: list[bool], lower: list[str], touched: list[int]
) -> list[int]:
    """The widest run of free columns with different names over whose middle the header stands."""
    best: list[int] = []
    for first in range(len(columns)):
        for last in range(first, len(columns)):
            if not free[last] or lower[last] in lower[first:last]:
                break
            run = list(range(first, last + 1))
            is_centred = abs((columns[first].left + columns[last].right) / 2 - box.mid_x) < 0.9 * box.height
            if is_centred and len(run) > len(best) and set(touched) <= set(run):
                best = run
    return best


def _repeating_groups(names: list[str]) -> list[list[int]]:
    """Runs of columns with the same names, such as the same two metrics for each of several data sets."""
    for start, name in enumerate(names):
        if name and name in names[start + 2 :]:
            size = names.index(name, start + 1) - start
            pattern = names[start : start + size]
            firsts = [first for first in range(len(names)) if names[first : first + size] == pattern]
            if size > 1 and len(firsts) > 1:
                return [list(range(first, first + size)) for first in firsts]
    return []


def _without_false_gutters(columns: list[Column], rows: list[list[Phrase]]) -> list[Column]:
    """Joins two columns when more rows run across their gutter than have a cell on each side of it."""
    crossing: Counter[int] = Counter()
    respecting: Counter[int] = Counter()
    for row in rows:
        covered = [columns_under(phrase.box, columns) for phrase in row]
        respected = {run[-1] for run in covered if run} & {run[0] - 1 for run in covered if run}
        respecting.update(respected)
        for phrase, run in zip(row, covered, strict=True):
            if len(_parts(phrase, columns, alone=False)) == 1 and (len(row) > 1 or run[:1] != [0]):
                crossing.update(run[:-1])
    joined = columns[:1]
    for gutter, column in enumerate(columns[1:]):
        is_offset = not respecting[gutter] and column.left - joined[-1].right < 4
        if crossing[gutter] > respecting[gutter] or is_offset:
            joined[-1] = Column(joined[-1].left, column.right)
        else:
            joined.append(column)
    return joined
