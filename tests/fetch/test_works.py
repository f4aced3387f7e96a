"""DOIs and library entries."""

import json
from itertools import permutations

import pymupdf
import pytest

from researchwiki.domain.source import Source
from tests.support.loopback import Loopback
from tests.support.wiki import broken_links, paper_pdf

DOI, TITLE = "10.1234/lantern", "Lantern: A Careful Web Agent"
ABSTRACT = "We propose Lantern, a web agent that checks each click before making it."


def stored(wiki):
    (path,) = (wiki.root / "records" / "sources").rglob("*.json")
    return Source.model_validate_json(path.read_bytes())


def bib(wiki, fields="", key="ex2026", title=TITLE, author="Example, Ada"):
    return wiki.file(f"{key}.bib", f"@article{{{key}, title={{{title}}}, author={{{author}}}, {fields}}}")


def test_services_are_asked_in_turn_and_a_wrong_copy_is_refused(wiki, services, arxiv):
    services.crossref(DOI, TITLE)
    services.offer("openalex", DOI, services.file("wrong.pdf", paper_pdf("Compass")))
    services.offer("unpaywall", DOI, services.file("right.pdf", paper_pdf()))
    assert wiki.run("ingest", f"https://doi.org/{DOI.upper()}").exit_code == 0
    attempts = stored(wiki).attempts
    assert [attempt.service for attempt in attempts] == ["Crossref", "arXiv", "OpenAlex", "Unpaywall"]
    assert "Page 1 does not show" in attempts[2].outcome
    entry = wiki.entry("lantern")
    assert (entry["doi"], entry["state"], entry["published_date"]) == (DOI, "written", "2026-05")
    asked = len(services.requests)
    assert wiki.workspace.ingest([DOI]).unchanged == [entry["id"]]
    assert len(services.requests) == asked


def test_a_doi_finds_its_preprint_on_arxiv(wiki, services, arxiv):
    services.crossref(DOI, TITLE)
    arxiv.add("2606.00001", title=TITLE, pdf=paper_pdf(stamp="2606.00001v1"))
    wiki.workspace.ingest([DOI])
    assert (wiki.entry("lantern")["arxiv_id"], wiki.entry("lantern")["doi"]) == ("2606.00001", DOI)
    assert not services.asked("openalex")


def test_with_no_copy_the_abstract_stands_in_until_the_pdf_is_dropped(wiki, services, arxiv):
    services.crossref(DOI, TITLE, abstract=ABSTRACT)
    assert wiki.run("ingest", DOI).exit_code == 3
    assert "it will join this source" in wiki.page("lantern").read_text()
    services.down.add("crossref")
    assert wiki.run("ingest", wiki.file("download.pdf", paper_pdf())).exit_code == 0
    assert stored(wiki).state == "written" and stored(wiki).has_full_text


def test_a_service_that_is_down_is_asked_once_and_tried_again_the_next_day(wiki, services, arxiv, monkeypatch):
    dois = [f"{DOI}{n}" for n in range(3)]
    for doi, title in zip(dois, (TITLE, "Another", "A third"), strict=True):
        services.crossref(doi, title)
    services.offer("openalex", dois[0], services.file("a.pdf", paper_pdf()))
    services.down.add("openalex")
    wiki.workspace.ingest(dois)
    assert len(services.asked("openalex")) == 1
    services.down.clear()
    monkeypatch.setenv("RESEARCHWIKI_NOW", "2026-06-10T12:00:00Z")
    wiki.workspace.ingest()
    assert wiki.entry("lantern")["state"] == "written" and wiki.index["total_sources"] == 3


def test_an_unknown_doi_is_told_from_an_outage(wiki, services, arxiv):
    assert "No catalogue knows" in wiki.workspace.ingest([DOI]).problems[0].message
    services.down.add("crossref")
    assert "Crossref is unavailable" in wiki.workspace.ingest([DOI]).problems[0].message


def test_a_link_from_a_service_never_reaches_a_private_address(wiki, services, arxiv):
    with Loopback() as private:
        services.crossref(DOI, TITLE)
        services.offer("openalex", DOI, f"{private.url}/a.pdf")
        services.offer("unpaywall", DOI, wiki.file("a.pdf", paper_pdf()).as_uri())
        wiki.workspace.ingest([DOI])
    assert not private.requests and not stored(wiki).snapshots


