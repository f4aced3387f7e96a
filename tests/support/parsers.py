"""Each parser of ours as a function of bytes that raises only on a bug, for the fuzzer and the property tests."""

import re
from contextlib import suppress
from datetime import UTC, datetime

import yaml

from researchwiki.domain.draft import Authorship, Paper
from researchwiki.domain.identifiers import find_arxiv_id, is_web_url, parse_doi, url_key
from researchwiki.errors import ResearchWikiError
from researchwiki.graph.citations.bibliographies import find_references
from researchwiki.graph.citations.reference_entries import guess_title, identifiers, possible_title_keys
from researchwiki.llm.mending import json_in
from researchwiki.parse.fields import people, published_date
from researchwiki.parse.highlights import read_readwise
from researchwiki.parse.library_export import read_export
from researchwiki.parse.markdown import read_markdown
from researchwiki.parse.transcript import read_transcript
from researchwiki.render.markdown import escape, web_link, yaml_value
from researchwiki.render.snapshot import snapshot_text
from researchwiki.text.notes import Marks
from researchwiki.text.passages import passages
from researchwiki.vault.file_names import page_name, slug
from researchwiki.vault.merge.body_merge import merge_body
from researchwiki.vault.merge.property_merge import merge_properties
from researchwiki.verify.publish import publish
from researchwiki.write.extractive.extractive_writer import ExtractiveWriter
from researchwiki.write.model.reply import read_reply
from researchwiki.write.model.reply_schema import MOST, REPLY_SCHEMA
from tests.support.hostile import CONSTRUCTS, live_constructs

NOW = datetime(2026, 6, 9, tzinfo=UTC)
NOTE = """---
title: Wasp
date: 3 May 2020
---
# Results
We propose Wasp Net (WN), which reaches 71.4% ± 0.2 on TrailBench (n = 17, p < 0.05), 2× more than 35.7% for Bee [1].

| Method | Accuracy |
|---|---|
| Wasp | 71.4 |

# References
[1] A. Bee. Hives. arXiv:2101.00001, 2021.
"""
PAGE = "rating: 3 # mine\ntags: [a]\n\0### One\n- first ^a\n- second\n\n> [!info] x\n"
SEEDS = {
    "note": NOTE,
    "reply": '{"tldr": [{"cites": [1], "text": "Wasp reaches 71.4%.", "flags": ["null_result"]}], "results": '
    '[{"cites": [2], "method": "Wasp", "value": "71.4"}], "terms": [{"cites": [1], "name": "WN", "kind": "method"}]}',
    "bibtex": '@article{k, title={A {B} \\"o $x$}, author={Bee, A. and Cy Do}, year=2020, file={:a.pdf:PDF}}',
    "ris": "TY  - JOUR\nTI  - Hives\nAU  - Bee, A.\nPY  - 2020/01/02\nDO  - 10.1000/x\nER  - \n",
    "csl": '[{"id": 1, "title": "A", "author": [{"family": "Bee"}], "issued": {"date-parts": [[2020, 1]]}, "URL": ""}]',
    "readwise": "Highlight,Book Title,Book Author,Location Type,Location,URL\nA line,Hives,A. Bee,page,3,http://a.b\n",
    "transcript": "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\n- Hello <00:00:01.500>there.\n",
    "fields": "Bee, A. and Cy Do. Hives. https://arxiv.org/abs/2101.00001v2 doi:10.1000/x 3 May 2020",
    "merge": "\0".join([PAGE, PAGE.replace("first", "mine"), PAGE.replace("second", "ours")]),
    "escape": "A $x<y$ and [a](b) #evil",
}
WORDS = (*CONSTRUCTS, "\n\n", "- ", "1e999", "9" * 30, "²", "٣", "½", "%", "−", "null", "&a ", "*a", "[[", "{}", "\\")


def _text(data):
    return data.decode(errors="replace")


def _paper(data):
    document = read_markdown(data)
    return Paper("paper", document.metadata.title, document, passages(document), False)


def note(data):
    paper = _paper(data)
    snapshot_text(paper.title, paper.document).encode()
    find_references(paper)
    publish(ExtractiveWriter().write(paper), paper, NOW).model_dump_json()


def reply(data, paper=_paper(NOTE.encode())):  # noqa: B008 (parsed once)
    if (found := json_in(_text(data), REPLY_SCHEMA)).keys() & MOST.keys():
        publish(read_reply(found, Authorship(writer="claude"), paper), paper, NOW).model_dump_json()


def fields(data):
    text = _text(data)
    for read in (people, published_date, find_arxiv_id, parse_doi, identifiers, guess_title, possible_title_keys):
        read(text)
    Marks.on(f"---\nrating: {text}\n---\n{text}")
    if is_web_url(text):
        url_key(text)
    assert re.fullmatch(r'[^\x00-\x1f<>:"/\\|?*#^\[\]]{1,130}(?<![. ])', page_name(text))
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", slug(text))


def merge(data):
    _, base, their_front, theirs, _, ours = (_text(data) + "\0" * 5).split("\0")[:6]
    merge_properties("rating: 3\ntags: [a]\n", their_front, "rating: 3\ntags: [b]\n")
    assert merge_body(base, theirs, base).text.split() == theirs.split()
    new_words = set(theirs.split()) - set(base.split())
    assert new_words <= set(merge_body(base, theirs, ours).text.split())


def escaping(data):
    text = _text(data).replace("1337", "")
    assert not live_constructs(f"- {escape(text)}\n\n{web_link(text, 'label')}\n")
    assert isinstance(yaml.safe_load(f"title: {yaml_value(text)}")["title"], str)


def _may_refuse(parse):
    def target(data):
        with suppress(ResearchWikiError):
            parse(data)

    return target


TARGETS = {
    "note": _may_refuse(note),
    "reply": _may_refuse(reply),
    "bibtex": _may_refuse(lambda data: read_export(data, ".bib")),
    "ris": _may_refuse(lambda data: read_export(data, ".ris")),
    "csl": _may_refuse(lambda data: read_export(data, ".json")),
    "readwise": _may_refuse(read_readwise),
    "transcript": _may_refuse(read_transcript),
    "fields": fields,
    "merge": merge,
    "escape": escaping,
}
