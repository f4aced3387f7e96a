"""A source's new versions, journal version and notices, as its page and the digest show them."""

from datetime import date

from researchwiki.build.pages.site import Site
from researchwiki.domain.record import Evidence
from researchwiki.domain.source import Source
from researchwiki.domain.updates import ChangedResult, Place, Update
from researchwiki.render.citation import Citer
from researchwiki.render.markdown import Markdown, escape, web_link
from researchwiki.store.facts import About
from researchwiki.store.source_table import ids_with_key


def shown_updates(site: Site, source_id: str, day: date | None = None) -> list[dict[str, object]]:
    """Newest first, of one day or of all."""
    source = site.source(source_id)
    return [
        {
            "day": update.day,
            "text": _line(site, source, update),
            "results": [_result(site, source, result) for result in update.results],
        }
        for update in reversed(source.updates)
        if day in (None, update.day)
    ]


def _line(site: Site, source: Source, update: Update) -> Markdown:
    if not update.doi:
        return escape(update.text)
    link = web_link(f"https://doi.org/{update.doi}", "Journal version" if update.kind == "journal" else "Notice")
    holders = site.ask(About.DOI.of(update.doi), ids_with_key, f"doi:{update.doi}")
    held = "".join(f" · In your wiki: {site.source_link(other)}" for other in holders if other != source.id)
    return Markdown(f"{escape(update.text)} {link}{held}")


def _result(site: Site, source: Source, result: ChangedResult) -> Markdown:
    quote, before = escape(f"“{result.text}”"), _cite(site, source, result.before)
    if result.after is None:
        return Markdown(f"No longer reported: {quote} {before}")
    values = ", ".join(
        f"{escape(f'{value.column} {value.before}'.strip())} → **{escape(value.after)}**" for value in result.values
    )
    return Markdown(f"{values} in {quote} {_cite(site, source, result.after)} (before: {before})")


def _cite(site: Site, source: Source, place: Place) -> Markdown:
    citer = site.citer(source.id)
    if not citer.snapshot or citer.snapshot.name != place.snapshot:
        snapshot = next((held for held in source.snapshots if held.name == place.snapshot), None)
        citer = Citer(source, snapshot, pdf_in_vault=False)
    return citer.cite((Evidence(block=place.block, start=0, end=0, quote="", page=place.page),))
