"""Finds the numbers in a statement that its evidence neither prints nor yields."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, permutations

from researchwiki.text.numbers import Number, find_numbers, possible_numbers
from researchwiki.text.words import LETTER, STOP_WORDS
from researchwiki.verify.name_check import COMPOUND, Wording

_SHARES = ("%", "points")
_MOST_COUNTED = 10
_MOST_PAIRED = 40  # numbers of one sentence or row
_WORD_AFTER_DIGIT = re.compile(rf"(?<=\d)(?={LETTER})")
_NAME_BEFORE = re.compile(r"\b[A-Z][a-z]+ of $")  # `Game of 24`
_DIGITS = re.compile(r"\d[\d,]*(?:\.\d+)?|\.\d+")
_SCALE_OF_A_COLUMN = re.compile(r"[(\[][KkMBT][)\]]|thousands?|[mb]illions?")  # `110` under "Params (M)"
_ITEM_BREAK = re.compile(r", (?:and |or )?|; |\| |/| and | or | vs\.? ")

Row = Sequence[str]


def unsupported_numbers(
    text: str, shown: Sequence[str], rows: Sequence[Row], paper: Wording, quotes: Wording
) -> Iterator[str]:
    """`shown` is each quote, header and caption, and `rows` the cells of each cited table row. All are folded."""
    forms = (form for part in shown for form in {part, _WORD_AFTER_DIGIT.sub(" ", part)})
    printed = [number for form in forms for number in possible_numbers(form)]
    said = [number for number in find_numbers(text) if not _is_no_amount(number, text, paper, quotes)]
    is_scaled = bool(rows) and any(map(_SCALE_OF_A_COLUMN.search, shown))
    quoted = [number for number in said if any(_agree(number, other, is_scaled=is_scaled) for other in printed)]
    for number in said:
        if not (
            number in quoted
            or _has_lost_its_exponent(number, text, shown)
            or _is_counted(number, text, shown, paper)
            or _is_derived(number, text, quoted, shown, rows)
        ):
            yield number.text


def _is_no_amount(number: Number, text: str, paper: Wording, quotes: Wording) -> bool:
    """Part of a name that the paper has, or the `one` of "one of them"."""
    if number.spelled:
        return number.value <= 1 and not number.unit
    around = [match for match in COMPOUND.finditer(text) if match.start() <= number.start < match.end()]
    if around and around[0].start() < number.start and not around[0][0][0].isdigit():
        return paper.has(text[around[0].start() : number.end])  # `LLaMA-13B`, `top-20`
    before = text[: number.start].removesuffix(" ").rpartition(" ")[2].lstrip("([\"'")
    if not number.unit and (phrase := _NAME_BEFORE.search(text, max(number.start - 40, 0), number.start)):
        return paper.has(phrase[0] + number.text, capitalised=True)
    if number.unit or number.signed or not COMPOUND.fullmatch(before) or before.lower() in STOP_WORDS:
        return False
    name = f"{before} {number.text}"  # `Llama 2`
    return quotes.has(name) or (not before.islower() and paper.has(name, capitalised=True))


def _agree(said: Number, printed: Number, *, is_scaled: bool) -> bool:
    """A sign, and `%` against points, are matters of wording. Another unit is another number."""
    if printed.pointer and not (
        said.pointer or (len(printed.text) == 4 and not said.unit)
    ):  # a citation's year is still a year
        return False
    if said.unit and printed.unit and said.unit != printed.unit and not {said.unit, printed.unit} <= set(_SHARES):
        return False
    ours, theirs = abs(said.value), abs(printed.value)
    if ours == theirs or any(
        _is_fraction(a) and 100 * abs(a.value) == abs(b.value) for a, b in permutations((said, printed))
    ):
        return True
    return _bare(printed) == ours or (is_scaled and _bare(said) == theirs)


def _is_fraction(number: Number) -> bool:
    return not number.unit and not number.spelled and abs(number.value) <= 1 and bool(re.search(r"[.,]", number.text))


def _bare(number: Number) -> Decimal | None:
    digits = _DIGITS.findall(number.text)
    return Decimal(digits[0]) if len(digits) == 1 and "," not in digits[0] else None


def _has_lost_its_exponent(number: Number, text: str, shown: Sequence[str]) -> bool:
    """A PDF's `108` or `10-3` may be a power of ten, and its `n2` a square."""
    pieces = re.findall(r"[\d.]+", number.text)
    pattern = r"(?<![\d.])" + r"\D{0,4}".join(map(re.escape, pieces)) + r"(?!\d)"
    return "^" in text[max(number.start - 2, 0) : number.end] and any(re.search(pattern, part) for part in shown)


