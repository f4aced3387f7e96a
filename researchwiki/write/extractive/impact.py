"""Quantified Impact: sentences that report a measured result."""

import re

from researchwiki.text.sections import Role
from researchwiki.write.extractive.choose import Chooser
from researchwiki.write.extractive.cues import Cues, phrase
from researchwiki.write.extractive.readable import CITATION
from researchwiki.write.extractive.sentences import Sentence, gist_of

_FLOOR, _WANTED, _LIMIT = 5.0, 2, 5

_PLACE: dict[Role, float] = {
    "abstract": 3,
    "introduction": 1.5,
    "conclusion": 1.5,
    "results": 1.2,
    "discussion": 0.5,
    "other": 0.3,
    "limits": -0.5,
    "method": -0.5,
    "setup": -1,
}
_METRIC = (
    r"accurac|bleu|rouge|f1|f-?score|exact match|em\b|perplexit|recall|precision|auc|auroc|ndcg|mrr|map\b|wer\b|pass@"
    r"|(success|error|win|pass|solve|failure|hallucination) rate|score|error|latency|throughput|speed-?up|correlation"
)
# Numbers that point at something, or are part of a name, and measure nothing.
_LABEL = re.compile(
    r"\b(?:tables?|fig(?:ure)?s?|sec(?:tion)?s?|appendix|eq(?:uation)?s?|theorem|lemma|version|chapter"
    r"|step)\.? ?\(?[a-z]?\.?\d[\d.]*(?:(?:,| and) \d[\d.]*)?|§ ?[\d.]+|\[[\d.,;– -]+\]|[a-z]-?\d[\d.]*|https?://\S+"
    r"|(?:gpt|claude|gemini|llama|qwen|opus|sonnet|haiku|python|cuda|pytorch) \d[\d.]*|\(\d\.\d\)"
    r"|\b(?:conditions?|equations?|inequalit\w+|formulae?|in|by|from) \(\d+\.\d+\)(?:(?:,| and) \(\d+\.\d+\))*"
    r"|\b[a-oq-zα-ω] ?= ?[\d.]+|\d+ ?% (?:ci|confidence)"
)
_VERSIONED_NAME = re.compile(r"\b[A-Z][a-z]*[A-Z][a-z]+[A-Z]* \d\.\d\b(?! ?[%×x])")
_MEASUREMENT = re.compile(
    r"\d ?(?:%|％|percent|pp\b|(?:absolute |percentage )?points?\b|×(?! ?\d)|x\b(?! ?\d)|-?fold\b(?! cross)|倍|배)"
    r"|\d times (?:\w+er|more|less|as)\b|by (?:up to |over )?[\d,]+ times|factor of \d|\d ?± ?\d|\bp ?[<=] ?0?\.\d"
    r"|(?<![\d.])\d+\.\d+(?![\d.]*\d| ?(?:[bmkt]|billion|million|trillion|thousand)\b|e-)"
    rf"|(?<![\d.])\d+ (?:{_METRIC})|(?:{_METRIC})\w* (?:of|by|from|to) \d+\b(?! ?[a-z]+s\b)"
)
_FINDING = phrase(
    r"outperform|surpass|achiev|improv|reach|attain|obtain|yield|reduc|increas|decreas|boost|gain|drop|rais|ris(e|ing)"
    r"|beat|exceed|better|worse|faster|slower|higher|lower|fewer|speed-?up|scor(es|ed|ing)|solv(es|ed)|prefer|degrad"
    r"|f(ind|ound)\b|observ|measured|significant|result(s|ed|ing) in|compared (to|with)|vs\b|versus|cut(s|ting)\b"
    r"|declin|fell\b|falls\b|sav(es|ing)|succe(ss|ed)|accurac|magnitudes? of|estimated?\b|we (get|derive|determine)"
    r"|提高|提升|降低|达到|向上|改善|達成|향상|감소|달성"
)
_SET_UP = phrase(
    r"learning rate|dropout|weight decay|batch size|warm-?up|temperature (of|to|=) ?[01]\b|top-p|momentum"
    r"|hyper-?param|we (\w+ )?(set|use[ds]?|split|sampled?|choose|chose|select(ed)?|mask|filter(ed)?|ke(ep|pt)"
    r"|remov(e|ed)|h[oe]ld)\b|(is|are|was|were) (set|fixed|split|sampled|chosen|used|considered|incubated|heated)"
    r"|threshold (of|is)|β"
)
_QUALITY = Cues(
    (1.0, _METRIC),
    (
        1.5,
        r"outperform|surpass|compared (to|with)|vs\b|versus|than\b|baseline|state[- ]of[- ]the[- ]art|from \d\S* to \d",
    ),
    (0.5, r"achiev|improv|reach|reduc|gains?\b"),
    (0.5, r"benchmark|dataset|test set|tasks?\b"),
    (
        -2.5,
        r"(prior|previous|recent|earlier|other) (work|stud|research)|ha(s|ve) been (shown|reported)"
        r"|et al\.? \S+ \w+ed\b",
    ),
    (-1.5, r"(would|could|might|if|suppose|assum\w+|e\.g|we (\w+ )?(consider|focus))\b"),
    (
        -2.0,
        r"we (\w+ )?note|marginal|negligibl|slight|(small|minor) (impact|effect)|harder to|of (all )?(examples|cases)",
    ),
)
_SECTION = Cues((1.0, r"main results?|contributions"), (-1.0, r"ablation|sensitivity|case stud|qualitative"))
# A variable that is given a value or a range. Sample sizes and test statistics belong to a result.
_FORMULA = re.compile(r"[α-ω]\w* ?[=∈<>≤≥≈≃]|[∈∑∫∂∇]|\b(?:[Ll]et|where) \w{1,2} (?:=|be\b|is\b)")
_NAMED_TEST = re.compile(r"\b(?:[Oo]n|[Aa]cross|[Ii]n|[Ff]or) (?:the )?(?!Table|Fig|Section|Appendix)[A-Z]\w")
_CROWDED = 8  # figures in one sentence


def has_measurement(sentence: Sentence) -> bool:
    return bool(_figures(sentence))


def choose_impact(prose: list[Sentence], chooser: Chooser) -> list[Sentence]:
    gist = gist_of(prose)
    return chooser.best(prose, lambda sentence: _score(sentence, gist), floor=_FLOOR, limit=_LIMIT, wanted=_WANTED)


def _score(sentence: Sentence, gist: frozenset[str]) -> float:
    if sentence.role not in _PLACE or not (figures := _figures(sentence)) or not _FINDING.search(sentence.lowered):
        return 0
    if _SET_UP.search(sentence.lowered) and sentence.role != "abstract":
        return 0
    cites_others = not sentence.own and CITATION.search(sentence.text)
    if sentence.background or _FORMULA.search(sentence.text):
        return 0
    section = " ".join(sentence.passage.block.section).lower()
    return (
        2
        + _PLACE[sentence.role]
        + _QUALITY.score(sentence.lowered)
        + sentence.own
        + 0.15 * min(len(sentence.topic & gist), 8)
        + _SECTION.score(section)
        + bool(_NAMED_TEST.search(sentence.text))
        + (0.5 if 1 < figures < _CROWDED else 0)
        - (2.5 if cites_others else 0)
    )


def _figures(sentence: Sentence) -> int:
    if not _MEASUREMENT.search(sentence.lowered):
        return 0
    return len(_MEASUREMENT.findall(_LABEL.sub(" ", _VERSIONED_NAME.sub(" ", sentence.text).lower())))
