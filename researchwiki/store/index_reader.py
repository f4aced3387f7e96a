"""Parses `index.yaml`, which a person may have edited."""

import codecs
import re
from pathlib import Path
from typing import Any

import yaml

from researchwiki.errors import WorkspaceError
from researchwiki.store.index_comments import Comment, find_comments
from researchwiki.store.layout import refuse_newer_format

Entry = dict[str, Any]

_REMEDY = "Mend it, or delete it and run `researchwiki build`, which restores it. It was not overwritten."


class _Loader(yaml.CSafeLoader):
    """Yields only what JSON can hold, so a date stays the text that was typed."""


def _construct_text(_loader: _Loader, node: yaml.ScalarNode) -> str:
    return str(node.value)


def _construct_float(loader: _Loader, node: yaml.ScalarNode) -> float | str:
    # An arXiv id that lost its quotes is still an id: 2501.10000 is not 2501.1.
    integer, _, fraction = node.value.partition(".")
    is_id = len(integer) == 4 and len(fraction) in (4, 5) and (integer + fraction).isdigit()
    return node.value if is_id or fraction.isalpha() else loader.construct_yaml_float(node)


_Loader.add_constructor("tag:yaml.org,2002:timestamp", _construct_text)
_Loader.add_constructor("tag:yaml.org,2002:binary", _construct_text)
_Loader.add_constructor("tag:yaml.org,2002:float", _construct_float)


def load_index(path: Path) -> dict[str, Any]:
    return _parse(path, path.read_bytes())[0]


def load_index_and_comments(path: Path) -> tuple[dict[str, Any], dict[str, list[Comment]]]:
    data = path.read_bytes()
    index, root = _parse(path, data)
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return index, find_comments(data.decode("utf-16" if is_utf16 else "utf-8-sig"), root)


def _parse(path: Path, data: bytes) -> tuple[dict[str, Any], yaml.Node]:
    if conflict := re.search(rb"^<{7}", data, re.MULTILINE):
        line = len(data[: conflict.end()].splitlines())
        raise WorkspaceError(f"{path} has git conflict marks, from line {line}.", _REMEDY)
    try:
        loader = _Loader(data)
        root = loader.get_single_node()
        index = root and loader.construct_document(root)
    except yaml.YAMLError as error:
        cause = " ".join(str(error).replace('in "<byte string>",', "at").split())
        raise WorkspaceError(f"{path} is not valid YAML: {cause}", _REMEDY) from error
    if root is None or not isinstance(index, dict) or not isinstance(index.get("sources") or [], list):
        raise WorkspaceError(f"{path} must hold keys, with a list under `sources`.", _REMEDY)
    refuse_newer_format(index.get("format_version"), path)
    index["sources"] = index.get("sources") or []
    seen = set()
    for number, entry in enumerate(index["sources"], 1):
        if not isinstance(entry, dict) or not isinstance(entry.get("id"), str):
            raise WorkspaceError(f"Source {number} in {path} has no `id` in text form.", _REMEDY)
        if entry["id"] in seen:
            raise WorkspaceError(f"{path} lists the id {entry['id']} twice.", _REMEDY)
        seen.add(entry["id"])
    return index, root
