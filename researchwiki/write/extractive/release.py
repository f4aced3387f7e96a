"""The sentence that says what the authors released, which is as often in a footnote as in the text."""

from researchwiki.domain.draft import Paper, Passage
from researchwiki.text.sections import block_roles
from researchwiki.write.extractive.choose import Chooser
from researchwiki.write.extractive.cues import Cues, phrase
from researchwiki.write.extractive.readable import awkwardness, is_boilerplate, leans, unmarked

_LONGEST = 400  # characters
_ARTEFACT = r"(code(s|base)?|data(sets?)?|weights|checkpoints|models?|implementations?|software|scripts|prompts)\b"
_RELEASE = phrase(
    rf"{_ARTEFACT}.{{0,100}}((is|are|be|been|made?) (\w+ ){{0,2}}(available|released|open[- ]sourced|(found|accessed) "
    rf"(at|in|on))|(available|released) at)|we (\w+ ){{0,2}}(release|open[- ]source)\b.{{0,100}}{_ARTEFACT}"
    r"|^(project|code)\b.{0,50}https?:"
)
_OURS = phrase(r"our\b|we (\w+ ){0,2}(release|open|make)|^(the |all )?(\w+ )?(code|data|project)|^(models?|prompts)\b")
_QUALITY = Cues((2.5, r"https?:|github"), (1.5, r"code|implementation"))


def choose_release(paper: Paper, chooser: Chooser) -> list[Passage]:
    """One passage, or none."""
    roles = block_roles(paper.document.blocks)
    found = [
        passage
        for passage in paper.passages
        if passage.block.kind in ("paragraph", "footnote") and _tells_of_release(unmarked(passage))
        if roles[passage.block.id] not in ("related_work", "references", "appendix") and not chooser.has(passage)
    ]
    return sorted(found, key=lambda passage: awkwardness(passage.text) - _QUALITY.score(passage.text.lower()))[:1]


def _tells_of_release(text: str) -> bool:
    lowered = text.lower()
    if len(text) > _LONGEST or not (text[:1].isupper() and _OURS.search(lowered) and _RELEASE.search(lowered)):
        return False
    is_finished = text.endswith(".") or "://" in text.rpartition(" ")[2]
    return is_finished and not leans(text) and not is_boilerplate(text)
