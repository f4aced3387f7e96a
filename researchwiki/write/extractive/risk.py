"""Risk & Lifecycle Assessment: what this work cannot do, how it fails, and whether it can be repeated."""

from researchwiki.text.sections import Role
from researchwiki.write.extractive.choose import Chooser
from researchwiki.write.extractive.cues import Cues, phrase
from researchwiki.write.extractive.readable import CITATION
from researchwiki.write.extractive.sentences import Sentence

_FLOOR, _LIMIT = 4.0, 4

_PLACE: dict[Role, float] = {
    "limits": 3,
    "discussion": 1.5,
    "conclusion": 1.5,
    "results": 0.3,
    "abstract": -0.5,
    "other": 0,
    "introduction": -1,
    "method": -0.5,
    "setup": -0.5,
}
_LIMITS = (
    r"limitations?\b|drawback|shortcoming|downside|caveat|weakness|disadvantage|(is|are|was|were|remains?) (\w+ )?"
    r"(limited|restricted|confined|constrained) (to|by|in)|beyond the scope|we (\w+ )?(do|did|have|could|can) ?not "
    r"(yet )?(\w+ly )?(test|evaluat|stud|explor|consider|address|investigat|examin|rule|claim|measur|account|verif"
    r"|cover)|we (have )?only (test|evaluat|stud|explor|consider|experiment|examin|focus)|(may|might) not\b"
    r"|(no|not) guarantee|局限|限界|한계"
)
_FAILURES = (
    r"fail(s|ed|ing)?\b|failure (mode|case)|failures\b|struggl|degrad|underperform|breaks? down|hallucinat"
    r"|(prone|susceptible|sensitive) to|unstable|instabilit|overfit|mistakes|falls? short|lags? behind"
    r"|(performs?|performed) (\w+ )?(poorly|worse)|stuck"
)
_SECURITY = (
    r"misus|malicious|attack|jailbreak|prompt injection|privacy|security|vulnerab|unsafe|abuse|bad actors"
    r"|(sensitive|private|personal) (data|information)"
)
_WEAKNESS = Cues(
    (3.0, _LIMITS),
    (2.0, _FAILURES),
    (2.0, _SECURITY),
    (
        1.5,
        r"cannot\b|can't|unable|inability|(does|do|did) not\b|lacks?\b|not (yet|always|perfect)|unclear|insufficient",
    ),
    (1.5, r"harm|toxic|bias(es|ed)?\b|risks?\b|danger|misinformation|misleading|incorrect|untruthful"),
    (
        1.0,
        r"expensive|costly|overhead|more (compute|resources)|(relies|rely|depends?) (\w+ )?on|assum(es?|ption)"
        r"|requires",
    ),
)
_CONTEXT = Cues(
    (1.0, r"still\b|remains?\b|however|although|despite|unfortunately"),
    (
        -4.0,
        r"(address|minimi[sz]|overcom|mitigat|alleviat|avoid|prevent|tackl|solv|eliminat|reduc|resolv|bypass"
        r"|circumvent)\w* (\S+ ){0,4}(limit|drawback|shortcoming|issue|problem|hallucin|fail|risk|weakness|bias"
        r"|overfit|challeng|harm|toxic|instab)",
    ),
    (
        -3.0,
        r"(prior|previous|existing|traditional|conventional|earlier|other) (\S+ ){0,2}(work|method|approach|stud"
        r"|model|system)|existing|baselines?\b|unlike|in contrast|whereas",
    ),
    (
        -3.0,
        r"outperform|(not|without|no|less|fewer) (\w+ )?(requir|need|rely|suffer|degrad|fail|hallucin|prone|harm"
        r"|toxic|overhead|sensitive)|cannot be (explained|overlooked|ignored)|advantages?\b|improve[sd]\b|robust to",
    ),
    (
        -4.0,
        r"(several|some|many|few|number of|following|two|three|four) (\w+ )?(limitations|caveats|risks)"
        r"|(has|have|are) limitations|we (\w+ )?(discuss|analy[sz]e|categori[sz]e|summari[sz]e|list|provide|hope"
        r"|encourage)|to (make sure|ensure)|not without|a number of ways|is (very )?low",
    ),
    (-1.5, r"future (work|research|stud)|we (plan|leave)"),
)
_RELEASE = phrase(
    r"(code(base)?|data(sets?)?|weights|checkpoints|models|implementation|software|scripts)\b.{0,80}"
    r"(is|are|be|been|made?) (\w+ ){0,2}(available|released|open[- ]sourced|found at|accessed at)"
    r"|we (\w+ ){0,2}(release|open[- ]source)\b.{0,60}(code|data|weights|checkpoints|models|implementation)"
)
_OURS_TO_RELEASE = phrase(r"our\b|we (\w+ ){0,2}(release|open|make)|^(the |all )?(source )?(code|data)")
_LABELS = (
    ("Security", phrase(_SECURITY)),
    ("Reproducibility", phrase(r"reproduc|closed[- ]source|proprietary|not (publicly|openly) (available|accessible)")),
    ("Limit", phrase(_LIMITS)),
    ("Failure mode", phrase(_FAILURES)),
)


def choose_risks(prose: list[Sentence], chooser: Chooser) -> list[tuple[str, Sentence]]:
    """Labelled weaknesses, then at most one sentence on what was released."""
    release = chooser.best(prose, _score_release, floor=1, limit=1)
    weaknesses = chooser.best(prose, _score_weakness, floor=_FLOOR, limit=_LIMIT - len(release))
    return [*((_label(s), s) for s in weaknesses), *(("Reproducibility", s) for s in release)]


def _score_weakness(sentence: Sentence) -> float:
    # Outside the closing sections, a weakness that is not said to be this work's belongs to someone else's.
    if sentence.role not in _PLACE or sentence.background or not (sentence.own or _PLACE[sentence.role] > 1):
        return 0
    if not (weakness := _WEAKNESS.score(sentence.lowered)):
        return 0
    cites_others = not sentence.own and CITATION.search(sentence.text)
    return (
        _PLACE[sentence.role]
        + min(weakness, 4)
        + _CONTEXT.score(sentence.lowered)
        + sentence.own
        - (1.5 if cites_others else 0)
    )


def _score_release(sentence: Sentence) -> float:
    lowered = sentence.lowered
    if sentence.role == "related_work" or not (_OURS_TO_RELEASE.search(lowered) and _RELEASE.search(lowered)):
        return 0
    return 2 + 1.5 * ("http" in lowered) + ("code" in lowered)


def _label(sentence: Sentence) -> str:
    for label, pattern in _LABELS:
        if pattern.search(sentence.lowered):
            return label
    return "Limit" if any("limitation" in heading.lower() for heading in sentence.passage.block.section[-1:]) else ""
