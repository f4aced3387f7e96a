"""Open questions: what the authors leave for later."""

from researchwiki.text.sections import Role
from researchwiki.write.extractive.cues import Cues, phrase
from researchwiki.write.extractive.sentences import Sentence

FLOOR, LIMIT = 3.2, 3

_PLACE: dict[Role, float] = {"conclusion": 2, "limits": 2, "discussion": 2, "results": 1, "other": 1, "method": 0.8}
_OPEN = phrase(
    r"future (work|research|stud|direction|investigation|exploration)|in the future|open (question|problem|challenge"
    r"|issue)|remains? (an? )?(\w+ )?(open|unclear|unknown|unexplored|to be)|we (plan|intend) to"
    r"|(clear|natural|important|obvious) next step|we conjecture|(would|will|may|might|could) be (\w+ )?(interesting"
    r"|worthwhile|valuable|fruitful) to|worth (explor|investigat|study)|an? (interesting|promising|important"
    r"|exciting|natural) (\w+ )?(direction|avenue|question|extension)|further (\w+ )?(work|research|stud\w+"
    r"|investigations?) (is|are|will|should|could)|未来|今後|향후"
)
_QUALITY = Cues(
    (0.5, r"whether|how\b|open (question|problem)"),
    (
        -3.0,
        r"we (\w+ )?(hope|discuss|outline|highlight|release)|inspir|pave|foundation\w* (\w+ )?for|point to|facilitat"
        r"|(several|many|some) (\w+ ){0,2}(directions|avenues|questions)|opens? (up )?(new|many)",
    ),
    (-2.0, r"leave (this|it|these|them|that)\b"),
)
_MIN_TOPIC = 7  # "We leave a fuller study to future work" asks nothing


def score_question(sentence: Sentence) -> float:
    if sentence.role not in _PLACE or not _OPEN.search(sentence.lowered) or len(sentence.topic) < _MIN_TOPIC:
        return 0
    return 2.5 + _PLACE[sentence.role] + _QUALITY.score(sentence.lowered)
