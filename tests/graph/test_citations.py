import pytest

from researchwiki.domain.document import Block, Document
from researchwiki.domain.draft import Paper
from researchwiki.graph.citations.bibliographies import find_references
from researchwiki.graph.citations.reference_entries import (
    guess_title,
    holds_title,
    identifiers,
    possible_title_keys,
    title_key,
)
from researchwiki.text.passages import passages
from tests.support.linking import add, edges, title_of
from tests.support.wiki import edit

TITLE = "Patience is all agents need"


@pytest.mark.parametrize(
    "entry",
    [
        "[3] Ada Example, Bo van Sample, and Cy Prior. Patience is all agents need. In Proc. of Letters, 2024.",
        "Example, A., Sample, B. C., and Prior, C. (2024b). Patience is all agents need. Letters, 3(1):1–9.",
        "Ada Example and Bo Sample. 2024. Patience is all agents need. arXiv preprint arXiv:2401.00001.",
        "[3] A. Example and B. Sample, “Patience is all agents need,” in Letters, 2024.",
        "3. Example, A., Sample, B.: Patience is all agents need. Letters (2024)",
        "Example A, Sample BC: Patience is all agents need. Letters 2024, 3:1-9.",
        "Example A, Sample B, et al. Patience is all agents need, 2024. URL https://example.org/a.",
    ],
)
def test_a_title_is_found_in_each_style(entry):
    assert guess_title(entry) == TITLE
    assert holds_title(entry, TITLE.title())
    assert title_key(TITLE) in possible_title_keys(entry)


@pytest.mark.parametrize("other", [f"{TITLE} for chess", f"Not only {TITLE}", f"{TITLE}: a rebuttal", f"Wren: {TITLE}"])
def test_a_title_inside_a_longer_one_is_another_work(other):
    assert not holds_title(f"Ada Example. {other}. Letters, 2024.", TITLE)


def test_identifiers_lose_the_punctuation_around_them():
    assert identifiers("A. B. (doi:10.1000/Ab.1). CoRR, abs/2401.00001v2.") == ["arxiv:2401.00001", "doi:10.1000/ab.1"]


def citing(text, *entries):
    blocks = [Block(kind="paragraph", text=text), *(Block(kind="reference", text=entry) for entry in entries)]
    document = Document.assemble(blocks, original=b"", parser="test")
    references = find_references(Paper("p", "P", document, passages(document)))
    return [reference.citing and reference.citing.quote.split()[0] for reference in references]


def test_a_numbered_entry_gets_the_sentence_that_says_most_about_it():
    text = (
        "Many agents have been built for the web in recent years [1–3]. Wren checks every click before it acts [2]. "
        "Scores are scaled so that they all lie in [0, 4]."
    )
    assert citing(text, *(f"[{n}] A. Example. Work {n}." for n in (1, 2, 3, 4))) == ["Many", "Wren", "Many", None]


def test_an_author_year_entry_gets_its_sentence():
    text = "First came retries (Müller et al., 2020a,b). Then Prior and Sample (2021) added undo."
    entries = [
        "Jo Müller, Al Two, and Bo Three. 2020a. Retry.",
        "Müller, J., Two, A., and Three, B. (2020b). Retry again.",
        "Cy Prior and Bo Sample. Undo. Letters, 2021.",
        "Cy Prior and Di Other. Redo. Letters, 2021.",
    ]
    assert citing(text, *entries) == ["First", "First", "Then", None]


@pytest.mark.parametrize("order", [("alder", "birch"), ("birch", "alder")])
def test_a_citation_is_linked_whichever_paper_came_first(wiki, order):
    for name in order:
        add(wiki, name, cites=[title_of("alder")])

    assert edges(wiki) == {("birch", "alder")}
    quoted = "“Birch follows [1].” [[birch-text#^"
    assert f"**Cited by** [[{wiki.page('birch').stem}|Birch]]: {quoted}" in wiki.page("alder").read_text()
    edit(wiki.page("alder"), "rating:", "rating: 6")
    wiki.workspace.build()
    assert f"|Alder]], which you rated 6: {quoted}" in wiki.page("birch").read_text()


def test_an_identifier_links_and_a_short_title_needs_its_author(wiki):
    add(wiki, "alder", title="Careful agents", arxiv_id="2401.00001")
    add(wiki, "birch", cites=["[4] A. Example, arXiv:2401.00001."])
    add(wiki, "cedar", cites=["Di Other. Careful agents. Letters, 1999."])
    add(wiki, "dogwood", cites=["Careful agents"])
    assert edges(wiki) == {("birch", "alder"), ("dogwood", "alder")}


def test_a_work_is_wanted_until_it_arrives(wiki):
    add(
        wiki,
        "alder",
        cites=[f"Ada Example. {TITLE}. arXiv:2401.00001, 2024.", "A book about waiting", "Cited once only"],
    )
    add(wiki, "birch", cites=[TITLE.title(), "A book about waiting"])
    wanted = wiki.vault / "wiki" / "Wanted papers.md"

    assert f"- [ ] [{TITLE}](https://arxiv.org/abs/2401.00001) · cited by 2" in wanted.read_text()
    assert "- [A book about waiting](" in wanted.read_text()
    assert "Cited once" not in wanted.read_text()
    add(wiki, "cedar", title=TITLE)
    assert TITLE not in wanted.read_text()
