"""The owner-only file from which a scheduled run takes its keys and other variables. No shell profile is read then."""

import io
import os
import re
import shlex
from collections.abc import Mapping
from pathlib import Path

from dotenv.parser import parse_stream

from researchwiki.errors import ConfigError
from researchwiki.store.files import write_file
from researchwiki.store.layout import cache_home

_CARRIED = re.compile(
    r"RESEARCHWIKI_(?!NOW$|WORKSPACE$)\w+|(ANTHROPIC|OPENAI)_(API_KEY|BASE_URL)|OLLAMA_HOST|PATH|TZ|TESSDATA_PREFIX"
    r"|HF_(HOME|HUB_CACHE|ENDPOINT)|XDG_CACHE_HOME|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE|(?i:(https?|all|no)_proxy)"
)
_HEADER = "# Read by `researchwiki schedule run`. One NAME=value on a line. Only you may be able to read this file.\n"
_OTHERS = 0o077


def from_shell() -> dict[str, str]:
    """The variables of this process that bear on a run."""
    found = {name: value for name, value in os.environ.items() if _CARRIED.fullmatch(name) and value.strip()}
    return found | {"RESEARCHWIKI_CACHE": str(cache_home().absolute())}


def read_variables(path: Path) -> dict[str, str]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise ConfigError(f"{path} is missing.", "Run `researchwiki schedule install` again.") from None
    except UnicodeDecodeError:
        raise ConfigError(f"{path} is not UTF-8 text.", "Save it as UTF-8.") from None
    variables = {}
    for line in parse_stream(io.StringIO(text)):
        if line.error or (line.key and line.value is None) or "\0" in line.original.string:
            # The line itself may be a key, so it is not shown.
            raise ConfigError(f"{path} has a line that is not NAME=value, near line {line.original.line}.", "Mend it.")
        if line.key:
            name = line.key if line.key.endswith("_proxy") else line.key.upper()  # those are read in lower case too
            variables[name] = line.value or ""
    return variables


def require_owner_only(path: Path) -> None:
    if os.name == "posix" and path.exists() and path.stat().st_mode & _OTHERS:
        raise ConfigError(
            f"Other users can open {path}, which holds your keys.", f"Run `chmod 600 {shlex.quote(str(path))}`."
        )


def write_variables(path: Path, variables: Mapping[str, str]) -> None:
    lines = (f"{name}={_quoted(value)}\n" for name, value in sorted(variables.items()))
    usual = os.umask(_OTHERS)  # so that not even the temporary file is ever open to others
    try:
        write_file(path, (_HEADER + "".join(lines)).encode(errors="replace"))
    finally:
        os.umask(usual)
    path.chmod(0o600)


def _quoted(value: str) -> str:
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
