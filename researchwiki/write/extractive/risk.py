"""Risk & Lifecycle Assessment: what this work cannot do, and how it fails."""

from researchwiki.text.sections import Role
from researchwiki.write.extractive.choose import Chooser
from researchwiki.write.extractive.cues import Cues, phrase
from researchwiki.write.extractive.readable import CITATION
from researchwiki.write.extractive.sentences import Sentence

_FLOOR, _WANTED, _LIMIT = 4.0, 2, 4
_ANNOUNCED = 7.0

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
_NAMED_WEAKNESS = phrase(f"{_LIMITS}|{_FAILURES}|{_SECURITY}|harm|toxic|risks?\\b|unable|inability")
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
# "Our method has its limitations." says nothing itself, and the next sentence says what they are.
_ANNOUNCES = phrase(r"(has|have|are|not without|with) (\w+ ){0,3}(limitations|drawbacks|shortcomings|caveats)[.:]")
_LABELS = (
    ("Security", phrase(_SECURITY)),
    ("Reproducibility", phrase(r"reproduc|closed[- ]source|proprietary|not (publicly|openly) (available|accessible)")),
    ("Limit", phrase(_LIMITS)),
    ("Failure mode", phrase(_FAILURES)),
)


def choose_risks(prose: list[Sentence], chooser: Chooser, *, room_taken: int) -> list[tuple[str, Sentence]]:
    """Weaknesses with their labels. `room_taken` is the number of bullets that the heading has already."""
    announced = {sentence.number + 1 for sentence in prose if sentence.own and _ANNOUNCES.search(sentence.lowered)}

    def score(sentence: Sentence) -> float:
        if sentence.number + 1 in announced and not sentence.lowered.partition(":")[2]:
            return 0
        return _ANNOUNCED if sentence.number in announced else _score_weakness(sentence)

    weaknesses = chooser.best(prose, score, floor=_FLOOR, limit=_LIMIT - room_taken, wanted=_WANTED)
    return [(_label(s) or ("Limit" if s.number in announced else ""), s) for s in weaknesses]


def _score_weakness(sentence: Sentence) -> float:
    if sentence.role not in _PLACE or sentence.background:
        return 0
    place = _PLACE["limits" if _is_under_limitations(sentence) else sentence.role]
    # Outside the closing sections, a weakness that is not said to be this work's belongs to someone else's.
    if not (sentence.own or place > 1) or not (weakness := _WEAKNESS.score(sentence.lowered)):
        return 0
    # In the body of a paper, a bare "cannot" or "assume" is a step of the argument.
    if place < 1 and (not _NAMED_WEAKNESS.search(sentence.lowered) or sentence.lowered.startswith("if")):
        return 0
    cites_others = not sentence.own and CITATION.search(sentence.text)
    return place + min(weakness, 4) + _CONTEXT.score(sentence.lowered) + sentence.own - (1.5 if cites_others else 0)


def _is_under_limitations(sentence: Sentence) -> bool:
    """Also in a section that closes the paper, such as "Limitations and future work"."""
    headings = " ".join(sentence.passage.block.section).lower()
    return sentence.role in ("limits", "conclusion") and "limitation" in headings


def _label(sentence: Sentence) -> str:
    for label, pattern in _LABELS:
        if pattern.search(sentence.lowered):
            return label
    return "Limit" if _is_under_limitations(sentence) else ""
