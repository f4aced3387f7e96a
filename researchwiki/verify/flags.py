"""Reads a claim's kind, qualifiers, statistics and flags from its quote. A writer's own stand only on a cue there."""

import re

from researchwiki.domain.draft import ClaimKind, Statistics
from researchwiki.domain.record import Claim
from researchwiki.text.hedges import find_cues, hedges
from researchwiki.text.sections import section_role
from researchwiki.text.words import fold


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})(?!\w)", re.IGNORECASE)


# Hedges that a paraphrase may drop without becoming false, so the verifier does not count them.
_SOFTENERS = _any(
    r"to (?:the best of )?our knowledge|in (?:principle|theory|part)|to (?:some|a (?:certain|large|lesser)) "
    r"(?:extent|degree)|(?:in|under|for|on) (?:some|certain|most|many) [a-z]+|on average|relatively|mainly|primarily"
    r"|preliminary|tentative(?:ly)?|(?:we|is|are) (?:\w+ly )?(?:expect|assume|anticipate|think|hope|argue"
    r"|posit)(?:e?d)?|indicat(?:es?|ing) that|possible|plausible|potential|unlikely|unclear|not (?:necessarily|always)"
    r"|would|can (?:sometimes|lead|cause|result|be (?:seen|viewed|interpreted))|tend(?:s|ed)?|appears?(?! in| on| at)"
    r"|modest(?:ly)?|slight|essentially|virtually|commonly|rarely"
)
_EFFECT = (
    r"(?:differences?|effects?|improvements?|gains?|benefits?|advantages?|changes?|impacts?|correlations?|influence"
    r"|associations?|relationships?|evidence|increases?|decreases?|reductions?|excess|deviations?|trends?"
    r"|interactions?)"
)
_TO_AFFECT = (
    r"(?:improv|help|outperform|beat|differ|affect|chang|increas|decreas|reduc|correlat|associat|benefit|alter|matter"
    r"|influenc|enhanc|boost|surpass|replicat|impair|predict(?= )|relat(?=ed to)|lower|rais|impact|exceed)\w*"
)
_NULL = _any(
    rf"(?:no|little|negligible|without (?:any|an?)|(?:lack|absence) of(?: an?)?) (?:[\w-]+ ){{0,3}}?{_EFFECT}"
    rf"|(?:(?:do|does|did|was|were|is|are|has|have|had) ?n[o']t|fail(?:s|ed)? to"
    rf"|neither \w+(?: \w+)? nor(?: \w+){{1,3}}?|barely|hardly) (?:\w+ly |(?:seem|appear) to |further "
    rf"|been )*{_TO_AFFECT}|(?:not|n't|fail(?:s|ed)? to) (?:\w+ly )?(?:find|observe|see|detect|show|yield|provide"
    rf"|bring|give|lead to|have|reveal|produce|result in|offer|translate (?:in)?to) (?:[\w-]+ ){{0,4}}?{_EFFECT}"
    r"|not (?:reach )?(?:statistical(?:ly)? )?significan(?:t|ce)|(?:non-?|in)significant|no (?:better|worse"
    r"|more \w+) than|(?:null|negative) (?:results?|findings?)|indistinguishable from|unaffected|uncorrelated"
    r"|(?:remain(?:s|ed)?|was|were) (?:\w+ly )?unchanged|(?:at|near|above) chance(?! of)"
    r"|no (?:statistically )?(?:significant|measurable|detectable|discernible|appreciable)|not significantly"
    r"|no (?:[\w,-]+ ){1,12}?(?:was|were|could be) (?:observed|detected|found|seen|noted|demonstrated)"
    r"|not (?:at )?(?:an? )?(?:higher|increased|greater|lower) risk|not support the|no such relation"
    r"|did not (?:\w+ly )?(?:cause|result in|lead to|contribute|rise|prevent|induce|inhibit|modify|vary)"
    r"|(?:was|were) (?:similar|comparable) (?:between|across|(?:in|for|among) (?:both|all|the (?:\w+ )?groups|the two))"
    r"|(?-i:[pP]) ?> ?0?\.05"
)
_HYPOTHESIS = _any(
    r"we (?:\w+ )?(?:hypothesi[sz]e|conjecture|speculate|suspect|posit|expect|anticipate)|(?:our|one) (?:hypothesis"
    r"|conjecture)|remains to be"
)
_INTERPRETATION = _any(
    r"suggest(?:s|ing)?|indicat(?:es?|ing) that|impl(?:y|ies|ying) that|we (?:\w+ )?(?:believe|attribute|argue"
    r"|interpret|think)|(?:likely|probably|possibly|presumably|perhaps|(?:may|might|could) be) (?:because|due"
    r"|explained|attributed)"
)
_CITATION = re.compile(r"\[\d{1,3}(?:[,;-] ?\d{1,3})*\]|\bet al\b|[A-Z][a-z]+,? \(?(?:19|20)\d\d[a-z]?[);]")
_REPORTING = _any(
    r"(?:prior|previous|earlier|recent|past|existing|other) (?:works?|stud(?:y|ies)|research|papers?)"
    r" (?:\S+ ){0,8}?(?:show|shown|showed|shows|found|finds?|report\w*|suggest\w*|demonstrat\w*|observ\w*)"
    r"|(?:has|have) been (?:shown|found|reported|observed)|it is (?:well[ -])?known|according to"
    r"|(?:et al\.?|\]|\d{4}\))(?: \(\d{4}[a-z]?\)| \[\d+\])? (?:\w+ )?(?:show|showed|shows|found|finds?|report(?:s|ed)?"
    r"|observed?|demonstrated?|proved?|argued?)"
)
FIRST_PERSON = _any(r"we|our|ours|(?-i:us)|(?:this|the present) (?:paper|work|study|article)|the authors")

