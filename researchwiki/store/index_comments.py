"""The reader's comments in `index.yaml`: each is tied to a key, and put back beside it when the entry is dumped again.

A round-trip parser would take minutes on a large index. libyaml says where each scalar lies, and any `#` outside
those begins a comment.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple, TypedDict, cast

import yaml

HEADER = "@header"  # stands for the top-level keys; no source id looks like it

_LINE_END = re.compile("(?<=[\n\x85\u2028\u2029])|(?<=\r)(?!\n)")  # as libyaml counts lines

Position = tuple[int, int]  # line and column


class Comment(TypedDict):
    at: list[str]  # the keys that lead to its line; none for the whole entry, or for the whole file
    side: Literal["above", "beside", "below"]
    text: str


class _Place(NamedTuple):
    """A key or an item of a list."""

    line: int
    last_line: int
    owner: str
    path: tuple[str, ...]
    scalars: tuple[yaml.ScalarNode, ...]


def find_comments(text: str, root: yaml.Node) -> dict[str, list[Comment]]:
    """By the id of the entry that each belongs to."""
    if "#" not in text:
        return {}
    lines = _LINE_END.split(text)
    marked = [number for number, line in enumerate(lines) if "#" in line]
    places = sorted(_index_places(root, marked), key=lambda place: place.line)
    starts = [place.line for place in places]
    found: dict[str, list[Comment]] = defaultdict(list)
    for number, column in _comment_starts(lines, marked, places):
        code, words = lines[number][:column], lines[number][column:].rstrip()
        following = bisect_right(starts, number)
        before = places[bisect_left(starts, starts[following - 1])] if following else None
        after = places[following] if following < len(places) else None
        if before is None:
            found[HEADER].append(Comment(at=[], side="above", text=words))
        elif code.strip():
            gap = code[len(code.rstrip()) :] or " "
            found[before.owner].append(Comment(at=list(before.path), side="beside", text=gap + words))
        elif after and after.owner == before.owner:
            found[after.owner].append(Comment(at=list(after.path), side="above", text=words))
        elif before.owner != HEADER and column > (_indent(lines[after.line]) if after else 0):
            found[before.owner].append(Comment(at=[], side="below", text=words))
        elif after:
            at = list(after.path) if after.owner == HEADER else []
            found[after.owner].append(Comment(at=at, side="above", text=words))
        else:
            found[HEADER].append(Comment(at=[], side="below", text=words))
    return dict(found)


def with_comments(dumped: str, comments: list[Comment]) -> str:
    """`dumped` is the header, or a list of one entry. A comment whose key is gone goes above what held the key."""
    if not comments:
        return dumped
    root = cast(yaml.Node, yaml.compose(dumped, yaml.CSafeLoader))
    is_entry = isinstance(root, yaml.SequenceNode)
    places = {place.path: place for place in _places(root.value[0] if is_entry else root, "")}
    lines = _LINE_END.split(dumped)
    above: dict[int, str] = defaultdict(str)
    for comment in comments:
        path, words = tuple(comment["at"]), comment["text"]
        if comment["side"] == "below":
            above[len(lines) - 1] += f"  {words}\n"
        elif comment["side"] == "beside" and path in places:
            last = places[path].last_line
            lines[last] = f"{lines[last].rstrip()}{words}\n"
        else:
            line = next((places[path[:n]].line for n in range(len(path), 0, -1) if path[:n] in places), 0)
            above[line] += f"{' ' * _indent(lines[line])}{words.lstrip()}\n"
    return "".join(above[number] + line for number, line in enumerate(lines))


def _comment_starts(lines: list[str], marked: list[int], places: list[_Place]) -> Iterator[Position]:
    spans = sorted(_span(scalar) for place in places for scalar in place.scalars if "#" in scalar.value)
    for number in marked:
        for sign in re.finditer("#", lines[number]):
            position = number, sign.start()
            begun = bisect_right(spans, position, key=lambda span: span[0])
            if not begun or spans[begun - 1][1] <= position:
                yield position
                break


def _span(scalar: yaml.ScalarNode) -> tuple[Position, Position]:
    start, end = scalar.start_mark, scalar.end_mark
    # A comment may follow the `|` that opens a block of text.
    return (start.line + 1, 0) if scalar.style in ("|", ">") else (start.line, start.column), (end.line, end.column)


def _index_places(root: yaml.Node, marked: list[int]) -> Iterator[_Place]:
    """Of the entries, only those around the `marked` lines."""
    for key, value in root.value:
        if key.value == "sources" and isinstance(value, yaml.SequenceNode):
            yield _Place(key.start_mark.line, key.start_mark.line, HEADER, ("sources",), ())
            starts = [entry.start_mark.line for entry in value.value]
            ranges = {(max(bisect_left(starts, line) - 1, 0), bisect_right(starts, line) + 1) for line in marked}
            for entry in {entry: None for first, end in sorted(ranges) for entry in value.value[first:end]}:
                entry_id = next((item.value for name, item in reversed(entry.value) if name.value == "id"), HEADER)
                yield from _places(entry, entry_id)
        else:
            yield from _places(yaml.MappingNode("", [(key, value)]), HEADER)


def _places(node: yaml.Node, owner: str, path: tuple[str, ...] = ()) -> Iterator[_Place]:
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            scalars = (key, value) if isinstance(value, yaml.ScalarNode) else (key,)
            yield _Place(key.start_mark.line, scalars[-1].end_mark.line, owner, (*path, key.value), scalars)
            if len(scalars) == 1:
                yield from _places(value, owner, (*path, key.value))
    elif isinstance(node, yaml.SequenceNode):
        for number, item in enumerate(node.value):
            if isinstance(item, yaml.ScalarNode):
                yield _Place(item.start_mark.line, item.end_mark.line, owner, (*path, item.value), (item,))
            else:
                yield from _places(item, owner, (*path, str(number)))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
