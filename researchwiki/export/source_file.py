"""What the export says of one source."""

import json
from collections.abc import Sequence
from typing import Any

from researchwiki.domain.record import Evidence, Record
from researchwiki.domain.source import Snapshot, Source
from researchwiki.export.shapes import SourceFile
from researchwiki.graph.claims import public_json
from researchwiki.render.citation import moment_url, pdf_url, shown_snapshot
from researchwiki.render.headings import HEADINGS, section_title
from researchwiki.render.markdown import escape
from researchwiki.store.entry_table import entry_json
from researchwiki.store.layout import snapshot_uri
from researchwiki.store.library import Library
from researchwiki.store.page_table import page_marks

Json = dict[str, Any]


def source_file(library: Library, source_id: str) -> SourceFile:
    """An entry that was typed into the index has no source and no record."""
    catalog = library.catalog
    entry = json.loads(entry_json(catalog, source_id) or "{}")
    marks = page_marks(catalog, source_id)
    source = library.source(source_id) if source_id in library else None
    record = library.record(source_id) if source else None
    snapshot = shown_snapshot(source, record) if source else None
    tldr = record.summary if record else str(entry.get("summary") or "")
    ours: Json = {
        "tldr": tldr,
        "rating": int(marks.rating) if marks.rating is not None and marks.rating.is_integer() else marks.rating,
        "read": marks.read,
        "added": source and str(source.added),
        "why": source.pick.reasons if source and source.pick else (),
        "writer": record and record.provenance.writer,
        "summary_markdown": _summary_markdown(record) if record else escape(tldr),
        "pdf_url": source and pdf_url(source, snapshot),
        "abstract_only": bool(snapshot and snapshot.abstract_only),
        "invented": bool(source and source.invented),
        "claims": [],
        "results": [],
        "provenance": record and record.provenance.model_dump(mode="json"),
    }
    if source and record:
        standings = public_json.standings(catalog, source_id)
        # Every field of a statement is offered, and `shapes.Claim` takes those that it names.
        ours["claims"] = [
            standings.get(claim.id, {})
            | claim.model_dump(exclude={"evidence", "overstates"})
            | {
                "section": section_title(claim.heading),
                "label": claim.label or None,
                "statistics": claim.statistics.model_dump(exclude_defaults=True),
                "evidence": placed(claim.evidence, source, snapshot),
            }
            for claim in record.claims
        ]
        ours["results"] = [
            dict(result) | {"evidence": placed(result.evidence, source, snapshot)} for result in record.results
        ]
    return SourceFile.model_validate(entry | ours)


def placed(evidence: Sequence[Evidence], source: Source, snapshot: Snapshot | None) -> list[Json]:
    note, pdf = snapshot_uri(source, snapshot) if snapshot else "", pdf_url(source, snapshot)
    return [
        {
            "quote": item.quote,
            "page": item.page,
            "link": f"{note}#^{item.block}",
            "pdf_url": f"{pdf}#page={item.page}" if pdf and item.page else None,
            "video_url": moment_url(source, item),
            "box": item.box,
            "pieces": [piece._asdict() for piece in item.pieces],
            "header": item.header,
            "part": item.part and item.part.label,
        }
        for item in evidence
    ]


def _summary_markdown(record: Record) -> str:
    """The four headings as plain Markdown, with none of the vault's links or the reader's notes."""
    sections = []
    for heading, title in HEADINGS.items():
        lines = [
            f"**{escape(claim.label)}:** {escape(claim.text)}" if claim.label else escape(claim.text)
            for claim in record.under(heading)
        ]
        body = " ".join(lines) if heading == "tldr" else "\n".join(f"- {line}" for line in lines)
        sections.append(f"### {title}\n{body or '*Nothing was found for this heading.*'}\n")
    return "\n".join(sections)
