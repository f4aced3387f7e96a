"""What a page may look up while it is rendered. Each look-up is noted, so the page is redone when that changes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from researchwiki.clock import Clock
from researchwiki.domain.record import Claim, Evidence, Record
from researchwiki.domain.source import Source
from researchwiki.graph.concepts.mentions import Saying
from researchwiki.render.citation import Citer, keeps_pdf, shown_snapshot
from researchwiki.render.markdown import Markdown, escape, wikilink
from researchwiki.settings.schema import Settings
from researchwiki.store.catalog import Catalog
from researchwiki.store.library import Library
from researchwiki.store.runs import Runs
from researchwiki.text.plain import shortened
from researchwiki.text.titles import short_title

_BRIEF_TITLE = 40


@dataclass(frozen=True)
class Page:
    """A page that should exist."""

    id: str
    folder: str
    title: str  # with the file's extension
    template: str
    context: Callable[["Site"], Mapping[str, object]]


class Site:
    """Made afresh for each page."""

    def __init__(self, library: Library, runs: Runs, settings: Settings, clock: Clock) -> None:
        self._library = library
        self.layout = library.layout
        self.runs = runs
        self.settings = settings
        self.clock = clock
        self.facts: set[str] = set()
        self.links: dict[str, str] = {}

    def rows(self, fact: str, sql: str, *values: object) -> list[Any]:
        """Rows of the catalogue that change only when `fact` is touched."""
        self.facts.add(fact)
        return self._library.catalog.rows(sql, *values)

    def catalog(self, *facts: str) -> Catalog:
        """The whole catalogue, for look-ups whose answers change only when one of these facts is touched."""
        self.facts.update(facts)
        return self._library.catalog

    def title(self, source_id: str) -> str | None:
        """None for a source that is not in the wiki."""
        rows = self.rows(f"source:{source_id}", "SELECT title FROM sources WHERE id = ?", source_id)
        return rows[0][0] if rows else None

    def source(self, source_id: str) -> Source:
        self.facts.add(f"source:{source_id}")
        return self._library.source(source_id)

    def record(self, source_id: str) -> Record | None:
        self.facts.add(f"source:{source_id}")
        return self._library.record(source_id)

    def rating(self, page_id: str) -> float | None:
        rows = self.rows(f"marks:{page_id}", "SELECT rating FROM pages WHERE id = ?", page_id)
        return rows[0][0] if rows else None

    def target(self, page_id: str) -> str | None:
        """What a link to the page names, or None if there is no such page."""
        rows = self.rows(f"page:{page_id}", "SELECT target FROM pages WHERE id = ? AND path IS NOT NULL", page_id)
        if not rows:
            return None
        self.links[page_id] = rows[0][0]
        return self.links[page_id]

    def link(self, page_id: str, label: str, *, show_label: bool = True) -> Markdown:
        """A link to the page wherever the reader keeps it, or plain text if there is none."""
        target = self.target(page_id)
        return wikilink(target, label if show_label else None) if target else escape(label)

    def source_link(self, source_id: str, *, short: bool = False) -> Markdown:
        title = self.title(source_id) or source_id
        nickname = short_title(title) if short else None
        return self.link(source_id, nickname or title, show_label=bool(nickname))

    def brief_link(self, source_id: str) -> Markdown:
        """For a table's cell, where a whole title would crowd out the numbers."""
        title = self.title(source_id) or source_id
        return self.link(source_id, short_title(title) or shortened(title, _BRIEF_TITLE))

    def named(self, key: str, label: str) -> Markdown:
        """A link to the concept that a name's key means, or plain text if it has no page."""
        rows = self.rows(f"meaning:{key}", "SELECT concept FROM meanings WHERE scope = 'all' AND key = ?", key)
        return self.link(rows[0][0], label) if rows else escape(label)

    def citer(self, source_id: str) -> Citer:
        source = self.source(source_id)
        snapshot = shown_snapshot(source, self.record(source_id))
        rating = None if source.chosen else self.rating(source_id)
        return Citer(source, snapshot, keeps_pdf(self.settings.pdfs_in_vault, source, snapshot, rating))

    def cited(self, source_id: str, text: str, evidence: tuple[Evidence, ...]) -> Markdown:
        """A statement with its evidence links."""
        markup = text if isinstance(text, Markdown) else escape(text)
        return Markdown(f"{markup} {self.citer(source_id).cite(evidence)}")

    def said(self, source_id: str, saying: str) -> Markdown:
        """A saying from the catalogue, with its evidence links. No record is opened."""
        stored = Saying.model_validate_json(saying)
        return Markdown(f"{escape(stored.text)} {self.evidence_links(source_id, stored.evidence)}")

    def evidence_links(self, source_id: str, evidence: tuple[Evidence, ...]) -> Markdown:
        source = self.outline(source_id)
        rating = None if source.chosen else self.rating(source_id)
        in_vault = keeps_pdf(self.settings.pdfs_in_vault, source, source.current, rating)
        return Citer(source, source.current, in_vault).cite(evidence)

    def outline(self, source_id: str) -> Source:
        """A source that has a record, with only its identity and the snapshot that its evidence points into."""
        ((outline,),) = self.rows(f"source:{source_id}", "SELECT outline FROM gists WHERE source = ?", source_id)
        return Source.model_validate_json(outline)

    def gist(self, source_id: str) -> Markdown:
        """The first sentence of the TL;DR, cited, or nothing."""
        rows = self.rows(f"source:{source_id}", "SELECT tldr FROM gists WHERE source = ? AND tldr NOT NULL", source_id)
        return self.said(source_id, rows[0][0]) if rows else Markdown()

    def tldr(self, source_id: str) -> list[Claim]:
        record = self.record(source_id)
        return record.gist if record else []
