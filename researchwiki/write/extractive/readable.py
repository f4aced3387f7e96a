"""Whether a sentence can be shown alone: whole, legible, and leaning on nothing before it."""

import re

from researchwiki.text.words import CJK
from researchwiki.write.extractive.cues import phrase

_CJK = re.compile(f"[{CJK}]")
_CITATION = re.compile(r"\[\d[\d,;–\- ]*\]|\bet al\b|[A-Z][a-z]+,? \(?(?:19|20)\d\d[a-z]?[);,\]]")

_BULLETS = "•◦▪∙"
_MIN_WORDS, _MAX_WORDS = 7, 70
_MIN_CJK_CHARACTERS, _MAX_CJK_CHARACTERS = 15, 300
_MAX_SYMBOLS = 2

_ENDING = re.compile(r"[.!。！．][\"'”’)」]?\d{0,2}$")
_CUT_AT_ABBREVIATION = re.compile(r"\b(?:e\.g|i\.e|et al|vs|cf|Figs?|Eqs?|Sec|Tab|Refs?|resp|approx)\.$")
_CUT_AFTER_POINTER = re.compile(r"\d{1,2}(?:\.\d)?[a-z]?,? [a-z]|\d[A-Z][a-z]")  # "3 shows", or a footnote
_SYMBOL = re.compile(r"[=∈∑∏∫∇∂⊂⊆∪∩∀∃←→↦⊤⊗⊕√∗|{}^_\\ˆ˜¯⟨⟩∥◦·$\u0300-\u036f\U0001d400-\U0001d7ff]")
_NOT_MATHS = re.compile(r"https?://\S+|→ ?\d|= ?\d|\\%|(?<=\w)_(?=[A-Z\d])|(?<=10)\^")
_DAMAGE = re.compile(
    r"[\ufffd\ue000-\uf8ff]|\.\s?\.\s?\.|(?:\s[\d.]+){4}|\w•|\s•\s|[a-z]- (?!and|or|to)[a-z]|[a-z]{28}"
)
# A second sentence, or a heading that runs into the first.
_RUNS_ON = re.compile(r"[a-z]{3}\. ?[A-Z][a-z]+ [a-z]|^(?:[\w-]+ ){1,4}(?:The|We|Our|In|A) [A-Za-z]")
_LIST_MARK = re.compile(r"^(?:[•◦▪∙*–-]|\d{1,2}\.(?= )|\(?(?:\d{1,2}|[a-zA-H]|[ivx]{1,4})\))\s*")
_BOILERPLATE = phrase(
    r"all rights reserved|partial fulfill?ment|copyright|©|creative commons|corresponding author|equal contribution"
    r"|contributed equally|work (was )?(done|performed) (while|during|at)|(we|i|authors?) (would like to |also "
    r"|wish to )?thanks?\b|grateful (to|for)|(supported|funded) (in part )?by (the |a )?(grant|national|nsf|nih)"
    r"|(rest|remainder) of (this|the) (paper|article)|organi[sz]ed as follows|arxiv:|arxiv preprint"
    r"|in proceedings of|permission to|[\w.]@[a-z]+\.[a-z]|subscribe to|cookies? (policy|settings)"
)
_SIGNPOST = phrase(
    r"(this|the next|the following|the previous|the last) (sub)?section|as follows|the following"
    r"|in (section|§|appendix|chapter) ?[\w.]+,? we|^(section|appendix|chapter|see|refer|please|let|recall|suppose)\b"
    r"|(described|discussed|mentioned|shown|defined|listed|given) (above|below|earlier|next|later)"
    r"|^(further|more|additional|full) details|can be found in (appendix|section|table|§)|^we now\b"
)
_DOCUMENT = r"(?:paper|work|study|article|report|survey|review|thesis|note|letter|essay|research|dissertation|module)"
_LEANING_START = re.compile(
    rf"(?:[a-z]+(?: [a-z]+)?, )?(?:this(?! (?:\w+ )?{_DOCUMENT})|these|that|those|such|they|their|he|she|its|neither"
    r"|it(?! (?:is|was|would be|remains|may be|will be) (?:\w+ ){1,3}(?:that|to|whether|how|if)\b)"
    r"|both (?:of|are|methods|models|approaches)|the (?:former|latter|other|same|first is|second|third|last|rest)"
    r"|each of|one of them|all of (?:these|them)|(?:by |in )?doing (?:so|this)|in (?:this|that|these|both|such) "
    r"(?:cases?|ways?)|otherwise|and|or|but|so|where|which|then|here(?!,? we)|(?:once )?again|though|as before)\b"
)
_DEMONSTRATIVE = re.compile(
    rf"\b(?:this|these|those|such(?! as| that))\b(?! (?:[\w-]+ )?(?:{_DOCUMENT}|end\b|of\b|that\b|with\b|in\b))"
    r"(?P<noun>(?: [\w-]+){0,2})"
)
_STEM = 5  # letters
_AWKWARD = (
    (
        2.0,
        r"^(thus|therefore|hence|instead|consequently|as a result|as such|in other words|similarly|likewise"
        r"|for (example|instance)|(in|by) contrast|conversely|note that|notice|of course|another|subsequently)\b"
        r"|on the other hand|this time",
    ),
    (
        1.5,
        r"^(however|moreover|further(more)?,|also|additionally|in addition,|finally|lastly|next|second(ly)?,|third"
        r"|yet|besides|meanwhile|nevertheless|nonetheless)",
    ),
    (0.7, r"^((more )?(specifically|concretely)|in particular|first(ly)?|indeed|in fact),|we (also|then|further)\b"),
    (1.0, r"^(\w+, )?the (model|method|task|results?) (?!of|on|that)"),
    (1.5, r"the (former|latter|above)|aforementioned|previously mentioned|this overall"),
    (0.7, r"(table|figure|fig\.|section|sec\.|appendix|eq\.|equation|algorithm) ?\(?[a-z]?\.?\d|§|appendix"),
    (1.0, r"https?:|www\."),
)


