"""Finds the words that deny a statement or make it less certain."""

import re
from dataclasses import dataclass
from typing import Literal

from researchwiki.text.words import fold

CueKind = Literal["negation", "doubt", "frequency", "degree", "approximation", "at most", "at least"]

_BEFORE_NUMBER = r"(?= ?[$€+]?\d| (?:an?|one|two|three|four|five|six|seven|eight|nine|ten|twice|half)\b)"
_BEFORE_DIGIT = r"(?= ?[$€]?\d)"

# Phrases that look like cues and are none.
_IDIOMS = (
    r"not (?:only|just|merely)|or not|no matter|yes(?:/| or )no|no\.(?= ?\d)|(?-i:May) \d+|(?:most|more|less) likely"
    r"|(?:more|less|how) often|last but not least|not surprisingly"
)
_CJK_IDIOMS = "不仅|不但|不同|不断|非常|未来|无论|だけでなく|のみならず|뿐만 아니라"

# Each row is a kind, whether the cue is weak, English words, and signs or CJK words. The first match wins.
# A weak cue can stand for a strong one in a paraphrase, but has too many other uses to count by itself.
_CUES: tuple[tuple[CueKind, bool, str, str], ...] = (
    ("at most", False, rf"(?:up ?to|at most|as (?:much|many|high) as|no more than){_BEFORE_NUMBER}", "最多|高达|최대"),
    ("at least", False, rf"(?:at least|no (?:less|fewer) than){_BEFORE_NUMBER}", "至少|少なくとも|최소"),
    ("at most", True, rf"(?:under|below|within|(?:less|fewer) than|max(?:imum)?(?: of)?){_BEFORE_NUMBER}", "[<≤]"),
    ("at least", True, rf"(?:over|above|more than|minimum(?: of)?){_BEFORE_NUMBER}", "[>≥]"),
    (
        "approximation",
        False,
        rf"approximately|approx|roughly|nearly|almost|(?:about|around|circa|close to){_BEFORE_DIGIT}",
        rf"~{_BEFORE_DIGIT}|(?:大约|约|約|약){_BEFORE_DIGIT}",
    ),
    ("approximation", True, r"about|around|near|close|approximates?|estimated?", "~"),
    (
        "doubt",
        False,
        r"may|might|could(?! ?n[o']t)|maybe|perhaps|possibly|potentially|probably|likely|presumably|arguably|apparently"
        r"|seemingly|plausibly|suggest(?:s|ed|ing)?|seem(?:s|ed)?|appear(?:s|ed)?(?= to| that)|believes?|suspects?"
        r"|hypothesi[sz]e[sd]?|speculates?|conjectures?",
        "可能(?![なでにとだ])|也许|或许|似乎|かもしれない|かもしれません|おそらく|示唆|아마|수도 있|가능성",
    ),
    (
        "doubt",
        True,
        r"can(?!'t)|could(?= not)|would|should|possible|possibility|potential|risks?|appears?|expect(?:s|ed)?"
        r"|hopes?|indicat(?:es?|ing)|hypothesis|think",
        "可以|できる|수 있",
    ),
    (
        "frequency",
        False,
        r"often|sometimes|usually|typically|generally|occasionally|frequently|mostly|largely|tend(?:s|ed)? to"
        r"|in (?:some|many|most) cases|in general",
        "通常|有时|往往|しばしば|傾向|종종|대체로",
    ),
    ("frequency", True, r"most|many|some|common(?:ly)?|frequent|typical|mainly|primarily|prone", "多く"),
    ("degree", False, r"slightly|somewhat|marginally|partially|partly", "略微|稍微|わずかに|약간"),
    ("degree", True, r"slight|marginal|partial|modest(?:ly)?|small|minor|a (?:bit|little)|relatively", "やや"),
    (
        "negation",
        False,
        r"not|no|never|none|neither|nor|cannot|[a-z]{2,6}n't|without|w[/.]o|wo(?=/)|nothing|nobody|unable|hardly|rarely|seldom"
        r"|barely|unlikely|fail(?:s|ed|ing)? to",
        "没有|无法|不|没|沒|未|无|無|ない|なかっ|ません|なく|せず|않|없|못|아니|아닌",
    ),
    (
        "negation",
        True,
        r"rather than|instead(?: of)?|unlike|non|minus|free|lack(?:s|ed|ing)?|fail(?:s|ed|ing|ures?)?|absen(?:t|ce)"
        r"|zero|avoid(?:s|ed|ing)?|eliminat(?:es?|ed|ing)|remov(?:es?|ed|ing)|prevent(?:s|ed|ing)?|exclud(?:es?|ed|ing)"
        r"|omit(?:s|ted|ting)?|ignor(?:es?|ed|ing)|dispens(?:es?|ing)|struggles?|little|inability|impossible"
        r"|(?:falls?|fell) short"
        r"|un(?!der|i[tfqvo]|less|til)[a-z]{3,20}|in(?:sufficient|significant|correct|effective|accurate|consistent)",
        "非",
    ),
)
_CUE = re.compile(
    "|".join([rf"\b(?:{_IDIOMS})\b|{_CJK_IDIOMS}", *(rf"(\b(?:{words})\b|{signs})" for _, _, words, signs in _CUES)]),
    re.IGNORECASE,
)
_NEGATION = re.compile(
    "|".join(rf"\b(?:{words})\b|{signs}" for kind, weak, words, signs in _CUES if kind == "negation" and not weak),
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Cue:
    text: str
    start: int  # in the folded text
    end: int
    kind: CueKind
    weak: bool


def find_cues(text: str) -> list[Cue]:
    """Every negation and hedge of `fold(text)` in order, weak ones included."""
    return [
        Cue(match[0], *match.span(), *_CUES[match.lastindex - 1][:2])
        for match in _CUE.finditer(fold(text))
        if match.lastindex
    ]


def hedges(text: str) -> list[str]:
    """The hedges of a text, each once and in lower case: `may`, `suggests`, `up to`..."""
    found = (cue.text.lower() for cue in find_cues(text) if cue.kind != "negation" and not cue.weak)
    return list(dict.fromkeys(found))


def negations(text: str) -> list[str]:
    """The negations of a text in lower case: `not`, `without`, `fails to`..."""
    if not _NEGATION.search(fold(text)):  # far quicker than finding every cue
        return []
    return [cue.text.lower() for cue in find_cues(text) if cue.kind == "negation" and not cue.weak]
