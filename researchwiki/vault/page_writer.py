"""Puts a rendered page on disk without losing a word that the reader wrote."""

import re
from collections.abc import Mapping

from researchwiki.errors import WorkspaceError
from researchwiki.store.catalog import Catalog
from researchwiki.store.files import read_if_present, swap_file
from researchwiki.store.layout import Layout
from researchwiki.store.page_bases import Base, Bases
from researchwiki.store.page_table import forget_page, note_written
from researchwiki.store.stamps import stamp
from researchwiki.text.front_matter import join_page, split_page
from researchwiki.text.notes import ID_PROPERTY, as_bytes, as_text, decode
from researchwiki.text.plain import storable
from researchwiki.vault.archive import archive
from researchwiki.vault.link_style import LinkStyle
from researchwiki.vault.merge.body_blocks import BodyBlock, split_blocks
from researchwiki.vault.merge.body_merge import merge_body
from researchwiki.vault.merge.grid_merge import merge_body_with_grid
from researchwiki.vault.merge.property_merge import merge_properties
from researchwiki.vault.merge.renderings import grown_from, is_untouched, left_as, succeeding

_ATTEMPTS = 5
_LINK_TARGET = re.compile(r"(?<=\[\[)[^\[\]|#\\\n]+")


class PageWriter:
    def __init__(self, layout: Layout, catalog: Catalog, bases: Bases, style: LinkStyle) -> None:
        self._vault = layout.vault
        self._catalog = catalog
        self._bases = bases
        self._style = style

    def write(self, rendered: Base) -> bool:
        """Merges a freshly rendered page with the file, and says whether the file changed."""
        file, is_note = self._vault / rendered.path, rendered.path.endswith(".md")
        stored = self._bases.get(rendered.id)
        base = stored or self._bases.retired(rendered.id)
        for _ in range(_ATTEMPTS):
            found, data = stamp(file), read_if_present(file)
            held = None if data is None else as_text(data)
            theirs = self._style.read(held) if held and is_note else held
            text, next_base = self._merged(base, theirs, rendered)
            styled = self._style.styled(rendered.path, text, held or "", rendered.text) if is_note else text
            is_new_base = next_base != stored  # and not, say, a lost page that is written again
            if styled == held:
                if is_new_base:
                    self._bases.save(next_base)
                note_written(self._catalog, rendered.id, found, len(next_base.offers))
                return False
            if is_new_base:
                self._bases.announce(next_base, before=theirs and storable(theirs), after=storable(text))
            written = as_bytes(styled, like=data)
            if swap_file(file, written, expected=data):
                if is_new_base:
                    self._bases.confirm(next_base)
                # The marks on a page that was saved during the run have not been read yet.
                found = stamp(file)
                is_as_rendered = text == rendered.text and file.read_bytes() == written
                note_written(self._catalog, rendered.id, found if is_as_rendered else None, len(next_base.offers))
                return True
            self._bases.withdraw()
        raise WorkspaceError(f"{file} keeps changing, so it was left as it is.", "Run `researchwiki build` later.")

    def retire(self, page_id: str, path: str | None) -> str | None:
        """Deletes a page that is no longer wanted. One with the reader's words is archived: returns where."""
        base, archived = self._bases.get(page_id) or self._bases.retired(page_id), None
        if path and (data := read_if_present(self._vault / path)) is not None:
            if base and is_untouched(decode(data), base):
                (self._vault / path).unlink()
            else:
                archived = archive(self._vault, self._vault / path)
        if base:
            self._bases.retire(succeeding(base, Base(id=page_id, path=base.path, text="")).replace(was_deleted=False))
        self._bases.delete(page_id)
        forget_page(self._catalog, page_id)
        return archived

    def _merged(self, base: Base | None, theirs: str | None, rendered: Base) -> tuple[str, Base]:
        if base is None:
            # With no base, any difference may be the reader's, so all of it counts as theirs.
            return rendered.text if theirs is None else theirs, rendered
        if theirs is None:
            return rendered.text, succeeding(base, rendered)
        if not rendered.path.endswith(".md"):
            if not is_untouched(theirs, base):
                return theirs, base.replace(path=rendered.path)
            is_current = theirs.split() == rendered.text.split()
            return theirs if is_current else rendered.text, succeeding(base, rendered)
        origin = grown_from(theirs, base, self._bases.is_older_copy)
        text, next_base = _merge(origin, theirs, rendered)
        # A page from a backup is not what the last rendering became, and the same backup may be put back again.
        return text, left_as(text, succeeding(base, next_base, theirs if origin is base else None))


def with_id(page_id: str, text: str) -> str:
    """Code adds the id, so that no template can lose it."""
    front, body = split_page(text)
    is_plain = page_id[0].isalpha() and len(page_id) > 5
    return join_page(f"{front}{ID_PROPERTY}: {page_id if is_plain else repr(page_id)}\n", body)


def _merge(base: Base, theirs: str, rendered: Base) -> tuple[str, Base]:
    # Obsidian rewrites links on a rename and other tools do not. Either way, that is no edit.
    renames = {old: new for page, old in base.links.items() if (new := rendered.links.get(page, old)) != old}
    pending = {old: new for old, new in renames.items() if old not in rendered.links.values()}
    base_front, base_body = split_page(_follow_renames(base.text, renames))
    their_front, their_body = split_page(_follow_renames(theirs, renames if theirs == base.text else pending))
    our_front, our_body = split_page(rendered.text)
    front = merge_properties(base_front, their_front, our_front)
    merge = merge_body_with_grid if rendered.id.startswith("table:") else merge_body
    body = merge(base_body, their_body, our_body, base.overruled)
    # An offer stands while both of its versions do, and a newer one for the same block replaces it.
    lines = {block.key: storable(block.text) for block in split_blocks(their_body)[0]} if base.offers else {}
    standing = ((lines.get(BodyBlock(o.theirs).key), o) for o in base.offers if o.ours in our_body)
    offers = {line: o.replace(theirs=line) for line, o in standing if line}
    offers |= {o.theirs: o.replace(theirs=storable(o.theirs)) for o in body.offers}
    next_base = rendered.replace(offers=tuple(offers.values()), overruled=body.overruled)
    if front is None:
        # Our changes to the properties wait until the reader's YAML can be read again.
        return join_page(their_front, body.text), next_base.replace(text=join_page(base_front, our_body))
    return join_page(front, body.text), next_base


def _follow_renames(text: str, renames: Mapping[str, str]) -> str:
    return _LINK_TARGET.sub(lambda match: renames.get(match[0], match[0]), text) if renames else text
