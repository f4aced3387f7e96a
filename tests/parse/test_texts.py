"""Notes, transcripts and exports, as people save them."""

import json

import pytest

from researchwiki.domain.source import Metadata
from researchwiki.errors import UnreadableFile
from researchwiki.parse.csl import csl_metadata
from researchwiki.parse.fields import people, published_date
from researchwiki.parse.highlights import read_readwise
from researchwiki.parse.library_export import read_export
from researchwiki.parse.markdown import read_markdown
from researchwiki.parse.transcript import read_transcript
from tests.support.corpus import corpus_path

NOTE = "---\ntitle: Café\n---\n# Tea\n\nOne *line*\nwrapped.\n\n## Pots\n\n- A [[Kettle|kettle]] sings.\n"
EXPORTS = {
    ".bib": "@Article{k1, Title = {Caf{\\'e} at 5% & {More}}, AUTHOR = {van Dam, Ada and others},"
    " year = 2024, month = mar, doi = {10.1234/A\\_b}, journal = {arXiv preprint arXiv:2403.00001},"
    " keywords = {tea; pots}}",
    ".ris": "ty - JOUR\nID  - k1\nT1  - Café at 5% & More\nAU  - van Dam, Ada\nPY  - 2024/03//\nKW  - tea\nKW  - pots\n"
    "DO  - https://doi.org/10.1234/A_b\nUR  - http://arxiv.org/abs/2403.00001",
    ".json": '[{"id": "k1", "title": "Café at 5% &amp; <i>More</i>", "DOI": "10.1234/A_b", "keyword": "tea,pots",'
    ' "author": [{"given": "Ada", "non-dropping-particle": "van", "family": "Dam"}],'
    ' "issued": {"raw": "March 2024"}, "number": "arXiv:2403.00001"}]',
}


def texts(note):
    return [block.text for block in read_markdown(note.encode()).blocks]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_note_reads_the_same_however_it_was_saved(encoding):
    document = read_markdown(NOTE.replace("\n", "\r\n").encode(encoding))
    assert document.metadata.title == "Café"
    prose = [(block.text, block.section) for block in document.blocks if block.kind == "paragraph"]
    assert prose == [("One line wrapped.", ("Tea",)), ("A kettle sings.", ("Tea", "Pots"))]


@pytest.mark.parametrize(
    ("note", "title", "body"),
    [
        ("---\n---\nOne.", "", ["One."]),
        ("---\ntitle: A: b\ntags: [x\n---\nOne.", "A: b", ["One."]),
        ("---\ntitle:\n---\n# Tea\nOne.", "Tea", ["Tea", "One."]),
        ("---\nOne.\n\n---\nTwo.", "", ["One.", "Two."]),
        ("One.\n---\nTwo.\n\n---\n\nThree.", "", ["One.", "Two.", "Three."]),
        ("```\n# comment\n```\nUse <think> tags<br>now.", "", ["# comment", "Use <think> tags now."]),
    ],
)
def test_odd_properties_and_rules_lose_no_text(note, title, body):
    assert (read_markdown(note.encode()).metadata.title, texts(note)) == (title, body)


@pytest.mark.parametrize(
    ("suffix", "typed", "pasted"),
    [(".ris", " ", "\u00a0"), (".ris", " - ", " \u2013 "), (".bib", " ", "\u00a0"), (".json", " ", "\u00a0")],
)
def test_an_export_that_passed_through_a_web_page_loses_no_field(suffix, typed, pasted):
    clean = EXPORTS[suffix]
    assert read_export(clean.replace(typed, pasted).encode(), suffix) == read_export(clean.encode(), suffix)


def test_a_table_keeps_its_rows():
    (block,) = read_markdown(b"| Pot | dB |\n|---|---|\n| Thin | 61 |").blocks
    assert (block.table.header, block.table.rows) == (("Pot", "dB"), (("Thin", "61"),))


def test_rolling_captions_are_joined_once_and_keep_their_time():
    cues = "WEBVTT\n\n01:05.000 --> 01:06.000\n[Music]\nwater<01:05.500><c> boils</c>\n\nNOTE x\n\nnext\n"
    (block,) = read_transcript(f"{cues}01:06.000 --> 01:08.000\nwater boils\nat sea &amp; land\n".encode()).blocks
    assert (block.text, block.seconds) == ("water boils at sea & land", 65)


@pytest.mark.parametrize("suffix", EXPORTS)
def test_each_export_format_gives_the_same_work(suffix):
    (entry,) = read_export(EXPORTS[suffix].encode(), suffix)
    assert entry.metadata.replace(source_url=None, reference=None) == Metadata(
        title="Café at 5% & More",
        authors=("Ada van Dam",),
        published_date="2024-03",
        doi="10.1234/a_b",
        arxiv_id="2403.00001",
        citation_key="k1",
        tags=("tea", "pots"),
    )


def test_entries_that_share_a_key_are_both_read():
    entries = read_export(b"@book{a, title={One}}\n@book{a, title={Two}, file={x:C\\:\\\\a\\\\b.pdf:PDF}}", ".bib")
    assert [(entry.metadata.title, entry.files) for entry in entries] == [("One", ()), ("Two", ("C:\\a\\b.pdf",))]


@pytest.mark.parametrize("separator", ",;\t")
def test_readwise_is_read_with_any_separator_and_letter_case(separator):
    rows = [
        "My export",
        "BOOK TITLE,highlight,Tags,Location Type,Location",
        "Tea,Steep it.,,page,4",
        "Tea,No.,discard,,",
        ",Total,,,4",
    ]
    (work,) = read_readwise("\n".join(rows).replace(",", separator).encode())
    assert (work.metadata.title, [(mark.text, mark.page) for mark in work.highlights]) == ("Tea", [("Steep it.", 4)])


def test_another_table_is_not_taken_for_highlights():
    with pytest.raises(UnreadableFile, match="not a Readwise export"):
        read_readwise(b"a,b\n1,2")


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2024/3/7/", "2024-03-07"),
        ("7 March 2024", "2024-03-07"),
        ("25.12.2024", "2024-12-25"),
        ("01/02/2024", "2024"),
        ("Spring 2024", "2024"),
        ("2024-02-31", "2024"),
        ("n.d.", None),
        ("", None),
    ],
)
def test_a_date_is_as_exact_as_it_is_certain(text, date):
    assert published_date(text) == date


def test_a_comma_may_separate_names_or_invert_one():
    assert people("Ada Example, Bo Sample") == people("Example, Ada; Sample, Bo") == ("Ada Example", "Bo Sample")


def test_a_recorded_crossref_reply_is_understood():
    reply = json.loads(corpus_path("other-api/crossref/work_10.1016_j.xgen.2025.100814.json").read_bytes())
    work = csl_metadata(reply["message"])
    assert work.doi == "10.1016/j.xgen.2025.100814" and work.title and work.authors and work.published_date


@pytest.mark.parametrize("macro", [r"\href", r"\sqrt", r"\input", r"\frac{a}", r"\textcolor"])
def test_broken_latex_in_a_title_keeps_the_entry(macro):
    (entry,) = read_export(f"@book{{a, title={{Tea {macro}}}}}".encode(), ".bib")
    assert entry.metadata.title.startswith("Tea")
