import pytest

from tests.support.claims import add, case_files, result, retract, typed_edges
from tests.support.wiki import broken_links, edit


def tables(wiki):
    (listed,) = wiki.exported("index.json")["comparisons"]
    found = wiki.exported(f"comparisons/{listed['id'].partition(':')[2]}.json")["tables"]
    return [(table["ranked"], [(row["method"], row["repeated_by"]) for row in table["rows"]]) for table in found]


def statuses(wiki):
    return [conflict["status"] for conflict in wiki.exported("index.json")["conflicts"]]


@pytest.fixture
def disputed(wiki):
    add(wiki, "alder", result("Otter-7B", "41.5", own=True))
    add(wiki, "birch", result("Otter-7B", "49.2%"))
    return wiki


def test_the_demos_disagreement_is_found_with_its_likely_cause(demo):
    (case,) = case_files(demo)
    assert all(words in case.read_text() for words in ("**41.5**", "**49.2**", "our own implementation", "#page=2"))
    assert (demo.vault / "wiki/comparisons/Results - QuayBench success rate.md").read_text().count("disputed") == 2
    for listing in ("contradictions", "daily/Papers 2026-06-08"):
        assert case.stem in (demo.vault / f"wiki/{listing}.md").read_text()
    assert broken_links(demo.vault) == []


def test_only_rows_of_one_setting_are_ranked_and_a_copied_baseline_stands_once(wiki):
    add(
        wiki, "alder", result("Alder", "61.0", setting="test", own=True), result("Alder", "90", setting="dev", own=True)
    )
    add(wiki, "birch", result("Birch", "0.72", setting="Test set", own=True), result("Alder", "0.61", setting="test"))
    assert tables(wiki) == [(True, [("Birch", []), ("Alder", ["birch"])]), (False, [("Alder", [])])]
    assert typed_edges(wiki) == {("birch", "depends_on", "alder")}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (result("Otter-7B", "41.5"), result("Otter-7B", "41.7")),
        (result("Otter-7B", "41.5"), result("Otter-7B", "0.415")),
        (result("Otter-7B", "41.5", setting="dev"), result("Otter-7B", "49.2", setting="test")),
        (result("Otter-7B", "41.5", setting="0-shot"), result("Otter-7B", "49.2", setting="five-shot")),
        (result("Otter-7B", "41.5"), result("Otter-7B", "49.2", metric="F1")),
        (result("Chain of thought", "41.5"), result("Chain of thought", "49.2")),
        (result("Ours", "41.5", own=True), result("Ours", "49.2", own=True)),
    ],
)
def test_what_rounding_or_the_setting_explains_is_no_conflict(wiki, first, second):
    add(wiki, "alder", first)
    add(wiki, "birch", second)
    assert case_files(wiki) == []


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("[ ] They agree", "[x] They agree", "agree"),
        ("[ ] Not comparable", "[X] Not comparable", "not_comparable"),
        ("[ ] Dismiss", "[x] Dismiss", "dismissed"),
        ("[ ] Defer", "[x] Defer", "deferred"),
        ("### My ruling\n", "### My ruling\nBirch tuned it.\n", "ruled"),
    ],
)
def test_a_decision_lasts_through_new_papers_and_a_lost_cache(disputed, monkeypatch, tmp_path, old, new, status):
    assert (statuses(disputed), typed_edges(disputed)) == (["open"], {("birch", "refutes", "alder")})
    edit(case_files(disputed)[0], old, new)
    add(disputed, "cedar", result("Otter-7B", "30.1"))
    monkeypatch.setenv("RESEARCHWIKI_CACHE", str(tmp_path / "new cache"))
    disputed.workspace.build()

    text = case_files(disputed)[0].read_text()
    assert (statuses(disputed), text.lower().count(new.lower()), "30.1" in text) == ([status], 1, True)


@pytest.mark.parametrize("take_out", [retract, lambda wiki, name: wiki.workspace.remove(name)])
def test_a_conflict_and_its_table_go_with_a_source(disputed, take_out):
    take_out(disputed, "birch")
    assert (case_files(disputed), disputed.exported("index.json")["comparisons"]) == ([], [])
    assert "Conflict - " not in "".join(path.read_text() for path in disputed.vault.rglob("*.md"))


def test_manual_synthesis_shows_no_scores_conflicts_or_suggestions(demo):
    demo.configure(claims={"synthesis": "manual"})
    demo.workspace.build()
    pages = "".join(path.read_text() for path in demo.vault.glob("wiki/**/*.md"))
    assert (case_files(demo), demo.workspace.review().total, broken_links(demo.vault)) == ([], 0, [])
    assert not [words for words in ("Claim scores", "Gaps", "disputed") if words in pages]
