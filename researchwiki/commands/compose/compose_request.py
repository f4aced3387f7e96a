"""What `compose` is asked for."""

import re
from dataclasses import dataclass
from pathlib import Path

from researchwiki.errors import InvalidRequest, WorkspaceError
from researchwiki.search.request import Request
from researchwiki.settings.writer_names import WriterName


@dataclass(frozen=True)
class ComposeRequest:
    search: Request
    compare: tuple[str, ...]
    pandoc: bool
    output: Path | None
    save: bool
    writer: WriterName | None
    max_cost: float | None
    outline: Path | None = None
    latex: bool = False

    def __post_init__(self) -> None:
        if len(self.compare) == 1:
            raise InvalidRequest("A comparison needs two sources or more.", "Give --compare once for each.")
        if not (self.compare or self.outline or self.search.text.strip()):
            raise InvalidRequest("There is nothing to compose.", "Name a topic, an --outline, or sources to --compare.")
        if self.output and self.save:
            raise InvalidRequest("--output and --save both say where the draft goes.", "Use one of them.")
        if self.pandoc and self.is_latex:
            raise InvalidRequest("--pandoc writes Markdown, and LaTeX is asked for too.", "Choose one of them.")
        if self.output and self.output.suffix.lower() == ".bib":
            hint = "End the name in .md or .tex."
            raise InvalidRequest("The output is the draft, and its .bib is written beside it.", hint)
        if self.latex and self.output and self.output.suffix.lower() != ".tex":
            raise InvalidRequest(f"{self.output.name} is no name for a LaTeX file.", "End the name in .tex.")
        if self.is_latex and self.output and re.search(r"[\\{}%#,~^$&]|\s", self.output.stem):
            raise InvalidRequest(f"BibTeX cannot read the name {self.output.stem}.", "Use letters, digits and hyphens.")
        for path in [self.output, self.output.with_suffix(".bib")][: 1 + self.has_bib] if self.output else ():
            if path.exists():
                raise already_there(path)

    @property
    def is_latex(self) -> bool:
        return self.latex or bool(self.output and self.output.suffix.lower() == ".tex")

    @property
    def has_bib(self) -> bool:
        return self.pandoc or self.is_latex


def already_there(path: Path) -> WorkspaceError:
    return WorkspaceError(f"{path} exists, and was not overwritten.", "Name another file, or delete that one.")
