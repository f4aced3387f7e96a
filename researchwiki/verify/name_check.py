"""Finds the names in a statement that its paper does not have. A name is told by its form: capitals and digits."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import groupby

from researchwiki.domain.draft import Paper
from researchwiki.text.numbers import find_numbers
from researchwiki.text.words import LETTER, LETTER_OR_DIGIT, STOP_WORDS, fold, stem

COMPOUND = re.compile(rf"{LETTER_OR_DIGIT}+(?:(?:[-@]|(?<=\d)\.(?=\d)){LETTER_OR_DIGIT}+)*")

_RUN = re.compile(rf"{LETTER}+|\d+(?:\.\d+)*")
_RUN_OR_BREAK = re.compile(rf"{_RUN.pattern}|[|,;\n]")
_OPENS_A_SENTENCE = re.compile(r"(?:^|[.:?!;] )[\"'(\[]*$")
_CONTRACTION = re.compile(r"(?<=\w)'(?:s|t|d|ll|re|ve)\b")
_LONGEST_NAME = 100
_COMMON = 4_000  # uses in the dictionary's corpus. Words that double as names, such as Falcon, have half as many
_RARE = 150


class Wording:
    """A text in which names are looked up, whatever their hyphens, spaces and letter case."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts

    @classmethod
    def of(cls, paper: Paper) -> "Wording":
        """A name that only the bibliography has is no name that the paper uses."""
        blocks = [block.text for block in paper.document.blocks if block.kind != "reference"]
        return cls([paper.title, paper.comment, *blocks])

    def __or__(self, other: "Wording") -> "Wording":
        both = Wording([*self._texts, *other._texts])
        both.__dict__["_runs"] = f"{self._runs}|{other._runs}"  # a paper's are worked out once
        return both

    def has(self, name: str, *, capitalised: bool = False) -> bool:
        runs = _RUN.findall(name)
        if not runs or len(name) > _LONGEST_NAME:
            return False
        if f" {' '.join(runs)} " in self._runs and not (capitalised and name.islower()):
            return True
        # A PDF's small capitals and subscripts put spaces in a name, or take them out.
        letters = "".join(runs)
        letters = letters.removesuffix("s") if len(letters) > 3 or letters[:-1].isupper() else letters
        found = re.finditer(f" {' ?'.join(map(re.escape, letters))}(?:e?s)?(?= )", self._runs, re.IGNORECASE)
        return any(not (capitalised and match[0].islower()) for match in found)

    def prints(self, address: str) -> bool:
        return any(map(printed_address(address).search, self._texts))

    def has_a_form_of(self, word: str) -> bool:
        return stem(word) in self._stems

    def spells_out(self, acronym: str) -> bool:
        return acronym.removesuffix("s").lower() in self._initials

    @cached_property
    def _runs(self) -> str:
        return f" {' '.join(_RUN_OR_BREAK.findall(' | '.join(map(fold, self._texts))))} "

    @cached_property
    def _stems(self) -> frozenset[str]:
        return frozenset(map(stem, set(self._runs.split())))

    @cached_property
    def _initials(self) -> str:
        runs = self._runs.lower().split()
        return "|".join("".join(run[0] for run in runs if run not in skipped) for skipped in ((), STOP_WORDS))


def printed_address(address: str) -> re.Pattern[str]:
    """Finds the whole of a web address, with or without its scheme. A PDF may break one at any character."""
    bare = re.sub(r"^https?://|/+$", "", address, flags=re.IGNORECASE)
    return re.compile(rf"(?<![\w.-]){' ?'.join(map(re.escape, bare))}(?![\w-]|[./]\w)", re.IGNORECASE)


