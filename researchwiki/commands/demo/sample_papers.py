"""The sample papers as PDFs."""

from pathlib import Path

import yaml

from researchwiki.commands.demo.manuscript import Manuscript
from researchwiki.commands.demo.typeset import typeset

MANUSCRIPTS = Path(__file__).parent / "manuscripts"


def sample_pdfs() -> dict[str, bytes]:
    """By file name, oldest paper first. The bytes are the same every time."""
    return {f"{name}.pdf": typeset(manuscript) for name, manuscript in manuscripts().items()}


def manuscripts() -> dict[str, Manuscript]:
    return {
        path.stem: Manuscript.model_validate(yaml.load(path.read_bytes(), yaml.CSafeLoader))
        for path in sorted(MANUSCRIPTS.glob("*.yaml"))
    }
