"""Makes the index, the pages and the export from the records. It needs no network and no model."""

from collections import defaultdict
from collections.abc import Collection

from researchwiki.build.concept_edits import take_concept_edits
from researchwiki.build.index_update import update_index
from researchwiki.build.marked_pdfs import take_highlights
from researchwiki.build.page_update import PageUpdate
from researchwiki.build.question_update import take_question_edits, update_questions
from researchwiki.export.json_files import write_export
from researchwiki.graph.claims.claim_linker import ClaimLinker
from researchwiki.graph.linker import Linker
from researchwiki.hashing import digest
from researchwiki.render.renderer import Renderer
from researchwiki.reports import BuildReport, Progress
from researchwiki.search.refresh import Compiled, with_cache
from researchwiki.store.defaults import outdated_edits, read_templates
from researchwiki.store.entry_table import entries_json, entry_json
from researchwiki.store.facts import ALWAYS, EVERYTHING, FAILURES, INDEX, About
from researchwiki.store.index_reader import Entry
from researchwiki.store.page_bases import Bases
from researchwiki.store.saved_tables import observe_tables
from researchwiki.store.stamps import stamps_under
from researchwiki.store.standing_questions import QUESTIONS
from researchwiki.store.stores import Stores
from researchwiki.vault.obsidian import write_obsidian_settings


def compile_wiki(stores: Stores, progress: Progress) -> BuildReport:
    """Redoes only what a touched fact reaches. After a crash the facts are still touched, so the next run finishes."""
    _refuse_damaged_sources(stores)
    catalog, renderer = stores.catalog, Renderer(read_templates(stores.layout.root))
    bases = _prepare_vault(stores)
    notes = take_highlights(stores)
    index_before = catalog.fingerprint(INDEX)
    with catalog.transaction():
        _observe_settings(stores, renderer)
        _observe_runs(stores)
        observe_tables(stores.layout, catalog)
        update_questions(stores)
        links, claims = _link(stores, bases)

        pages = PageUpdate(stores, bases)
        if take_concept_edits(stores, bases, pages.edited_sources()):
            links.take_new_decisions(bases.has)
            pages = PageUpdate(stores, bases)
        claims.take_rulings(pages.edited_case_files())
        take_question_edits(stores, bases, pages.paths)
        pages.retire_unwanted()

        header = update_index(stores, pages.paths)
        links.link_public()
        claims.link_public()

        pages.write_stale(renderer, progress)
        write_export(stores.library, header)

        changed = catalog.touched(About.SOURCE, About.ENTRY)
        catalog.settle()
    _update_search(stores, index_before, changed, pages.written, progress)
    if header["total_sources"]:
        write_obsidian_settings(stores.layout)
        (stores.layout.vault / QUESTIONS).mkdir(parents=True, exist_ok=True)  # for the reader to ask in
    return _report(stores, header, pages, notes)


def _refuse_damaged_sources(stores: Stores) -> None:
    """Without the source, its page would be retired and its links dropped."""
    if stores.library.damaged:
        raise next(iter(stores.library.damaged.values()))


def _prepare_vault(stores: Stores) -> Bases:
    bases = Bases(stores.layout)
    bases.recover()
    # The reader's notes around a new folder of ours are reached through it, as `../Note.md`.
    stores.layout.vault.mkdir(parents=True, exist_ok=True)
    return bases


def _observe_settings(stores: Stores, renderer: Renderer) -> None:
    settings = stores.settings
    shaping = (settings.vault, settings.pdfs_in_vault, str(stores.clock.zone), renderer.fingerprint())
    stores.catalog.observe(EVERYTHING, digest(*shaping, settings.claims.model_dump_json(), settings.links))
    stores.catalog.touch([ALWAYS])


def _observe_runs(stores: Stores) -> None:
    days = defaultdict(list)
    for run_id, stamp in stores.runs.stamps.items():
        days[run_id[:10]].append(stamp)
    for path, stamp in stamps_under(stores.layout.feed, (".json",)).items():
        days[path.rpartition("/")[2][:10]].append(stamp)
    for day, stamps in days.items():
        stores.catalog.observe(About.RUNS.of(day), digest(*stamps))
    stores.catalog.observe(FAILURES, digest(*(each.model_dump_json() for each in stores.runs.failures.standing())))


def _link(stores: Stores, bases: Bases) -> tuple[Linker, ClaimLinker]:
    """Links every source. The public ones are linked again once the index says which they are."""
    links = Linker(stores.library)
    links.link(has_page=bases.has)
    claims = ClaimLinker(stores.library, stores.settings.claims)
    claims.forget_removed()
    claims.link()
    return links, claims


def _report(stores: Stores, header: Entry, pages: PageUpdate, notes: list[str]) -> BuildReport:
    outdated = (f"{message} {remedy}" for _, message, remedy in outdated_edits(stores.layout.root))
    return BuildReport(
        sources=header["total_sources"],
        pages=header["total_wiki_pages"],
        written=pages.written,
        archived=pages.archived,
        deleted_by_reader=pages.deleted_by_reader(),
        problems=pages.problems,
        notes=[*notes, *pages.notes(), *outdated],
    )


def _update_search(
    stores: Stores, index_before: str | None, sources: Collection[str], pages: Collection[str], progress: Progress
) -> None:
    """Hands what changed to the search cache, so that no query has to find it out."""
    catalog = stores.catalog
    compiled = Compiled(
        index_before=index_before,
        index_after=catalog.fingerprint(INDEX),
        changed={key: entry_json(catalog, key) for key in sorted(sources)},
        entries=lambda: entries_json(catalog),
        pages=set(pages),
    )
    with_cache(stores.layout.root, lambda _: None, progress, compiled)