def is_whole(text: str) -> bool:
    """A complete sentence of prose, free of broken maths and of publisher's small print."""
    body = _LIST_MARK.sub("", text)
    return (
        _has_fair_length(body)
        and _starts_well(body)
        and bool(_ENDING.search(body))
        and not _CUT_AT_ABBREVIATION.search(body)
        and body.count("(") <= body.count(")")
        and body.count("[") == body.count("]")
        and _count_symbols(body) <= _MAX_SYMBOLS
        and not _DAMAGE.search(body)
        and not _BOILERPLATE.search(body.lower())
    )


def leans(text: str) -> bool:
    """Whether the sentence makes no sense without its neighbours."""
    lowered = _LIST_MARK.sub("", text).lower()
    return bool(_LEANING_START.match(lowered) or _SIGNPOST.search(lowered))


def _points_back(text: str) -> bool:
    """Whether the sentence speaks of "this space" or "these baselines", and has not said which."""
    lowered = text.lower()
    for match in _DEMONSTRATIVE.finditer(lowered):
        before = lowered[: match.start()]
        if not any(len(word) > 3 and word.rstrip("s")[:_STEM] in before for word in match["noun"].split()):
            return True
    return False


def awkwardness(text: str) -> float:
    """A penalty for what makes a whole sentence harder to read alone: connectives, pointers, citations, length."""
    lowered = _LIST_MARK.sub("", text).lower()
    return (
        sum(weight for weight, pattern in _AWKWARD if phrase(pattern).search(lowered))
        + 2.5 * _points_back(text)
        + 0.4 * min(len(_CITATION.findall(text)), 4)
        + 0.7 * min(_count_symbols(text), 5)
        + 0.06 * max(0, len(text.split()) - 40)
        + (2 if _RUNS_ON.search(text) else 0)
        + (1.2 if _LIST_MARK.match(text) and text[0] not in _BULLETS else 0)
    )


def _count_symbols(text: str) -> int:
    return len(_SYMBOL.findall(_NOT_MATHS.sub("", text)))


def _has_fair_length(text: str) -> bool:
    if len(_CJK.findall(text)) > len(text) / 3:
        return _MIN_CJK_CHARACTERS <= len(text) <= _MAX_CJK_CHARACTERS
    return _MIN_WORDS <= len(text.split()) <= _MAX_WORDS


def _starts_well(text: str) -> bool:
    first_word = text.split()[0].lstrip("\"“‘'「")
    if _CUT_AFTER_POINTER.match(text):
        return False
    # Scripts with no capitals pass, and so do names such as "mRNA".
    return first_word[:1].isalnum() and not first_word.islower()
