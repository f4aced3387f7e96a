"""A page's body as blocks, and when two blocks are versions of one.

We render each statement, heading and row on a line of its own, so a line is a block. The reader's text may
take any shape: its lines match none of ours, and pass through untouched.
"""

import re
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property

TICK = re.compile(r"^([>\s]*[-*+] )\[[^ \]]\]")
_HEADING = re.compile(r"#{1,6} ")
_BULLET = re.compile(r"^([>\s]*)[*+•]\s")
_NUMBER = re.compile(r"^([>\s]*)\d+[.)]\s")
_ESCAPE = re.compile(r"\\(?=[!-/:-@\[-`{-~])")
_PADDING = re.compile(r" ?([|>]) ?")
_TABLE_RULE = re.compile(r"(?<=\|):?-+:?(?=\|)")
_AUTOLINK = re.compile(r"<(https?://[^<>\s]*)>")
_TYPOGRAPHY = str.maketrans({"_": "*", "“": '"', "”": '"', "‘": "'", "’": "'", "…": "..."})
_LINK = re.compile(r"\[\[[^\[\]]*\]\]|\]\([^()\s]*\)")
_EVIDENCE = re.compile(r"#\^([\w-]+)")
_SUBJECT = re.compile(r"\[\[([^\[\]|#\\]+)(?:\\?\||\]\])|\]\((https?://[^()\s#]*)\)")
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, eq=False)
class BodyBlock:
    text: str
    gap: str = ""  # the blank lines above it
    section: str = ""

    @cached_property
    def key(self) -> str:
        """The text, less what an editor's formatter or a tick changes."""
        key = _NUMBER.sub(r"\g<1>1. ", _BULLET.sub(r"\1- ", TICK.sub(r"\1[ ]", self.text)))
        key = _AUTOLINK.sub(r"\1", _ESCAPE.sub("", key)).translate(_TYPOGRAPHY)
        key = _TABLE_RULE.sub("-", _PADDING.sub(r"\1", " ".join(key.split())))
        return f"# {key.strip('# ').rstrip('.,;:!').casefold()}" if self.is_heading else key

    @property
    def is_heading(self) -> bool:
        return bool(_HEADING.match(self.text))

    @property
    def _shape(self) -> str:
        return self.key[0] if self.key[0] in "#->|!" else "text"

    @cached_property
    def _evidence(self) -> frozenset[str]:
        return frozenset(_EVIDENCE.findall(self.text))

    @cached_property
    def _subject(self) -> str | None:
        match = _SUBJECT.search(self.text)
        return match and (match[1] or match[2])

    @cached_property
    def _words(self) -> list[str]:
        return _WORD.findall(_LINK.sub(" ", self.text).lower())

    def likeness(self, other: "BodyBlock") -> float:
        """Above zero when the two say the same thing, or rest on the same evidence."""
        if self.key == other.key:
            return 3.0
        if self.is_heading or other.is_heading or self.section != other.section:
            return 0.0
        shares_evidence = bool(self._evidence & other._evidence)
        if self._is_about_another(other) and not shares_evidence:
            return 0.0
        wording = SequenceMatcher(None, self._words, other._words, autojunk=False).ratio()
        if shares_evidence:
            return 1.0 + wording
        if self._evidence and other._evidence:
            return wording if wording >= 0.85 else 0.0  # the same words on other evidence, as in a next version
        enough = 0.3 if self._subject and other._subject else 0.6
        return wording if wording >= enough else 0.0

    def could_replace(self, other: "BodyBlock") -> bool:
        return (self.section, self._shape) == (other.section, other._shape) and not self._is_about_another(other)

    def _is_about_another(self, other: "BodyBlock") -> bool:
        """Two rows of a list may differ in little but the page that each is about."""
        return bool(self._subject and other._subject and self._subject != other._subject)


def split_blocks(body: str) -> tuple[list[BodyBlock], str]:
    """The blocks, and the blank lines after the last."""
    blocks, gap, section = [], "", ""
    for line in body.removesuffix("\n").split("\n") if body else ():
        if not line.strip():
            gap += line + "\n"
            continue
        if _HEADING.match(line):
            section = line.strip()
        blocks.append(BodyBlock(line, gap, section))
        gap = ""
    return blocks, gap


def split_edited(body: str, base: list[BodyBlock]) -> tuple[list[BodyBlock], str]:
    """Names sections as the base does: a line has not moved when headings are reworded or deleted, or a title added."""
    blocks, tail = split_blocks(body)
    old, new = ([block for block in page if block.is_heading] for page in (base, blocks))
    names = {}
    matcher = SequenceMatcher(None, [block.key for block in old], [block.key for block in new], autojunk=False)
    for tag, i, j, k, m in matcher.get_opcodes():
        if tag == "insert" and new[k] is blocks[0]:
            names[new[k].section] = ""
        names |= {theirs.section: ours.section for ours, theirs in zip(old[i:j], new[k:m], strict=False)}
    by_key = {block.key: block.section for block in old}
    names |= {block.section: by_key[block.key] for block in new if block.key in by_key}
    # The lines under a heading that was deleted now stand under the one before it.
    standing, above, orphans = {"", *names.values()}, "", {}
    for block in base:
        if block.section in standing:
            above = block.section
        else:
            orphans[above, block.key] = block.section
    for block in base:
        orphans.pop((block.section, block.key), None)
    named = ((block, names.get(block.section, block.section)) for block in blocks)
    return [replace(block, section=orphans.get((name, block.key), name)) for block, name in named], tail


def pair_alike(old: list[BodyBlock], new: list[BodyBlock]) -> dict[BodyBlock, BodyBlock]:
    """Each old block's likeliest version among the new, best matches first."""
    scores = [(-score, i, j) for i, a in enumerate(old) for j, b in enumerate(new) if (score := a.likeness(b))]
    pairs: dict[BodyBlock, BodyBlock] = {}
    taken = set()
    for _, i, j in sorted(scores):
        if old[i] not in pairs and j not in taken:
            pairs[old[i]] = new[j]
            taken.add(j)
    return pairs
