"""Makes a true statement false in one way. It shares no word list or number reader with the checks."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

NUMBER = re.compile(r"(?<![\w.,@-])\d+(?:\.\d+)?(?![\w]|[.,]\d)")
DECIMAL = re.compile(r"(?<![\w.,@-])(?:\d+\.\d+|\d+(?= ?%))(?![\w]|[.,]\d)")
NAME = re.compile(r"(?<![\w-])[A-Z][a-z]*[A-Z][A-Za-z\d]+(?:-[A-Z\d][A-Za-z\d]*(?:\.\d+)?)*(?![\w-])")
_COMPARING = re.compile(r"\b(?:outperform\w*|beats?|surpass\w*|trails?|than|vs|versus|compared|against|over|while)\b")
_UNITS = {"%": " times", "hours": "days", "days": "hours", "GB": "MB", "B": "M", "M": "B", "million": "billion"}
_OPPOSITES = dict(
    pair.split("/")
    for pair in re.findall(
        r"\S+",
        """higher/lower better/worse more/less increases/decreases increase/decrease increased/decreased
        improves/degrades improve/worsen improved/hurt outperforms/underperforms outperform/underperform beats/trails
        larger/smaller faster/slower longer/shorter raises/reduces gain/loss best/worst above/below highest/lowest""",
    )
)
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items() if first != "gain"}


@dataclass(frozen=True)
class Material:
    """What a mutation can draw on."""

    random: Random
    quoted: str
    numbers: list[str]  # of the whole paper
    names: list[str]


def _replace(text: str, pattern: str | re.Pattern[str], new: Callable[[str], list[str]], random: Random) -> str | None:
    options = [(match, other) for match in re.finditer(pattern, text) for other in new(match[0]) if other != match[0]]
    if not options:
        return None
    match, other = random.choice(options)
    return text[: match.start()] + other + text[match.end() :]


def _swap(text: str, first: re.Match[str], second: re.Match[str]) -> str:
    return text[: first.start()] + second[0] + text[first.end() : second.start()] + first[0] + text[second.end() :]


def changed_digit(text: str, material: Material) -> str | None:
    def changed(number: str) -> list[str]:
        places = [place for place, digit in enumerate(number) if digit.isdigit()]
        return [number[:place] + digit + number[place + 1 :] for place in places for digit in "123456789"]

    return _replace(text, NUMBER, changed, material.random)


def number_from_paper(text: str, material: Material) -> str | None:
    return _replace(text, NUMBER, lambda old: _other_values(old, material.numbers[:50]), material.random)


def number_from_evidence(text: str, material: Material) -> str | None:
    return _replace(text, DECIMAL, lambda old: _other_values(old, DECIMAL.findall(material.quoted)), material.random)


def _other_values(old: str, numbers: list[str]) -> list[str]:
    return [number for number in numbers if float(number) != float(old)]


def changed_unit(text: str, material: Material) -> str | None:
    units = r"(?<=\d)(?:%|[BM]\b|GB\b)|(?<=\d )(?:hours|days|million|GB)\b"
    return _replace(text, units, lambda unit: [_UNITS[unit]], material.random)


def invented_name(text: str, material: Material) -> str | None:
    return _replace(text, NAME, lambda _: ["ZetaNet", "Quorvex", "XLM-9"], material.random)


def name_from_paper(text: str, material: Material) -> str | None:
    def others(old: str) -> list[str]:
        return [name for name in material.names[:30] if name.lower().rstrip("s") != old.lower().rstrip("s")]

    return _replace(text, NAME, others, material.random)


def added_negation(text: str, material: Material) -> str | None:
    verbs = r"\b(?:is|are|was|were|can|will|does|should)\b(?! not|['’]t)"
    with_verb = _replace(text, verbs, lambda verb: [f"{verb} not", f"{verb} never"], material.random)
    plain = r"\b(?:use|improve|reache|achieve|outperform|beat|raise|give|score|show|solve|start)s\b"
    return with_verb or _replace(text, plain, lambda verb: [f"does not {verb[:-1]}"], material.random)


def dropped_negation(text: str, material: Material) -> str | None:
    kept = {"cannot": "can", "without": "with"}
    negations = r" not\b(?! only| just)| never\b| no(?= [a-z])|\bcannot\b|\bwithout\b"
    return _replace(text, negations, lambda word: [kept.get(word, "")], material.random)


def added_hedge(text: str, material: Material) -> str | None:
    return _replace(text, r"\b(?:is|are)\b", lambda verb: ["may be", f"{verb} probably"], material.random)


def dropped_hedge(text: str, material: Material) -> str | None:
    hedges = r"\b(?:may|might|often|likely|possibly|sometimes|typically|roughly|approximately|slightly|up to(?= \d)) "
    return _replace(text, hedges, lambda _: [""], material.random)


def swapped_names(text: str, material: Material) -> str | None:
    """The two names nearest to a word of comparison, one from each side."""
    for word in _COMPARING.finditer(text):
        before, after = list(NAME.finditer(text, 0, word.start())), NAME.search(text, word.end())
        if before and after and before[-1][0] != after[0]:
            return _swap(text, before[-1], after)
    return None


def swapped_numbers(text: str, material: Material) -> str | None:
    numbers = list(DECIMAL.finditer(text))
    pairs = [(a, b) for n, a in enumerate(numbers) for b in numbers[n + 1 :] if float(a[0]) != float(b[0])]
    return _swap(text, *material.random.choice(pairs)) if pairs else None


def opposite_direction(text: str, material: Material) -> str | None:
    return _replace(text, rf"\b(?:{'|'.join(_OPPOSITES)})\b", lambda word: [_OPPOSITES[word]], material.random)


INVENTIONS = (changed_digit, number_from_paper, changed_unit, invented_name)  # those that need no sense of meaning
MUTATIONS = (
    changed_digit,
    number_from_paper,
    number_from_evidence,
    changed_unit,
    invented_name,
    name_from_paper,
    added_negation,
    dropped_negation,
    added_hedge,
    dropped_hedge,
    swapped_names,
    swapped_numbers,
    opposite_direction,
)
