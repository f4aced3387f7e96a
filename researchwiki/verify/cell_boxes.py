"""Narrows the box of a cited table row to the cells whose numbers were used."""

from collections.abc import Iterable
from decimal import Decimal

from researchwiki.domain.document import Document
from researchwiki.domain.placement import Piece, first_column
from researchwiki.domain.record import Claim, Evidence, Result
from researchwiki.text.numbers import find_numbers


class CellBoxes:
    """Evidence keeps the box of its row wherever the cell can't be told."""

    def __init__(self, document: Document) -> None:
        self._letters = {block.id: block.part.columns for block in document.blocks if block.part and block.part.columns}
        tables = {block.id: block.table for block in document.blocks if block.table}
        self._tables = {name: table for name, table in tables.items() if table.cells or name in self._letters}

    def of_claim(self, claim: Claim) -> Claim:
        said = set(_amounts(claim.text))
        if claim.stands_in or any(claim.text == item.quote for item in claim.evidence):
            return claim
        return claim.replace(evidence=tuple(self._boxed(item, self._holding(item, said)) for item in claim.evidence))

    def of_result(self, result: Result) -> Result:
        """The first row that prints the value has its cell. The baseline's can be in any row."""
        value, baseline = (set(_amounts(text)[:1]) for text in (result.value, result.baseline_value))
        evidence = []
        for item in result.evidence:
            own = self._holding(item, value)
            own = [result.column] if result.column is not None and result.column in own else own
            evidence.append(self._boxed(item, own or self._holding(item, baseline)))
            value = set() if own else value
        return result.replace(evidence=tuple(evidence))

    def _holding(self, evidence: Evidence, amounts: set[Decimal]) -> list[int]:
        """The columns after the label that print one of the amounts."""
        table = self._tables.get(evidence.block)
        cells = table.rows[table.row_at(evidence.start)] if table else ()
        return [n for n, cell in enumerate(cells) if n and amounts.intersection(_amounts(cell))]

    def _boxed(self, evidence: Evidence, columns: Iterable[int]) -> Evidence:
        if evidence.part and (letters := self._letters.get(evidence.block)):
            return evidence.replace(part=evidence.part.replace(columns=tuple(letters[column] for column in columns)))
        table = self._tables.get(evidence.block)
        cells = (table.cell(table.row_at(evidence.start), column) for column in columns) if table else ()
        pieces = tuple(dict.fromkeys(Piece(cell.page, cell.box) for cell in cells if cell.page and cell.box))
        if not pieces:
            return evidence
        page, box = first_column(pieces)
        return evidence.replace(page=page, box=box, pieces=pieces)


def _amounts(text: str) -> list[Decimal]:
    return [abs(number.value) for number in find_numbers(text) if not number.pointer and not number.spelled]
