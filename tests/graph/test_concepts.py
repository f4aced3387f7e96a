import json
import random
import shutil

import pytest

from researchwiki.build.writing import writing
from researchwiki.graph.concepts.concept_names import is_general, name_key
from researchwiki.store.stores import reading
from tests.support.linking import add, concept_pages, concepts, edges, save_paper, title_of
from tests.support.wiki import Wiki, edit

RAG = "retrieval-augmented generation|RAG"


def page(wiki, name):
    return wiki.vault / "wiki" / "concepts" / f"{name}.md"


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("Retrieval Augmented Generation", "retrieval-augmented generation", True),
        ("LMs", "LM", True),
        ("finetuning", "fine-tuning", True),
        ("policy optimisation", "Policy Optimization", True),
        ("FernQA dataset", "FernQA", True),
        ("chain-of-thought prompting", "chain of thought", True),
        ("behaviour cloning", "Behavior Cloning", True),
        ("Maßtheorie", "MASSTHEORIE", True),
        ("Łojasiewicz inequality", "Lojasiewicz inequality", True),
        ("Ørsted effect", "orsted effect", True),
        ("SIKIŞTIRMA", "sıkıştırma", True),
        ("équation de Schrödinger", "Equation de Schro\u0308dinger", True),
        ("ФИЛЬТР Калмана", "фильтр калмана", True),
        ("تَعَلُّم", "تعلم", True),
        ("काल", "कुल", False),
        ("kernel method", "kernel", False),
        ("C++", "C#", False),
        ("GPT-4", "GPT-4o", False),
        ("강화 학습", "기계 학습", False),
    ],
)
def test_spellings_of_one_name_share_a_key(first, second, same):
    assert (name_key(first) == name_key(second)) is same


def test_general_words_are_no_concepts():
    assert all(map(is_general, ["model", "Our approach", "strong baselines", "---"]))
    assert not any(map(is_general, ["reward model", "dropout", "T5"]))


def test_a_name_is_plain_text_until_two_sources_share_it(wiki):
    add(wiki, "alder", RAG, "model", published_date="2025-03-01")
    assert concept_pages(wiki) == []
    assert "Alder uses retrieval-augmented generation" in wiki.page("alder").read_text()

    add(wiki, "birch", "RAG", "model", published_date="2024-01-01")
    add(wiki, "cedar", "Retrieval Augmented Generation", published_date="2026-01-01", day=1)

    assert concept_pages(wiki) == ["Retrieval-augmented generation"]
    text = page(wiki, "Retrieval-augmented generation").read_text()
    assert "aliases: [RAG]" in text
    assert "retrieval-augmented generation is a tool of alder. [[alder-text#^" in text
    assert text.index("- 2026-01") < text.index("- 2025-03") < text.index("- 2024-01")
    assert "Birch uses [[Retrieval-augmented generation|RAG]]" in wiki.page("birch").read_text()
    assert 'concepts: ["[[Retrieval-augmented generation]]"]' in wiki.page("alder").read_text()
    daily = wiki.vault / "wiki" / "daily"
    assert "New concept: [[Retrieval-augmented generation]]" in (daily / "Papers 2026-01-05.md").read_text()
    assert "New concept" not in (daily / "Papers 2026-01-06.md").read_text()
    assert wiki.exported("latest.json")["concepts"][0]["sources"] == ["cedar"]


def test_an_abbreviation_with_two_meanings_is_two_pages(wiki):
    for name, term in zip("abcdef", [RAG, RAG, *["region adjacency graph|RAG"] * 2, "RAG", "RAG"], strict=True):
        add(wiki, name, term)
    assert concepts(wiki) == {"Retrieval-augmented generation": ["a", "b"], "Region adjacency graph": ["c", "d"]}


def test_a_page_keeps_the_readers_words_when_its_concept_gains_a_name(wiki):
    add(wiki, "alder", "RAG")
    add(wiki, "birch", "RAG")
    edit(page(wiki, "RAG"), "### My notes\n", "### My notes\nMine.\n")
    add(wiki, "cedar", RAG)
    with reading(wiki.root) as stores:
        cache = stores.layout.cache
    shutil.rmtree(cache)
    wiki.workspace.build()

    assert concept_pages(wiki) == ["RAG"]
    assert all(part in page(wiki, "RAG").read_text() for part in ("Mine.", "Cedar", "Retrieval-augmented generation"))


