"""A private work's title reaches no catalogue, also in a run that was not given --private."""

import pytest

from tests.support.wiki import paper_pdf


@pytest.mark.parametrize("name", ["draft.pdf", "library.bib"])
def test_a_removed_private_work_is_not_looked_up_when_it_returns(wiki, services, arxiv, name):
    entry = "@article{k, title={Lantern: A Careful Web Agent}, author={Example, Ada}}"
    file = wiki.file(name, paper_pdf() if name.endswith(".pdf") else entry)
    wiki.workspace.ingest(file, private=True)
    wiki.workspace.remove(run="last")

    report = wiki.workspace.ingest(file.parent)

    assert (services.requests, wiki.entry("lantern")["private"]) == ([], True)
    assert any("researchwiki release lantern" in note for note in report.notes)
