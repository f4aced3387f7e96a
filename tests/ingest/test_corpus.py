import json

import pytest

from tests.support.corpus import corpus_path
from tests.support.wiki import HEADINGS, broken_links, unescaped


@pytest.mark.long
@pytest.mark.usefixtures("own_parser")
def test_real_papers_become_pages_whose_links_and_quotes_hold(wiki):
    report = wiki.workspace.ingest(corpus_path("pdfs"))

    assert (len(report.added), report.problems) == (52, [])
    assert broken_links(wiki.vault) == []
    assert wiki.entry("attention-is-all")["arxiv_version"] == 7
    for entry in wiki.index["sources"]:
        page = (wiki.vault / entry["uri_source_page"]).read_text()
        assert [line for line in page.splitlines() if line in HEADINGS] == HEADINGS
        snapshot = unescaped((wiki.vault / entry["uri_full"]).read_text())
        claims = json.loads((wiki.root / "export/sources" / f"{entry['id']}.json").read_bytes())["claims"]
        assert claims
        assert [e["quote"] for claim in claims for e in claim["evidence"] if e["quote"] not in snapshot] == []
