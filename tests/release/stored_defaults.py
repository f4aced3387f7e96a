"""The keys and defaults of every class of value, as JSON."""

import importlib
from pathlib import Path

from pydantic_core import to_jsonable_python

import researchwiki
from researchwiki.domain.base import Value


def value_classes():
    top = Path(researchwiki.__file__).parent
    for path in top.rglob("*.py"):
        if "import Value" in path.read_text():
            importlib.import_module(".".join(path.relative_to(top.parent).with_suffix("").parts))
    found = [Value]
    for kind in found:
        found += kind.__subclasses__()
    return found


def shape(kind):
    kind.model_rebuild()
    optional = {name: field for name, field in kind.model_fields.items() if not field.is_required()}
    return {
        "required": sorted(kind.model_fields.keys() - optional.keys()),
        "defaults": {name: _as_json(field.get_default(call_default_factory=True)) for name, field in optional.items()},
    }


def _as_json(default):
    """A nested value's own defaults are pinned with its class."""
    if isinstance(default, Value):
        return default.model_dump(mode="json", exclude_defaults=True)
    return to_jsonable_python(default)
