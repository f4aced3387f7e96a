"""TL;DR: the sentence that says what is new, and the one that gives the main result."""

import re

from researchwiki.domain.draft import Paper, Passage
from researchwiki.text.sections import Role
from researchwiki.write.extractive.choose import Chooser
from researchwiki.write.extractive.cues import Cues
from researchwiki.write.extractive.impact import has_measurement
from researchwiki.write.extractive.readable import awkwardness, is_boilerplate, is_whole, leans, points_back
from researchwiki.write.extractive.sentences import Sentence, topic_of

_PLACE: dict[Role, float] = {"abstract": 4, "conclusion": 0.5, "introduction": 0}
_POOL_PER_ROLE = 60
_ELSEWHERE = -1.0
_LONG_SCRAP = 200  # characters

_SPEAKER = r"(we|i|(this|the present|our) (\w+ ){0,2}(paper|work|study|article|survey|review|thesis|report|note|essay))"
_ADVERBS = r"( \w+ly| also| first| then| here| now| have| has| will| further| therefore| thus| instead)*"
_CONTRIBUTION = Cues(
    (
        3.0,
        rf"{_SPEAKER}{_ADVERBS} (propos|introduc|release (?!our|all|the|code)|present|develop|buil[dt]|design|describ"
        r"|creat|devis|formulat)",
    ),
    (
        2.0,
        rf"{_SPEAKER}{_ADVERBS} (stud|investigat|explor|examin|analy[sz]|provid|survey|review|consider|report|offer)",
    ),
    (
        1.5,
        rf"{_SPEAKER}{_ADVERBS} (show|prove|demonstrat|argue|train|fine-?tun|use|appl|deriv|identif|giv|conduct|test)",
    ),
    (2.0, r"(is|are|was|were) (proposed|presented|introduced|developed|investigated)|(aim|goal|purpose) of this"),
    (1.0, r"in this (\w+ )?(paper|work|study|article|survey|review|thesis|report|post|video|talk)|here,? we"),
    (1.0, r"an? (new|novel|simple|general|unified)\b|the first\b|called\b|named\b|dubbed\b|termed\b"),
    (
        -2.5,
        r"^(finally|additionally|in addition|furthermore|moreover|second|to (evaluate|validate))|we (also|further)"
        r"|we (\w+ )?(apply|evaluate|test) (our|it|this)",
    ),
    (-3.0, r"https?:|github|(publicly )?available (at|on)"),
    (
        -3.0,
        r"^(\w+, )?(recent|prior|previous|existing|current) (\w+ )?(research|works?|stud|methods|approaches)(?!.* we )",
    ),
)
_OUTCOME = Cues(
    (2.0, r"outperform|surpass|state[- ]of[- ]the[- ]art|achiev|beats?\b|superior|competitive|comparabl|on par"),
    (2.0, r"we( \w+)? (find|found|show|demonstrate|observe|prove|conclude|obtain|establish|discover)"),
    (
        2.0,
        r"(results?|experiments?|evaluations?|analys[ie]s|findings|data)\b.{0,90}(show|demonstrat|indicat|reveal"
        r"|suggest)",
    ),
    (1.0, r"improv|reduc|increas|better|faster|higher|lower|gains?\b|prefer|significant|consistent"),
    (
        -4.0,
        r"https?:|github|(code|data|models?)\b.{0,40}(available|released)|we (\w+ )?(release|hope)"
        r"|future (work|research)",
    ),
)
# Chinese, Japanese and Korean have no spaces to anchor a phrase on.
_CJK_CONTRIBUTION = re.compile("本文|提出|本研究|本稿|本論文|提案|본 (연구|논문|보고서)|제안")
_CJK_OUTCOME = re.compile("结果|表明|优于|結果|示した|確認|결과|확인")
_DEMONSTRATIVE = re.compile(r"(this|these) (?!\w+s that|is|are|can)[a-z-]+ ")
_PURPOSE = re.compile(r"^[^,]{0,60}, (?=we )|^This \w+ ")
_MEANS_THE_WORK = re.compile(r"(it|its|this (\w+ )?(model|method|approach|framework|system|algorithm|technique))\b")


