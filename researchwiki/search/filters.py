"""Which sources a request may see."""

import re
from collections.abc import Iterable, Iterator
from datetime import date

from researchwiki.domain.identifiers import parse_arxiv_id, parse_doi
from researchwiki.errors import InvalidRequest, PaperNotFound
from researchwiki.search.cache import SearchCache
from researchwiki.search.index_terms import name_key
from researchwiki.search.request import Filters, Names
from researchwiki.text.plain import storable

ORIGINS = ("arxiv", "pdf", "web", "obsidian", "readwise", "youtube", "github", "notebooklm")

_DAY = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?|(\d\d)(\d\d))?(?:[T ].*)?")

Condition = tuple[str, list[object]]


def facet(names: Iterable[str]) -> str:
    """Names as the filters look in them: `| ada example | bo sample |`."""
    return f"| {' | '.join(map(name_key, names))} |"


def is_filtered(filters: Filters) -> bool:
    return any(value not in (None, "", (), []) for value in filters.values())


def visible_to(*, public: bool) -> str:
    """A condition on `sources`, whose `private` column holds what `store.privacy` said of each."""
    return "private = 0" if public else "1"


def passing(
    cache: SearchCache, filters: Filters, *, public: bool, newest_first: bool = False, generated: bool | None = False
) -> list[int]:
    """What a model wrote passes only if it is asked for, so no answer, table or draft rests on it. None means all."""
    conditions: list[Condition] = [(visible_to(public=public), [])]
    conditions += [] if generated is None else [("generated = ?", [generated])]
    if names := _names(filters.get("source")):
        owners = [find_source(cache, name, public=public) for name in names]
        conditions.append((f"owner IN ({', '.join(map(str, owners))})", []))
    conditions += [*_by_name(cache, filters, public=public), *_by_date(filters), *_by_mark(filters)]
    pages = "LEFT JOIN pages USING (owner)" if is_filtered(filters) else ""
    where = " AND ".join(f"({sql})" for sql, _ in conditions)
    order = "ORDER BY added DESC, published DESC, owner" if newest_first else ""
    values = (value for _, values in conditions for value in values)
    return cache.column(f"SELECT owner FROM sources {pages} WHERE {where} {order}", *values)


def passing_ids(cache: SearchCache, filters: Filters) -> list[str]:
    """Private ones too, in the order in which they came."""
    owners = ", ".join(map(str, passing(cache, filters, public=False)))
    return cache.column(
        f"SELECT id FROM sources JOIN owners ON number = owner WHERE owner IN ({owners}) ORDER BY added, published, id"
    )


def named_sources(cache: SearchCache, text: str, kind: str = "source") -> list[int]:
    """Those with this id, title, arXiv id, DOI or address. A `short` name is an alias, or a title up to its colon."""
    paper = parse_arxiv_id(text)
    key = name_key(paper.id if paper else parse_doi(text) or text)
    return cache.column("SELECT owner FROM names WHERE kind = ? AND name = ?", kind, key)


def find_source(cache: SearchCache, name: str, *, public: bool) -> int:
    visible = f"FROM sources JOIN owners ON number = owner WHERE {visible_to(public=public)}"
    if owner := cache.value(f"SELECT owner {visible} AND id = ?", storable(name)):
        return int(owner)
    named = ", ".join(map(str, named_sources(cache, name) or named_sources(cache, name, "short")))
    found = cache.rows(f"SELECT owner, id {visible} AND owner IN ({named})")
    if len(found) == 1:
        return int(found[0][0])
    from difflib import get_close_matches

    ids = cache.column(f"SELECT id {visible}")
    near = [i for _, i in found] or [i for i in ids if name.lower() in i] or get_close_matches(name.lower(), ids)
    raise PaperNotFound(
        f"{'More than one' if found else 'No'} source in the wiki is called {name}.",
        f"Did you mean {' or '.join(near[:3])}?" if near else "Ids are in index.yaml and in each page's properties.",
    )


