"""`index.json`, `latest.json` and a file for each source."""

import json
import os
from collections.abc import Callable

from researchwiki.domain.record import Claim, Record
from researchwiki.render.citation import Citer, pdf_url
from researchwiki.render.markdown import escape
from researchwiki.render.pages.sources import HEADINGS
from researchwiki.render.site import Site
from researchwiki.store.catalog import EVERYTHING, Catalog
from researchwiki.store.files import write_file
from researchwiki.store.index_reader import Entry
from researchwiki.store.layout import snapshot_uri
from researchwiki.store.library import Library
from researchwiki.vault.names import slug


def write_export(library: Library, header: Entry, new_site: Callable[[], Site]) -> None:
    catalog, folder = library.catalog, library.layout.export
    public = {
        _file_name(source_id): source_id for source_id in catalog.column("SELECT id FROM entries WHERE NOT private")
    }
    present = set(os.listdir(folder / "sources")) if (folder / "sources").is_dir() else set()  # noqa: PTH208
    touched = catalog.touched("source", "entry", "marks")
    everything = catalog.is_touched(EVERYTHING)

    stale = [
        source_id for name, source_id in public.items() if everything or source_id in touched or name not in present
    ]
    for source_id in stale:
        _write_source(library, source_id, new_site())
    gone = [name for name in present - public.keys() if name.endswith(".json")]
    for name in gone:
        (folder / "sources" / name).unlink()
    catalog.execute("DELETE FROM exported WHERE id NOT IN (SELECT id FROM entries WHERE NOT private)")

    top = {key: header[key] for key in ("format_version", "topic", "last_updated")}
    is_current = not (catalog.observe("export-header", json.dumps(top)) or stale or gone or touched)
    is_current = is_current and not catalog.is_touched("exported")
    newest_day = catalog.value("SELECT max(added) FROM exported")
    for name, day in (("index.json", None), ("latest.json", newest_day)):
        if not is_current or not (folder / name).exists():
            sources = catalog.column("SELECT json FROM exported WHERE ?1 IS NULL OR added = ?1 ORDER BY added, id", day)
            lists = {"sources": sources, "concepts": _concepts(catalog, day), "edges": _edges(catalog, day)}
            write_file(folder / name, _assemble(top, lists))


def _concepts(catalog: Catalog, day: str | None) -> list[str]:
    """With a day, only that day's sources are named, so that the file stands by itself."""
    described = "json_object('id', concepts.id, 'name', name, 'aliases', json(aliases), 'kind', kind, 'sources', {})"
    if day is None:
        return catalog.column(
            f"SELECT {described.format('json(sources)')} FROM concepts WHERE scope = 'public' ORDER BY id"
        )
    return catalog.column(
        f"SELECT {described.format('json_group_array(source)')} FROM ("
        "  SELECT DISTINCT concept, source FROM public_sources CROSS JOIN mentions ON source = id"
        "  CROSS JOIN meanings ON scope = 'public' AND key = head WHERE added = ? ORDER BY concept, source"
        ") CROSS JOIN concepts ON scope = 'public' AND concepts.id = concept GROUP BY concept ORDER BY concept",
        day,
    )


def _edges(catalog: Catalog, day: str | None) -> list[str]:
    among = "IN (SELECT id FROM public_sources WHERE ?1 IS NULL OR added = ?1)"
    return catalog.column(
        "SELECT json_object('from', origin, 'to', target, 'type', type) FROM edges "
        # The plus keeps SQLite from trying every pair of sources against the index.
        f"WHERE origin {among} AND +target {among} ORDER BY origin, target, type",
        day,
    )


def _file_name(source_id: str) -> str:
    """An id that was typed into the index may be no file name."""
    return f"{source_id if source_id.replace('-', '').isalnum() else slug(source_id)}.json"


def _write_source(library: Library, source_id: str, site: Site) -> None:
    catalog = library.catalog
    entry_json, added = catalog.rows("SELECT json, added FROM entries WHERE id = ?", source_id)[0]
    rating, read = (catalog.rows("SELECT rating, read FROM pages WHERE id = ?", source_id) or [(None, False)])[0]
    record = library.record(source_id) if source_id in library else None
    entry = json.loads(entry_json)
    entry |= {
        "tldr": record.summary if record else entry.get("summary", ""),
        "rating": int(rating) if rating is not None and rating.is_integer() else rating,
        "read": bool(read),
    }
    catalog.put("exported", id=source_id, added=added, json=json.dumps(entry, ensure_ascii=False))
    details = {
        "summary_markdown": _summary_markdown(record) if record else escape(str(entry["tldr"])),
        "writer": record and record.provenance.writer,
        "claims": [_claim(claim, site.citer(source_id)) for claim in record.claims] if record else [],
    }
    path = library.layout.export / "sources" / _file_name(source_id)
    write_file(path, json.dumps(entry | details, ensure_ascii=False, indent=1) + "\n", durable=False)


def _claim(claim: Claim, citer: Citer) -> dict[str, object]:
    note = snapshot_uri(citer.source, citer.snapshot) if citer.snapshot else ""
    pdf = pdf_url(citer.source, citer.snapshot)
    return {
        "id": claim.id,
        "section": HEADINGS[claim.heading],
        "label": claim.label or None,
        "text": claim.text,
        "accepted": claim.accepted,
        "evidence": [
            {
                "quote": evidence.quote,
                "page": evidence.page,
                "link": f"{note}#^{evidence.block}",
                "pdf_url": f"{pdf}#page={evidence.page}" if pdf and evidence.page else None,
                "box": evidence.box,
            }
            for evidence in claim.evidence
        ],
    }


def _summary_markdown(record: Record) -> str:
    """The four headings as plain Markdown, with none of the vault's links or the reader's notes."""
    sections = []
    for heading, title in HEADINGS.items():
        lines = [
            f"**{escape(claim.label)}:** {escape(claim.text)}" if claim.label else escape(claim.text)
            for claim in record.under(heading)
        ]
        body = " ".join(lines) if heading == "tldr" else "\n".join(f"- {line}" for line in lines)
        sections.append(f"### {title}\n{body or '*Nothing was found for this heading.*'}\n")
    return "\n".join(sections)


def _assemble(top: Entry, lists: dict[str, list[str]]) -> str:
    """Joins items that are JSON already, one a line, so that 10,000 of them need not be parsed and dumped again."""
    members = [f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in top.items()]
    members += [
        f'"{key}": [\n' + ",\n".join(items) + "\n]" if items else f'"{key}": []' for key, items in lists.items()
    ]
    return "{\n" + ",\n".join(members) + "\n}\n"
