"""Source pages."""

import re
from collections.abc import Iterator
from datetime import date
from functools import partial
from itertools import groupby
from typing import get_args

from researchwiki.build.pages.claim_standing import Standings
from researchwiki.build.pages.connections import Connections
from researchwiki.build.pages.printed_tables import printed_tables
from researchwiki.build.pages.site import Page, Site
from researchwiki.build.pages.version_notes import shown_updates
from researchwiki.domain.draft import Heading, Reading
from researchwiki.domain.names import surname
from researchwiki.domain.record import Claim, Record
from researchwiki.domain.source import GENERATED, HIGHLIGHTS, Generated, Source
from researchwiki.render.citation import Citer
from researchwiki.render.headings import HEADINGS
from researchwiki.render.markdown import Markdown, escape, tag, web_link, wikilink
from researchwiki.settings.writer_names import PROVIDERS
from researchwiki.store import source_table
from researchwiki.store.catalog import Catalog
from researchwiki.text.plain import count
from researchwiki.text.titles import short_title

_AUTHORS_LISTED = 20
_RESULT = re.compile(r"(?<=: )[+−-]?\d[\d,]*(?:\.\d+)?(?: ?%|[x×])?(?=[\s;,]|\.?$)")
_WRITERS = {**PROVIDERS, "council": "a council"}


def pages(catalog: Catalog) -> Iterator[Page]:
    generated = set(source_table.ids_with_key(catalog, GENERATED))
    for source_id, title in source_table.titles(catalog).items():
        template, context = ("generated", _generated) if source_id in generated else ("source", _context)
        yield Page(source_id, "wiki/sources", f"{title}.md", f"{template}.md.j2", partial(context, source_id))


def _generated(source_id: str, site: Site) -> dict[str, object]:
    source = site.source(source_id)
    text = source.generated or Generated(by="", blocks=())
    return {"source": source, "by": text.by, "blocks": text.blocks, "tags": ["source", "generated"]}


def _context(source_id: str, site: Site) -> dict[str, object]:
    source, record, citer = site.source(source_id), site.record(source_id), site.citer(source_id)
    metadata, snapshot, connections = source.metadata, citer.snapshot, Connections(site, source_id)
    standings = Standings(site, source_id, record)
    tags = [
        "paper" if source.origin in ("arxiv", "pdf") else "source",
        *(f"arxiv/{category}" for category in metadata.categories),
        *metadata.tags,
        *(["invented"] if source.invented else []),
    ]
    return {
        "source": source,
        "metadata": metadata,
        "record": record,
        "aliases": list(filter(None, [short_title(source.title)])),
        "authors": metadata.authors[:_AUTHORS_LISTED],
        "published": _as_date(metadata.published_date),
        "tags": list(dict.fromkeys(filter(None, map(tag, tags)))),
        "byline": _byline(source, record, citer),
        "abstract_only": bool(snapshot and snapshot.abstract_only),
        "highlights_only": bool(snapshot and snapshot.original_suffix == HIGHLIGHTS),
        "attention": source.history[-1] if source.state not in ("fetched", "written") else None,
        "figure": Markdown(f"![[{snapshot.name}-figure.png|480]]") if snapshot and snapshot.figure else None,
        "statements": {
            heading: [
                _warned(site.cited(source_id, text, claim.evidence), standings.warnings(claim))
                for claim, text in _lines(record, heading, connections)
            ]
            for heading in get_args(Heading)
        },
        "readings": [_reading(reading, citer) for reading in record.readings] if record else [],
        "why_empty": {heading: _why_empty(record, heading) for heading in HEADINGS},
        "tables": printed_tables(record, citer) if record and record.is_extractive else [],
        "updates": shown_updates(site, source_id),
        "link_properties": connections.properties(),
        "connections": [*standings.bullets(), *connections.bullets()],
        "scores": standings.scores(),
        "retracted": standings.retracted(),
        "extractive": bool(record and record.is_extractive),
        "writer": record and _WRITERS.get(record.provenance.writer),
        "version": snapshot and snapshot.version,
    }


