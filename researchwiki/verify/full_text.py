"""What only the full text can tell about a claim or a result. It goes into the record, since a clone has no text."""

import re
from functools import cached_property

from researchwiki.domain.draft import Paper, Passage
from researchwiki.domain.record import Claim, Evidence, Overstatement, Result, Study
from researchwiki.text.hedges import find_cues
from researchwiki.text.numbers import Number, measured_numbers
from researchwiki.text.sections import block_roles
from researchwiki.text.words import content_words, fold
from researchwiki.verify.flags import is_null_result

_FINDINGS = ("results", "discussion", "limits", "other")
_MOST_PASSAGES = 4000
_SAME_POINT = 0.6  # share of a claim's words that a sentence on the same point has
_RELATED = 0.4
_FEWEST_WORDS = 4

_GAIN = re.compile(r"\b(?:outperform|improv|surpass|beat|boost|increas|reduc|better|gain|exceed|rais|enhanc)", re.I)
_EVERYWHERE = re.compile(r"\b(?:(?:on|across|in|for) (?:all|every)|always|consistently|universally)\b", re.IGNORECASE)
_NOT_EVERYWHERE = re.compile(
    r"\b(?:(?:on|across|in|for) (?:most|some|(?:almost|nearly) all|all but|\w+ (?:out )?of (?:the )?(?:\d+|three|four"
    r"|five|six|seven|eight|nine|ten))|except(?: for| on)?|with the exception)\b",
    re.IGNORECASE,
)
_PROVENANCE = re.compile(
    r"\b(?:re-?implement|our (?:own )?(?:implementation|reproduction|runs?)|reproduc(?:ed?|ing)\b|re-?r[au]n\b"
    r"|(?:taken|copied|quoted) from|(?:as|numbers|results|scores) reported (?:in|by)|official (?:code|implementation))",
    re.IGNORECASE,
)
_CONTROLLED = re.compile(
    r"\b(?:pre-?registered|randomi[sz]ed,? (?:[\w-]+,? ){0,3}(?:trial|experiment)|meta-analysis)", re.I
)
_SURVEY = re.compile(r"\b(?:survey|(?:a|systematic|literature) review|overview|tutorial)\b", re.IGNORECASE)
_THEOREM = re.compile(r"(?:Theorem|Lemma|Proposition|Proof)\b")


class FullText:
    def __init__(self, paper: Paper) -> None:
        self._paper = paper
        self._roles = block_roles(paper.document.blocks)
        self._passages = paper.passages[:_MOST_PASSAGES]

    def study(self) -> Study:
        opening = " ".join(p.text for p in self._passages if self._roles[p.block.id] == "abstract")
        if _CONTROLLED.search(f"{self._paper.title} {opening}"):
            return "controlled"
        if _SURVEY.search(self._paper.title):
            return "survey"
        if "results" in self._roles.values() or any(passage.cells for passage in self._passages):
            return "experiment"
        if sum(bool(_THEOREM.match(passage.text)) for passage in self._passages) > 1:
            return "theory"
        return "experiment" if self._paper.document.abstract_only else "essay"

    def weigh(self, claim: Claim, *, may_doubt: bool) -> Claim:
        """Holds a claim of the abstract or the conclusion against the results."""
        if self._roles.get(claim.evidence[0].block) not in ("abstract", "conclusion"):
            return claim
        said = set(content_words(claim.text))
        if len(said) < _FEWEST_WORDS:
            return claim
        shares = ((len(said & words) / len(said), passage) for passage, words in self._findings)
        related = sorted((pair for pair in shares if pair[0] >= _RELATED), key=lambda pair: -pair[0])
        close = [passage for share, passage in related if share >= _SAME_POINT]
        unprinted = [number for number in _outcomes(claim.text) if not self._is_printed(number)]
        reasons = [_says_less(claim.text, passage.text, unprinted) for passage in close]
        if reasons and all(reasons):
            weaker = Overstatement(reason=reasons[0], evidence=Evidence.of(close[0]))
            return claim.replace(overstates=weaker) if may_doubt else claim
        return claim.replace(backed=not unprinted and bool(related or _outcomes(claim.text)))

    def annotate(self, result: Result) -> Result:
        baseline = result.baseline if result.own else result.method
        name = re.compile(rf"(?<![\w-]){re.escape(baseline)}(?![\w-])")
        remark = next((passage for passage in self._remarks if baseline and name.search(passage.text)), None)
        return result.replace(remark=Evidence.of(remark)) if remark else result

    @cached_property
    def _findings(self) -> list[tuple[Passage, set[str]]]:
        prose = (p for p in self._passages if self._roles[p.block.id] in _FINDINGS and p.block.kind == "paragraph")
        return [(passage, set(content_words(passage.text))) for passage in prose]

    @cached_property
    def _remarks(self) -> list[Passage]:
        return [passage for passage in self._passages if len(passage.text) < 400 and _PROVENANCE.search(passage.text)]

    @cached_property
    def _printed(self) -> str:
        summaries = ("abstract", "introduction", "conclusion", "references")
        return fold(" ".join(p.text for p in self._passages if self._roles[p.block.id] not in summaries))

    def _is_printed(self, number: Number) -> bool:
        forms = (f"{abs(value).normalize():f}" for value in (number.value, number.value / 100))
        return any(re.search(rf"(?<![\d.]){re.escape(form)}(?:\.?0+)?(?!\.?\d)", self._printed) for form in forms)


def _outcomes(text: str) -> list[Number]:
    return [
        number for number in measured_numbers(text) if number.unit in ("%", "points", "times") or "." in number.text
    ]


def _says_less(claim: str, finding: str, unprinted: list[Number]) -> str:
    """How a sentence on the same point is weaker than the claim, or nothing."""
    claim, finding = fold(claim), fold(finding)
    theirs, ours = _outcomes(finding), _outcomes(claim)
    for number in unprinted:
        alike = [other for other in theirs if other.unit == number.unit and not any(map(other.agrees_with, ours))]
        rounding = 0 if "." in number.text else 1
        if len(alike) == 1 and alike[0].value + rounding <= number.value:
            return f"the results give {alike[0].text}, not {number.text}"
    cues = [cue for cue in find_cues(claim) if not cue.weak]
    for cue in find_cues(finding):
        bounded = [
            number for number in theirs if 0 <= number.start - cue.end <= 1 and any(map(number.agrees_with, ours))
        ]
        if cue.kind == "at most" and not cue.weak and bounded and not cues:
            return f'the results say "{cue.text} {bounded[0].text}"'
    if cues or not _GAIN.search(claim):
        return ""
    if is_null_result(finding) and not is_null_result(claim):
        return "the results report no clear effect"
    if _EVERYWHERE.search(claim) and not _NOT_EVERYWHERE.search(claim) and (limit := _NOT_EVERYWHERE.search(finding)):
        return f'the results say "{limit[0]}"'
    doubt = next((cue for cue in find_cues(finding) if cue.kind in ("doubt", "degree") and not cue.weak), None)
    is_on_the_gain = doubt and (gain := _GAIN.search(finding, doubt.end)) and gain.start() - doubt.end < 8
    return f'the results say "{doubt.text}"' if doubt and is_on_the_gain else ""
