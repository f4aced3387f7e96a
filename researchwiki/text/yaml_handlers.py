"""`python-frontmatter` handlers that use `ruamel.yaml`. Only `front_matter` imports them."""

import io
import re
from typing import Any

import frontmatter
from frontmatter.default_handlers import BaseHandler
from ruamel.yaml import YAML
from ruamel.yaml.constructor import BaseConstructor
from ruamel.yaml.error import YAMLError

# ruamel.yaml lets the last three escape, on an unknown `%YAML` version or an escape that is no character.
BROKEN_YAML = (YAMLError, ValueError, RecursionError, AssertionError, KeyError, OverflowError)


class _RuamelHandler(BaseHandler):
    FM_BOUNDARY = re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.MULTILINE)

    def __init__(self, yaml: YAML) -> None:
        super().__init__()
        self._yaml = yaml

    def load(self, fm: str) -> dict[str, Any]:
        properties = self._yaml.load(fm)
        if properties is None:
            return {}
        if not isinstance(properties, dict):
            raise ValueError("Properties are a mapping.")
        return properties


class _TextConstructor(BaseConstructor):
    def check_mapping_key(self, node: Any, key_node: Any, mapping: Any, key: Any, value: Any) -> bool:
        """A name may be repeated, and then its last value stands."""
        if not isinstance(key, str):
            raise ValueError("A property's name is text.")
        return True


class TextHandler(_RuamelHandler):
    """Every value stays text, so a title of `yes` or `1e3` is kept as it is."""

    def __init__(self) -> None:
        yaml = YAML(typ="base", pure=True)
        yaml.Constructor = _TextConstructor
        yaml.composer.warn_double_anchors = False
        super().__init__(yaml)

    def read(self, note: str) -> dict[str, Any]:
        """Nothing when the YAML is broken."""
        try:
            return frontmatter.parse(note, handler=self)[0]
        except BROKEN_YAML:
            return {}


class RoundTripHandler(_RuamelHandler):
    """Used directly, since `frontmatter.loads` and `dumps` would drop comments and strip the body."""

    def __init__(self) -> None:
        yaml = YAML()
        yaml.preserve_quotes = True
        yaml.width = 1_000_000
        yaml.indent(mapping=2, sequence=4, offset=2)  # as Obsidian writes lists
        super().__init__(yaml)

    def export(self, metadata: dict[str, object], **kwargs: object) -> str:
        output = io.StringIO()
        self._yaml.dump(metadata, output)
        return output.getvalue()