def unknown_names(text: str, paper: Wording, quotes: Wording, *, is_label: bool = False) -> Iterator[str]:
    """`text` is folded. In a label any word may have a capital."""
    text = _CONTRACTION.sub("", text)
    phrase: list[str] = []
    end = 0
    for match in COMPOUND.finditer(text):
        if text[end : match.start()] != " " or not _is_titled(match[0]):
            yield from _unknown_phrase(phrase, paper)
            phrase = []
        end = match.end()
        opens = is_label or bool(_OPENS_A_SENTENCE.search(text, max(match.start() - 6, 0), match.start()))
        if _is_titled(match[0]) and not opens:
            phrase.append(match[0])
        elif not _is_a_unit(text, match):
            yield from (
                name
                for name in _names_in(match[0], paper)
                if not _is_known(name, paper, quotes, opens=opens) and not (is_label and _is_a_label_word(name))
            )
    yield from _unknown_phrase(phrase, paper)


def _names_in(compound: str, paper: Wording) -> Iterator[str]:
    """`GPT-4` in `GPT-4-based`. A size, as in `LLaMA-13B`, is left to the check of numbers."""
    parts = compound.split("-")
    if parts[1:] and not compound.islower() and paper.has(compound, capitalised=compound.isupper()):
        return
    for is_name, group in groupby(parts, key=lambda part: part.isdigit() or _is_named(part, is_first=part is parts[0])):
        name = re.sub(r"^(?:\d+(?:-|$))+", "", "-".join(group))
        if is_name and len(name) > 1:
            yield name


def _is_named(part: str, *, is_first: bool) -> bool:
    if any(number.text == part and (is_first or not number.unit) for number in find_numbers(part)):
        return False
    return part != part.lower() or not part.isalpha()


def _is_titled(word: str) -> bool:
    return len(word) > 1 and word.isalpha() and word.istitle()


def _is_a_unit(text: str, word: re.Match[str]) -> bool:
    before = text[max(word.start() - 2, 0) : word.start()]
    return any(number.text.endswith(word[0]) for number in find_numbers(before + word[0])) and before[:1].isdigit()


def _is_known(name: str, paper: Wording, quotes: Wording, *, opens: bool) -> bool:
    is_acronym = name.isalpha() and name.removesuffix("s").isupper()
    if paper.has(name, capitalised=is_acronym) or (is_acronym and quotes.spells_out(name)):
        return True
    if "-" in name:  # `English-German` for "English to German", or a label's `Trade-Off`
        parts = name.split("-")
        return all(
            part.isalpha() and (quotes.has(part) or (opens and _is_titled(part) and _is_a_word(part, paper)))
            for part in parts
        )
    return _is_titled(name) and (paper.has_a_form_of(name) or (opens and _is_a_word(name, paper)))


def _unknown_phrase(words: list[str], paper: Wording) -> Iterator[str]:
    """Capitalised words in a row, in the middle of a sentence. Each may be a common word, and the whole a name."""
    if words[1:] and not (paper.has(" ".join(words)) or all(paper.has(word, capitalised=True) for word in words)):
        yield " ".join(words)
    elif len(words) == 1 and not (paper.has(words[0]) or paper.has_a_form_of(words[0])):
        yield words[0]


def _is_a_word(word: str, paper: Wording) -> bool:
    """Whether it can have its capital only because it opens a sentence."""
    lower = word.lower()
    if lower in STOP_WORDS or paper.has_a_form_of(word):
        return True
    uses = _dictionary()
    is_derived = stem(lower) not in (lower, lower.removesuffix("e"))
    return uses.get(lower, 0) >= _COMMON or (
        is_derived and (lower in uses or stem(lower) in uses or lower.endswith("ing"))
    )


def _is_a_label_word(word: str) -> bool:
    """A label is mostly a rare noun, such as Caveat, or two words in one, such as Runtime."""
    uses, lower = _dictionary(), word.lower()
    halves = ((lower[:cut], lower[cut:]) for cut in range(3, len(lower) - 2))
    is_compound = any(min(uses.get(first, 0), uses.get(second, 0)) >= _COMMON for first, second in halves)
    return _is_titled(word) and (uses.get(lower, 0) >= _RARE or is_compound)


@cache
def _dictionary() -> dict[str, int]:
    from spellchecker import SpellChecker

    return dict(SpellChecker().word_frequency.dictionary)
