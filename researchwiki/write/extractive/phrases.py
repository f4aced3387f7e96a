"""Tells a key phrase from a run of words that merely recurs."""

from researchwiki.text.words import word_set
from researchwiki.write.extractive.mention_counts import Mentions, singular
from researchwiki.write.extractive.term_words import SUBJECTS, TECHNICAL_HEADS, VAGUE_HEADS

_ARTICLES = word_set("a an the")
_BEFORE_NOUN = _ARTICLES | word_set("of in for on with and our")


def key_phrase(uses: Mentions, *, in_title: bool) -> str:
    """The phrase in the singular, or nothing if it is no term."""
    spelling = next((spelling for spelling, _ in uses.spellings.most_common() if spelling[1:].islower()), "")
    if not spelling:
        return ""
    *modifiers, head = spelling.split()
    name = " ".join([*modifiers, singular(head)])
    if name.lower() in SUBJECTS:
        return name.lower()
    needed = 1 if in_title and singular(head) in TECHNICAL_HEADS else max(2, uses.count / 4)
    if not modifiers or uses.complete < needed or not _is_noun_phrase(modifiers, head, uses):
        return ""
    return name if _matters(modifiers, singular(head), uses, in_title=in_title) else ""


def _is_noun_phrase(modifiers: list[str], head: str, uses: Mentions) -> bool:
    # A plural or an adverb in front marks a clause: "models learn", "jointly train".
    if any(len(word) < 3 or word != singular(word) or word.endswith("ly") for word in modifiers):
        return False
    before = {word for word, _ in uses.neighbours}
    if modifiers[0].endswith("ing") and head not in TECHNICAL_HEADS and not before & _ARTICLES:
        return False
    return len(head) > 2 and not head.endswith(("ed", "ly")) and bool(before & _BEFORE_NOUN)


def _matters(modifiers: list[str], head: str, uses: Mentions, *, in_title: bool) -> bool:
    if head in ("model", "analysis") and (modifiers[-1] in VAGUE_HEADS or modifiers[-1].endswith("ed")):
        return False
    if head in TECHNICAL_HEADS:
        return in_title or uses.count >= 3
    in_abstract = any(sentence.role == "abstract" for sentence in uses.sentences)
    return head not in VAGUE_HEADS and (in_title or (in_abstract and uses.count >= 4))
