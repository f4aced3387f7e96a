"""Web pages, repositories and the inbox."""

from tests.support.loopback import Response
from tests.support.services import article
from tests.support.wiki import paper_pdf


def full_text(wiki, name):
    return (wiki.vault / wiki.entry(name)["uri_full"]).read_text()


def test_a_page_its_saved_copy_and_its_clipping_are_one_source(wiki, services):
    url = services.page("kettles", article())
    wiki.workspace.ingest([f"{url}?utm_source=mail#top"])
    assert "## Trials" in full_text(wiki, "kettles") and "Subscribe" not in full_text(wiki, "kettles")
    wiki.file("saved.html", article(head=f"<link rel='canonical' href='{url}'>"))
    clip = wiki.file("clip.md", f"---\ntitle: Why Kettles Sing\nsource: {url}/\ntags:\n  - clippings\n---\nSteam.")
    assert wiki.run("ingest", clip.parent).exit_code == 0
    assert [(entry["origin"], entry["relevance_score"]) for entry in wiki.index["sources"]] == [("web", 1.0)]


def test_a_publishers_page_leads_to_its_paper(wiki, services):
    services.file("a.pdf", paper_pdf(), under="site")
    tags = {"title": "Lantern: A Careful Web Agent", "doi": "10.1234/a", "author": "Sample, Bo", "pdf_url": "a.pdf"}
    head = "".join(f"<meta name='citation_{name}' content='{value}'>" for name, value in tags.items())
    assert wiki.run("ingest", services.page("paper", article(head=head))).exit_code == 0
    assert wiki.entry("lantern")["doi"] == "10.1234/a" and "Otter-7B" in full_text(wiki, "lantern")


def test_a_repository_is_its_readme_and_docs(wiki, services):
    files = {"README.md": "# Kettle\nIt boils.", "docs/use.md": "---\na: b\n---\nFill it first.", "setup.py": "run()"}
    services.repository("ada/kettle", files)
    for url in ("https://github.com/ada/kettle.git", "github.com/ada/kettle/tree/main"):
        assert wiki.run("ingest", url).exit_code == 0
    assert wiki.entry("kettle")["origin"] == "github" and "Fill it first." in full_text(wiki, "kettle")
    assert not [request for request in services.requests if "setup.py" in request.path]


def test_the_inbox_is_taken_once_and_left_as_it_was_even_when_arxiv_is_down(wiki, services, arxiv):
    arxiv.add("2606.00002", title="Compass", submitted="2026-01-05T12:00Z", pdf=paper_pdf("Compass"))
    arxiv.fail(Response(status=503), path="/api/", times=1)
    inbox = wiki.vault / "inbox"
    inbox.mkdir(exist_ok=True)
    (inbox / "a.pdf").write_bytes(paper_pdf())
    (inbox / "bad.pdf").write_bytes(b"")
    (inbox / "Untitled.md").write_text("")
    (inbox / "links.md").write_text(f"# To read\n- [kettles]({services.page('k', article())}), fun\n- 2606.00002\n")
    before = wiki.files("vault/inbox")

    assert [source.id[:7] for source in wiki.workspace.ingest().added] == ["lantern", "why-ket"]
    assert [source.title for source in wiki.workspace.ingest().added] == ["Compass"]
    asked = len(services.asked("site"))
    report = wiki.workspace.ingest()
    assert not (report.added or report.updated or report.problems) and len(services.asked("site")) == asked
    assert wiki.files("vault/inbox") == before


def test_a_paper_that_is_published_as_a_web_page_is_read_from_it(wiki, services):
    head = "<meta name='citation_doi' content='10.1234/k'><meta name='citation_title' content='Why Kettles Sing'>"
    trials = "".join(f"<p>In trial {n} the kettle began to sing well before the water boiled.</p>" for n in range(150))
    url = services.page("paper", article(head=head).replace("</article>", f"{trials}</article>"))
    assert wiki.run("ingest", url).exit_code == 0
    assert wiki.entry("kettles")["doi"] == "10.1234/k" and "In trial 149" in full_text(wiki, "kettles")