def _is_counted(number: Number, text: str, shown: Sequence[str], paper: Wording) -> bool:
    """ "Three datasets", where the evidence lists three things or more, and gives datasets no other count."""
    if not number.spelled or number.unit or number.value > _MOST_COUNTED:
        return False
    noun = re.match(r"[ -]?\w*", text[number.end :])
    counted = noun[0] if noun else ""
    others = (part[other.end :] for part in shown for other in find_numbers(part) if not other.pointer)
    if counted.strip().lower() not in STOP_WORDS and any(rest.startswith(counted) for rest in others):
        return False
    listed = max(len(shown), *(len(_ITEM_BREAK.split(part)) for part in shown))
    return number.value <= max(listed, 2) or paper.has(number.text + counted)


def _is_derived(number: Number, text: str, quoted: Sequence[Number], shown: Sequence[str], rows: Sequence[Row]) -> bool:
    """A difference or a ratio of two numbers that the statement gives, or a difference of two that it could have."""
    is_a_change = number.signed or number.unit == "points" or text[: number.start].endswith(" by ")
    # A small whole number is some difference too often by chance.
    if number.pointer or not (is_a_change or number.unit or "." in number.text or number.value > _MOST_COUNTED):
        return False
    alike = (pair for pair in permutations(quoted, 2) if not (pair[0].pointer or pair[1].pointer))
    if any(_is_difference(number, *pair) or _is_ratio(number, *pair) for pair in alike):
        return True
    gives_its_pair = sum(other.unit == "%" or "." in other.text for other in quoted) > 1
    return is_a_change and not gives_its_pair and any(_is_difference(number, *pair) for pair in _pairs(shown, rows))


def _pairs(shown: Sequence[str], rows: Sequence[Row]) -> Iterator[tuple[Number, Number]]:
    """Numbers of one sentence, one row or one column. Any two would match too much by chance."""
    columns = (" ; ".join(cells) for cells in zip(*rows, strict=False))
    for part in (*shown, *columns):
        yield from combinations([number for number in find_numbers(part) if not number.pointer][:_MOST_PAIRED], 2)


def _are_comparable(first: Number, second: Number) -> bool:
    return first.signed == second.signed and (first.unit == second.unit or not (first.unit and second.unit))


def _is_difference(number: Number, first: Number, second: Number) -> bool:
    difference = abs(first.value - second.value) if _are_comparable(first, second) else Decimal(-1)
    in_points = number.unit in _SHARES and _is_fraction(first) and _is_fraction(second)
    return abs(number.value) in (difference, 100 * difference if in_points else difference)


def _is_ratio(number: Number, new: Number, old: Number) -> bool:
    """`3x`, `25% fewer` or `90% of them`, right to the last digit given."""
    if not old.value or not _are_comparable(new, old):
        return False
    ratio = abs(new.value / old.value)
    forms = {"times": [ratio], "%": [100 * abs(ratio - 1), 100 * ratio]}.get(number.unit, [])
    half_step = Decimal("0.5").scaleb(int(number.value.as_tuple().exponent))
    return any(abs(form - abs(number.value)) <= half_step for form in forms)
