"""A source's text as a model sees it."""

import re
from collections.abc import Iterable, Sequence

from researchwiki.domain.draft import Paper, Passage
from researchwiki.domain.record import Evidence

_OUR_TAG = re.compile(r"<(?=[\s/]{0,9}(?:source|statements|findings))", re.IGNORECASE)
_ADDRESS = re.compile(r"https?:|www\.|\w\.(?:com|org|io|co|ai)/", re.IGNORECASE)
_LONGEST_TITLE = 300
LONGEST_CAPTION = 400
_MOST_NOTES = 2


def show_source(paper: Paper, passages: Iterable[Passage]) -> str:
    lines = ["<source>", *opening_lines(paper)]
    previous = None
    for passage in passages:
        if previous is None or passage.block.section != previous.block.section:
            lines.append(section_line(passage))
        if (table := passage.block.table) and (previous is None or passage.block is not previous.block):
            lines.append(table_lines(table.caption, table.header))
        lines.append(passage_line(passage))
        previous = passage
    return "\n".join([*lines, "</source>"])


def show_quotes(quotes: Iterable[tuple[str, Evidence]]) -> str:
    """Quotes from several sources, each under its source's title, numbered from 1."""
    lines, previous = ["<source>"], None
    for number, (title, evidence) in enumerate(quotes, 1):
        if title != previous:
            lines.append(f"\n## {as_data(title)[:_LONGEST_TITLE]}")
        if evidence.header:
            lines.append(table_lines(evidence.caption, evidence.header))
        lines.append(f"[{number}] {as_data(evidence.quote)}")
        previous = title
    return "\n".join([*lines, "</source>"])


def show_excerpts(quotes: Iterable[tuple[str, Evidence]]) -> str:
    """Like `show_quotes`, for runs of sentences and rows: each run stands under its headings, which come once."""
    lines, last_title, last = ["<source>"], None, None
    for number, (title, evidence) in enumerate(quotes, 1):
        if title != last_title:
            lines.append(f"\n## {as_data(title)[:_LONGEST_TITLE]}")
            last = None
        if last is None or evidence.block != last.block:
            is_new = evidence.section and (last is None or evidence.section != last.section)
            lines.append(f"\n### {as_data(' > '.join(evidence.section))}" if is_new else "")
            lines += [table_lines(evidence.caption, evidence.header)] if evidence.header else []
        lines.append(f"[{number}] {as_data(evidence.quote)}")
        last_title, last = title, evidence
    return "\n".join([*lines, "</source>"])


def show_abstracts(papers: Iterable[tuple[str, str]]) -> str:
    """Each paper is a title and an abstract."""
    lines = (f"\n## {as_data(title)[:_LONGEST_TITLE]}\n{as_data(abstract)}" for title, abstract in papers)
    return "\n".join(["<source>", *lines, "</source>"])


def show_captions(captions: Iterable[str]) -> str:
    lines = (f"Image {number}: {as_data(caption)[:LONGEST_CAPTION]}" for number, caption in enumerate(captions, 1))
    return "\n".join(["<source>", *lines, "</source>"])


def opening_lines(paper: Paper) -> list[str]:
    """The title, and what stands beside it with an address in it, which is often that of the code."""
    front = (block.text for block in paper.document.blocks if block.kind == "front")
    notes = [text for text in (paper.comment, *front) if has_address(text)][:_MOST_NOTES]
    return [title_line(paper.title), *(f"Title block: {as_data(note)[-_LONGEST_TITLE:]}" for note in notes)]


def has_address(text: str) -> bool:
    return bool(_ADDRESS.search(text))


def title_line(title: str) -> str:
    return f"Title: {as_data(title)[:_LONGEST_TITLE]}"


def passage_line(passage: Passage) -> str:
    return f"[{passage.number}] {as_data(passage.text)}"


def section_line(passage: Passage) -> str:
    return "\n## " + as_data(" > ".join(passage.block.section)) if passage.block.section else ""


def table_lines(caption: str, header: Sequence[str]) -> str:
    columns = " | ".join(f"({number}) {name}" for number, name in enumerate(header, 1))
    return f"Table: {as_data(caption)[:LONGEST_CAPTION]}\nColumns: {as_data(columns)}"


def as_data(text: str) -> str:
    """One line that can neither close our tags nor start a numbered passage of its own."""
    return _OUR_TAG.sub("‹", " ".join(text.split()))