def test_one_more_paper_writes_only_pages_that_it_changes(wiki):
    add(wiki, "alder", "beam search", "dropout")
    add(wiki, "birch", "beam search", "dropout")
    written = add(wiki, "cedar", "beam search", day=1).written

    assert "wiki/concepts/Beam search.md" in written
    assert not [path for path in written if any(part in path for part in ("Dropout", "Alder", "Birch", "01-05"))]
    assert wiki.workspace.build().written == []


def test_nothing_of_a_private_source_reaches_the_export(wiki):
    add(wiki, "alder", "beam search", "dropout", cites=[title_of("hush")])
    add(wiki, "birch", "beam search")
    add(wiki, "hush", "beam search|HUSHBS", "dropout", cites=[title_of("alder")], private=True)

    assert concept_pages(wiki) == ["Beam search", "Dropout"]
    assert (concepts(wiki), edges(wiki)) == ({"Beam search": ["alder", "birch"]}, set())
    assert not any(b"hush" in content.lower() for content in wiki.files("export").values())

    edit(wiki.root / "index.yaml", "- id: birch\n", "- id: birch\n  private: true\n")
    index = wiki.root / "index.yaml"
    index.write_text(index.read_text().replace("  private: false\n", ""))
    wiki.workspace.build()
    assert concepts(wiki) == {}


def test_a_large_concept_shows_its_main_papers_and_lists_the_rest(wiki, monkeypatch):
    monkeypatch.setattr("researchwiki.build.pages.concept_pages._SHOWN", 2)
    for day, name in enumerate(["alder", "birch", "cedar", "dogwood"]):
        add(wiki, name, "beam search", day=day, cites=[title_of("alder")])

    assert page(wiki, "Beam search").read_text().count("\n- 2026") == 2
    assert "**Start here:** [[Alder" in page(wiki, "Beam search").read_text()
    assert (wiki.vault / "wiki" / "listings" / "Papers on Beam search.md").read_text().count("\n- [[") == 4
    assert list(wiki.vault.rglob("*.canvas")) == []
    wiki.configure(on_request={"maps": ["Beam-Search", "bean search"]})
    assert ["bean search" in note for note in wiki.workspace.build().notes] == [True]
    canvas = json.loads((wiki.vault / "wiki" / "maps" / "Beam search map.canvas").read_bytes())
    nodes = {node["id"] for node in canvas["nodes"]}
    assert len(nodes) == 5
    assert sum(edge.get("label") == "cites" for edge in canvas["edges"]) == 3
    assert all({edge["fromNode"], edge["toNode"]} <= nodes for edge in canvas["edges"])
    wiki.configure(on_request={"maps": []})
    wiki.workspace.build()
    assert (list(wiki.vault.rglob("*.canvas")), "map" in page(wiki, "Beam search").read_text()) == ([], False)


TERMS = [RAG, "RAG", "region adjacency graph|RAG", "Retrieval Augmented Generation", "undo log|rollback", "rollback"]
TERMS += ["rollback|undo log", "tree of thought|ToT", "tree of thought search|ToT", "ToT", "dropout"]
NAMES = ["alder", "birch", "cedar", "dogwood", "elm", "fir", "gorse"]


@pytest.mark.parametrize("seed", range(3))
def test_any_order_of_arrivals_and_removals_gives_what_a_fresh_build_gives(wiki, tmp_path, seed):
    chance = random.Random(seed)
    papers = {
        name: (
            chance.sample(TERMS, 4),
            {
                "cites": [title_of(other) for other in chance.sample(NAMES, 3)],
                "private": chance.random() < 0.2,
                "day": chance.randrange(3),
            },
        )
        for name in NAMES
    }
    order = chance.sample(NAMES, len(NAMES))
    for step, name in enumerate(order):
        add(wiki, name, *papers[name][0], **papers[name][1])
        if step in (3, 6):
            gone = chance.choice([other for other in order[:step] if other in papers])
            del papers[gone]
            assert wiki.run("remove", gone).exit_code == 0

    pages = wiki.files("vault")
    with reading(wiki.root) as stores:
        cache = stores.layout.cache
    shutil.rmtree(cache)
    wiki.workspace.build()
    assert wiki.files("vault") == pages

    fresh = Wiki(tmp_path / "fresh")
    with writing(fresh.root) as stores:
        for name, (terms, details) in papers.items():
            save_paper(stores, name, terms, **details)
    fresh.workspace.build()
    ours, theirs = wiki.exported("index.json"), fresh.exported("index.json")
    assert ours["concepts"]
    assert (ours["concepts"], ours["edges"]) == (theirs["concepts"], theirs["edges"])
    assert len(concept_pages(wiki)) == len(concept_pages(fresh))
