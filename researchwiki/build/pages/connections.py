"""How a source page points at the rest of the wiki."""

import json
import re
from functools import cached_property

from researchwiki.build.pages.site import Site
from researchwiki.graph.concepts.concept_names import mention_pattern
from researchwiki.graph.concepts.mentions import Saying
from researchwiki.render.markdown import Markdown, escape, wikilink
from researchwiki.text.plain import count

_QUOTED = 12  # citations in each direction that show their sentence
_NAMED = 100
# Where a link would break maths or an address, or become an embed or part of another link.
_NO_PLACE_FOR_A_LINK = re.compile(r"(?<!\\)\$[^$]*\$|\S*://\S*|[\[!^\\#&/]\w+|\w+[\](]")


def concepts_of(site: Site, source_id: str) -> dict[str, list[str]]:
    """The source's concepts that have a page, most important first, with the source's own names for each."""
    rows = site.rows(
        f"concepts-of:{source_id}",
        "SELECT concept, names FROM mentions CROSS JOIN meanings ON scope = 'all' AND key = head "
        "WHERE source = ? ORDER BY position",
        source_id,
    )
    site.facts.add(f"source:{source_id}")
    found: dict[str, list[str]] = {}
    for concept, names in rows:
        found.setdefault(concept, []).extend(json.loads(names))
    return found


class Connections:
    """Made afresh for each source page."""

    def __init__(self, site: Site, source_id: str) -> None:
        self._site = site
        self._source_id = source_id
        self._linked: set[str] = set()

    @cached_property
    def _concepts(self) -> dict[str, re.Pattern[str]]:
        """Each concept's link target, and what finds its names."""
        concepts = concepts_of(self._site, self._source_id).items()
        return {target: mention_pattern(names) for concept, names in concepts if (target := self._site.target(concept))}

    def linked(self, text: str) -> Markdown:
        """A statement, escaped, with the first mention of each concept linked."""
        escaped = escape(text)
        closed = [match.span() for match in _NO_PLACE_FOR_A_LINK.finditer(escaped)]
        # Of two names that start together, the longer wins.
        mentions = sorted(
            (match.start(), -match.end(), target)
            for target, pattern in self._concepts.items()
            for match in pattern.finditer(escaped)
        )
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
        return [*self._citations("Cites", "origin", "target"), *self._citations("Cited by", "target", "origin")]

    def _citations(self, label: str, own_end: str, other_end: str) -> list[Markdown]:
        site = self._site
        rows = site.rows(
            f"edges:{self._source_id}",
            f"SELECT id, origin, saying FROM edges CROSS JOIN sources ON id = {other_end} "
            f"WHERE {own_end} = ? AND type = 'cites' ORDER BY coalesce(published, added) DESC, id",
            self._source_id,
        )
        bullets = [f"**{label}** {self._citation(*row)}" for row in rows[:_QUOTED]]
        if others := rows[_QUOTED:]:
            links = [site.source_link(other, short=True) for other, _, _ in others[:_NAMED]]
            unnamed = f" and {count(len(others) - _NAMED, 'other')}" if others[_NAMED:] else ""
            bullets.append(f"**Also {label.lower()}** {' · '.join(links)}{unnamed}")
        return list(map(Markdown, bullets))

    def _citation(self, other: str, citing: str, saying: str | None) -> str:
        site = self._site
        link, rating = site.source_link(other, short=True), site.rating(other)
        named = link if rating is None else f"{link}, which you rated {rating:g}"
        if saying is None:
            return named
        quote = Saying.model_validate_json(saying)
        return f"{named}: “{escape(quote.text)}” {site.evidence_links(citing, quote.evidence)}"
