"""The subtitles of a talk or a video."""

from researchwiki.domain.document import Document
from researchwiki.fetch.local import TextFiles


class SubtitleFiles(TextFiles):
    origin = "youtube"
    suffixes = (".srt", ".vtt")
    formats = ("SRT", "VTT")

    def read(self, data: bytes, suffix: str) -> Document:
        from researchwiki.parse.transcript import read_transcript

        return read_transcript(data)
