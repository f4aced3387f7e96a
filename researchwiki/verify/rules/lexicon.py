"""The word lists of the rules: opposites, synonyms, and ordinary words that are no names."""

from typing import NamedTuple

from researchwiki.text.words import stem, word_set


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


class Direction(NamedTuple):
    axis: str
    sign: int


# Each axis has the words of one end, then of the other.
_AXES = {
    "quality": (
        "better best improve improvement outperform beat surpass superior enhance help benefit advantage ahead"
        " 优于 改善 改进 上回 優れ 우수 개선 능가",
        "worse worst worsen degrade degradation underperform trail lag behind inferior hurt harm impair deteriorate"
        " disadvantage lose 劣于 恶化 悪化 下回 劣る 악화 저하",
    ),
    "amount": (
        "more higher highest high increase raise rise rose grow grew gain boost lift exceed above greater greatest"
        " double triple maximize maximum up 提高 提升 增加 上升 高于 更高 向上 増加 上昇 高い 高く 증가 향상 상승 높",
        "less fewer fewest lower lowest low decrease reduce reduction drop fall fell decline cut shrink below halve"
        " save narrow diminish minimize minimum down 降低 下降 减少 低于 更低 低下 減少 削減 低い 低く 감소 하락 낮",
    ),
    "size": ("large larger largest big bigger biggest", "small smaller smallest tiny"),
    "speed": ("fast faster fastest quick quickly quicker speedup accelerate 更快", "slow slower slowest slowly 更慢"),
    "length": ("long longer longest lengthen", "short shorter shortest shorten"),
    "strength": ("strong stronger strongest strengthen", "weak weaker weakest weaken"),
    "price": ("expensive costly costlier", "cheap cheaper cheapest inexpensive"),
    "ease": ("easy easier easiest easily", "hard harder hardest difficult"),
    "simplicity": ("simple simpler simplest", "complex complicated"),
    "polarity": ("positive", "negative"),
    "time": ("before earlier early", "after later late"),
    "outcome": ("succeed success successful", "fail failure"),
    "membership": ("include add", "exclude remove"),
    "permission": ("enable allow promote activate", "disable prevent inhibit suppress"),
    "likeness": ("same similar identical", "different dissimilar"),
    "depth": ("deep deeper", "shallow shallower"),
    "density": ("dense", "sparse"),
    "freezing": ("frozen freeze", "trainable"),
    "quality of work": ("good well", "bad poor poorly"),
}
DIRECTIONS = {
    word: Direction(axis, sign)
    for axis, ends in _AXES.items()
    for sign, end in zip((1, -1), ends, strict=True)
    for word in stems(end)
}
CJK_DIRECTIONS = tuple(word for word in DIRECTIONS if not word.isascii())

# These axes can say the same thing: accuracy that `rises` also `improves`.
MEASURING_AXES = ("quality", "amount")
MEASURING = frozenset(word for word, direction in DIRECTIONS.items() if direction.axis in MEASURING_AXES)
# Less of these is better.
COSTS = stems("""
    cost error loss latency perplexity ppl time memory overhead toxicity hallucination failure damage regret wer cer
    fid mse rmse mae flops vram gap disparity risk bias price mortality ↓
""")
# Verbs whose subject and object are the two things compared.
RANKING_VERBS = stems("outperform beat surpass exceed underperform trail lag 优于 劣于 高于 低于")
NEGATING_PREFIXES = ("un", "in", "im", "ir", "il", "non", "dis")

# What a summary adds when it reports on a paper. They need no support, and give none.
REPORTING = stems("""
    author paper work study report say state note warn concede acknowledge admit argue claim find found show observe
    propose introduce present describe demonstrate use achieve reach obtain get attain score give yield make take
    result method approach compare point remain need require provide bring
""")

_SYNONYMS = """
    accuracy acc; success succeed solve complete; performance perform; compute computation computational;
    begin start initialize; mix blend combine; choose chose chosen select pick; keep retain preserve; build built;
    measure assess evaluate evaluation eval; limit limitation; discover identify; train learn; human people labeler;
    average avg mean; parameter param; previous prior earlier; cause due; series sequence multiple;
    benchmark dataset; release available public; depend rely; problem task; let allow enable; cost price
"""
SYNONYMS = {word: stems(group) for group in _SYNONYMS.split(";") for word in stems(group)}

# Capitalised at the start of a statement, these are still not names.
ORDINARY = stems("""
    absolute access agent answer apart approximate assume attack base baseline batch beyond budget call case certain
    change check code compute context current data decode default design despite direct drawback effect error exact
    example except experiment extra feedback few final fine first four full future general given global half human
    image input inference key label language last latency layer learn least length level local main many match median
    memory metric model most multi net new next non number open output pair pass past per plain policy pre precision
    prompt pure quality query question random rate raw real reason recall recent relative research retrieval reward
    run runtime safety sample scale search second self set several single size speed standard static step system
    target test text third throughput token tool top total unlike value weight whenever zero
""")
ORDINARY |= frozenset({*DIRECTIONS, *COSTS, *REPORTING, *SYNONYMS})
ORDINARY_ENDINGS = ("ing", "ed", "ly", "tion", "ions", "ment", "ments", "ness", "ity", "ities", "ive", "ical")

SELF_WORDS = word_set("we our ours us authors 我们 本文 我々 本研究 우리")
