"""A page for each of the reader's tables."""

from collections.abc import Iterator
from functools import partial

from researchwiki.build.pages.site import Page, Site
from researchwiki.domain.saved_table import Answer, SavedTable
from researchwiki.domain.source import Snapshot
from researchwiki.render.citation import Citer
from researchwiki.render.markdown import Markdown, wikilink
from researchwiki.search.query_result import FLAGGED
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import ALWAYS, About
from researchwiki.store.saved_tables import load_answers, observed_tables
from researchwiki.text.plain import shortened

_LONGEST_PASSAGE = 240


def pages(catalog: Catalog) -> Iterator[Page]:
    for table in observed_tables(catalog):
        yield Page(table.page_id, "wiki/tables", f"{table.name}.md", "table.md.j2", partial(_table, table))


def table_links(site: Site) -> list[Markdown]:
    tables = site.ask(ALWAYS, observed_tables)
    return [site.link(table.page_id, table.name) for table in tables if site.target(table.page_id)]


def _table(table: SavedTable, site: Site) -> dict[str, object]:
    site.depends_on(About.TABLE.of(table.id), *map(About.CELLS.of, table.rows))
    rows, shown, in_part, outdated, is_invented = [], [], [], [], False
    behind = 0
    for source in (site.source(source_id) for source_id in table.rows if site.title(source_id) is not None):
        answers, link = load_answers(site.layout, source.id), site.brief_link(source.id)
        found = [answers.to(column, source) for column in table.columns]
        cells = [_cell(answer, Citer(source, snapshot, pdf_in_vault=False)) for answer, snapshot in found]
        rows.append({"paper": link, "flag": source.state if source.state in FLAGGED else None, "cells": cells})
        behind += any(answer.status == "waiting" for answer, _ in found)
        shown += [answer for answer, _ in found]
        in_part += [link] if any(answer.status == "not_stated" and answer.read_in_part for answer, _ in found) else []
        outdated += [link] if any(_is_earlier(snapshot, source.current) for _, snapshot in found) else []
        is_invented |= source.invented
    checked = [answer for answer in shown if answer.status in ("answered", "held_back")]
    return {
        "name": table.name,
        "invented": is_invented,
        "columns": table.columns,
        "rows": rows,
        "statuses": {answer.status for answer in shown},
        "writers": sorted({answer.model for answer in shown if answer.model and answer.status != "waiting"}),
        "critics": sorted({answer.critic for answer in checked if answer.critic}),
        "behind": behind,
        "by_rules": sum(not answer.critic for answer in checked),
        "read_in_part": in_part,
        "outdated": outdated,
    }


def _cell(answer: Answer, citer: Citer) -> dict[str, object]:
    links = dict.fromkeys(wikilink(citer.target(item), "¶") for item in answer.shown_evidence)
    text = answer.shown_text or ""
    return {
        "status": answer.status,
        "text": shortened(text, _LONGEST_PASSAGE) if answer.status == "passage" else text,
        "evidence": Markdown(" ".join(links)),
    }


def _is_earlier(read: Snapshot | None, current: Snapshot | None) -> bool:
    """Another parse of the same file says the same."""
    return bool(read and current and read.files != current.files)
