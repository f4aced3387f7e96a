"""What a page may look up while it is rendered. Each look-up is noted, so the page is redone when that changes."""

from collections.abc import Callable, Mapping
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from researchwiki.clock import Clock
from researchwiki.domain.record import Evidence, Record
from researchwiki.domain.source import Snapshot, Source
from researchwiki.graph import gist_queries
from researchwiki.graph.concepts.concept_queries import concept_meant_by
from researchwiki.graph.concepts.mentions import Saying
from researchwiki.render.citation import Citer, keeps_pdf, shown_snapshot
from researchwiki.render.markdown import Markdown, escape, wikilink
from researchwiki.settings.schema import Settings
from researchwiki.store import listings
from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import About, Fact
from researchwiki.store.library import Library
from researchwiki.store.page_table import link_target, page_marks
from researchwiki.store.runs import Runs
from researchwiki.text.plain import shortened
from researchwiki.text.titles import short_title

_BRIEF_TITLE = 40

_Arguments = ParamSpec("_Arguments")
_Answer = TypeVar("_Answer")


class Page(NamedTuple):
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
        self.is_manual = settings.claims.synthesis == "manual"  # the reader draws the conclusions
        self.facts: set[Fact] = set()
        self.links: dict[str, str] = {}
        self._citers: dict[str, Citer] = {}

    def depends_on(self, *facts: Fact) -> None:
        self.facts.update(facts)

    def ask(
        self,
        facts: Fact | list[Fact],
        query: Callable[Concatenate[Catalog, _Arguments], _Answer],
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> _Answer:
        """A page's only way to the catalogue. The answer may change only when one of `facts` is touched."""
        self.facts.update(facts if isinstance(facts, list) else [facts])
        return query(self._library.catalog, *args, **kwargs)

    def title(self, source_id: str) -> str | None:
        """None for a source that is not in the wiki."""
        return self.ask(About.SOURCE.of(source_id), listings.source_title, source_id)

    def source(self, source_id: str) -> Source:
        self.depends_on(About.SOURCE.of(source_id))
        return self._library.source(source_id)

    def record(self, source_id: str) -> Record | None:
        self.depends_on(About.SOURCE.of(source_id))
        return self._library.record(source_id)

    def outline(self, source_id: str) -> Source:
        """Enough of a source to cite it. No file is opened."""
        return self.ask(About.SOURCE.of(source_id), gist_queries.source_outline, source_id)

    def rating(self, page_id: str) -> float | None:
        return self.ask(About.MARKS.of(page_id), page_marks, page_id).rating

    def target(self, page_id: str) -> str | None:
        """What a link to the page names, or None if there is no such page."""
        target = self.links.get(page_id) or self.ask(About.PAGE.of(page_id), link_target, page_id)
        if target is not None:
            self.links[page_id] = target
        return target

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
        concept = self.ask(About.MEANING.of(key), concept_meant_by, key)
        return self.link(concept, label) if concept else escape(label)

    def citer(self, source_id: str) -> Citer:
        if source_id not in self._citers:
            source = self.source(source_id)
            self._citers[source_id] = self._citer(source, shown_snapshot(source, self.record(source_id)))
        return self._citers[source_id]

    def cited(self, source_id: str, text: str, evidence: tuple[Evidence, ...]) -> Markdown:
        """A statement with its evidence links."""
        markup = text if isinstance(text, Markdown) else escape(text)
        return Markdown(f"{markup} {self.citer(source_id).cite(evidence)}")

    def said(self, source_id: str, saying: Saying) -> Markdown:
        """A saying from the catalogue, with its evidence links. No record is opened."""
        return Markdown(f"{escape(saying.text)} {self.evidence_links(source_id, saying.evidence)}")

    def evidence_links(self, source_id: str, evidence: tuple[Evidence, ...]) -> Markdown:
        source = self.outline(source_id)
        return self._citer(source, source.current).cite(evidence)

    def _citer(self, source: Source, snapshot: Snapshot | None) -> Citer:
        rating = None if source.chosen else self.rating(source.id)
        return Citer(source, snapshot, keeps_pdf(self.settings.pdfs_in_vault, source, snapshot, rating))
