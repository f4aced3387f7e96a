import pytest

from researchwiki.domain.record import Claim
from researchwiki.graph.claims.claim_files import item_id
from researchwiki.verify.flags import flagged
from tests.support.claims import add, case_files, claim_of, retract, typed_edges
from tests.support.linking import evidence, title_of
from tests.support.models import AnthropicServer
from tests.support.wiki import paper_pdf

HELPS = "Dropout improves the accuracy of deep networks on small datasets."
NULL = "Dropout does not improve the accuracy of deep networks on small datasets."


@pytest.fixture
def embedding(wiki, embedding_model):
    wiki.configure(time_zone="UTC", search={"embedding_model": embedding_model})
    return wiki


def items(wiki, kind):
    return [item for item in wiki.workspace.review(everything=kind != "conflict").items if item.kind == kind]


@pytest.mark.parametrize(
    ("quote", "field", "expected"),
    [
        ("Dropout may help in some cases.", "qualifiers", ("may", "in some cases")),
        ("We hypothesize that depth matters.", "kind", "hypothesis"),
        ("This suggests that depth matters.", "kind", "interpretation"),
        ("We found no significant difference between the groups.", "null_result", True),
        ("The model does not need labels.", "null_result", False),
        ("Prior work has shown that depth matters [3].", "repeats_cited_work", True),
        ("Like Li et al., we show that depth matters.", "repeats_cited_work", False),
    ],
)
def test_flags_are_read_from_the_quote(quote, field, expected):
    assert getattr(flagged(Claim(id="c", heading="tldr", text=quote, evidence=(evidence(quote),))), field) == expected


def test_a_models_flag_with_no_cue_in_the_quote_is_dropped():
    claim = Claim(
        id="c",
        heading="tldr",
        text="It helps.",
        evidence=(evidence("It helps."),),
        null_result=True,
        repeats_cited_work=True,
    )
    assert (flagged(claim).null_result, flagged(claim).repeats_cited_work) == (False, False)


def test_scores_follow_the_weights(wiki):
    add(wiki, "alder", "Dropout does not improve recall (n = 2000, d = 0.04, p = 0.3).")
    scores = claim_of(wiki, "alder")["scores"]
    values = [scores[name]["value"] for name in ("evidence_quality", "support", "definiteness")]
    assert (values, scores["composite"]) == ([400, 400, 500], 433)
    (item,) = items(wiki, "score")
    assert (wiki.workspace.review().total, wiki.workspace.review().optional) == (0, 1)
    wiki.workspace.decide(item.id, "dismiss")
    assert items(wiki, "score") == []


def test_the_same_claim_merges_gains_support_and_can_be_split_again(wiki):
    add(wiki, "alder", HELPS)
    alone = claim_of(wiki, "alder")["scores"]["support"]["value"]
    add(wiki, "birch", f"We find that d{HELPS[1:]}")
    claim = claim_of(wiki, "alder")
    assert (claim["agreeing_sources"], claim["scores"]["support"]["value"]) == (["birch"], alone + 50)
    assert typed_edges(wiki) == {("birch", "supports", "alder")}

    item = item_id("birch", claim_of(wiki, "birch")["id"])
    assert item in (wiki.vault / "wiki/Shared claims.md").read_text()
    wiki.run("review", "split", item)
    assert claim_of(wiki, "alder")["canonical"] is None
    wiki.run("review", "split", item, "--undo")
    assert claim_of(wiki, "alder") == claim


@pytest.mark.parametrize(
    ("other", "merges"),
    [
        ("On small datasets, dropout raises the accuracy of deep networks by 3%.", True),
        ("Dropout improves the accuracy of deep networks on small datasets by 4%.", False),
        ("Dropout reduces the accuracy of deep networks on small datasets by 3%.", False),
        ("Pruning improves the accuracy of deep networks on small datasets by 3%.", False),
        ("Dropout improves the latency of deep networks on small datasets by 3%.", False),
    ],
)
def test_embeddings_merge_a_paraphrase_but_no_other_number_subject_or_polarity(embedding, other, merges):
    add(embedding, "alder", HELPS.replace(".", " by 3%."))
    add(embedding, "birch", other)
    assert bool(claim_of(embedding, "alder")["canonical"]) == merges