_NUMBER = r"-?(?:\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)(?:e-?\d+| ?[x×] ?10\^?-\d+)?%?"
_STATISTICS = {
    "n": re.compile(
        r"\b[nN] ?= ?\d+(?:,\d{3})*|(?<![\w.,-])\d+(?:,\d{3})* (?:participants|patients|subjects|respondents|trials)\b"
    ),
    "p": re.compile(rf"\b[pP](?:[- ]values?)? ?(?:[<>≤≥]=?|=|of) ?(?=0?\.\d|\d(?:\.\d+)? ?[ex×]){_NUMBER}"),
    "effect_size": re.compile(
        rf"(?:\b(?:Cohen's d|Hedges' g|odds ratio|hazard ratio|effect size|OR|HR|RR)(?: of|,| ?[=:])? ?"
        rf"|(?<!\w)[drρβ] ?= ?(?=-?\d?\.\d)){_NUMBER}"
    ),
    "interval": re.compile(
        rf"(?:\d\d(?:\.\d)? ?% )?(?:CI|confidence interval)\b\D{{0,40}}?{_NUMBER} ?(?:,|to|-) ?\+?{_NUMBER}[\])]?"
        rf"|± ?{_NUMBER}"
    ),
}


def qualifiers_in(text: str) -> list[str]:
    softeners = [match[0].lower() for match in _SOFTENERS.finditer(fold(text))]
    return _outermost([*hedges(text), *softeners])


def is_null_result(text: str) -> bool:
    return bool(_NULL.search(fold(text)))


def statistics_in(text: str) -> Statistics:
    found = {name: pattern.search(fold(text)) for name, pattern in _STATISTICS.items()}
    return Statistics(**{name: match[0] for name, match in found.items() if match})


def flagged(claim: Claim, *, by_rule: bool = True) -> Claim:
    """Unless `by_rule`, the kind and the flags stay as a model gave them."""
    prose = [item for item in claim.evidence if not item.header]
    quote = fold(" ".join(item.quote for item in prose))
    printed = statistics_in(quote)
    claim = claim.replace(
        qualifiers=tuple(_outermost([*claim.qualifiers, *qualifiers_in(quote)])),
        statistics=Statistics(**{name: given or getattr(printed, name) for name, given in claim.statistics}),
    )
    if not by_rule:
        return claim
    # A paraphrase may take one clause of a quote, and what the other clauses say is then not its business.
    is_null = is_null_result(claim.text)
    may_be_null = (
        is_null_result(quote)
        or len(prose) < len(claim.evidence)  # a table shows "no gain" by its numbers alone
        or any(cue.kind in ("negation", "degree") for cue in find_cues(quote))
        or bool(re.search(r"\b(?:same|similar|comparabl[ey]|on par|equal|match\w*|identical|worse)\b", quote))
    )
    is_own = bool(FIRST_PERSON.search(quote))
    is_cited = bool(_CITATION.search(quote))
    is_background = bool(prose) and section_role(prose[0].section) == "related_work"
    repeats = bool(_REPORTING.search(quote)) or (is_background and is_cited)
    return claim.replace(
        kind=_kind(quote) if claim.kind == "fact" else claim.kind,
        null_result=is_null or (claim.null_result and may_be_null),
        repeats_cited_work=(repeats and not is_own)
        or (claim.repeats_cited_work and (repeats or is_cited or is_background)),
    )


def _kind(quote: str) -> ClaimKind:
    return "hypothesis" if _HYPOTHESIS.search(quote) else "interpretation" if _INTERPRETATION.search(quote) else "fact"


def _outermost(phrases: list[str]) -> list[str]:
    """Each costs definiteness, so "may" beside "may not hold" counts once."""
    distinct = {f" {phrase.lower()} ": phrase for phrase in phrases}
    return [phrase for key, phrase in distinct.items() if not any(key in other != key for other in distinct)]
