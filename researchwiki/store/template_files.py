"""`templates/`: a file in the workspace overrides the packaged one of the same name."""

from pathlib import Path

from researchwiki.settings.packaged import DEFAULTS


def read_templates(root: Path) -> dict[str, bytes]:
    """By path from the folder. A template may include any file there, so all are read."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for folder in (DEFAULTS / "templates", root / "templates")
        for path in folder.rglob("*")
        if path.is_file()
    }
