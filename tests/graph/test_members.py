import json
import shutil
from pathlib import Path

import pytest

from researchwiki.build.writing import writing
from researchwiki.graph.concepts.concept_names import earlier_key
from researchwiki.graph.concepts.name_phrases import has_phrase, phrase_of
from researchwiki.store.library import Library
from researchwiki.store.stores import reading
from researchwiki.text.abbreviations import parted
from tests.support.linking import add, concept_pages, concepts, save_paper
from tests.support.wiki import broken_links, edit

CASES = Path(__file__).parents[1] / "cases"


def using(name):
    return [("2 Experiments", f"We run {name} in trial {number}.") for number in range(3)]


def mentioning(name):
    return [("1 Related work", f"Others have tried {name} in study {number}.") for number in range(5)]


def page(wiki, name):
    return (wiki.vault / "wiki/concepts" / f"{name}.md").read_text()


def forget_cache(wiki):
    with reading(wiki.root) as stores:
        cache = stores.layout.cache
    shutil.rmtree(cache)


def decisions(wiki):
    return json.loads(wiki.run("concept", "list", "--json").stdout)["decisions"]


@pytest.fixture
def linked(wiki):
    with writing(wiki.root) as stores:
        save_paper(stores, "alder", ["beam search|BS", "dropout"], role="introduces")
        save_paper(stores, "birch", ["beam search", "dropout"], role="uses", day=1)
        save_paper(stores, "cedar", text=using("Beam-Searches") + using("an undo log"), day=2)
        save_paper(stores, "dogwood", text=mentioning("beam search") + using("BS"), day=3)
    wiki.workspace.build()
    return wiki


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("GPT-4", "with gpt-4-0613 and", True),
        ("GPT-4", "GPT-4o", False),
        ("GPT-3", "GPT-3.5", False),
        ("Llama 2", "LLaMA2-7B", True),
        ("LLaMA", "LLaMA-7B", True),
        ("LLaMA", "LLaMA 2 is", False),
        ("RAG", "Self-RAG", False),
        ("ReAct", "they react", False),
        ("LLM", "LLMs", True),
        ("Natural Questions", "a natural question is", False),
        ("chain-of-thought prompting", "Chain of Thoughts", True),
        ("beam search", "the beam. Search", False),
        ("C++", "in C we", False),
        ("卡尔曼滤波", "我们用卡尔曼滤波来平滑", True),
    ],
)
def test_a_name_is_found_in_running_text(name, text, found):
    assert has_phrase(text, phrase_of(name, is_proper=True)) is found


def test_only_an_abbreviation_is_parted_from_its_name():
    assert parted("ToT (tree of thought)") == ["tree of thought", "ToT"]
    assert parted("检索增强生成（RAG）") == ["检索增强生成", "RAG"]
    assert [parted(name) for name in ("Transformer (big)", "Exact match (QA)")] == [
        ["Transformer (big)"],
        ["Exact match (QA)"],
    ]


def test_a_page_tells_use_from_mention(linked):
    assert concepts(linked)["Beam search"] == ["alder", "birch", "cedar"]
    listed, mentioned = page(linked, "Beam search").split("Mentioned in:")
    assert "**Start here:** [[Alder - A Study of Careful Agents|Alder]] introduced it:" in listed
    assert "We run Beam-Searches in trial 0. [[cedar-text#^" in listed
    assert ("Dogwood" in listed, "Dogwood" in mentioned) == (False, True)
    assert "[[Beam search]]" in linked.page("cedar").read_text()

    add(linked, "elm", text=mentioning("beam search"))
    assert "Elm" in page(linked, "Beam search")
    assert linked.run("remove", "cedar", "dogwood", "elm").exit_code == 0
    assert "Mentioned" not in page(linked, "Beam search")
    assert not linked.files("records/names")


def test_a_new_concept_reads_only_the_old_papers_that_use_it(linked, monkeypatch):
    read, document = [], Library.document
    monkeypatch.setattr(Library, "document", lambda *given: read.append(given[1].id) or document(*given))
    add(linked, "elm", "undo log")
    add(linked, "fir", "undo log")
    assert concepts(linked)["Undo log"] == ["cedar", "elm", "fir"]
    assert {"cedar"} == set(read) & {"cedar", "dogwood"}


def test_the_pages_are_the_same_without_the_cache_and_without_the_texts(linked):
    pages = linked.files("vault/wiki")
    for gone in ("names", "documents"):
        shutil.rmtree(linked.root / "records" / gone)
        forget_cache(linked)
        linked.workspace.build()
        assert linked.files("vault/wiki") == pages


def test_a_private_sources_alias_finds_no_public_member(linked):
    add(linked, "hush", "dropout|undo log", private=True)
    assert "Cedar" in page(linked, "Dropout")
    assert concepts(linked)["Dropout"] == ["alder", "birch"]


