"""A stored explanation, as its page shows it."""

from typing import get_args

from researchwiki.build.pages.site import Site
from researchwiki.domain.names import surname
from researchwiki.graph.concepts.explanations import Part, Point, load_explanation
from researchwiki.graph.explanations.explanation_queries import standing_of
from researchwiki.render.markdown import Markdown, escape
from researchwiki.store.facts import About
from researchwiki.text.titles import short_title


def explanation(site: Site, page_id: str) -> dict[str, object] | None:
    standing = site.ask(About.EXPLANATION.of(page_id), standing_of, page_id)
    stored = load_explanation(site.layout, page_id) if standing else None
    if not (standing and stored and stored.sentences):
        return None
    shown = [(point, _cited(site, point)) for point in stored.sentences]
    return {
        "model": stored.model,
        "critic": stored.critic,
        "read": stored.read,
        "papers": stored.covers.papers if stored.covers else None,
        "behind": standing.behind or 0,
        "sentences": [Markdown(f"{escape(point.label)}: {text}") if point.label else text for point, text in shown],
        **{
            part: [
                {
                    "label": point.label,
                    "text": text,
                    "reading": [site.source_link(each, short=True) for each in point.reading],
                }
                for point, text in shown
                if point.part == part
            ]
            for part in get_args(Part)
        },
    }


def _cited(site: Site, point: Point) -> Markdown:
    """Each paper once, with a `¶` for each block and the page of the first."""
    papers = []
    for source_id in point.sources:
        first, *others = (cited.evidence for cited in point.citations if cited.source == source_id)
        links = site.evidence_links(source_id, (first, *(each.replace(page=None, seconds=None) for each in others)))
        papers.append(f"{_citing_link(site, source_id)} {links}")
    return Markdown(f"{escape(point.unlabelled)} ({'; '.join(papers)})")


def _citing_link(site: Site, source_id: str) -> Markdown:
    """`ReAct`, or else `Wei et al.`: a title would outweigh the sentence."""
    metadata = site.source(source_id).metadata
    if short_title(metadata.title) or not metadata.authors:
        return site.brief_link(source_id)
    return site.link(source_id, surname(metadata.authors[0]) + (" et al." if metadata.authors[1:] else ""))
