import threading
from functools import partial

import pytest

from researchwiki.commands.upkeep import registry
from researchwiki.commands.upkeep.chore import ASKED_FOR, Chore, Usage
from researchwiki.errors import BudgetExceeded, ModelRefused
from researchwiki.llm.schemas import object_of
from researchwiki.llm.task import Task
from tests.support.wiki import paper_pdf


@pytest.fixture
def done(monkeypatch):
    """The names of the chores that ran, of four that each take 50,000 tokens."""
    names = []

    def chores(upkeep):
        usage = [Usage(upkeep.models.for_kind("explain"), 2, 45_000, 5_000)]
        for name, behind, care in (("slight", 1, 1), ("busy", 30, 1), ("asked", 1, ASKED_FOR), ("some", 4, 1)):
            yield Chore("test", name, behind, care, usage, lambda name=name: names.append(name) or [])

    monkeypatch.setattr(registry, "KINDS", (chores,))
    return names


def test_the_allowance_goes_to_what_the_reader_asked_for_and_what_changed_most(wiki, claude, done):
    shown = wiki.run("upkeep", "--dry-run").output
    assert done == []
    assert "100,000 of its 120,000 tokens, about 0.28 USD" in shown
    assert "busy (test, 30 papers behind)" in shown
    assert "2 more pages wait" in shown

    assert wiki.run("upkeep").exit_code == 0
    assert done == ["asked", "busy"]


@pytest.mark.parametrize(("error", "goes_on"), [(ModelRefused, True), (BudgetExceeded, False)])
def test_a_chore_that_fails_does_not_fail_the_run(wiki, claude, monkeypatch, tmp_path, error, goes_on):
    def fail():
        raise error("It said no.")

    ran = []
    chores = [Chore("test", "first", 9, 1, [], fail), Chore("test", "second", 1, 1, [], lambda: ran.append(1) or [])]
    monkeypatch.setattr(registry, "KINDS", (lambda _: chores,))
    (tmp_path / "paper.pdf").write_bytes(paper_pdf())

    result = wiki.run("ingest", str(tmp_path / "paper.pdf"))

    assert (result.exit_code, bool(ran)) == (0, goes_on)
    assert "It said no." in result.output


def test_a_dry_run_costs_the_upkeep_that_its_papers_would_bring(wiki, claude):
    notes = [wiki.file(f"{number}.md", f"# Note {number}\n\nText.") for number in range(5)]
    with_upkeep = wiki.workspace.ingest(notes, dry_run=True).plan.estimated_cost_usd
    wiki.configure(upkeep={"tokens": 0})
    without = wiki.workspace.ingest(notes, dry_run=True).plan.estimated_cost_usd
    assert with_upkeep - without == pytest.approx(0.355, abs=0.011)


@pytest.fixture
def replies(monkeypatch):
    """Three chores that each make two calls in a row."""
    found = {}

    def chores(upkeep):
        model = upkeep.models.for_kind("explain")

        def run(name):
            tasks = (
                Task("explain", f"page:{name}", "Write.", f"{name}, {step}", object_of()) for step in ("draft", "check")
            )
            found[name] = [model.ask(task) for task in tasks]
            return []

        for name in "abc":
            yield Chore("test", name, 1, 1, [Usage(model, 2, 10, 10)], partial(run, name), overlaps=True)

    monkeypatch.setattr(registry, "KINDS", (chores,))
    return found


def test_the_calls_of_several_chores_are_under_way_at_once(wiki, claude, replies):
    together, answer = threading.Barrier(3, timeout=60), claude.answer
    claude.answer = lambda *request: (together.wait(), answer(*request))[1]

    assert wiki.run("upkeep").exit_code == 0
    assert (list(replies), len(claude.requests), together.broken) == (["a", "b", "c"], 6, False)


def test_a_call_that_failed_in_the_background_is_not_sent_again(wiki, claude, replies):
    claude.faults.append(claude.error(400, "It said no."))

    result = wiki.run("upkeep")

    assert (len(replies), len(claude.requests), "It said no" in result.output) == (2, 5, True)
