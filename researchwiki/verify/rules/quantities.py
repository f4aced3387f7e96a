"""Every number of a statement must be in the evidence, or follow from two that are."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise, permutations

from researchwiki.text.numbers import Number, find_numbers
from researchwiki.verify.rules.case import Case
from researchwiki.verify.rules.clauses import word_at
from researchwiki.verify.rules.lexicon import DIRECTIONS, MEASURING, stems
from researchwiki.verify.rules.measures import family, measures
from researchwiki.verify.rules.word_tokens import Token, Tokens
from researchwiki.verify.verdict import RuleFinding

_COMPARATIVES = ("faster", "slower", "cheaper", "larger", "smaller", "longer", "shorter")
_RATIOS = stems("speed speedup ratio factor relative")
_DIFFERENCE_WORDS = stems("by gap difference margin lead delta Δ")


def check_quantities(case: Case) -> Iterator[RuleFinding]:
    numbers = {place: token.number for place, token in enumerate(case.statement) if token.number}
    quoted = {place: number for place, number in numbers.items() if _is_quoted(number, case)}
    for place, number in numbers.items():
        if place not in quoted and not _is_derived(place, number, quoted, case):
            yield RuleFinding("number", f"{number.text} is not in the evidence")
    printed = [token.number for token in (*case.prose, *case.tabular) if token.number]
    for name in dict.fromkeys(map(family, quoted.values())):
        for first, second in pairwise(measures(case.statement, name)):
            is_twice = first.number.value == second.number.value and (
                second.is_baseline or name not in ("count", "size")
            )
            if is_twice and sum(map(first.number.agrees_with, printed)) == 1:
                yield RuleFinding("number", f"it gives {first.number.text} twice, and the evidence gives it once")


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
        if said.unit == "points":
            return quoted.signed or _is_change(tokens, place)
        return said.unit == "%" and family(quoted) == "score" and not _counts(tokens, place)
    return said.agrees_with(quoted)


def _falls(token: Token) -> bool:
    return token.key in DIRECTIONS and DIRECTIONS[token.key].sign < 0


def _is_change(tokens: Tokens, place: int) -> bool:
    beside = tokens[max(0, place - 3) : place + 3]
    return any(
        token.key in MEASURING or token.lower in _COMPARATIVES or token.key in _DIFFERENCE_WORDS for token in beside
    )


def _counts(tokens: Tokens, place: int) -> bool:
    return any(token.is_content for token in tokens[place + 1 : place + 2])


def _is_quoted(number: Number, case: Case) -> bool:
    if any(supports(number, case.prose, place) for place in range(len(case.prose))):
        return True
    if number.value == 1 and not number.unit and any(token.lower in ("one", "single") for token in case.prose):
        return True
    shown = [token.number for token in case.tabular if token.number and (number.pointer or token.is_content)]
    shows_changes = bool(case.evidence_keys & (MEASURING | _DIFFERENCE_WORDS)) and len(case.rows) == 1
    if number.text.startswith("+") and not shows_changes:
        shown = [other for other in shown if other.signed]
    return any(number.agrees_with(other) and (other.unit or _table_has_unit(number.unit, case)) for other in shown)


def _table_has_unit(unit: str, case: Case) -> bool:
    """A table gives its unit once, in a header or the caption. Signs are often left out."""
    if unit in ("", "%", "points", "$", "€") or (unit == "times" and case.evidence_keys & _RATIOS):
        return True
    return any(number.unit == unit for token in case.tabular for number in find_numbers(f"1 {token.text}"))


def _is_derived(place: int, number: Number, quoted: dict[int, Number], case: Case) -> bool:
    """Whether a number is put as a difference or a ratio, and is that of two numbers which belong together."""
    is_change = _is_change(case.statement, place)
    if number.pointer or not (number.signed or number.unit in ("points", "times") or is_change):
        return False
    if word_at(case.statement, place - 1) in ("to", "from", "vs"):
        return False
    if stated := list(_stated_pairs(quoted, case)):
        return any(_is_difference(number, new, old) or _is_ratio(number, new, old) for new, old in stated)
    # A rounded ratio of two numbers that the statement does not give would match too much by chance.
    return any(_is_difference(number, new, old) for new, old in _quoted_pairs(case))


def _stated_pairs(quoted: dict[int, Number], case: Case) -> Iterator[tuple[Number, Number]]:
    """A new and an old value, both given by the statement."""
    for name in {family(number) for number in quoted.values()}:
        stated = [measure for measure in measures(case.statement, name) if measure.place in quoted]
        for new, old in permutations(stated, 2):
            belong_together = (
                old.is_baseline or old.place in new.partners or (name == "score" and new.place < old.place)
            )
            if belong_together and not new.is_baseline and new.number.unit in ("", old.number.unit):
                yield new.number, old.number


def _quoted_pairs(case: Case) -> Iterator[tuple[Number, Number]]:
    """A new and an old value that a sentence compares, or that share a column which the statement names."""
    scores = measures(case.prose, "score")
    for earlier, later in pairwise(scores):
        if earlier.is_baseline or later.is_baseline or len(scores) == 2:
            yield (later.number, earlier.number) if earlier.is_baseline else (earlier.number, later.number)
    for first, second in permutations(case.rows, 2):
        for header, new_cell, old_cell in zip(first.header, first.cells, second.cells, strict=False):
            is_named = any(token.key in case.statement_keys for token in header if token.is_content)
            if is_named and new_cell and old_cell and new_cell[0].number and old_cell[0].number:
                yield new_cell[0].number, old_cell[0].number


def _is_difference(number: Number, new: Number, old: Number) -> bool:
    difference = new.value - old.value if number.signed else abs(new.value - old.value)
    if number.unit in ("points", "%") and not new.unit:
        are_fractions = max(new.value, old.value) <= 1
        return number.value == difference or (are_fractions and number.value == difference * 100)
    return number.unit in ("", new.unit, "points" if new.unit == "%" else "") and number.value == difference


def _is_ratio(number: Number, new: Number, old: Number) -> bool:
    """`3x` or `25% fewer`, right to the last digit given."""
    if not (new.value and old.value):
        return False
    change = (new.value / old.value - 1) * 100
    ratios = {"times": [new.value / old.value, old.value / new.value], "%": [change if number.signed else abs(change)]}
    half_step = Decimal("0.5").scaleb(int(number.value.as_tuple().exponent))
    return any(abs(ratio - number.value) <= half_step for ratio in ratios.get(number.unit, ()))