def choose_tldr(paper: Paper, prose: list[Sentence], chooser: Chooser) -> list[Passage]:
    """Two sentences where the source has them, and something for any source that has text."""
    pool = _pool(prose)
    alone = [sentence for sentence in pool if not leans(sentence.text)] or pool
    if not alone:
        return _scraps(paper)
    title = topic_of(paper.title)

    first = _what_is_new(alone, title)
    chooser.take(first)
    followers = [sentence for sentence in pool if _can_follow(sentence, first)]
    others = [sentence for sentence in (*alone, *followers) if not chooser.repeats(sentence)]
    if not others:
        return [first.passage]
    second = max(others, key=lambda sentence: _outcome(sentence, first, title))
    chooser.take(second)
    in_order = second.number > first.number or second.role != first.role
    return [first.passage, second.passage] if in_order else [second.passage, first.passage]


def _pool(prose: list[Sentence]) -> list[Sentence]:
    """Whole sentences from where a paper sums itself up, or else from its beginning."""
    summing_up = [
        sentence
        for role in _PLACE
        for sentence in [sentence for sentence in prose if sentence.role == role][:_POOL_PER_ROLE]
    ]
    candidates = dict.fromkeys([*summing_up, *prose[:_POOL_PER_ROLE]])
    return sorted((sentence for sentence in candidates if is_whole(sentence.text)), key=lambda s: s.number)


def _can_follow(sentence: Sentence, first: Sentence) -> bool:
    """Whether the first sentence gives this one its antecedent."""
    if sentence.number == first.number + 1 and _DEMONSTRATIVE.match(sentence.lowered):
        return True
    later_in_abstract = sentence.role == first.role == "abstract" and sentence.number > first.number
    return later_in_abstract and bool(_MEANS_THE_WORK.match(sentence.lowered))


def _what_is_new(sentences: list[Sentence], title: frozenset[str]) -> Sentence:
    """A paper states its contribution first and elaborates later, so each earlier statement of it counts against."""
    worth = {}
    stated = 0
    for rank, sentence in enumerate(sentences):
        worth[sentence] = _novelty(sentence, title) - min(0.6 * stated + 0.08 * rank, 2)
        stated += _CONTRIBUTION.score(sentence.lowered) >= 2
    return max(worth, key=worth.__getitem__)


def _novelty(sentence: Sentence, title: frozenset[str]) -> float:
    return (
        _merit(sentence)
        + min(_CONTRIBUTION.score(sentence.lowered), 4.5)
        + 3 * bool(_CJK_CONTRIBUTION.search(sentence.text))
        + 2.5 * _share(title, sentence)
        + 0.5 * sentence.own
    )


def _outcome(sentence: Sentence, first: Sentence, title: frozenset[str]) -> float:
    # What an abstract says before its contribution is background.
    background = sentence.role == first.role and sentence.number < first.number
    return (
        _merit(sentence)
        + min(_OUTCOME.score(sentence.lowered), 3.5)
        + 3 * bool(_CJK_OUTCOME.search(sentence.text))
        + 1.5 * has_measurement(sentence)
        + _share(title, sentence)
        + 0.5 * sentence.own
        - 3 * background
        - min(0.12 * abs(sentence.number - first.number), 1)
    )


def _merit(sentence: Sentence) -> float:
    terse = len(sentence.topic) < 7
    # "To address this, we propose" is understood with nothing before it.
    dangling = 2.5 * points_back(_PURPOSE.sub("", sentence.text))
    return _PLACE.get(sentence.role, _ELSEWHERE) - 0.6 * awkwardness(sentence.text) - terse - dangling


def _share(title: frozenset[str], sentence: Sentence) -> float:
    return len(title & sentence.topic) / max(len(title), 3)


def _scraps(paper: Paper) -> list[Passage]:
    """For slides, lists and captions with no punctuation: the early passages that say most about the title."""
    title = topic_of(paper.title)
    early = paper.passages[:_POOL_PER_ROLE]

    def worth(passage: Passage) -> tuple[bool, int]:
        topic = topic_of(passage.text)
        return not passage.cells and not is_boilerplate(passage.text), min(len(topic), 12) + 2 * len(topic & title)

    distinct = {passage.text: passage for passage in reversed(early)}
    ranked = sorted(sorted(distinct.values(), key=lambda passage: passage.number), key=worth, reverse=True)
    is_long = bool(ranked) and len(ranked[0].text) > _LONG_SCRAP
    return sorted(ranked[: 1 if is_long else 2], key=lambda passage: passage.number)
