"""Every number of a statement must be in the evidence, or follow from two that are."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import permutations

from researchwiki.text.numbers import Number
from researchwiki.verify.case import Case
from researchwiki.verify.clauses import word_at
from researchwiki.verify.lexicon import DIRECTIONS, stems
from researchwiki.verify.measures import family, measures
from researchwiki.verify.tokens import Token, Tokens
from researchwiki.verify.verdict import Finding

_DIFFERENCE_WORDS = stems("by gap difference margin lead")


def check_quantities(case: Case) -> Iterator[Finding]:
    numbers = {place: token.number for place, token in enumerate(case.statement) if token.number}
    quoted = {place: number for place, number in numbers.items() if _is_quoted(number, case)}
    for place, number in numbers.items():
        if place not in quoted and not _is_derived(place, number, quoted, case):
            yield Finding("number", f"{number.text} is not in the evidence")


def supports(said: Number, tokens: Tokens, place: int) -> bool:
    """Whether the token at a place in a sentence is the number that a statement gives."""
    quoted = tokens[place].number
    if quoted is None or (quoted.pointer and not said.pointer):
        return False
    if {said.unit, quoted.unit} == {"%", "points"}:
        return said.value == quoted.value and any(token.lower == "absolute" for token in tokens)
    if said.signed and not quoted.signed and said.value == -quoted.value:  # `falls by 3%` as `-3%`
        return said.unit == quoted.unit and any(_falls(token) for token in tokens)
    if said.unit and not quoted.unit and said.value == quoted.value:
        return said.unit == "points" or (said.unit == "%" and family(quoted) == "score" and not _counts(tokens, place))
    return said.agrees_with(quoted)


def _falls(token: Token) -> bool:
    return token.key in DIRECTIONS and DIRECTIONS[token.key].sign < 0


def _counts(tokens: Tokens, place: int) -> bool:
    return any(token.is_content for token in tokens[place + 1 : place + 2])


def _is_quoted(number: Number, case: Case) -> bool:
    if any(supports(number, case.prose, place) for place in range(len(case.prose))):
        return True
    if number.value == 1 and not number.unit and any(token.lower in ("one", "single") for token in case.prose):
        return True
    # A table gives its unit once, in a header or the caption, or leaves it out.
    shown = (token.number for token in (*case.tabular, *case.sections) if token.number)
    return any(number.agrees_with(other) and (number.pointer or not other.pointer) for other in shown)


def _is_derived(place: int, number: Number, quoted: dict[int, Number], case: Case) -> bool:
    """Whether a number is put as a difference or a ratio, and is that of two numbers which belong together."""
    beside = case.statement[max(0, place - 3) : place + 3]
    is_change = any(token.key in DIRECTIONS or token.key in _DIFFERENCE_WORDS for token in beside)
    if number.pointer or not (number.signed or number.unit in ("points", "times") or is_change):
        return False
    if word_at(case.statement, place - 1) in ("to", "from", "vs"):
        return False
    return any(_follows(number, new, old) for new, old in _operands(quoted, case))


def _operands(quoted: dict[int, Number], case: Case) -> Iterator[tuple[Number, Number]]:
    """Pairs of a new and an old value: the statement's own if it gives both, else those of the evidence."""
    has_pair = False
    for name in {family(number) for number in quoted.values()}:
        stated = [measure for measure in measures(case.statement, name) if measure.place in quoted]
        has_pair = has_pair or (len(stated) > 1 and name == "score")
        for new, old in permutations(stated, 2):
            if old.is_baseline or not new.is_baseline:
                yield new.number, old.number
    if has_pair:
        return
    in_prose = [token.number for token in case.prose if token.number and token.is_content]
    yield from ((new, old) for new, old in permutations(in_prose[:12], 2) if family(new) == family(old))
    for first, second in permutations(case.rows, 2):
        for header, new_cell, old_cell in zip(first.header, first.cells, second.cells, strict=False):
            is_named = any(token.key in case.statement_keys for token in header if token.is_content)
            if is_named and new_cell and old_cell and new_cell[0].number and old_cell[0].number:
                yield new_cell[0].number, old_cell[0].number


def _follows(number: Number, new: Number, old: Number) -> bool:
    if new.unit and old.unit and new.unit != old.unit:
        return False
    difference = new.value - old.value
    exact, rounded = [], []
    if number.unit in ("", "points", new.unit) or (number.unit == "%" and not new.unit):
        exact.append(difference)
    if number.unit in ("points", "%") and not new.unit and max(new.value, old.value) <= 1:
        exact.append(difference * 100)
    if number.unit == "%" and old.value:
        rounded.append(difference / old.value * 100)
    if number.unit == "times" and old.value and new.value:
        rounded += [new.value / old.value, old.value / new.value]
    half_step = Decimal("0.5").scaleb(int(number.value.as_tuple().exponent))
    if not number.signed:
        exact, rounded = [abs(value) for value in exact], [abs(value) for value in rounded]
    return number.value in exact or any(abs(value - number.value) <= half_step for value in rounded)
