"""What a note's writer took back or hid: struck, commented and hidden text. Code and maths are left as they are."""

import re

_IN_PARAGRAPH = r"(?:(?!\n[ \t>]*\n){})"
_MARK = re.compile(
    # These are passed over.
    r"(?P<kept>\\[^\n]"
    r"|^(?:[ \t>]|[-*+] )*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}(?=[^~\n]*$)).*?(?:^[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)"
    r"|(?<!`)(?P<ticks>`{1,3})(?!`)[^\n]{1,1000}?(?<!`)(?P=ticks)(?!`)"
    rf"|\$\${_IN_PARAGRAPH.format('[^$]')}+\$\$|\$(?=[^$\n]{{0,200}}\\)[^$\s][^$\n]{{0,200}}(?<!\s)\$(?!\d))"
    # These are left out whole: struck text, a cancelled task, and CriticMarkup's old wording.
    r"|\{~~[^~]*~>(?P<replacement>[^~]*)~~\}"
    rf"|~~(?![\s~]){_IN_PARAGRAPH.format('(?!~~).')}+(?<!\s)~~"
    r"|^[ \t>]*[-*+] \[-\] [^\n]*"
    # These begin something whose end must be looked for.
    r"|(?P<opening>%%|<!--|\{--|\{>>)|<(?P<tag>[a-z][a-z\d]*)(?P<attributes>\s[^<>]*)?>",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
_CLOSING = {"%%": "%%", "<!--": "-->", "{--": "--}", "{>>": "<<}"}
_HIDING_TAGS = ("s", "del", "strike", "script", "style", "template")
_HIDING_ATTRIBUTE = re.compile(
    r"""\shidden(?:\s*$|=|\s+[\w-]+=)|display:\s*none|visibility:\s*hidden|line-through""", re.IGNORECASE
)
_ANY_MARK = re.compile(r"~~|%%|<|\{[->]|\[-\]")


def without_withdrawn(note: str) -> str:
    if not _ANY_MARK.search(note):
        return note
    kept, start, place = [], 0, 0
    unclosed: set[str] = set()  # so that the rest of the note is searched once for each
    while found := _MARK.search(note, place):
        place = found.end()
        name = found["opening"] or (found["tag"] or "").lower()
        if found["kept"] or name in unclosed or (found["tag"] and not _hides(found)):
            continue
        if name and not (place := _end(note, found)):
            unclosed.add(name)
            place = found.end()
            continue
        kept += [note[start : found.start()], found["replacement"] or ""]
        start = place
    return "".join([*kept, note[start:]])


def _hides(tag: re.Match[str]) -> bool:
    return tag["tag"].lower() in _HIDING_TAGS or bool(_HIDING_ATTRIBUTE.search(tag["attributes"] or ""))


def _end(note: str, found: re.Match[str]) -> int:
    """0 if it has none."""
    if opening := found["opening"]:
        if (end := note.find(_CLOSING[opening], found.end())) >= 0:
            return end + len(_CLOSING[opening])
        # As in Obsidian, a comment that begins a line and is never closed takes the rest of the note.
        begins_line = not note[note.rfind("\n", 0, found.start()) + 1 : found.start()].strip()
        return len(note) if begins_line and opening in ("%%", "<!--") else 0
    depth = 1
    for tag in re.compile(rf"<(/?){found['tag']}(?:\s[^<>]*)?>", re.IGNORECASE).finditer(note, found.end()):
        if not (depth := depth + (-1 if tag[1] else 1)):
            return tag.end()
    return 0
