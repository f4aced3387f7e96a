import re
import shutil

import pytest

from researchwiki.build.writing import writing
from researchwiki.commands.concept import chores
from researchwiki.commands.upkeep import registry
from researchwiki.store.stores import reading
from tests.support.linking import add, concepts, save_paper

TEXTS = {
    "elm": ["We distill the teacher into a student."],
    "fir": [f"Others tried knowledge distillation in study {number}." for number in range(3)],
    "gorse": ["We water the plants."],
    "hush": ["We distill secrets."],
}


def judge(_reply, passages, prompt):
    """It knows one concept, and takes a line in the first person for a use."""
    number = next(iter(re.findall(r"(\d+)\. Knowledge distillation", prompt)), 0)
    lines = [line for line, text in passages.items() if text.startswith("We ")]
    if not passages:
        return {"concepts": [{"concept": number, "synonyms": ["model compression", 7], "signs": ["distill", "model"]}]}
    return {"uses": [{"concept": number, "line": lines[0] if lines else 999}]}


@pytest.fixture
def kept_up(wiki, claude, monkeypatch):
    monkeypatch.setattr(registry, "KINDS", (chores.chores,))
    monkeypatch.setattr(chores, "_LEAST_SOURCES", 2)
    claude.alter = lambda reply, passages: judge(reply, passages, claude.prompts[-1])
    with writing(wiki.root) as stores:
        for name in ("alder", "birch"):
            save_paper(stores, name, ["knowledge distillation"])
        save_paper(stores, "cedar", ["model compression"])
        for name, text in TEXTS.items():
            save_paper(stores, name, text=[("Method", line) for line in text], private=name == "hush")
    wiki.workspace.build()
    assert concepts(wiki) == {"Knowledge distillation": ["alder", "birch", "fir"]}
    for _ in range(2):
        assert wiki.run("upkeep").exit_code == 0
    return wiki


def test_a_model_joins_synonyms_and_settles_who_uses_a_concept(kept_up, claude):
    assert concepts(kept_up) == {"Knowledge distillation": ["alder", "birch", "cedar", "elm"]}
    page = kept_up.vault / "wiki/concepts/Knowledge distillation.md"
    listed, mentioned = page.read_text().split("Mentioned in:")
    assert ("We distill the teacher into a student. [[elm-text#^" in listed, "Fir" in mentioned) == (True, True)
    assert not [prompt for prompt in claude.prompts if "secrets" in prompt or "plants" in prompt]

    with reading(kept_up.root) as stores:
        cache = stores.layout.cache
    shutil.rmtree(cache)
    calls, text = len(claude.prompts), page.read_text()
    kept_up.run("upkeep")
    assert (len(claude.prompts), page.read_text()) == (calls, text)

    add(kept_up, "ivy", text=[("Method", "We distill it again.")])
    kept_up.run("upkeep")
    assert (len(claude.prompts), concepts(kept_up)["Knowledge distillation"][-1]) == (calls + 1, "ivy")


def test_the_reader_overrules_a_models_synonym(kept_up):
    assert kept_up.run("concept", "split", "knowledge distillation", "model compression").exit_code == 0
    assert concepts(kept_up) == {"Knowledge distillation": ["alder", "birch", "elm"]}
