import pytest

from researchwiki.commands.upkeep import registry
from researchwiki.commands.upkeep.chore import ASKED_FOR, Chore, Usage
from researchwiki.errors import BudgetExceeded, ModelRefused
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
