"""Makes the index, the pages and the export from the records. It needs no network and no model."""

from collections import defaultdict

from researchwiki.build.index_entries import index_entry
from researchwiki.build.pages import (
    concept_pages,
    conflict_pages,
    digests,
    home,
    overviews,
    result_pages,
    shared_claims,
    source_pages,
)
from researchwiki.build.pages.site import Page, Site
from researchwiki.build.raw_files import complete_raw_files, sources_lacking_files
from researchwiki.build.search_update import update_search
from researchwiki.errors import WorkspaceError
from researchwiki.export.json_files import write_export
from researchwiki.graph.claims.claim_files import Decisions
from researchwiki.graph.claims.claim_linker import ClaimLinker
from researchwiki.graph.linker import Linker
from researchwiki.hashing import digest
from researchwiki.render.templates import Templates
from researchwiki.reports import BuildReport, Problem, Progress
from researchwiki.store.defaults import outdated_edits
from researchwiki.store.facts import ALWAYS, EVERYTHING
from researchwiki.store.files import read_if_present
from researchwiki.store.index_reader import Entry
from researchwiki.store.layout import FORMAT_VERSION
from researchwiki.store.page_bases import Base, Bases
from researchwiki.store.stamps import stamps_under
from researchwiki.store.stores import Stores
from researchwiki.text.notes import decode
from researchwiki.vault.locations import PageLocations
from researchwiki.vault.obsidian import write_obsidian_settings
from researchwiki.vault.page_writer import PageWriter, with_id

_PAGE_KINDS = (source_pages, digests, home, overviews, concept_pages, result_pages)


def compile_wiki(stores: Stores, progress: Progress) -> BuildReport:
    """Redoes only what a touched fact reaches. After a crash the facts are still touched, so the next run finishes."""
    if stores.library.damaged:
        # Without the source, its page would be retired and its links dropped.
        raise next(iter(stores.library.damaged.values()))
    catalog, report = stores.catalog, BuildReport()
    bases, templates = Bases(stores.layout), Templates(stores.layout.root)
    bases.recover()
    index_before = catalog.fingerprint("index")
    # The reader's notes around a new folder of ours are reached through it, as `../Note.md`.
    stores.layout.vault.mkdir(parents=True, exist_ok=True)
    with catalog.transaction():
        _observe_inputs(stores, templates)
        linker = Linker(stores.library)
        linker.link(has_page=lambda page_id: bases.get(page_id) is not None)
        claims = ClaimLinker(stores.library, stores.settings.claims)
        claims.forget_removed()
        claims.link()
        kinds = (
            _PAGE_KINDS
            if stores.settings.claims.synthesis == "manual"
            else (*_PAGE_KINDS, shared_claims, conflict_pages)
        )
        pages = {page.id: page for kind in kinds for page in kind.pages(catalog)}
        writer = PageWriter(stores.layout, catalog, bases)
        locations = _arrange(stores, bases, pages)
        claims.take_rulings(_edited_case_files(stores, locations))
        if locations.retired:
            for page_id in locations.retired.keys() & Decisions.load(stores.layout).rulings.keys():
                bases.delete(page_id)  # it holds the ruling as if we had written it, and such a page is not archived
            # Retired pages go first, so that a page which succeeds one can take its name.
            report.archived = [
                path for page_id, at in locations.retired.items() if (path := writer.retire(page_id, at))
            ]
            locations = _arrange(stores, bases, pages)
        header = _write_index(stores, locations)
        linker.link_public()
        claims.link_public()

        stale = _stale_pages(stores, locations)
        for number, page_id in enumerate(stale):
            progress("Writing pages", number, len(stale))
            try:
                if writer.write(_render(stores, templates, pages[page_id], locations.paths[page_id])):
                    report.written.append(locations.paths[page_id])
            except WorkspaceError as error:
                catalog.execute("UPDATE pages SET stamp = NULL WHERE id = ?", page_id)
                report.problems.append(Problem(locations.paths[page_id], error.message, error.hint))
        bases.end_restoring()

        write_export(stores.library, header)
        changed = catalog.touched("source", "entry")
        catalog.settle()
    update_search(stores, index_before, changed, report.written, progress)
    if header["total_sources"]:
        write_obsidian_settings(stores.layout)
    report.sources, report.pages = header["total_sources"], header["total_wiki_pages"]
    report.deleted_by_reader = sorted(pages.keys() - locations.paths.keys())
    report.notes = [
        *(
            f"{path} is a copy of {locations.paths.get(page_id, page_id)}, and was left alone. "
            "Move what you want to keep into the page, then delete the copy."
            for path, page_id in sorted(locations.copies.items())
        ),
        *(f"A page with your words in it is no longer generated. It was moved to {path}." for path in report.archived),
        *(f"{message} {remedy}" for _, message, remedy in outdated_edits(stores.layout.root)),
    ]
    return report


