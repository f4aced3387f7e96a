"""The form in which a name is looked for in running text.

A phrase in lower case is found in any case. One with capitals is a proper name, which the text must capitalise too.
"""

import re
from functools import lru_cache

from researchwiki.graph.concepts.concept_names import name_words, respelled, without_label
from researchwiki.text.words import CJK, LETTER_OR_DIGIT

_VERSION = r"\d(?:\.\d)?"
_RUN = re.compile(
    rf"{LETTER_OR_DIGIT}+(?:(?:-|(?<=\d)\.(?=\d)){LETTER_OR_DIGIT}+)*(?: {_VERSION}(?![\w%]|[.,]\d))?|[{CJK}]|[^\s-]"
)
_BEFORE_A_VERSION = re.compile(rf"(?<=[^\W\d])[ -](?={_VERSION}(?:-|$))")
GAP = "_"


def phrase_of(name: str, *, is_proper: bool) -> str:
    plain, cased = forms_of(name)
    plain = without_label(plain)
    cased = cased[: len(plain)]
    keeps_case = is_proper or len(plain) == 1 or any(word.isupper() for word in cased)
    return " ".join(cased if keeps_case and GAP not in cased else plain)


def forms_of(text: str) -> tuple[list[str], list[str]]:
    """The text's words and marks in lower case, and again with their capitals and a gap for each that has none."""
    pairs = [pair for run in _RUN.findall(respelled(text)) for pair in _forms_of_run(run)]
    return [plain for plain, _ in pairs], [cased for _, cased in pairs]


def has_phrase(text: str, phrase: str) -> bool:
    return any(f" {phrase} " in f" {' '.join(words)} " for words in forms_of(text))


def with_version_apart(phrase: str) -> str:
    return re.sub(r"(?<=[^\W\d])(?=\d)", " ", phrase)


@lru_cache(maxsize=100_000)
def _forms_of_run(run: str) -> tuple[tuple[str, str], ...]:
    """A version is part of its name, and so is a capitalised prefix: GPT-3.5 is not GPT-3, nor Self-RAG RAG."""
    forms = []
    is_prefixed = False
    for part in re.split("[ -]", run if run.islower() and " " in run else _BEFORE_A_VERSION.sub("", run)):
        plain = ".".join(name_words(part)) or part.casefold()
        if part[1:] != part[1:].lower() or (part[0].isalpha() and not part.isalpha()):
            cased = plain.upper()
        else:
            cased = GAP if part.islower() else plain.capitalize()
        forms.append((plain, f"-{cased}" if is_prefixed and cased != GAP else cased))
        is_prefixed = part[0].isupper()
    return tuple(forms)