@pytest.mark.parametrize(("author", "doi"), [("Ada Example", DOI), ("Zed Stranger", None)])
def test_crossref_confirms_an_unstamped_pdf_only_with_an_author_from_page_one(wiki, services, author, doi):
    services.crossref("10.1234/other", f"{TITLE} Revisited")
    services.crossref(DOI, TITLE, [author])
    wiki.workspace.ingest([str(wiki.file("a.pdf", paper_pdf()))])
    assert wiki.entry("lantern").get("doi") == doi


def test_a_private_pdf_is_not_looked_up(wiki, services):
    assert wiki.run("ingest", "--private", wiki.file("a.pdf", paper_pdf())).exit_code == 0
    assert not services.requests


def test_an_entry_brings_its_attached_file_key_and_tags(wiki):
    wiki.file("papers/a b.pdf", paper_pdf())
    export = bib(wiki, "file={:papers/a b.pdf:PDF}, keywords={web agents, to-read}")
    assert wiki.run("ingest", export).exit_code == 0
    entry = wiki.entry("lantern")
    assert (entry["citation_key"], entry["tags"], entry["state"]) == ("ex2026", ["web agents", "to-read"], "written")
    assert wiki.workspace.ingest([str(export)]).unchanged == [entry["id"]]


def test_offline_an_entry_with_no_text_is_kept_and_a_broken_one_is_named(wiki):
    export = wiki.file("a.bib", "@book{a, title={Tides}, author={Bo Sample}}\n@book{b, title={Unclosed\n")
    report = wiki.workspace.ingest([str(export)])
    assert wiki.entry("tides")["state"] == "needs_attention" and "inbox" in wiki.page("tides").read_text()
    assert "line 2" in report.problems[1].message


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_one_work_is_one_source_in_any_order(wiki, order):
    ways = [
        wiki.file("a.pdf", paper_pdf()),
        bib(wiki, f"doi={{{DOI}}}", title=TITLE.lower()),
        wiki.file(
            "a.csv", f"Highlight,Book Title,Book Author\nIt cannot undo a payment.,{TITLE},Bo Sample and Ada Example"
        ),
    ]
    for way in order:
        wiki.workspace.ingest([str(ways[way])])
    source = stored(wiki)
    assert (source.state, source.current.original_suffix, source.metadata.doi) == ("written", ".pdf", DOI)
    assert "cannot undo a payment" in (wiki.vault / wiki.entry("lantern")["uri_highlights"]).read_text()
    assert not broken_links(wiki.vault)


def test_a_title_or_an_address_alone_never_joins_two_works(wiki):
    items = [
        {"title": "Editorial", "author": [{"family": "One"}]},
        {"title": "Editorial", "author": [{"family": "Two"}], "DOI": "10.1234/a"},
        {"title": "Editorial", "author": [{"family": "Two"}], "DOI": "10.1234/b"},
        {"title": "First chapter", "URL": "https://example.org/book"},
        {"title": "Second chapter", "URL": "https://example.org/book"},
    ]
    for _ in range(2):
        wiki.workspace.ingest([str(wiki.file("a.json", json.dumps(items)))])
    assert len({entry["original_path"] for entry in wiki.index["sources"]}) == wiki.index["total_sources"] == 5


def test_a_note_about_a_paper_is_not_that_paper(wiki):
    front = f'title: "{TITLE}"\nauthor: Ada Example\nsource: https://arxiv.org/abs/2606.00001\ntags: [clippings]'
    wiki.file("a.md", f"---\n{front}\n---\nWorth a second look.")
    wiki.workspace.ingest([str(wiki.file("b.pdf", paper_pdf(stamp="2606.00001v1")).parent)])
    assert sorted(entry["origin"] for entry in wiki.index["sources"]) == ["arxiv", "obsidian"]


def test_a_pdf_whose_authors_are_only_in_its_small_print_joins_its_entry(wiki):
    with pymupdf.open(stream=paper_pdf()) as pdf:
        for name in ("Ada Example", "Bo Sample"):
            for box in pdf[0].search_for(name):
                pdf[0].add_redact_annot(box)
        pdf[0].apply_redactions()
        pdf[0].insert_text((72, 40), "This text was prepared over two winters by one Quill.", fontsize=9)
        path = wiki.file("a.pdf", pdf.tobytes())
    wiki.workspace.ingest([str(bib(wiki, author="Quill, Cy")), str(path)])
    assert stored(wiki).has_full_text
