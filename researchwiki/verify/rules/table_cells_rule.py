"""A number taken from a table must keep its row and its column."""

from collections.abc import Iterator
from dataclasses import dataclass

from researchwiki.text.numbers import Number
from researchwiki.verify.rules.case import Case, Row
from researchwiki.verify.rules.clauses import word_at
from researchwiki.verify.rules.lexicon import MEASURING, REPORTING
from researchwiki.verify.rules.measures import Measure, family, measures
from researchwiki.verify.rules.quantities import supports
from researchwiki.verify.rules.word_tokens import Token, Tokens, content_keys, keys
from researchwiki.verify.verdict import RuleFinding

_METRIC_ACRONYM = 3  # a header as short as `EM` or `Acc` may be put in other words


@dataclass(frozen=True)
class Cell:
    row: Row
    column: int
    numbers: tuple[Number, ...]
    row_label: Tokens

    @property
    def header(self) -> Tokens:
        return self.row.header[self.column]

    def holds(self, number: Number) -> bool:
        return any(map(number.agrees_with, self.numbers))


def value_cells(rows: tuple[Row, ...]) -> list[Cell]:
    """The cells that hold values. The others, and the first, name their row."""
    cells = []
    for row in rows:
        columns = [column for column, cell in enumerate(row.cells) if column and _is_value(cell)]
        label = [token for column, cell in enumerate(row.cells) if column not in columns for token in cell]
        # A model's size has a column of its own, and still tells one row from another.
        label += [token for n in columns for token in row.cells[n] if token.number and family(token.number) == "size"]
        for column in columns:
            cells.append(Cell(row, column, tuple(token.number for token in row.cells[column] if token.number), label))
    return cells


def _is_value(cell: Tokens) -> bool:
    place = next((place for place, token in enumerate(cell) if token.is_content), None)
    if place is None or (number := cell[place].number) is None:
        return False
    # `Zero-shot` and `8 layers` say what was run, and not what came out.
    return family(number) != "count" or not any(token.kind == "word" for token in cell[place + 1 : place + 2])


def check_tables(case: Case) -> Iterator[RuleFinding]:
    cells = value_cells(case.rows)
    labels = {token.key for row in case.rows for part in row.header for token in part if token.number}
    labels |= {token.key for cell in cells for token in cell.row_label if token.number}
    families = dict.fromkeys(family(token.number) for token in case.statement if token.number)
    given = [cell for cell in cells if any(token.number and cell.holds(token.number) for token in case.statement)]
    if given and (column := _idle_column(cells, given, case)):
        yield RuleFinding("subject", f'it names the column "{column.text}" and gives no value from it')
    for name in families if cells else ():
        for said in measures(case.statement, name):
            in_prose = any(supports(said.number, case.prose, place) for place in range(len(case.prose)))
            if in_prose or case.statement[said.place].key in labels:
                continue
            problems = [
                _problem(said, cell, cells, case) or _wrong_owner(said, cell, given, case)
                for cell in given
                if cell.holds(said.number)
            ]
            if problems and all(problems):
                yield RuleFinding("subject", problems[0])


def _idle_column(cells: list[Cell], given: list[Cell], case: Case) -> Token | None:
    """A name of the statement that the evidence has only above values which the statement does not give."""
    in_use = keys(case.prose).union(*(keys([*cell.header, *cell.row_label, *cell.row.caption]) for cell in given))
    headers = {token.key for cell in cells for token in cell.header if token.kind == "name"}
    idle = headers - in_use - case.own_keys
    return next((token for token in case.statement if token.kind == "name" and token.key in idle), None)


def _wrong_owner(said: Measure, cell: Cell, given: list[Cell], case: Case) -> str:
    """Where two rows are compared, the name beside a value says which row it is from."""
    compares_rows = any(other.row is not cell.row and other.column == cell.column for other in given)
    if not (compares_rows and said.owner):
        return ""
    if case.is_self(said.owner) and not any(said.owner.key in keys(other.row_label) for other in given):
        return ""  # the table has another name for the paper's own work
    is_named = any(token.kind == "name" for token in cell.row_label)
    if not is_named or keys([said.owner]) & keys(cell.row_label):
        return ""
    return f'{said.number.text} is in the row "{spelt(cell.row_label)}", not "{said.owner.text}"'


def _problem(said: Measure, cell: Cell, cells: list[Cell], case: Case) -> str:
    beside = content_keys(said.label)
    before = content_keys(case.statement[: said.place])
    for rival in cells:
        if rival.row is cell.row and prefers(rival.header, cell.header, beside, before, case.statement_keys):
            return f'{said.number.text} is in the column "{spelt(cell.header)}", not "{spelt(rival.header)}"'
        if rival.row is not cell.row and _is_other_row(said, cell, rival, case):
            return f'{said.number.text} is in the row "{spelt(cell.row_label)}", not "{spelt(rival.row_label)}"'
    shared = set.intersection(*(content_keys(other.header) for other in cells if other.row is cell.row))
    telling = [token for token in cell.header if token.is_content and token.key not in shared]
    has_name = any(token.kind == "name" and len(token.text) > _METRIC_ACRONYM for token in telling)
    if has_name and not keys(telling) & case.statement_keys:
        return f'{said.number.text} is in the column "{spelt(cell.header)}", which it does not name'
    if content_keys(cell.row_label) and not keys(cell.row_label) & content_keys(case.statement):
        is_own = any(map(case.is_self, cell.row_label))
        unknown = [token for token in said.label if token.key not in case.evidence_keys | REPORTING | MEASURING]
        is_opponent = word_at(case.statement, said.place - 1) == "vs" and bool(unknown)
        if not is_own and (any(map(case.is_self, said.label)) or len(unknown) > 1 or is_opponent):
            return f'{said.number.text} is in the row "{spelt(cell.row_label)}", which it does not name'
    return ""


def _is_other_row(said: Measure, cell: Cell, rival: Cell, case: Case) -> bool:
    beside = content_keys(said.label)
    if any(map(case.is_self, said.label)) and any(map(case.is_self, cell.row_label)):
        beside |= {token.key for token in cell.row_label if case.is_self(token)}
    # `71 with the planner` does not point to the row `w/o planner`.
    is_ablation = any(token.cue and token.cue.kind == "negation" for token in rival.row_label)
    if is_ablation and word_at(case.statement, said.place + 1) == "with":
        return False
    return prefers(rival.row_label, cell.row_label, beside)


def prefers(rival: Tokens, own: Tokens, *mentions: set[str]) -> bool:
    """Whether the words point to a rival label. The first set of words that tells the two apart decides."""
    own_keys, rival_keys = content_keys(own), content_keys(rival)
    for words in mentions:
        for_own, for_rival = len(words & (own_keys - rival_keys)), len(words & (rival_keys - own_keys))
        if for_own != for_rival:
            return for_rival > for_own
    # `GPT-J` is the row of that name, and not the row `GPT-J + CC`.
    return bool(rival_keys) and rival_keys < own_keys and rival_keys <= mentions[-1] and not for_own


def spelt(tokens: Tokens) -> str:
    return " ".join(token.text for token in tokens if token.is_content or token.kind == "stop")
