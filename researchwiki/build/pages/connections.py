"""How a source page points at the rest of the wiki."""

import re
from functools import cached_property

from researchwiki.build.pages.site import Site
from researchwiki.graph.citations import citation_queries
from researchwiki.graph.concepts.concept_names import mention_pattern
from researchwiki.graph.concepts.concept_queries import concepts_named_by
from researchwiki.render.markdown import Markdown, escape, wikilink
from researchwiki.store.facts import About
from researchwiki.text.plain import count

_QUOTED = 12  # citations in each direction that show their sentence
_NAMED = 100
# Where a link would break maths or an address, or become an embed or part of another link.
_NO_PLACE_FOR_A_LINK = re.compile(r"(?<!\\)\$\$?[^$]*\$\$?|\S*://\S*|[\[!^\\#&/]\w+|\w+[\](]")


def concepts_of(site: Site, source_id: str) -> dict[str, list[str]]:
    return site.ask([About.CONCEPTS_OF.of(source_id), About.SOURCE.of(source_id)], concepts_named_by, source_id)


class Connections:
    """Made afresh for each source page."""

    def __init__(self, site: Site, source_id: str) -> None:
        self._site = site
        self._source_id = source_id
        self._edges = About.EDGES.of(source_id)
        self._linked: set[str] = set()

    @cached_property
    def _concepts(self) -> dict[str, list[str]]:
        """Each concept's link target, and the names that the source has for it."""
        concepts = concepts_of(self._site, self._source_id).items()
        return {target: names for concept, names in concepts if (target := self._site.target(concept))}

    def linked(self, text: str) -> Markdown:
        """A statement, escaped, with the first mention of each concept linked."""
        escaped = escape(text)
        # Of two names that start together, the longer wins.
        mentions = sorted(
            (match.start(), -match.end(), target)
            for target, names in self._concepts.items()
            for match in mention_pattern(names).finditer(escaped)
        )
        if all(target in self._linked for _, _, target in mentions):
            return escaped
        closed = [match.span() for match in _NO_PLACE_FOR_A_LINK.finditer(escaped)]
        parts, position, free_from = [], 0, 0
        for start, negative_end, target in mentions:
            end = -negative_end
            if start < free_from or any(start < stop and begin < end for begin, stop in closed):
                continue
            free_from = end
            if target not in self._linked:
                self._linked.add(target)
                parts += [escaped[position:start], wikilink(target, escaped[start:end])]
                position = end
        return Markdown("".join([*parts, escaped[position:]]))

    def properties(self) -> dict[str, object]:
        return {"concepts": [Markdown(f"[[{target}]]") for target in self._concepts]}

    def bullets(self) -> list[Markdown]:
        own = self._source_id
        cited = self._site.ask(self._edges, citation_queries.sources_cited_by, own)
        citing = self._site.ask(self._edges, citation_queries.sources_citing, own)
        bullets = [
            *(f"**Cites** {self._rated(other)}{self._quote(own, other)}" for other in cited[:_QUOTED]),
            self._unquoted("Also cites", cited[_QUOTED:]),
            *(f"**Cited by** {self._rated(other)}{self._quote(other, own)}" for other in citing[:_QUOTED]),
            self._unquoted("Also cited by", citing[_QUOTED:]),
        ]
        return [Markdown(bullet) for bullet in bullets if bullet]

    def _rated(self, other: str) -> str:
        link, rating = self._site.source_link(other, short=True), self._site.rating(other)
        return link if rating is None else f"{link}, which you rated {rating:g}"

    def _quote(self, citing: str, cited: str) -> str:
        quote = self._site.ask(self._edges, citation_queries.citing_sentence, citing, cited)
        return f": “{escape(quote.text)}” {self._site.evidence_links(citing, quote.evidence)}" if quote else ""

    def _unquoted(self, label: str, others: list[str]) -> str:
        links = " · ".join(self._site.source_link(other, short=True) for other in others[:_NAMED])
        unnamed = f" and {count(len(others) - _NAMED, 'other')}" if others[_NAMED:] else ""
        return f"**{label}** {links}{unnamed}" if others else ""
