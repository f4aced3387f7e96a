"""Subtitle files, as paragraphs that each know when they begin."""

import html
import re
from collections.abc import Iterator

import pysubs2

from researchwiki.domain.document import Block, Document
from researchwiki.errors import UnreadableFile
from researchwiki.parse.decoding import decode
from researchwiki.text.plain import one_line

PARSER = "transcript/2"

_WORD_TIME = re.compile(r"<[\d:.]+>")
_SOUND = re.compile(r"\[[^\[\]]*\]|\([^()]*\)")
_SPEAKER_DASH = re.compile(r"^(?:- |>> ?)")
_SENTENCE_END = re.compile(r"[.?!。？！][\"”’)]?$")
_EXPORT_AGAIN = "Export it again as SRT or WebVTT."
_PARAGRAPH = 300  # characters, after which the next full stop ends it
_UNPUNCTUATED_PARAGRAPH = 700


def read_transcript(data: bytes) -> Document:
    blocks, text, cues = [], "", list[tuple[int, float]]()
    for seconds, line in _spoken_lines(decode(data)):
        text = f"{text} {line}".lstrip()
        cues.append((len(text) - len(line), seconds))
        if len(text) > (_PARAGRAPH if _SENTENCE_END.search(line) else _UNPUNCTUATED_PARAGRAPH):
            blocks.append(_paragraph(text, cues))
            text, cues = "", []
    blocks += [_paragraph(text, cues)] if text else []
    if not blocks:
        raise UnreadableFile("The file holds no subtitles with time stamps.", _EXPORT_AGAIN)
    return Document.assemble(blocks, original=data, parser=PARSER)


def _paragraph(text: str, cues: list[tuple[int, float]]) -> Block:
    return Block(kind="paragraph", text=text, seconds=cues[0][1], cues=tuple(cues))


def _spoken_lines(text: str) -> Iterator[tuple[float, str]]:
    is_vtt = text.lstrip().upper().startswith("WEBVTT")
    try:
        cues = pysubs2.SSAFile.from_string(_WORD_TIME.sub("", text), "vtt" if is_vtt else "srt")
    except ValueError as error:
        raise UnreadableFile("A time stamp in the file cannot be read.", _EXPORT_AGAIN) from error
    previous = ""
    for cue in cues:
        # What follows an empty line is a comment or the next cue's name.
        for raw in (cue.plaintext.partition("\n\n")[0] if is_vtt else cue.plaintext).splitlines():
            line = _SPEAKER_DASH.sub("", one_line(html.unescape(raw)))
            # Automatic captions roll: each cue repeats the line before.
            if line and line != previous and not _SOUND.fullmatch(line):
                previous = line
                yield cue.start / 1000, line
