"""Turns an outline into what the draft's template shows."""

from collections.abc import Sequence
from itertools import groupby

from researchwiki.commands.compose.citation_styles import CitationStyle
from researchwiki.commands.compose.draft_outline import OutlineSection, Point, SharedResult, SurveyedWork
from researchwiki.render.markdown import Markdown
from researchwiki.search.query_result import FLAGGED

_INNER_QUOTES = str.maketrans('“”"', "‘’'")


def draft_context(
    style: CitationStyle,
    works: Sequence[SurveyedWork],
    sections: Sequence[OutlineSection],
    results: Sequence[SharedResult],
) -> dict[str, object]:
    by_id = {work.id: work for work in works}

    def lead(source_id: str) -> Markdown:
        work = by_id[source_id]
        remarks = ", ".join(filter(None, [work.published[:4], work.state if work.state in FLAGGED else ""]))
        return Markdown(f"{style.name(source_id)} ({style.text(remarks)})" if remarks else style.name(source_id))

    def said(point: Point, *, named: bool) -> Markdown:
        # A source's own words are marked as such, or the draft would pass them off as the reader's.
        text = f"“{point.text.translate(_INNER_QUOTES)}”" if point.is_quotation else point.text
        return style.sentence(text, style.cite(point.citations, named=named))

    def listed(section: OutlineSection) -> list[Point]:
        """No work drops out of a section because the model passed it over, or its sentence failed."""
        told = {cited.source for point in section.prose for cited in point.citations}
        return [point for point in section.points if point.source not in told and not (told and section.may_pass_over)]

    return {
        "sections": [
            {
                "heading": style.text(section.heading),
                "level": section.level,
                "prose": [said(point, named=False) for point in section.prose],
                "works": [
                    {"source": lead(source_id), "points": [said(point, named=True) for point in points]}
                    for source_id, points in groupby(listed(section), key=lambda point: point.source)
                ],
            }
            for section in sections
            if section.points or section.prose or section.is_readers
        ],
        "results": [
            [
                *(style.cell(style.text(text)) for text in (row.dataset, row.metric, row.method, row.value.text)),
                style.cell(style.cite(row.value.citations, named=False)),
            ]
            for row in results
        ],
        "sources": [lead(work.id) for work in works],
    }
