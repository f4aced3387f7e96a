"""How a source page points at the rest of the wiki."""

from researchwiki.render.markdown import Markdown, escape
from researchwiki.render.site import Site


class Connections:
    """Made afresh for each source page."""

    def __init__(self, site: Site, source_id: str) -> None:
        self._site = site
        self._source_id = source_id

    def linked(self, text: str) -> Markdown:
        """A statement, escaped, with the first mention of each concept linked."""
        return escape(text)

    def properties(self) -> dict[str, object]:
        return {}

    def bullets(self) -> list[Markdown]:
        return []