def test_with_no_embeddings_a_paraphrase_waits_for_the_reader(wiki):
    add(wiki, "alder", HELPS)
    add(wiki, "birch", "Dropout raises the accuracy of deep networks on small datasets.")
    assert claim_of(wiki, "alder")["canonical"] is None
    wiki.workspace.decide(items(wiki, "merge")[0].id, "accept")
    assert claim_of(wiki, "alder")["agreeing_sources"] == ["birch"]


def test_a_prose_conflict_waits_in_review_while_its_null_result_blocks(wiki):
    add(wiki, "alder", HELPS)
    add(wiki, "birch", NULL)
    assert (case_files(wiki), typed_edges(wiki)) == ([], {("birch", "blocks", "alder")})
    wiki.workspace.decide(items(wiki, "conflict")[0].id, "accept")
    assert all(text in case_files(wiki)[0].read_text() for text in (HELPS, NULL))
    assert [step["amount"] for step in claim_of(wiki, "alder")["scores"]["support"]["steps"]] == [-0.3, -0.2]


@pytest.mark.parametrize(
    ("reply", "cases", "waiting"),
    [
        ({"finding": "contradict", "cites": [1, 2]}, 1, 0),
        ({"finding": "contradict", "cites": [1]}, 0, 1),
        ({"finding": "not_comparable", "cites": []}, 0, 0),
    ],
)
def test_a_model_judges_it_once_and_must_point_at_both_papers(wiki, monkeypatch, reply, cases, waiting):
    add(wiki, "alder", HELPS)
    with AnthropicServer(alter=lambda *_: reply) as claude:
        claude.use(monkeypatch)
        report = add(wiki, "birch", NULL)
        add(wiki, "cedar")
    assert (len(case_files(wiki)), len(items(wiki, "conflict")), len(claude.requests)) == (cases, waiting, 1)
    assert report.cost_usd > 0


def test_a_retraction_invalidates_claims_and_flags_those_that_depend_on_them(wiki):
    add(wiki, "alder", HELPS)
    add(wiki, "birch", "Birch builds on Alder to prune networks.", cites=[title_of("alder")])
    retract(wiki, "alder")
    assert (claim_of(wiki, "alder")["valid"], claim_of(wiki, "birch")["depends_on_retracted"]) == (False, ["alder"])
    assert ("birch", "extends", "alder") in typed_edges(wiki)
    assert [(item.kind, item.source) for item in wiki.workspace.review().items] == [("retracted", "birch")]
    assert "retracted" in items(wiki, "retracted")[0].reasons[0]


def test_a_newer_version_supersedes(wiki):
    for version, score in enumerate(("71.4", "66.2"), 1):
        wiki.workspace.ingest(wiki.file(f"{version}.pdf", paper_pdf(score=score, stamp=f"2606.00001v{version}")))
    name = wiki.entry("lantern")["id"]
    (earlier,) = (old for claim in wiki.exported(f"sources/{name}.json")["claims"] for old in claim["supersedes"])
    assert ("71.4" in earlier["text"], typed_edges(wiki)) == (True, {(name, "supersedes", name)})


def test_an_abstract_that_says_more_than_the_results_is_marked_by_the_fallback_alone(wiki, monkeypatch):
    said = "Alder improves the accuracy of deep networks on TrailBench by"
    text = f"# Alder\n## Abstract\nWe propose Alder, a pruning method. {said} 12%.\n## Results\n{said} up to 12%.\n"
    wiki.workspace.ingest(wiki.file("alder.md", text))
    assert "but the results" not in wiki.page("alder").read_text()

    wiki.configure(time_zone="UTC", tasks={"check": "none"})
    with AnthropicServer() as claude:
        claude.use(monkeypatch)
        wiki.workspace.rewrite()
    (marked,) = (claim["overstates"] for claim in wiki.exported("sources/alder.json")["claims"] if claim["overstates"])
    assert "up to" in marked["reason"]
    assert "up to" in wiki.page("alder").read_text()
