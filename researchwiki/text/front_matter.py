"""The properties at the top of a note: the one place that finds them, reads them and writes them.

The YAML library is imported only when it is needed, since `query` and the scan for ids come through here.
"""

import re
from typing import Any

# As Obsidian finds them, which is how our own pages are cut.
_OF_PAGE = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
# Other programs allow empty lines above, and dots for the closing rule.
FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_PROPERTY = re.compile(r"^([\w-]+):[ \t]*(.*(?:\n(?:[ \t].*|- .*|$))*)", re.MULTILINE)
_NAME = re.compile(r"[\w-]+(?: [\w-]+)?")
_VALUE = r'(?:"[^"\\]*"|\w(?:[ :]?[\w./-])*)'  # quoted with no escape, or words
_SIMPLE_LINE = re.compile(rf"(?P<name>\w{{1,100}}):(?: (?P<value>{_VALUE})| \[(?P<list>{_VALUE}(?:, {_VALUE})*)\])?")


def split_page(text: str) -> tuple[str, str]:
    """The YAML between the rules, and the body, both exactly as written."""
    match = _OF_PAGE.match(text)
    return (match[1], text[match.end() :]) if match else ("", text)


def join_page(front: str, body: str) -> str:
    return f"---\n{front}---\n{body}" if front else body


def property_lines(note: str) -> str:
    """Where to search for one property without parsing, even if the reader has damaged a rule."""
    return note.partition("\n---")[0] if note.startswith("---") else ""


def read_as_text(note: str) -> tuple[dict[str, Any], str]:
    """The properties, with every value as text, and the body.

    In broken YAML, each property is read by itself. Prose between two rules is body.
    """
    match = FRONT_MATTER.match(note)
    if not match:
        return {}, note
    properties = _read_simple(match[1])
    if properties is None:
        from researchwiki.text.yaml_handlers import TextHandler

        properties = TextHandler().read(match[0])
    if not properties:
        properties = {found[1]: _read_alone(found) for found in _PROPERTY.finditer(match[1])}
    is_prose = match[1].strip() and not any(map(_NAME.fullmatch, properties))
    return ({}, note) if is_prose else (properties, note[match.end() :])


def read_for_editing(front: str) -> dict[str, Any] | None:
    """The properties with their order, comments and quotes, for `write_edited`. None when the YAML is broken."""
    from researchwiki.text.yaml_handlers import BROKEN_YAML, RoundTripHandler

    try:
        return RoundTripHandler().load(front)
    except BROKEN_YAML:
        return None


def write_edited(properties: dict[str, Any]) -> str:
    from researchwiki.text.yaml_handlers import RoundTripHandler

    return RoundTripHandler().export(properties)


def _read_alone(written: re.Match[str]) -> Any:
    """One property's value. If it is the broken one, that is its text, or the text of each item."""
    from researchwiki.text.yaml_handlers import TextHandler

    if sound := TextHandler().read(f"---\n{written[0]}\n---"):
        return sound.get(written[1], "")
    items = [" ".join(item.split()) for item in re.split(r"\n[ \t]*- ", written[2])]
    texts = [re.sub(r"""^(["'])(.*)\1$|^["'](?=[^"']*$)""", r"\2", item) for item in items if item]
    return texts[0] if len(texts) == 1 else texts


def _read_simple(front: str) -> dict[str, Any] | None:
    """Lines as our templates write them, which `query` reads by the thousand. None if any other needs YAML."""
    properties: dict[str, Any] = {}
    for line in front.split("\n")[:-1]:
        simple = _SIMPLE_LINE.fullmatch(line)
        if not simple or not line.isprintable():
            return None
        if simple["list"]:
            properties[simple["name"]] = [value.strip('"') for value in re.findall(_VALUE, simple["list"])]
        else:
            properties[simple["name"]] = (simple["value"] or "").strip('"')
    return properties
