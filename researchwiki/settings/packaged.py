"""Where the default `config/`, `templates/` and `CONVENTIONS.md` are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent

# A wheel carries a copy of the repository's own files; a checkout reads them in place.
DEFAULTS = _PACKAGE / "defaults" if (_PACKAGE / "defaults").is_dir() else _PACKAGE.parent
