"""One entry of a library, whatever its format."""

from typing import NamedTuple

from researchwiki.domain.source import Metadata

EXPORT_AGAIN = "Correct it, or export the library again."
WEB_KINDS = ("online", "electronic", "www", "misc", "elec", "web", "blog", "webpage", "post-weblog", "post")


class Entry(NamedTuple):
    metadata: Metadata
    files: tuple[str, ...] = ()  # paths or URLs, as the export spells them
    is_web_page: bool = False
    shares_file: bool = False  # with an entry for another work
