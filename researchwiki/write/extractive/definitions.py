"""Finds the sentence that best says what a term is."""

import re

from researchwiki.write.extractive.prose import Sentence
from researchwiki.write.extractive.readable import awkwardness, is_whole, leans

_EARLIEST = 25  # a term is explained where it is first used
_CHECKED = 5
_AFTER_THE_FACT = ("results", "discussion", "conclusion")  # where "X is a" tells a finding more often than a meaning

# Up to two brackets may follow a name, for its abbreviation and its citation.
_ASIDES = r"s?(?: ?[(\[][^()\[\]]{0,80}[)\]]){0,2}"
_EXPLAINS = re.compile(
    rf"{_ASIDES}(?: (?:is|are) (?:an?|the (?:task|process|problem|ability|practice|study) of|defined as)| refers? to"
    r"| stands for| consists of| denotes) (?!(?:\w+ )?(?:promising|important|key|crucial|good|bit|major|popular) )"
)
_APPOSITION = re.compile(rf"{_ASIDES}(?:[,:]| ?[—–]) ?(?:an?|which (?:is an?|stands for)) ")
_CHRISTENS = re.compile(
    r"\b(?:called|named|dubbed|termed|known as|referred to as|we call(?: this| it)?) (?:an? |the )?[“\"]?$"
)
_PRESENTS = re.compile(r"\bwe (?:\w+ )?(?:propose|introduce|present)\b")
_SUBJECT_PLACE = re.compile(r"(?:^|, |\bthat )(?:the |an? )?$")


def best_sentence(names: tuple[str, ...], sentences: list[Sentence]) -> tuple[Sentence, bool]:
    """The sentence to cite for a term, and whether it defines the term."""
    spelled = "|".join("[ -]".join(map(re.escape, re.split("[ -]", name.lower()))) for name in names)
    pattern = re.compile(rf"(?<![\w-])(?:{spelled})")
    earliest = sorted(set(sentences), key=lambda sentence: sentence.number)[:_EARLIEST]
    defining = [sentence for sentence in earliest if _defines(pattern, sentence) and is_whole(sentence.text)]
    if defining:
        return min(defining, key=lambda s: (s.role in _AFTER_THE_FACT, _cost(s))), True
    # What the paper itself does with the term says more than a survey of others' work.
    telling = sorted(earliest, key=lambda s: (s.role == "related_work", not s.own, not pattern.search(s.lowered)))
    return min(telling[:_CHECKED], key=_cost), False


def _defines(pattern: re.Pattern[str], sentence: Sentence) -> bool:
    text = sentence.lowered
    for match in pattern.finditer(text):
        before = text[max(0, match.start() - 40) : match.start()]
        is_subject = _SUBJECT_PLACE.search(before)
        if (
            _CHRISTENS.search(before)
            or (is_subject and _EXPLAINS.match(text, match.end()))
            or (
                _APPOSITION.match(text, match.end())
                and (_PRESENTS.search(before) or not before.startswith(("in ", "for ", "on ")))
            )
        ):
            return True
    return False


def _cost(sentence: Sentence) -> float:
    return (
        10 * (not is_whole(sentence.text))
        + 3 * leans(sentence.text)
        + awkwardness(sentence.text)
        - (sentence.role == "abstract")
    )
