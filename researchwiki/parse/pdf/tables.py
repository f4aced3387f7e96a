"""Turns the words in a table's area into a header and rows."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby

from researchwiki.domain.document import Table
from researchwiki.parse.pdf.geometry import Rect, around
from researchwiki.parse.pdf.spelling import Speller
from researchwiki.parse.pdf.table_cells import Phrase, is_measure
from researchwiki.parse.pdf.table_columns import cells_of, columns_under, find_columns, header_cells

_MOST_HEADER_LINES = 5
_MOST_COLUMNS = 60
_LONGEST_HEADER = 160  # characters; more is the text of an example


@dataclass(eq=False)
class _Row:
    cells: list[str]
    box: Rect  # of its last printed line
    band: int  # how many rules are above it
    is_title: bool = False  # names the group of rows under it
    joined: list[Rect] = field(default_factory=list)  # the boxes of its other lines

    @property
    def has_measures(self) -> bool:
        return any(map(is_measure, self.cells[1:]))


def build_table(
    lines: list[list[Phrase]], rules: list[Rect], speller: Speller
) -> tuple[Table, tuple[Rect, ...]] | None:
    """The table, and the boxes of its header and rows. None when the lines form no grid."""
    if len(lines) < 2 or max(map(len, lines)) > _MOST_COLUMNS:
        return None
    boxes = [around(phrase.box for phrase in line) for line in lines]
    width = around(boxes).width
    dividers = [rule for rule in rules if rule.width > 0.7 * width]
    bands = [sum(rule.mid_y < box.mid_y for rule in dividers) for box in boxes]
    depth = _header_depth(lines, bands)
    columns = find_columns(lines[depth:], lines[depth - 1] if depth else [])
    has_ruled_header = len(lines[0]) > 1 and bands[0] != bands[1]
    if len(columns) < 2 or (sum(len(line) > 1 for line in lines) < 2 and not has_ruled_header):
        return None

    stacked = header_cells(lines[:depth], columns, rules)
    header = [speller.join(cells[column] for cells in stacked) for column in range(len(columns))]
    if max(map(len, header)) > _LONGEST_HEADER:
        return None
    rows = []
    for line, box, band in zip(lines[depth:], boxes[depth:], bands[depth:], strict=True):
        is_alone = bands.count(band) == 1
        if len(line) == 1 and len(columns) > 2 and (is_alone or len(columns_under(box, columns)) > 1):
            rows.append(_Row([line[0].text] + [""] * (len(columns) - 1), box, band, is_title=True))
        else:
            rows.append(_Row(cells_of(line, columns), box, band))
    rows = _join_wrapped(rows, speller)
    _repeat_labels(rows)
    _name_groups(rows)
    table = Table(header=tuple(header), rows=tuple(tuple(row.cells) for row in rows))
    return table, (around(boxes[:depth] or boxes[:1]), *(around([row.box, *row.joined]) for row in rows))


def _header_depth(lines: list[list[Phrase]], bands: list[int]) -> int:
    """How many printed lines the header has."""
    measured = [sum(is_measure(phrase.text) for phrase in line[1:]) >= max(1, (len(line) - 1) / 2) for line in lines]
    first_measured = measured.index(True, 1) if any(measured[1:]) else None
    if all(measured[:2]) and bands[0] == bands[1] and all(re.search(r"\d\.\d", line[-1].text) for line in lines[:2]):
        return 0
    ruled = [n for n in range(1, min(len(lines), _MOST_HEADER_LINES + 1)) if bands[n] != bands[n - 1]]
    # Where only groups of rows are ruled off, the first rule comes after some results.
    has_results = ruled and any(
        len(line) >= len(lines[0]) and sum(bool(re.fullmatch(r"\d+\.\d+", phrase.text)) for phrase in line) > 1
        for line in lines[1 : ruled[0]]
    )
    if ruled and not has_results and sum(measured[: ruled[0]]) < 2:
        depth = ruled[0]
        # A rule can also divide the names of groups from the names of their columns.
        is_coarse = max(map(len, lines[:depth])) < len(lines[depth]) - (len(lines[depth]) > 3)
        if len(ruled) > 1 and is_coarse and first_measured and first_measured >= ruled[1]:
            return ruled[1]
        return depth
    if first_measured is None or first_measured > _MOST_HEADER_LINES:
        return 1
    depth = first_measured
    while depth > 1 and len(lines[depth - 1]) == 1:
        depth -= 1
    return depth


def _join_wrapped(rows: list[_Row], speller: Speller) -> list[_Row]:
    """Makes one row of the printed lines that a cell's text wraps over."""
    bands = [list(band) for _, band in groupby(rows, key=lambda row: row.band)]
    joined: list[_Row] = []
    for band in bands:
        is_one_row = len(bands) > 2 and _is_one_row(band)
        joined.append(band[0])
        for row in band[1:]:
            above = joined[-1]
            if is_one_row or _continues(above, row):
                above.cells = [speller.join(pair) for pair in zip(above.cells, row.cells, strict=True)]
                above.joined += [above.box, row.box]
                above.is_title = above.is_title and row.is_title
                if sum(map(bool, row.cells)) > 1 or not above.has_measures:
                    above.box = row.box
            else:
                joined.append(row)
    return joined