def _observe_inputs(stores: Stores, templates: Templates) -> None:
    settings = stores.settings
    shaping = (settings.vault, settings.pdfs_in_vault, str(stores.clock.zone), templates.fingerprint())
    stores.catalog.observe(EVERYTHING, digest(*shaping, settings.claims.model_dump_json()))
    stores.catalog.touch([ALWAYS])
    days = defaultdict(list)
    for run_id, stamp in stores.runs.stamps.items():
        days[run_id[:10]].append(stamp)
    for path, stamp in stamps_under(stores.layout.feed, (".json",)).items():
        days[path.rpartition("/")[2][:10]].append(stamp)
    for day, stamps in days.items():
        stores.catalog.observe(f"runs:{day}", digest(*stamps))


def _arrange(stores: Stores, bases: Bases, pages: dict[str, Page]) -> PageLocations:
    locations = PageLocations(stores.layout, stores.catalog, bases)
    locations.arrange({page.id: (page.folder, page.title) for page in pages.values()})
    return locations


def _edited_case_files(stores: Stores, locations: PageLocations) -> dict[str, str]:
    edited = (page_id for page_id in locations.changed if page_id.startswith("conflict:"))
    found = {page_id: read_if_present(stores.layout.vault / locations.paths[page_id]) for page_id in edited}
    return {page_id: decode(data) for page_id, data in found.items() if data}


def _write_index(stores: Stores, locations: PageLocations) -> Entry:
    catalog, library = stores.catalog, stores.library
    hand_added = stores.index.hand_added()
    ids = catalog.touched("source", "entry", "page", "marks") | sources_lacking_files(stores) | hand_added
    if catalog.is_touched(EVERYTHING):
        ids |= set(library.ids())
    changed: dict[str, Entry | None] = {}
    for source_id in sorted(ids):
        if source_id in library:
            source = library.source(source_id)
            assets = complete_raw_files(stores, source)
            changed[source_id] = index_entry(source, library.record(source_id), locations.paths.get(source_id), assets)
        else:
            catalog.execute("DELETE FROM raw_files WHERE source = ?", source_id)
            changed[source_id] = {"id": source_id} if source_id in hand_added else None
    created = stores.manifest.created.isoformat()
    header = {
        "format_version": FORMAT_VERSION,
        "topic": stores.settings.topic,
        "created": created,
        "last_updated": catalog.value("SELECT max(changed) FROM sources") or created,
        "input_summary": f"arXiv papers in {', '.join(stores.settings.feed.categories)}, and sources added by hand.",
        "total_sources": 0,
        "total_wiki_pages": sum(path.startswith("wiki/") and path.endswith(".md") for path in locations.paths.values()),
    }
    return stores.index.write(header, changed)


def _stale_pages(stores: Stores, locations: PageLocations) -> list[str]:
    if stores.catalog.is_touched(EVERYTHING):
        return sorted(locations.paths)
    reached = stores.catalog.column("SELECT DISTINCT page FROM touched CROSS JOIN page_facts USING (fact)")
    return sorted(locations.paths.keys() & {*reached, *locations.changed})


def _render(stores: Stores, templates: Templates, page: Page, path: str) -> Base:
    site = Site(stores.library, stores.runs, stores.settings, stores.clock)
    text = templates.render(page.template, page.context(site))
    before, database = (
        set(stores.catalog.column("SELECT fact FROM page_facts WHERE page = ?", page.id)),
        stores.catalog.database,
    )
    database.executemany(
        "DELETE FROM page_facts WHERE fact = ? AND page = ?", ((f, page.id) for f in before - site.facts)
    )
    database.executemany("INSERT INTO page_facts VALUES (?, ?)", ((f, page.id) for f in site.facts - before))
    return Base(id=page.id, path=path, text=with_id(page.id, text) if path.endswith(".md") else text, links=site.links)
