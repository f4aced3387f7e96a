"""Turns the reader's edits to a source's `concepts` property into decisions."""

from collections.abc import Mapping

from researchwiki.graph.concepts.concept_decisions import ConceptDecisions, Decision
from researchwiki.graph.concepts.concept_names import LONGEST_NAME, name_key
from researchwiki.graph.concepts.concept_queries import concept_meant_by, concept_pages, fullest_spelling, keys_meaning
from researchwiki.store.page_bases import Base, Bases
from researchwiki.store.stores import Stores
from researchwiki.text.front_matter import join_page, read_for_editing, split_page, write_edited
from researchwiki.text.plain import one_line, storable
from researchwiki.vault.links import link_name, links_in
from researchwiki.vault.locations import vault_files
from researchwiki.vault.merge.renderings import grown_from

_PROPERTY = "concepts"


def take_concept_edits(stores: Stores, bases: Bases, pages: Mapping[str, str]) -> bool:
    """Takes the text of each source's page that may have been edited. Returns whether anything was decided."""
    edited = [
        (base, page, ours, theirs)
        for source_id, page in pages.items()
        if (base := bases.get(source_id))
        and split_page(page)[0] != split_page(base.text)[0]
        and (theirs := _items(page)) is not None
        and set(theirs) != set(_items(base.text) or ())
        and set(theirs) != set(ours := _items(grown_from(page, base, bases.is_older_copy).text) or [])
    ]
    if not edited:
        return False
    names = _Names(stores)
    before = decisions = ConceptDecisions.load(stores.layout)
    taken = []
    for base, page, ours, theirs in edited:
        were, are = ({item: meant for item in items if (meant := names.meant(item, base))} for items in (ours, theirs))
        added = {item: meant for item, meant in are.items() if meant not in were.values()}
        for meant in sorted(set(were.values()) - set(are.values())):
            decisions = names.decided(decisions, Decision(action="detach", names=(meant,), sources=(base.id,)))
        for meant in dict.fromkeys(added.values()):
            decisions = names.decided(decisions, Decision(action="attach", names=(meant,), sources=(base.id,)))
        if typed := [value for value in _values(page) or () if (own := set(_typed(value))) and own <= added.keys()]:
            taken.append(_with_values(base, typed))
    if decisions != before:
        decisions.save(stores.layout)
    for base in taken:
        bases.save(base)
    return decisions != before


class _Names:
    def __init__(self, stores: Stores) -> None:
        self._catalog = stores.catalog
        pages = concept_pages(stores.catalog)
        self._ids = {page.id for page in pages}
        self._by_target = {link_name(page.target): page.id for page in pages if page.target}
        self._by_key = {name_key(page.name): page.id for page in pages}
        self._notes = set(map(link_name, vault_files(stores.layout, archived=True)))

    def meant(self, item: str, base: Base) -> str | None:
        """The name under which a decision is kept. None for a link to a note that is no concept's page."""
        link = next(links_in(item), None)
        name = one_line(storable(link.target.rpartition("/")[2].removesuffix(".md") if link else item))
        linked = (page for page, target in base.links.items() if link_name(target) == link_name(name))
        was_page = next((page for page in linked if page.startswith("concept:")), None)
        concept = self._by_target.get(link_name(name)) or (was_page if was_page in self._ids else None)
        if not concept and (was_page or (link and link.name in self._notes)):
            return None
        if concept := concept or self._by_key.get(name_key(name)) or concept_meant_by(self._catalog, name_key(name)):
            return fullest_spelling(self._catalog, keys_meaning(self._catalog, concept))
        return name if name_key(name) and len(name) <= LONGEST_NAME else None

    def decided(self, decisions: ConceptDecisions, decision: Decision) -> ConceptDecisions:
        """It takes the place of what was decided before on this source and concept."""
        concept = concept_meant_by(self._catalog, decision.keys[0])
        keys = {*decision.keys, *(keys_meaning(self._catalog, concept) if concept else ())}
        earlier = [
            made
            for made in (*decisions.of("attach"), *decisions.of("detach"))
            if made.sources == decision.sources and made.keys[0] in keys
        ]
        if earlier == [decision]:
            return decisions
        return decisions.replace(made=(*(made for made in decisions.made if made not in earlier), decision))


def _values(page: str) -> list[object] | None:
    """None where the property is gone or unreadable, which says nothing of any concept."""
    properties = read_for_editing(split_page(page)[0]) or {}
    if _PROPERTY not in properties:
        return None
    value = properties[_PROPERTY]
    return list(value) if isinstance(value, list) else [value] if value else []


def _items(page: str) -> list[str] | None:
    values = _values(page)
    return None if values is None else [item for value in values for item in _typed(value)]


def _typed(value: object) -> list[str]:
    """The links or names in one value. YAML reads a link that is not in quotes as a list."""
    if isinstance(value, list):
        return [f"[[{name.strip('[]')}]]" for item in value for name in _typed(item)]
    text = str(value or "")
    return [f"[[{link.target}]]" for link in links_in(text)] or list(filter(None, map(str.strip, text.split(","))))


def _with_values(base: Base, values: list[object]) -> Base:
    """Once the base has them as typed, the merge puts our links in their place, and an undo takes those out."""
    front, body = split_page(base.text)
    properties = read_for_editing(front) or {}
    properties[_PROPERTY] = [*(_values(base.text) or ()), *values]
    return base.replace(text=join_page(write_edited(properties), body))
