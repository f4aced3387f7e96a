"""Brings the vault's pages up to date: places the wanted ones, retires the others, and writes the stale ones."""

from collections.abc import Callable, Iterator

from researchwiki.build.pages import map_pages
from researchwiki.build.pages.registry import wanted_pages
from researchwiki.build.pages.site import Page, Site
from researchwiki.errors import WorkspaceError
from researchwiki.graph.claims.claim_files import ClaimDecisions
from researchwiki.render.renderer import Renderer
from researchwiki.reports import Problem, Progress
from researchwiki.store.facts import EVERYTHING
from researchwiki.store.files import read_if_present
from researchwiki.store.page_bases import Base, Bases
from researchwiki.store.page_table import look_again, pages_reading_touched_facts, save_dependencies
from researchwiki.store.stores import Stores
from researchwiki.text.notes import decode
from researchwiki.vault.link_style import LinkStyle, link_targets, unrendered_notes
from researchwiki.vault.locations import PageLocations
from researchwiki.vault.page_writer import PageWriter, with_id


class PageUpdate:
    """Made once in a build, after linking. From then on, every wanted page has its place."""

    def __init__(self, stores: Stores, bases: Bases) -> None:
        self._stores = stores
        self._bases = bases
        self._style = LinkStyle(
            stores.layout, stores.settings.links, lambda: {*link_targets(stores.layout), *self.paths.values()}
        )
        self._writer = PageWriter(stores.layout, stores.catalog, bases, self._style)
        self._wanted = wanted_pages(stores.catalog, stores.settings)
        self._locations = self._place()
        self.written: list[str] = []
        self.archived: list[str] = []
        self.problems: list[Problem] = []

    @property
    def paths(self) -> dict[str, str]:
        return self._locations.paths

    def edited_case_files(self) -> dict[str, str]:
        return self._edited(lambda page_id: page_id.startswith("conflict:"))

    def edited_sources(self) -> dict[str, str]:
        return self._edited(lambda page_id: page_id in self._stores.library)

    def retire_unwanted(self) -> None:
        retired = self._locations.retired
        if not retired:
            return
        for page_id in retired.keys() & ClaimDecisions.load(self._stores.layout).rulings.keys():
            self._bases.delete(page_id)  # it holds the ruling as if we had written it, and such a page is not archived
        self.archived = [path for page_id, at in retired.items() if (path := self._writer.retire(page_id, at))]
        self._locations = self._place()  # a page that succeeds a retired one can now take its name

    def write_stale(self, renderer: Renderer, progress: Progress) -> None:
        stale = self._stale()
        for number, page_id in enumerate(stale):
            progress("Writing pages", number, len(stale))
            try:
                if self._writer.write(self._render(renderer, self._wanted[page_id])):
                    self.written.append(self.paths[page_id])
            except WorkspaceError as error:
                look_again(self._stores.catalog, page_id)
                self.problems.append(Problem(self.paths[page_id], error.message, error.hint))
        self._bases.end_restoring()
        if self._style.is_flat or self._stores.catalog.is_touched(EVERYTHING):
            for path in unrendered_notes(self._stores.layout, self.paths.values()):
                self._style.restyle(path)

    def deleted_by_reader(self) -> list[str]:
        return sorted(self._wanted.keys() - self.paths.keys())

    def notes(self) -> Iterator[str]:
        for path, page_id in sorted(self._locations.copies.items()):
            yield (
                f"{path} is a copy of {self.paths.get(page_id, page_id)}, and was left alone. "
                "Move what you want to keep into the page, then delete the copy."
            )
        for path in self.archived:
            yield f"A page with your words in it is no longer generated. It was moved to {path}."
        yield from map_pages.notes(self._stores.catalog, self._stores.settings.on_request.maps)

    def _edited(self, is_of_kind: Callable[[str], bool]) -> dict[str, str]:
        edited = filter(is_of_kind, sorted(self._locations.changed))
        found = {page_id: read_if_present(self._stores.layout.vault / self.paths[page_id]) for page_id in edited}
        return {page_id: decode(data) for page_id, data in found.items() if data}

    def _place(self) -> PageLocations:
        locations = PageLocations(self._stores.layout, self._stores.catalog, self._bases)
        locations.arrange({page.id: (page.folder, page.title) for page in self._wanted.values()})
        return locations

    def _stale(self) -> list[str]:
        catalog = self._stores.catalog
        if catalog.is_touched(EVERYTHING):
            return sorted(self.paths)
        return sorted(self.paths.keys() & {*pages_reading_touched_facts(catalog), *self._locations.changed})

    def _render(self, renderer: Renderer, page: Page) -> Base:
        stores, path = self._stores, self.paths[page.id]
        site = Site(stores.library, stores.runs, stores.settings, stores.clock)
        text = renderer.render(page.template, page.context(site))
        save_dependencies(stores.catalog, page.id, site.facts)
        if path.endswith(".md"):
            text = with_id(page.id, text)
        return Base(id=page.id, path=path, text=text, links=site.links)
