import json

import pytest

from researchwiki.domain.identifiers import parse_video_id
from tests.support.apps import YouTube, cut
from tests.support.corpus import corpus_path
from tests.support.loopback import Response

URL = "https://www.youtube.com/watch?v=GJLlxj_dtq8"
LINES = [
    (2.5, "We show that a kettle sings because small bubbles of steam collapse."),
    (83.7, "We found that Zoë's thick base lowers the noise by 12%"),
    (86.0, "compared with a thin base."),
]


@pytest.fixture
def youtube(monkeypatch):
    with YouTube(LINES) as server:
        yield server.use(monkeypatch)


def test_the_spellings_of_a_video():
    same = ["youtu.be/GJLlxj_dtq8?si=x&t=4", "https://m.youtube.com/watch?app=desktop&v=GJLlxj_dtq8&list=PL1#t=3"]
    same += [f"https://youtube.com/{kind}/GJLlxj_dtq8" for kind in ("live", "shorts", "embed")]
    assert set(map(parse_video_id, same)) == {"GJLlxj_dtq8"}
    others = ["https://youtube.com/playlist?list=PL1", f"{URL}x", "https://notyoutube.com/watch?v=GJLlxj_dtq8"]
    assert set(map(parse_video_id, others)) == {None}


def test_evidence_links_to_the_second_at_which_it_is_said(wiki, youtube):
    assert wiki.workspace.ingest(f"{URL}&t=9").problems == []

    entry = wiki.entry("kettles")
    assert (entry["origin"], entry["original_path"], entry["authors"]) == ("youtube", URL, ["Ada Example"])
    (line, *_) = (line for line in wiki.page("kettles").read_text().splitlines() if "Zoë's thick base" in line)
    assert line.endswith(f"|¶]] [0:02]({URL}&t=2s)")
    claims = wiki.exported(f"sources/{entry['id']}.json")["claims"]
    assert f"{URL}&t=83s" in {each["video_url"] for claim in claims for each in claim["evidence"]}

    youtube.requests.clear()
    assert (wiki.workspace.ingest("https://youtu.be/GJLlxj_dtq8").unchanged, youtube.requests) == ([entry["id"]], [])


def at(path, change):
    return lambda request, response: path in request.path and change(response)


FAULTS = {
    "off": (None, "could not be reached"),
    "401": (at("player", lambda _: Response(status=401)), "blocking requests from this computer (HTTP 401)"),
    "429": (at("watch", lambda _: Response(status=429)), ".vtt or .srt"),
    "empty reply": (at("timedtext", lambda _: Response("")), "empty reply"),
    "empty captions": (at("timedtext", lambda _: Response("<transcript/>")), "captions are empty"),
    "cut player": (at("player", cut), "cut-off reply"),
    "cut captions": (at("timedtext", cut), "cut-off reply"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named_and_the_next_run_completes(wiki, youtube, monkeypatch, name):
    youtube.fault, words = FAULTS[name]
    if name == "off":
        with YouTube(LINES) as closed:
            closed.use(monkeypatch)

    failed = wiki.run("ingest", URL)
    assert (failed.exit_code, words in failed.stdout) == (1, True), failed.stdout

    del youtube.use(monkeypatch).fault
    assert (wiki.run("ingest", URL).exit_code, wiki.entry("kettles")["state"]) == (0, "written")


def test_a_block_ends_the_asking(wiki, youtube):
    youtube.fault = lambda *_: Response(status=429)
    report = wiki.workspace.ingest([f"https://youtu.be/video_no_{number:02}" for number in range(8)])
    assert len(report.problems) == 8 > len(youtube.requests)


def test_the_recorded_replies(wiki, youtube):
    folder = corpus_path("other-api/youtube")
    causes = {"age_restricted": "age-restricted", "blocked": "bot", "no_captions": "no captions"}
    for name, words in (causes | {"unavailable": "no such video"}).items():
        youtube.player = json.loads((folder / f"player_{name}_trimmed.json").read_bytes())
        assert words in wiki.workspace.ingest(URL).problems[0].message
    youtube.fault = lambda *_: Response((folder / "watch_captcha.html").read_bytes())
    assert "blocking" in wiki.workspace.ingest(URL).problems[0].message

    del youtube.fault
    youtube.player = json.loads((folder / "player_captions_trimmed.json").read_bytes())
    assert wiki.workspace.ingest(URL).added[0].title == "Surface Go Review - It’s Awesome"
    assert (youtube.requests[-1].query["lang"], youtube.requests[-1].query.get("kind")) == ("en", None)


def test_a_talk_is_audited_to_the_second_and_removed_by_the_link_that_added_it(wiki, youtube):
    link = "https://youtu.be/GJLlxj_dtq8?si=x"
    wiki.workspace.ingest(link)
    draft = wiki.file("draft.md", f"A thick base lowers the noise by 12% ([talk]({link})).")
    assert "(1:23)" in wiki.run("audit", draft).output
    assert f"[1:23]({URL}&t=83s)" in draft.with_suffix(".audit.md").read_text()
    (result,) = wiki.workspace.query("thick base", depth="wiki").results
    assert "0:02" not in result.passages[0].text
    assert wiki.run("remove", link).exit_code == 0
    assert not (wiki.index["sources"] or wiki.files("vault/raw") or wiki.files("records/originals"))
