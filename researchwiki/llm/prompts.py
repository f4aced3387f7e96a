"""`config/prompts.yaml`: what a model is told."""

import difflib
import re
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from researchwiki.settings.load import load_config
from researchwiki.settings.released import edited_prompts
from researchwiki.settings.schema import Section

# Only a word in braces is a placeholder, so that a prompt can show JSON as it is.
_PLACEHOLDER = re.compile(r"\{+ *(\w+) *\}+")


def _placeholders(*known: str) -> AfterValidator:
    """Checks that a template holds these placeholders and no others."""

    def check(template: str) -> str:
        found = _PLACEHOLDER.findall(template)
        for name in found:
            if name not in known:
                near = difflib.get_close_matches(name.lower(), known, n=1)
                guess = f" (did you mean {{{near[0]}}}?)" if near else ""
                raise ValueError(f"there is no placeholder {{{name}}} here{guess}")
        if "source" in known and "source" not in found:
            raise ValueError("it lacks the placeholder {source}, so the model would not see the text")
        return template

    return AfterValidator(check)


class WritePrompts(Section):
    system: Annotated[str, _placeholders()]
    reply: Annotated[str, _placeholders()]
    user: Annotated[str, _placeholders("source", "scope")]
    whole: Annotated[str, _placeholders()]
    shortened: Annotated[str, _placeholders()]
    abstract_only: Annotated[str, _placeholders()]
    part: Annotated[str, _placeholders("number", "count")]


class CheckPrompts(Section):
    system: Annotated[str, _placeholders()]
    user: Annotated[str, _placeholders("source", "count")]
    citations: Annotated[str, _placeholders()]


class GradePrompts(Section):
    findings_system: Annotated[str, _placeholders()]
    findings: Annotated[str, _placeholders("source")]
    system: Annotated[str, _placeholders()]
    user: Annotated[str, _placeholders("source", "findings", "number")]


class ExplainPrompts(Section):
    system: Annotated[str, _placeholders()]
    concept: Annotated[str, _placeholders("source", "name")]
    synthesis: Annotated[str, _placeholders("source", "name")]
    overview: Annotated[str, _placeholders("source", "name")]


class SourcePrompts(Section):
    system: Annotated[str, _placeholders()]
    user: Annotated[str, _placeholders("source")]


class DiscoverPrompts(Section):
    system: Annotated[str, _placeholders()]
    user: Annotated[str, _placeholders("source", "topic", "asked", "count")]


class DraftingPrompts(Section):
    system: Annotated[str, _placeholders()]
    user: Annotated[str, _placeholders("source", "name")]


class FigurePrompts(Section):
    note: Annotated[str, _placeholders("source")]


class TablePrompts(Section):
    system: Annotated[str, _placeholders()]
    user: Annotated[str, _placeholders("source", "questions", "count")]
    check: Annotated[str, _placeholders("source", "count")]


class AnswerPrompts(DraftingPrompts):
    list_system: Annotated[str, _placeholders()]
    may_search: Annotated[str, _placeholders()]
    last: Annotated[str, _placeholders()]


class RevisePrompts(Section):
    system: Annotated[str, _placeholders()]
    user: Annotated[str, _placeholders("source", "name", "answer", "number")]


class ConceptPrompts(Section):
    names_system: Annotated[str, _placeholders()]
    names: Annotated[str, _placeholders("source")]
    uses_system: Annotated[str, _placeholders()]
    uses: Annotated[str, _placeholders("source", "concepts")]


class Prompts(Section):
    write: WritePrompts
    figures: FigurePrompts
    check: CheckPrompts
    chair: SourcePrompts
    grade: GradePrompts
    table: TablePrompts
    explain: ExplainPrompts
    concepts: ConceptPrompts
    discover: DiscoverPrompts
    dispute: SourcePrompts
    answer: AnswerPrompts
    revise: RevisePrompts
    challenge: DraftingPrompts
    standing: DraftingPrompts
    themes: DraftingPrompts
    compose: DraftingPrompts
    audit: dict[str, str] = Field(default_factory=dict)  # unused; a file from before the critic read citations has it


def load_prompts(root: Path) -> Prompts:
    return load_config(root, "prompts.yaml", Prompts, keep=edited_prompts)


def fill(template: str, **values: str | int) -> str:
    """In one pass, so that braces in a paper's text stay as they are."""
    return _PLACEHOLDER.sub(lambda found: str(values[found[1]]), template)
