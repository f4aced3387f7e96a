"""Finds the numbers in a text, with their units, however they are written."""

import re
from dataclasses import dataclass
from decimal import Decimal

from researchwiki.text.words import LETTER, LETTER_OR_DIGIT, fold

_SPELLED = {
    "zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9,
    "ten": 10, "eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16,
    "seventeen": 17, "eighteen": 18, "nineteen": 19, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50,
    "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90, "hundred": 100,
}  # fmt: skip
_MULTIPLES = {"twice": 2, "twofold": 2, "threefold": 3, "fourfold": 4, "fivefold": 5, "tenfold": 10}
_POWERS = {
    "hundred": 2, "k": 3, "thousand": 3, "m": 6, "million": 6, "b": 9, "bn": 9, "billion": 9, "t": 12, "trillion": 12,
    "千": 3, "천": 3, "万": 4, "萬": 4, "만": 4, "亿": 8, "億": 8, "억": 8,
}  # fmt: skip
_UNITS = {
    "points": r"percent(?:age)?[ -]points?|% ?points?|points?|pts?|pp|p\.p\.|个百分点|ポイント|%p",
    "%": r"%|per ?cent",
    "times": r"[x×](?! ?\d)|times|fold|倍|배",
    "ms": r"ms|milliseconds?",
    "seconds": r"s|secs?|seconds?|秒",
    "minutes": r"mins?|minutes?",
    "hours": r"h|hrs?|hours?",
    "days": r"days?",
    "weeks": r"weeks?",
    "months": r"months?",
    "years": r"years?|yrs?",
    "KB": r"ki?b|kilobytes?",
    "MB": r"mi?b|megabytes?",
    "GB": r"gi?b|gigabytes?",
    "TB": r"ti?b|terabytes?",
    "$": r"\$(?!\d)|usd|dollars?",
    "€": r"€(?!\d)|eur|euros?",
}
_SYMBOL = r"[mμnk]?g|[mμ]l|[cmμnk]m|[μn]s|[kmg]?hz|[kmg]?wh?|[kmgt]?ev|db|°[cf]"
_END = rf"(?!{LETTER_OR_DIGIT})"
_NUMBER = re.compile(
    rf"""
    (?=[-+$€£.\d]|\b[{"".join(sorted({word[0] for word in (*_SPELLED, *_MULTIPLES)}))}])  # only for speed
    (?:
        (?P<sign>(?<![^\s(\[=:|,~<>/])[-+])?(?P<currency>[$€£])?
        (?<!{LETTER_OR_DIGIT})(?<!\d\.)
        (?P<digits>[1-9]\d{{0,2}}(?:,\d{{3}}){{1,6}}(?!\d)(?:\.\d{{1,30}})?
            # TeX prints `$16,464$` with a space. In a list such as `64, 128, 256` the space is meant.
            |(?:(?<=[a-z:]\ )|(?<=\()|^)[1-9]\d{{0,2}}(?:,\ \d{{3}}(?=,\ 0)|,\ 0\d\d)*(?:,\ \d{{3}})
                (?![\d)]|\.\d|,?\ (?:and\ |or\ )?\d|,\ respectively)
            |(?<![\d,])\d{{1,3}},\d{{1,2}}(?=\ ?%)|(?<![\d,\[(])0,\d{{1,6}}(?![\d,])
            |\d{{1,30}}(?:\.\d{{1,30}})?|(?<![\w.)\]%])\.\d{{1,30}})(?!\d)
        (?:(?:e|\ ?[x×·*]\ ?10(?:\^|(?=-)))(?P<exponent>[-+]?\d{{1,2}})(?!\d)|\^(?P<power>-?\d{{1,2}})(?!\d))?
        |\b(?P<spelled>(?:{"|".join(word for word in _SPELLED if word.endswith("ty"))})-
            (?:{"|".join(list(_SPELLED)[1:10])})|{"|".join([*_SPELLED, *_MULTIPLES])})\b
    )
    (?:(?P<scale>(?-i:\ ?[KMB]|[kT]|bn?)|[\ -](?:hundred|thousand|million|billion|trillion)){_END}
        |(?P<cjk_scale>[千천万萬만亿億억]))?
    (?:[\ -]?(?P<unit>(?-x:{"|".join(_UNITS.values())})|{_SYMBOL})
        (?:(?<=[%×])|{_END}))?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_END_OF_NAME = re.compile(rf"{LETTER}*[A-Z]{LETTER_OR_DIGIT}*[-@]$")
_SUBSCRIPT = re.compile(rf"{LETTER}_$")
_POINTER = re.compile(
    r"\[\d{1,3}(?:[,;-] ?\d{1,3})*\]"
    r"|(?:\b(?:tables?|tab\.|figures?|figs?\.?|sections?|sec\.|appendix|equations?|eqs?\.?|algorithm|theorem|lemma)|§)"
    r" ?\(?(?-i:[A-Z]\.?)?\d+(?:\.\d+)*"
    r"|(?:et al\.?,? ?[(\[]?|(?-i:[A-Z][a-z]{1,20}), )(?:19|20)\d\d",
    re.IGNORECASE,
)
_SPACED_COMMA = re.compile(r"(?<=\d), (?=\d{3}(?!\d))")
_RANGE = re.compile(r" ?(?:-|to|and|or|vs\.?|/|±|→) ?")


@dataclass(frozen=True)
class Number:
    text: str
    start: int  # in the folded text
    end: int
    value: Decimal  # with its sign and scale: `-1.5k` is -1500
    unit: str = ""  # one name for all spellings: `%`, `points`, `times`, `hours`, `GB`, `$`...
    signed: bool = False
    spelled: bool = False
    pointer: bool = False  # the number of a table, a figure or a citation, which measures nothing

    def agrees_with(self, other: "Number") -> bool:
        """Whether both can be the same quantity. A unit may be left out, but not changed."""
        if self.unit and other.unit:
            return self.unit == other.unit and self.value == other.value
        if self.value == other.value:
            return True
        percent, fraction = (self, other) if self.unit else (other, self)
        is_fraction = "." in fraction.text or "," in fraction.text
        return (
            percent.unit == "%" and is_fraction and abs(fraction.value) <= 1 and percent.value == fraction.value * 100
        )


def find_numbers(text: str) -> list[Number]:
    """The numbers of `fold(text)` in order. The digits of a name such as `GPT-4` or `T5` are not numbers."""
    text = fold(text)
    found = [match for match in _NUMBER.finditer(text) if not _is_part_of_name(match)]
    pointers = {place for match in _POINTER.finditer(text) for place in range(*match.span())} if found else set()
    return [_number(match, pointer=match.start() in pointers) for match in found]


def possible_numbers(text: str) -> list[Number]:
    """Both readings of `16, 464`, which may be one number or two."""
    forms = dict.fromkeys(_SPACED_COMMA.sub(comma, text) for comma in (", ", ",", "; "))
    return [number for form in forms for number in find_numbers(form)]


def measured_numbers(text: str) -> list[Number]:
    """The numbers that can be a result: not pointers, years, or a `one` or `zero` that counts nothing."""
    return [number for number in find_numbers(text) if not number.pointer and (number.unit or _is_amount(number))]


def shares_unit(text: str, first: Number, second: Number) -> bool:
    """Whether the unit of `second` also holds for `first`, as in `10 to 20%`."""
    is_setting = text[max(0, first.start - 2) : first.start].rstrip().endswith("=")
    return not (first.unit or is_setting) and bool(_RANGE.fullmatch(text, first.end, second.start))


def _is_amount(number: Number) -> bool:
    if number.spelled:
        return number.value > 1
    return not (len(number.text) == 4 and number.text.isdigit() and 1950 <= number.value <= 2039)


def _is_part_of_name(match: re.Match[str]) -> bool:
    if match["spelled"] or match["scale"]:  # the size in `LLaMA-13B` is a number
        return False
    if re.match(LETTER, match.string[match.end() : match.end() + 1]) and not match["unit"]:
        return True
    if _SUBSCRIPT.search(match.string, max(0, match.start() - 2), match.start()):
        return True
    return bool(_END_OF_NAME.search(match.string, max(0, match.start() - 20), match.start()))


def _number(match: re.Match[str], *, pointer: bool) -> Number:
    spelled = (match["spelled"] or "").casefold()
    unit = "times" if spelled in _MULTIPLES else match["currency"] or _unit(match["unit"] or "")
    if spelled:
        value = Decimal(_MULTIPLES.get(spelled) or sum(_SPELLED.get(part, 0) for part in spelled.split("-")))
    else:
        thousands = re.match(r"[1-9]\d*, ?\d{3}", match["digits"])
        value = Decimal(match["digits"].replace(" ", "").replace(",", "" if thousands else "."))
    if match["power"] and value:
        value **= int(match["power"])
    scale = (match["scale"] or match["cjk_scale"] or "").strip(" -").lower()
    value = value.scaleb(int(match["exponent"] or 0) + _POWERS.get(scale, 0))
    if match["sign"] == "-":
        value = -value
    return Number(match[0], *match.span(), value, unit, bool(match["sign"]), bool(spelled), pointer)


def _unit(written: str) -> str:
    spellings = (unit for unit, spelling in _UNITS.items() if re.fullmatch(spelling, written, re.IGNORECASE))
    return next(spellings, written.lower())