def test_an_added_concept_lists_old_and_later_papers(linked):
    assert "lists 1 paper" in linked.run("concept", "add", "Undo log", "--alias", "journal").output
    add(linked, "elm", text=using("a journal"))
    assert concepts(linked)["Undo log"] == ["cedar", "elm"]
    assert "has a page already" in linked.run("concept", "add", "undo logs").output

    linked.run("concept", "add", "Unheard-of idea")
    assert "No paper uses it yet" in page(linked, "Unheard-of idea")
    assert "Unheard-of idea" not in concepts(linked)
    assert linked.run("concept", "rename", "unheard-of idea", "Rare idea").exit_code == 0
    for _ in range(3):
        linked.run("concept", "undo")
    assert concept_pages(linked) == ["Beam search", "Dropout"]


@pytest.mark.parametrize("typed", ['["[[Beam search]]"]', "BS", "[[beam search]]", '\n  - "[[Beam search|it]]"'])
def test_a_paper_is_attached_by_its_property_however_that_is_typed(linked, typed):
    edit(linked.page("dogwood"), "\ntags:", f"\nconcepts: {typed}\ntags:")
    linked.workspace.build()
    assert concepts(linked)["Beam search"] == ["alder", "birch", "cedar", "dogwood"]
    assert "Dogwood]]: *attached by you*" in page(linked, "Beam search")
    assert linked.page("dogwood").read_text().lower().count("beam search") == 1
    assert linked.workspace.build().written == []

    linked.run("concept", "undo")
    assert decisions(linked) == []
    assert "beam search" not in linked.page("dogwood").read_text().lower()


def test_a_detached_paper_stays_off_until_it_is_put_back(linked):
    edit(linked.page("birch"), '"[[Beam search]]", ', "")
    edit(linked.page("cedar"), '["[[Beam search]]"]', '["[[My idea]]", "[[Diary]]"]')
    (linked.vault / "Diary.md").write_text("Mine.")
    linked.workspace.build()
    forget_cache(linked)
    linked.workspace.build()
    assert concepts(linked) == {"Beam search": ["alder"], "Dropout": ["alder", "birch"], "My idea": ["cedar"]}
    assert "[[Diary]]" in linked.page("cedar").read_text()

    edit(linked.page("birch"), '"[[Dropout]]"', '"[[Dropout]]", "[[Beam search]]"')
    linked.workspace.build()
    assert concepts(linked)["Beam search"] == ["alder", "birch"]
    assert decisions(linked) == [
        "detach cedar from beam search",
        "attach cedar to My idea",
        "attach birch to beam search",
    ]


def test_a_rename_a_deleted_property_and_a_restored_vault_decide_nothing(linked, tmp_path):
    (linked.vault / "wiki/concepts/Dropout.md").rename(linked.vault / "wiki/concepts/Noise.md")
    edit(linked.page("alder"), '"[[Dropout]]"', '"[[Noise]]"')
    edit(linked.page("birch"), 'concepts: ["[[Beam search]]", "[[Dropout]]"]\n', "")
    linked.workspace.build()
    backup = shutil.copytree(linked.vault, tmp_path / "backup")
    add(linked, "elm", "undo log", "beam search")
    add(linked, "fir", "undo log")
    shutil.rmtree(linked.vault)
    shutil.copytree(backup, linked.vault)
    linked.workspace.build()
    assert decisions(linked) == []
    assert "[[Undo log]]" in linked.page("cedar").read_text()


def test_a_page_from_before_the_spellings_were_joined_keeps_its_id(wiki, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("researchwiki.graph.concepts.mentions.name_key", earlier_key)
        patch.setattr("researchwiki.graph.concepts.mentions.parted", lambda name: [name])
        for name in ("alder", "birch"):
            add(wiki, name, "Behaviour Cloning (BC)")
    forget_cache(wiki)
    wiki.workspace.build()
    assert "researchwiki_id: concept:behaviourcloningbc" in page(wiki, "Behaviour Cloning (BC)")


def written_by_a_model(wiki, claude, case):
    notes = json.loads((CASES / case / "notes.json").read_bytes())

    def with_terms(reply, passages):
        ((cites, note),) = ((n, note) for note in notes for n, text in passages.items() if text == note["text"])
        terms = [{"cites": [cites], "name": name, "kind": "method", "role": "uses"} for name in note["terms"]]
        return reply | {"terms": terms, "tldr": [{"cites": [cites], "text": note["text"]}]}

    claude.alter = with_terms
    files = [wiki.file(f"{note['title']}.md", f"# {note['title']}\n\n{note['text']}\n") for note in notes]
    assert wiki.run("ingest", *files).exit_code == 0
    assert not broken_links(wiki.vault)
    return "".join(path.read_text() for path in (wiki.vault / "wiki/sources").iterdir())


def test_a_name_and_its_abbreviation_in_brackets_are_one_concept(wiki, claude):
    written_by_a_model(wiki, claude, "concept-bracketed-name")
    assert {name: len(sources) for name, sources in concepts(wiki).items()} == {
        "Acoustic Current Profiler": 3,
        "Mean Harbour Level": 2,
        "Stilling well": 2,
    }


def test_a_name_is_linked_in_a_script_without_spaces(wiki, claude):
    pages = written_by_a_model(wiki, claude, "concept-link-unspaced")
    assert all(link in pages for link in ("a [[Kalman filter]].", "用[[卡尔曼滤波]]来", "は[[カルマンフィルタ]]で"))