def _is_one_row(band: list[_Row]) -> bool:
    """Whether the lines between two rules are all one row."""
    measured = sum(row.has_measures for row in band)
    full = sum(all(row.cells) for row in band)
    return measured <= 1 and (full <= 1 or len(band) == 2) and not (measured and band[0].is_title)


def _continues(above: _Row, row: _Row) -> bool:
    if above.is_title or row.is_title:
        return above.is_title and row.is_title
    clashes = [(upper, lower) for upper, lower in zip(above.cells, row.cells, strict=True) if upper and lower]
    if row.box.mid_y - above.box.mid_y < 0.8 * row.box.height:
        # A cell that is centred beside a taller one is half a line out.
        return not any(is_measure(upper) and is_measure(lower) for upper, lower in clashes)
    if row.box.top - above.box.bottom > 0.6 * row.box.height:
        return False
    if row.has_measures:
        return all(cell[0] in "(±[" for cell in row.cells if cell)
    if above.has_measures and row.cells[0] and not any(row.cells[1:]):
        return row.cells[0][0].islower() or row.cells[0][0] == "(" or above.cells[0].endswith("-")
    has_gaps = len(clashes) < sum(map(bool, above.cells))
    runs_on = any(lower[0].islower() or lower[0] == "(" or upper[-1] in ",-" for upper, lower in clashes)
    return has_gaps and (runs_on or (not row.cells[0] and len(clashes) == 1))


def _repeat_labels(rows: list[_Row]) -> None:
    """Gives a label that is printed once, beside several rows, to each of them."""
    for _, group in groupby(rows, key=lambda row: (row.band, row.is_title)):
        band = list(group)
        for column in range(min(2, len(band[0].cells) - 2)):
            labelled = [n for n, row in enumerate(band) if row.cells[column]]
            # Each row must have a label of its own further right, or a gap may just be a gap.
            has_own_labels = all(any(row.cells[column + 1 : 3]) for row in band)
            if not labelled or len(labelled) > 0.6 * len(band) or not has_own_labels:
                break
            for first, end, source in _label_reaches(labelled, len(band)):
                for row in band[first:end]:
                    row.cells[column] = band[source].cells[column]


def _label_reaches(labelled: list[int], count: int) -> list[tuple[int, int, int]]:
    """For each label, the first row that it names, the row after its last, and its own row."""
    if labelled[0] == 0 or len(labelled) == 1:
        return list(zip([0, *labelled[1:]], [*labelled[1:], count], labelled, strict=True))
    size, left_over = divmod(count, len(labelled))
    if left_over or any(own // size != n for n, own in enumerate(labelled)):
        return []  # centred labels over groups of unknown sizes: a gap is better than a wrong name
    return [(n * size, (n + 1) * size, own) for n, own in enumerate(labelled)]


def _name_groups(rows: list[_Row]) -> None:
    """Adds the group's title to row labels that recur in several groups, so that a row can be cited alone."""
    titles: dict[_Row, str] = {}
    title = ""
    for row in rows:
        if row.cells[0] and not any(row.cells[1:]):
            title = row.cells[0]
        elif title and row.cells[0] and len(title) < 60:
            titles[row] = title
    groups = Counter(label for label, _ in {(row.cells[0], title) for row, title in titles.items()})
    for row, title in titles.items():
        if groups[row.cells[0]] > 1:
            row.cells[0] = f"{row.cells[0]} ({title})"
