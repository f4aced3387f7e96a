"""The catalogue's `pages` and `page_facts`: where each page is, what the reader marked on it, and what it read."""

import json
import zlib
from typing import NamedTuple

from researchwiki.store.catalog import Catalog
from researchwiki.store.facts import About, Fact
from researchwiki.text.notes import Marks

_EACH = "SELECT value FROM json_each(?)"


class KnownPage(NamedTuple):
    path: str | None  # from the vault folder; None if the reader deleted the page
    target: str | None  # what a link to it names
    stamp: str | None  # of the file as we left it; None if it must be looked at again


def known_pages(catalog: Catalog) -> dict[str, KnownPage]:
    rows = catalog.rows("SELECT id, path, target, stamp FROM pages")
    return {page_id: KnownPage(path, target, stamp) for page_id, path, target, stamp in rows}


def page_ids(catalog: Catalog) -> list[str]:
    return catalog.column("SELECT id FROM pages")


def has_pages(catalog: Catalog) -> bool:
    """A new cache has not seen the pages yet."""
    return catalog.value("SELECT 1 FROM pages") is not None


def page_path(catalog: Catalog, page_id: str) -> str | None:
    return catalog.text("SELECT path FROM pages WHERE id = ?", page_id)


def link_target(catalog: Catalog, page_id: str) -> str | None:
    """What a link to the page names, or None if there is no such page."""
    return catalog.text("SELECT target FROM pages WHERE id = ? AND path IS NOT NULL", page_id)


def ids_of_other_files(catalog: Catalog) -> dict[str, str]:
    """By path, the ids of the pages that are not Markdown, and so have no properties to hold one."""
    return dict(catalog.rows("SELECT path, id FROM pages WHERE path NOT LIKE '%.md'"))


def pages_with_offers(catalog: Catalog) -> list[str]:
    return catalog.column("SELECT id FROM pages WHERE offers > 0 ORDER BY id")


def page_marks(catalog: Catalog, page_id: str) -> Marks:
    for rating, read, ticked in catalog.rows("SELECT rating, read, ticked FROM pages WHERE id = ?", page_id):
        return Marks(rating, bool(read), ticked)
    return Marks()


def ticked_suggestions(catalog: Catalog) -> list[str]:
    """The ticked lines of each page that suggests papers: the digests and the wanted list."""
    return catalog.column("SELECT ticked FROM pages WHERE id = 'page:wanted' OR id GLOB 'digest:*' ORDER BY id")


def place_page(catalog: Catalog, page_id: str, path: str | None, target: str | None) -> None:
    catalog.execute(
        "INSERT INTO pages (id, path, target, read, ticked, offers) VALUES (?, ?, ?, 0, '', 0) "
        "ON CONFLICT (id) DO UPDATE SET path = excluded.path, target = excluded.target, stamp = NULL",
        page_id,
        path,
        target,
    )


def note_marks(catalog: Catalog, page_id: str, marks: Marks) -> None:
    if page_marks(catalog, page_id) != marks:
        values = (marks.rating, marks.read, marks.ticked)
        catalog.execute("UPDATE pages SET rating = ?, read = ?, ticked = ? WHERE id = ?", *values, page_id)
        catalog.touch([About.MARKS.of(page_id)])


def note_written(catalog: Catalog, page_id: str, stamp: str | None, offers: int) -> None:
    catalog.execute("UPDATE pages SET stamp = ?, offers = ? WHERE id = ?", stamp, offers, page_id)


def look_again(catalog: Catalog, page_id: str) -> None:
    """The next build reads the page's file and merges it, even if nothing has changed."""
    catalog.execute("UPDATE pages SET stamp = NULL WHERE id = ?", page_id)


def forget_page(catalog: Catalog, page_id: str) -> None:
    catalog.execute("DELETE FROM pages WHERE id = ?", page_id)
    save_dependencies(catalog, page_id, set())
    catalog.execute("DELETE FROM page_reads WHERE page = ?", page_id)


def save_dependencies(catalog: Catalog, page_id: str, facts: set[Fact]) -> None:
    catalog.execute("INSERT OR IGNORE INTO page_reads (page, facts) VALUES (?, '[]')", page_id)
    ((number, stored),) = catalog.rows("SELECT number, facts FROM page_reads WHERE page = ?", page_id)
    before, now = set(json.loads(stored)), set(map(_filed, facts))
    if now != before:
        dropped, added = json.dumps(list(before - now)), json.dumps(list(now - before))
        catalog.execute(f"DELETE FROM page_facts WHERE page = ? AND fact IN ({_EACH})", number, dropped)
        catalog.execute("INSERT INTO page_facts SELECT value, ? FROM json_each(?)", number, added)
        catalog.execute("UPDATE page_reads SET facts = ? WHERE number = ?", json.dumps(list(now)), number)


def pages_reading_touched_facts(catalog: Catalog) -> list[str]:
    touched = json.dumps(list(map(_filed, catalog.column("SELECT fact FROM touched"))))
    reading = f"SELECT page FROM page_facts WHERE fact IN ({_EACH})"
    return catalog.column(f"SELECT page FROM page_reads WHERE number IN ({reading})", touched)


def _filed(fact: Fact) -> int:
    """A number takes a tenth of the room. Two facts with one number only have a page rendered needlessly."""
    return zlib.crc32(fact.encode())
