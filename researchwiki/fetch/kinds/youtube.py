"""A YouTube video, through its transcript."""

from collections.abc import Sequence
from functools import partial

from researchwiki.domain.identifiers import parse_video_id, url_key, video_url
from researchwiki.fetch.arrival import Arrival, Wanted
from researchwiki.fetch.registry import parse_original
from researchwiki.fetch.source_kind import SourceKind
from researchwiki.fetch.tools import Tools


class Videos(SourceKind):
    origin = "youtube"

    def claims_argument(self, argument: str) -> str | None:
        return parse_video_id(argument)

    def want_names(self, names: Sequence[str], tools: Tools) -> list[Wanted]:
        return [
            Wanted(video_url(name), partial(self.fetch_address, name, tools), held_as=f"video:{name}") for name in names
        ]

    def claims_address(self, url: str) -> str | None:
        return parse_video_id(url)

    def fetch_address(self, name: str, tools: Tools) -> Arrival:
        from researchwiki.fetch.youtube_captions import fetch_captions

        metadata, subtitles = fetch_captions(name, tools)
        text, address = parse_original(subtitles, ".srt", tools), video_url(name)
        return Arrival(self.origin, address, metadata, text, (f"video:{name}", url_key(address)))
