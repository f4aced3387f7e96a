"""Merges a page's properties key by key."""

import re
from typing import Any

from researchwiki.text.front_matter import read_for_editing, write_edited

# Obsidian's Linter can write these two lists as one string.
_SEPARATORS = {"tags": re.compile(r"[,\s]+"), "aliases": re.compile(r",\s*")}


def merge_properties(base: str, theirs: str, ours: str) -> str | None:
    """The reader's keys, order, comments and values, with our changes. None when theirs cannot be read."""
    if theirs == base:
        return ours
    if ours == base:
        return theirs
    old, merged, new = (read_for_editing(front) for front in (base, theirs, ours))
    if old is None or merged is None or new is None:
        return None
    changed = [_merge_key(key, old, merged, new) for key in {**old, **new}]
    return write_edited(merged) if any(changed) else theirs


def items_of(key: str, value: object) -> list[str]:
    """A property's values, in whichever style they are listed."""
    is_joined = key in _SEPARATORS and isinstance(value, str)
    return [item for item in _SEPARATORS[key].split(str(value)) if item] if is_joined else _plain(value)


def _merge_key(key: str, old: dict[str, Any], merged: dict[str, Any], new: dict[str, Any]) -> bool:
    if (key in old) == (key in new) and _plain(old.get(key)) == _plain(new.get(key)):
        return False
    if key not in merged:
        if key in old:
            return False  # the reader deleted it
        merged[key] = new[key]
        return True
    if isinstance(old.get(key), list) and not isinstance(merged[key], list) and merged[key]:
        merged[key] = items_of(key, merged[key])
    if isinstance(merged[key], list) and isinstance(new.get(key, []), list):
        changed = _merge_list(_plain(old.get(key)), merged[key], new.get(key, []))
        if merged[key] or key in new:
            return changed
    elif _plain(merged[key]) != _plain(old.get(key)):
        return False
    if key in new:
        merged[key] = new[key]
    else:
        del merged[key]
    return True


def _merge_list(old: list[str], merged: list[Any], new: list[Any]) -> bool:
    before = _plain(merged)
    dropped = set(old) - set(_plain(new))
    for position in reversed(range(len(merged))):
        if str(merged[position]) in dropped:
            del merged[position]
    merged.extend(item for item in new if str(item) not in old and str(item) not in before)
    return _plain(merged) != before


def _plain(value: object) -> list[str]:
    """A value with the differences that Obsidian's reformatting makes taken out."""
    items = value if isinstance(value, list) else [] if value in (None, "") else [value]
    return [str(item) for item in items]
