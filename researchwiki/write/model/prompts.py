"""`config/prompts.yaml`, and the text of a source as the model sees it."""

import difflib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator

from researchwiki.domain.draft import Paper, Passage
from researchwiki.domain.record import Evidence
from researchwiki.settings.load import load_config
from researchwiki.settings.schema import Section

# Only a word in braces is a placeholder, so that a prompt can show JSON as it is.
_PLACEHOLDER = re.compile(r"\{+ *(\w+) *\}+")
_SOURCE_TAG = re.compile(r"<(?=[\s/]{0,9}source)", re.IGNORECASE)
_LONGEST_TITLE = 300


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
    user: Annotated[str, _placeholders("source", "scope")]
    whole: Annotated[str, _placeholders()]
    shortened: Annotated[str, _placeholders()]
    abstract_only: Annotated[str, _placeholders()]
    part: Annotated[str, _placeholders("number", "count")]


class ExplainPrompts(Section):
    system: Annotated[str, _placeholders()]
    concept: Annotated[str, _placeholders("source", "name")]
    synthesis: Annotated[str, _placeholders("source", "name")]


class DisputePrompts(Section):
    system: Annotated[str, _placeholders()]
    user: Annotated[str, _placeholders("source")]


class DiscoverPrompts(Section):
    system: Annotated[str, _placeholders()]
    user: Annotated[str, _placeholders("source", "topic", "asked", "count")]


class DraftingPrompts(Section):
    system: Annotated[str, _placeholders()]
    user: Annotated[str, _placeholders("source", "name")]


class Prompts(Section):
    write: WritePrompts
    explain: ExplainPrompts
    discover: DiscoverPrompts
    dispute: DisputePrompts
    answer: DraftingPrompts
    compose: DraftingPrompts
    audit: DraftingPrompts


def load_prompts(root: Path) -> Prompts:
    return load_config(root, "prompts.yaml", Prompts)


def fill(template: str, **values: str | int) -> str:
    """In one pass, so that braces in a paper's text stay as they are."""
    return _PLACEHOLDER.sub(lambda found: str(values[found[1]]), template)


def show_source(paper: Paper, passages: Iterable[Passage]) -> str:
    lines = ["<source>", f"Title: {_as_data(paper.title)[:_LONGEST_TITLE]}"]
    previous = None
    for passage in passages:
        if previous is None or passage.block.section != previous.block.section:
            lines.append(section_line(passage))
        if passage.cells and (previous is None or passage.block is not previous.block):
            lines.append(table_lines(passage))
        lines.append(passage_line(passage))
        previous = passage
    return "\n".join([*lines, "</source>"])


def show_quotes(quotes: Iterable[tuple[str, Evidence]]) -> str:
    """Quotes from several sources, each under its source's title, numbered from 1."""
    lines, previous = ["<source>"], None
    for number, (title, evidence) in enumerate(quotes, 1):
        if title != previous:
            lines.append(f"\n## {_as_data(title)[:_LONGEST_TITLE]}")
        if evidence.header:
            lines.append(f"Table: {_as_data(evidence.caption)[:_LONGEST_TITLE]}")
            lines.append(f"Columns: {_as_data(' | '.join(evidence.header))}")
        lines.append(f"[{number}] {_as_data(evidence.quote)}")
        previous = title
    return "\n".join([*lines, "</source>"])


def show_abstracts(papers: Iterable[tuple[str, str]]) -> str:
    """Each paper is a title and an abstract."""
    lines = (f"\n## {_as_data(title)[:_LONGEST_TITLE]}\n{_as_data(abstract)}" for title, abstract in papers)
    return "\n".join(["<source>", *lines, "</source>"])


def passage_line(passage: Passage) -> str:
    return f"[{passage.number}] {_as_data(passage.text)}"


def section_line(passage: Passage) -> str:
    return "\n## " + _as_data(" > ".join(passage.block.section)) if passage.block.section else ""


def table_lines(passage: Passage) -> str:
    table = passage.block.table
    if not table:
        return ""
    return f"Table: {_as_data(table.caption)[:_LONGEST_TITLE]}\nColumns: {_as_data(' | '.join(table.header))}"


def _as_data(text: str) -> str:
    """One line that can neither close the source's tags nor start a numbered passage of its own."""
    return _SOURCE_TAG.sub("‹", " ".join(text.split()))