def _lines(record: Record | None, heading: Heading, connections: Connections) -> Iterator[tuple[Claim, Markdown]]:
    claims = record.under(heading) if record else []
    if record and record.is_extractive and heading == "tldr" and not record.is_by_word_rules_alone:
        claims = [_as_paragraph(list(group)) for _, group in groupby(claims, key=lambda claim: claim.evidence[0].block)]
    for claim in claims:
        # Old records' bullets read on from their label, and their pages are left as they were.
        is_sentence = heading != "impact" and record is not None and not record.is_by_word_rules_alone
        yield (
            claim,
            _statement(claim, connections, "." if is_sentence and not claim.text.partition(" ")[0].islower() else ":"),
        )


def _reading(reading: Reading, citer: Citer) -> Markdown:
    figure = reading.figure
    name, place = f"Figure {figure.number}".strip(), citer.pdf(f"p{figure.page}", figure.page)
    return Markdown(f"*Read from the picture of {name}, and not checked:* {escape(reading.text)} {place}")


def _why_empty(record: Record | None, heading: Heading) -> str:
    """Empty only where a model read the source and offered nothing."""
    if record is None or record.is_extractive:
        return "Not summarised: no model has read this source."
    return "What was written here is held back for review." if any(h.part == heading for h in record.held_back) else ""


def _as_paragraph(sentences: list[Claim]) -> Claim:
    evidence = tuple(item for claim in sentences for item in claim.evidence)
    return sentences[0].replace(text=" ".join(claim.text for claim in sentences), evidence=evidence)


def _statement(claim: Claim, connections: Connections, label_end: str) -> Markdown:
    label = f"**{escape(claim.label)}{label_end}** " if claim.label else ""
    text: str = connections.linked(claim.text)
    if claim.stands_in:
        text = f"“{text}”"
    elif claim.heading == "impact" and not label and claim.text != claim.evidence[0].quote and "$" not in text:
        text = _RESULT.sub(r"**\g<0>**", text, count=1)
    return Markdown(label + text + (" *(accepted by you)*" if claim.accepted else ""))


def _warned(statement: Markdown, warnings: list[Markdown]) -> Markdown:
    return Markdown(f"{statement} *({'; '.join(warnings)})*") if warnings else statement


def _byline(source: Source, record: Record | None, citer: Citer) -> list[str]:
    metadata, snapshot = source.metadata, citer.snapshot
    has_full_text = snapshot is not None and not snapshot.abstract_only
    return [
        "Invented sample" if source.invented else "",
        _short_authors(metadata.authors),
        metadata.publication or "",
        count(snapshot.page_count, "page") if snapshot and snapshot.page_count else "",
        web_link(metadata.source_url, "arXiv" if source.origin == "arxiv" else "Original")
        if metadata.source_url
        else "",
        citer.pdf("PDF"),
        wikilink(snapshot.name, "Full text" if has_full_text else "Abstract")
        if snapshot and snapshot.original_suffix != HIGHLIGHTS
        else "",
        wikilink(f"{source.id}-highlights", "My highlights") if source.highlights else "",
        *(web_link(item.name, "Zotero", ("zotero",)) for item in source.synced if item.name.startswith("zotero:")),
        web_link(record.code_url, "Code") if record and record.code_url else "",
        *(
            Markdown(citer.part(part, part.name) + (f" ({escape(part.left_out)})" if part.left_out else ""))
            for part in (snapshot.parts if snapshot else ())
        ),
    ]


def _short_authors(authors: tuple[str, ...]) -> str:
    if len(authors) == 1:
        return authors[0]
    surnames = [surname(name) for name in authors[:2]]
    return f"{surnames[0]} et al." if len(authors) > 2 else " and ".join(surnames)


def _as_date(text: str | None) -> date | str | None:
    """A whole date is written bare, so that Obsidian sorts it as one."""
    try:
        return date.fromisoformat(text or "")
    except ValueError:
        return text
