import json
from xml.etree import ElementTree

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss

from researchwiki.build.writing import writing
from researchwiki.commands.eval.calibration import Decided, calibration
from researchwiki.domain.source import Reference
from researchwiki.graph.claims.trend import SupportPoint, trend_of
from tests.support.claims import add, claim_of
from tests.support.wiki import paper_pdf

HELPS = "Dropout improves the accuracy of planners."
NULL = "Dropout does not improve the accuracy of planners."


def describe(wiki, name, *, private=False, **metadata):
    with writing(wiki.root) as stores:
        source = stores.library.source(name)
        stores.library.save(source.replace(private=private, metadata=source.metadata.replace(**metadata)))
    wiki.workspace.build()


def standing(wiki, name):
    return json.loads(wiki.run("standing", name, "--json").stdout)["claims"]


@pytest.mark.parametrize(
    ("sides", "trend"),
    [("", "too_few"), ("+", "too_few"), ("++", "rising"), ("-++", "rising"), ("++-", "falling"), ("+-+", "volatile")],
)
def test_the_trend(sides, trend):
    assert trend_of([SupportPoint("", "", "agrees" if side == "+" else "disputes", 0) for side in sides]) == trend


def test_support_follows_the_dates_of_publication_and_leaves_private_papers_out(wiki):
    for name in ("alder", "birch", "cedar"):
        add(wiki, name, HELPS)
    assert claim_of(wiki, "alder")["trend"] == "rising"
    add(wiki, "damson", NULL)
    wiki.workspace.decide(wiki.workspace.review().items[0].id, "accept")
    claim = claim_of(wiki, "alder")
    assert [point["stance"] for point in claim["support_history"]] == ["agrees", "agrees", "null_result"]
    assert [(p["text"], p["evidence"][0]["quote"]) for p in claim["support_history"][1:]] == [(HELPS,) * 2, (NULL,) * 2]
    assert (claim["trend"], claim["support_history"][-1]["support"]) == ("falling", claim["scores"]["support"]["value"])
    describe(wiki, "cedar", published_date="2026-05")
    assert claim_of(wiki, "alder")["trend"] == "volatile"
    describe(wiki, "damson", private=True)
    assert (claim_of(wiki, "alder")["trend"], standing(wiki, "alder")[0]["trend"]) == ("rising", "volatile")


def test_who_has_checked_it(wiki):
    add(wiki, "alder", HELPS)
    add(wiki, "birch", HELPS)
    describe(wiki, "birch", authors=("Cy Other", "A. Example"))
    describe(wiki, "alder", doi="10.1101/1", publication="bioRxiv")
    assert claim_of(wiki, "alder")["checked_by"] == ["code"]
    describe(wiki, "birch", authors=("Cy Other",))
    describe(wiki, "alder", publication="Letters", reference=Reference(type="article"))
    (claim,) = standing(wiki, "alder")
    wiki.workspace.decide(claim["id"], "accept")
    assert claim_of(wiki, "alder")["checked_by"] == ["code", "reader", "independent_paper", "peer_review"]
    wiki.workspace.decide(claim["id"], "dismiss")
    assert "Checked by code, an independent paper, peer review." in wiki.run("standing", claim["id"]).stdout


@given(st.lists(st.tuples(st.integers(0, 1000) | st.sampled_from(range(0, 1001, 100)), st.booleans()), min_size=1))
def test_brier_score_and_ece_are_scikit_learns(pairs):
    forecasts, outcomes = [score / 1000 for score, _ in pairs], [int(holds) for _, holds in pairs]
    ours = calibration([Decided(score / 1000, holds) for score, holds in pairs])
    held, mean = calibration_curve(outcomes, forecasts, n_bins=10, pos_label=1)
    sizes = numpy.bincount(numpy.searchsorted(numpy.linspace(0, 1, 11)[1:-1], forecasts))
    assert ours.brier == pytest.approx(brier_score_loss(outcomes, forecasts, pos_label=1))
    assert ours.ece == pytest.approx(numpy.average(abs(held - mean), weights=sizes[sizes > 0]))


@pytest.mark.parametrize(("held", "total", "verdict"), [(0, 29, "too_few"), (15, 30, "miscalibrated"), (18, 30, "ok")])
def test_it_warns_only_with_enough_decisions(held, total, verdict):
    assert calibration([Decided(0.8, number < held) for number in range(total)]).verdict == verdict


def test_decisions_in_review_are_set_against_the_scores_and_the_critic(wiki, claude, tmp_path):
    assert "Too few decisions to tell" in wiki.run("eval", "calibration").stdout
    claude.judge = lambda text: ("unsupported" if text.startswith("Method:") else "supported", "")
    wiki.workspace.ingest(wiki.file("lantern.pdf", paper_pdf()))
    held = [item.id for item in wiki.workspace.review(everything=True).items if item.kind == "architecture"]
    first, second, *_ = standing(wiki, wiki.entry("lantern")["id"])
    assert first["checked_by"] == ["code", "critic"]
    wiki.workspace.decide([first["id"], held[0]], "accept")
    wiki.workspace.decide(second["id"], "dismiss")
    wiki.workspace.decide(held[1], "edit", "It has a critic.")
    report = json.loads(wiki.run("eval", "calibration", "--json", "-o", tmp_path / "plot.svg").stdout)
    scores = [c["scores"]["composite"] for c in wiki.exported(f"sources/{wiki.entry('lantern')['id']}.json")["claims"]]
    assert [tuple(item.values()) for item in report["scores"]["items"]] == [
        (scores[0] / 1000, True),
        (scores[1] / 1000, False),
    ]
    assert [tuple(item.values()) for item in report["critic"]["items"]] == [
        (1, True),
        (1, False),
        (0, True),
        (0, False),
    ]
    circles = ElementTree.parse(tmp_path / "plot.svg").findall(".//{*}circle")
    assert len(circles) == len(report["scores"]["bins"]) + 2
