import json

import pytest

from tests.support.claims import add, retract

CHAIN = {
    "alder": ("Fish oil lowers blood viscosity in adults.", "fish oil", "blood viscosity"),
    "birch": ("Blood viscosity may drive vascular spasm.", "blood viscosity", "vascular spasm"),
    "cedar": ("Vascular spasm causes Raynaud syndrome.", "vascular spasm", "Raynaud syndrome"),
    "damson": ("Raynaud syndrome precedes finger ulcers.", "Raynaud syndrome", "finger ulcers"),
}


@pytest.fixture
def chained(wiki):
    for name, (text, *terms) in CHAIN.items():
        add(wiki, name, text, terms=terms)
    return wiki


def found(wiki, *arguments):
    return json.loads(wiki.run("hypotheses", *arguments, "--json").stdout)


def routes(report, part="hypotheses"):
    return [[hop["source"] for hop in chain["hops"]] for chain in report[part]]


def test_chains_go_three_hops_score_half_of_the_weakest_and_are_kept_nowhere(chained):
    before = chained.files()
    report = found(chained, "fish oil")
    assert routes(report) == [["alder", "birch"], ["alder", "birch", "cedar"]]
    assert routes(found(chained, "fish oil", "--hops", "2")) == [["alder", "birch"]]
    assert routes(found(chained, "Raynaud syndrome", "fish oil")) == [["cedar", "birch", "alder"]]
    assert (
        "No chain leads from fish oil to finger ulcers" in chained.run("hypotheses", "fish oil", "finger ulcers").stdout
    )
    chain = report["hypotheses"][1]
    scores = [chained.exported(f"sources/{name}.json")["claims"][0]["scores"]["composite"] for name in CHAIN]
    assert (chain["kind"], chain["score"]) == ("investigative_hypothesis", min(scores[:3]) // 2)
    assert scores[1] < scores[0]
    assert [hop["evidence"][0]["text"] for hop in chain["hops"]] == [text for text, *_ in CHAIN.values()][:3]
    assert chained.files() == before


def test_a_null_result_blocks_and_a_retraction_breaks_a_chain(chained):
    null = "Fish oil had no significant effect on vascular spasm."
    add(chained, "elm", null, terms=("fish oil", "vascular spasm"))
    report = found(chained, "fish oil", "Raynaud syndrome")
    assert (report["hypotheses"], [chain["blocked_by"]["text"] for chain in report["blocked"]]) == ([], [null])
    retract(chained, "elm")
    assert routes(found(chained, "fish oil", "Raynaud syndrome")) == [["alder", "birch", "cedar"]]
    retract(chained, "birch")
    assert found(chained, "fish oil", "Raynaud syndrome")["hypotheses"] == []


def test_what_one_paper_says_is_no_hypothesis(wiki):
    add(wiki, "alder", CHAIN["alder"][0], CHAIN["birch"][0], terms=("fish oil", "blood viscosity", "vascular spasm"))
    add(wiki, "birch", "We measure blood viscosity.", terms=("blood viscosity",))
    assert found(wiki, "fish oil", "vascular spasm")["hypotheses"] == []
    assert [each["text"] for each in found(wiki, "fish oil", "blood viscosity")["stated"]] == [CHAIN["alder"][0]]
    assert [wiki.run("hypotheses", *names).exit_code for names in (["krill"], ["fish oil", "Fish oils"])] == [2, 2]