def unknown_origin(name: str) -> InvalidRequest:
    return InvalidRequest(f"There is no origin {name}.", f"Use one of {', '.join(ORIGINS)}.")


def _names(value: Names) -> list[str]:
    return [name for name in ([value] if isinstance(value, str) else value or ()) if name.strip()]


def _by_name(cache: SearchCache, filters: Filters, *, public: bool) -> Iterator[Condition]:
    origins = _names(filters.get("origin"))
    if unknown := [origin for origin in origins if not _is_origin(cache, origin, public=public)]:
        raise unknown_origin(unknown[0])
    tags = "tag" if public else "tag || coalesce(page_tag, '')"
    # A tag or a category also stands for those below it: `cs` for `cs.AI`.
    patterns = {
        "origin": [f"| {name_key(name)} |" for name in origins],
        tags: [f"| {name_key(name)} " for name in _names(filters.get("tag"))],
        "category": [f"| {name_key(name)} " for name in _names(filters.get("category"))],
        "publication": [f" {name_key(name)} " for name in _names(filters.get("publication"))],
        "author": [f" {name_key(name)} " for given in _names(filters.get("author")) for name in _spellings(given)],
    }
    for column, wanted in patterns.items():
        if wanted:
            yield " OR ".join(f"instr({column}, ?)" for _ in wanted), list(wanted)


def _is_origin(cache: SearchCache, name: str, *, public: bool) -> bool:
    """One of the usual ones, or any other that a visible source has."""
    held = f"SELECT 1 FROM sources WHERE {visible_to(public=public)} AND instr(origin, ?) LIMIT 1"
    return name_key(name) in ORIGINS or bool(cache.value(held, facet([name])))


def _spellings(author: str) -> set[str]:
    """`Yao, Shunyu` and `Shunyu Yao` are one person, whichever the index has."""
    first, _, last = author.partition(",") if "," in author else author.strip().rpartition(" ")
    return {author, f"{last} {first}"}


def _by_date(filters: Filters) -> Iterator[Condition]:
    """A source known only by its year or month passes if some day in it would."""
    for column, start, end in (
        ("published", filters.get("published_from"), filters.get("published_to")),
        ("added", filters.get("added_from"), filters.get("added_to")),
    ):
        first, last = start and _day(start), end and _day(end)
        if first and last and first > f"{last}~":
            raise InvalidRequest(f"No day lies from {first} to {last}.", "Swap the two dates.")
        if first:
            yield f"{column} != '' AND {column} || '~' >= ?", [first]
        if last:
            yield f"{column} != '' AND {column} <= ?", [f"{last}~"]


def _day(given: str | date) -> str:
    found = _DAY.fullmatch(str(given).strip())
    parts = [int(part) for part in found.groups() if part] if found else [0]
    try:
        date(*[*parts, 1, 1][:3])
    except ValueError:
        raise InvalidRequest(f"{given} is not a date.", "Write it like 2026, 2026-06 or 2026-06-09.") from None
    return "-".join(f"{part:02}" for part in parts)


def _by_mark(filters: Filters) -> Iterator[Condition]:
    if (relevance := filters.get("min_relevance")) is not None:
        if not 0 <= relevance <= 1:
            raise InvalidRequest(f"Relevance runs from 0 to 1, and {relevance} is outside that.")
        yield "relevance >= ?", [relevance]
    if (rating := filters.get("min_rating")) is not None:
        yield "rating >= ?", [rating]
    if (read := filters.get("read")) is not None:
        yield "coalesce(read, 0) = ?", [read]
    if (chosen := filters.get("chosen")) is not None:
        yield "coalesce(relevance >= 1, 0) = ?", [chosen]


def public_source_id(cache: SearchCache, name: str) -> str:
    owner = find_source(cache, name, public=True)
    return str(cache.value("SELECT id FROM owners WHERE number = ?", owner))
