"""A page's blocks, while they are being found in the PDF."""

import re
from dataclasses import dataclass, field

from researchwiki.domain.document import BlockKind
from researchwiki.parse.grid import GridCell

# Around what the converter could not make sense of, such as an unknown macro.
_OPENS, _CLOSES = "\ue000", "\ue001"
ERROR = re.compile(f"{_OPENS}([^{_OPENS}{_CLOSES}]*){_CLOSES}")


def as_error(text: str) -> str:
    return _OPENS + "".join(without_errors(text).split()) + _CLOSES


def without_errors(text: str) -> str:
    """What the converter printed stands, where the PDF did not tell better."""
    return ERROR.sub(r" \1 ", text).replace("  ", " ").strip() if _OPENS in text else text


@dataclass(eq=False)
class Part:
    kind: BlockKind
    text: str = ""
    headings: tuple["Part", ...] = ()  # those above it
    floats: bool = False  # TeX may print it far from its neighbours
    grid: list[list[GridCell]] = field(default_factory=list)
    header_rows: int | None = None
    captions: tuple["Part", ...] = ()  # of a table: its own, after that of the float around it
    printed: list[tuple[int, int]] = field(default_factory=list)  # offsets in the text, each with a word of the PDF
