"""A video's title and captions. `youtube-transcript-api` knows YouTube's routes, and our session makes its requests."""

from typing import Any, cast
from xml.etree.ElementTree import ParseError

import pysubs2
import requests
import urllib3
import youtube_transcript_api as youtube

from researchwiki.domain.identifiers import video_url
from researchwiki.domain.source import Metadata
from researchwiki.errors import PaperNotFound, SourceUnavailable
from researchwiki.fetch.catalogues import understood
from researchwiki.fetch.tools import Tools
from researchwiki.net.deadline import Overdue
from researchwiki.net.services import YOUTUBE
from researchwiki.net.session import TRY_LATER
from researchwiki.text.plain import one_line

_ADD_A_FILE = "Save its subtitles as a .vtt or .srt file, and add that."
_REFUSALS = (401, 403, 429)
_UNREADABLE = {
    youtube.TranscriptsDisabled: ("The video has no captions.", "Transcribe it to a .vtt or .srt file, and add that."),
    youtube.VideoUnavailable: ("YouTube has no such video, or it is no longer available.", "Check the link."),
    youtube.AgeRestricted: ("The video is age-restricted, so it needs a sign-in.", _ADD_A_FILE),
    youtube.VideoUnplayable: ("The video is private, or cannot be played here.", _ADD_A_FILE),
}


class _Client:
    """What the library needs of a session. It drops the title, so that is kept here."""

    def __init__(self, tools: Tools) -> None:
        self.session = tools.web.session(YOUTUBE)
        self.headers, self.cookies = self.session.headers, self.session.cookies
        self.details: dict[str, Any] = {}
        self._seconds = tools.settings.network.timeout_seconds

    def get(self, url: str) -> requests.Response:
        return self._accepted(self.session.fetch(_at_base(url), one_of_many=True, absent=_REFUSALS))

    def post(self, url: str, json: object) -> requests.Response:
        try:
            response = self._accepted(self.session.post_once(_at_base(url), json, answer_seconds=self._seconds))
        except (Overdue, requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise SourceUnavailable("YouTube sent a broken or cut-off reply.", TRY_LATER) from error
        self.details = response.json().get("videoDetails") or {}
        return response

    def blocked(self, how: str) -> SourceUnavailable:
        """Asking on would only prolong it."""
        message = f"YouTube is blocking requests from this computer ({how})."
        return self.session.give_up(message, f"{_ADD_A_FILE} Or try again later.")

    def _accepted(self, response: requests.Response) -> requests.Response:
        if response.status_code in _REFUSALS:
            raise self.blocked(f"HTTP {response.status_code}")
        if not response.ok:
            raise SourceUnavailable(f"YouTube answered HTTP {response.status_code}.", TRY_LATER)
        response.encoding = "utf-8"
        return response


def fetch_captions(video_id: str, tools: Tools) -> tuple[Metadata, bytes]:
    """The captions are an SRT file."""
    client = _Client(tools)
    with understood(YOUTUBE):
        subtitles = pysubs2.SSAFile()
        for said in _transcript(video_id, client):
            start, length = round(1000 * said.start), round(1000 * said.duration)
            subtitles.append(pysubs2.SSAEvent(start, start + length, text=one_line(said.text)))
        if not subtitles:
            raise PaperNotFound("The video's captions are empty.", _ADD_A_FILE)
        metadata = Metadata(
            title=client.details.get("title") or f"YouTube video {video_id}",
            authors=(client.details["author"],) if client.details.get("author") else (),
            publication="YouTube",
            source_url=video_url(video_id),
        )
        return metadata, subtitles.to_string("srt").encode()


def _transcript(video_id: str, client: _Client) -> youtube.FetchedTranscript:
    try:
        tracks = list(youtube.YouTubeTranscriptApi(http_client=cast(requests.Session, client)).list(video_id))
        if not tracks:
            raise youtube.TranscriptsDisabled(video_id)
        return _best(tracks).fetch()
    except (youtube.RequestBlocked, youtube.PoTokenRequired) as error:
        raise client.blocked("it takes it for a bot") from error
    except (youtube.CouldNotRetrieveTranscript, ParseError) as error:
        if known := _UNREADABLE.get(type(error)):
            raise PaperNotFound(*known) from error
        hint = f"Try again later, or upgrade youtube-transcript-api. {_ADD_A_FILE}"
        raise SourceUnavailable("YouTube sent an empty reply, or one of an unknown form.", hint) from error


def _best(tracks: list[youtube.Transcript]) -> youtube.Transcript:
    """A quote should be what was said, and automatic captions show in which language. A person's are better."""
    languages = {track: track.language_code.partition("-")[0] for track in tracks}
    spoken = {languages[track] for track in tracks if track.is_generated}
    return min(tracks, key=lambda track: (languages[track] not in spoken, languages[track] != "en", track.is_generated))


def _at_base(url: str) -> str:
    is_youtubes = url.startswith(f"{YOUTUBE.public_url}/")
    return YOUTUBE.own_url + url.removeprefix(YOUTUBE.public_url) if YOUTUBE.own_url and is_youtubes else url
