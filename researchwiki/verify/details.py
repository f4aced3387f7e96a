"""Checks the small parts that come with a statement: its label, qualifiers and statistics."""

import re
from collections.abc import Sequence

from researchwiki.domain.draft import Statistics
from researchwiki.domain.record import Evidence
from researchwiki.text.hedges import negations
from researchwiki.text.numbers import find_numbers
from researchwiki.text.words import content_words, fold, stem, words

MAX_LABEL_WORDS = 4

# What a label may say with no support: the part that a thing plays, or the kind of a risk.
_ROLES = frozenset(
    content_words("""
    ablation access accuracy action actor adaptation adapter agent algorithm alignment analysis annotation approach
    architecture assumption attention availability backbone base baseline benchmark bias calibration caveat checker
    classifier code collection complexity component compute constraint construction contamination context control
    controller core cost coverage critic data dataset decoder decoding dependency dependence deployment design
    detector drift effect efficiency embedding encoder environment error ethics evaluation evaluator evidence execution
    executor experiment failure fairness feedback filter fine finding formulation framework future gap generalization
    generality generation generator goal hallucination hardware harm head human idea implementation index inference
    infrastructure initialization input interface judge latency layer learning licence license lifecycle limit
    limitation loop loss main maintenance measure mechanism memory method metric misuse mode model module monitor
    objective open operator optimization optimizer orchestration output overhead oversight parameter performance
    pipeline planner policy pre pretraining privacy problem procedure prompt proof protocol quality question ranker
    reader reasoning reflection release reliability representation reproducibility requirement reranker resource result
    retrieval retriever reward risk robustness role router routing rule runtime safety sample scalability scale
    schedule scope search security selection sensitivity setting setup signal size solver speed stability stage step
    storage strategy structure study supervision system task technique test theorem theory threat tokenizer tool trade
    tradeoff training transfer tuning update use validation validity variant verifier weakness work workflow
    """)
)


def one_line(text: str) -> str:
    """Text with no line break, and no control character or lone surrogate."""
    return " ".join(re.sub("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", " ", text).split())


def spaced_stems(text: str) -> str:
    """A form in which `in` finds whole words, whatever their case, number or hyphens."""
    return f" {' '.join(stem(word) for word in words(text))} "


def checked_label(label: str, evidence: Sequence[Evidence]) -> str:
    """The label if it is made of role words and words of the evidence, else nothing."""
    label = one_line(label).strip(" :*")
    if len(label.split()) > MAX_LABEL_WORDS or find_numbers(label) or negations(label):
        return ""
    quoted = set(content_words(" ".join((_shown(evidence), *(name for item in evidence for name in item.section)))))
    said = set(content_words(label))
    has_own_version = re.search(r"\d", label) and spaced_stems(label) not in spaced_stems(_shown(evidence))
    return label if said and said <= _ROLES | quoted and not has_own_version else ""


def checked_qualifiers(qualifiers: Sequence[str], evidence: Sequence[Evidence]) -> tuple[str, ...]:
    if not qualifiers:
        return ()
    quoted = spaced_stems(_shown(evidence))
    kept = (one_line(text) for text in qualifiers if words(text) and spaced_stems(text) in quoted)
    return tuple(dict.fromkeys(kept))


def checked_statistics(statistics: Statistics, evidence: Sequence[Evidence]) -> Statistics:
    given = {name: one_line(text) for name, text in statistics if text}
    return Statistics(**{name: text for name, text in given.items() if _is_printed(text, _shown(evidence))})


def _is_printed(statistic: str, shown: str) -> bool:
    numbers, printed = find_numbers(statistic), find_numbers(shown)
    comparisons = re.findall(r"[<>≤≥]=?[\d.]+", fold(statistic).replace(" ", ""))
    # A lone letter is the statistic's own symbol, as in `n = 412`.
    names = {word for word in content_words(statistic) if len(word) > 1 and word.isalpha()}
    return (
        bool(numbers)
        and all(any(number.agrees_with(other) and not other.pointer for other in printed) for number in numbers)
        and all(comparison in fold(shown).replace(" ", "") for comparison in comparisons)
        and names <= set(content_words(shown))
    )


def _shown(evidence: Sequence[Evidence]) -> str:
    return " ; ".join(part for item in evidence for part in (item.quote, *item.header, item.caption))
