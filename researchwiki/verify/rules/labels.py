"""Tells a label that only names a bullet's role from one that says something."""

from collections.abc import Sequence

from researchwiki.domain.record import Evidence
from researchwiki.text.hedges import negations
from researchwiki.text.words import content_words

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


def is_plain_label(label: str, evidence: Sequence[Evidence]) -> bool:
    """Whether it is made of role words and words of the evidence."""
    if len(label.split()) > MAX_LABEL_WORDS or any(map(str.isdigit, label)) or negations(label):
        return False
    shown = (part for item in evidence for part in (item.quote, *item.header, item.caption, *item.section))
    return set(content_words(label)) <= _ROLES.union(content_words(" ".join(shown)))
