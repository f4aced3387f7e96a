"""A writer may round a number, if they say so."""

import re
from decimal import Decimal

from researchwiki.text.numbers import Number, find_numbers
from researchwiki.text.words import fold

_ROUGHLY = re.compile(r"(?:\b(?:about|around|roughly|approximately|approx\.|nearly|almost|over|more than) |~ ?)$", re.I)


def unrounded(statement: str, quoted: str) -> str:
    """The statement with `about 58%` put back to the quote's `58.3%`, which the verifier can then follow."""
    text, printed = fold(statement), [number for number in find_numbers(quoted) if not number.pointer]
    for said in reversed(find_numbers(text)):
        lead = _ROUGHLY.search(text, max(0, said.start - 20), said.start)
        if not lead or any(map(said.agrees_with, printed)):
            continue
        if exact := next((number for number in printed if _rounds_to(number, said, lead[0].lower())), None):
            unit = said.text.lstrip("0123456789.,") if not exact.unit else ""
            text = f"{text[: lead.start()]}{exact.text}{unit}{text[said.end :]}"
    return text


def _rounds_to(exact: Number, said: Number, lead: str) -> bool:
    step = Decimal(1).scaleb(int(said.value.as_tuple().exponent))
    gap = exact.value - said.value
    if exact.unit not in ("", said.unit):
        return False
    if lead.startswith(("over", "more")):
        return 0 < gap < step
    return abs(gap) <= step / 2 and (gap < 0 or not lead.startswith(("nearly", "almost")))
