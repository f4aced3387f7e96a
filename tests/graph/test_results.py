import json

import pytest

from researchwiki.build.writing import writing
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
    assert (demo.vault / "wiki/comparisons/Results - QuayBench.md").read_text().count("disputed") == 2
    ranked, apart = (table["rows"] for table in demo.exported("comparisons/quaybench-successrate.json")["tables"])
    assert [row["method"] for row in ranked[1:3]] == ["Gatewren", "Thriftwing"]
    assert {row["source"][:8] for row in apart} == {"tidyloop"}  # it repeats nobody's number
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


def comparison(*rows, model="", setting="", **test):
    """Rows that a model gave as measured alike. The first is the paper's own."""
    stated = ", ".join(filter(None, [model, setting]))
    return [
        result(method, value, setting=stated, own=not place, **test).replace(comparison=0, model=model)
        for place, (method, value) in enumerate(rows)
    ]


ALDER = [("Alder 7B", "61.0"), ("Retry", "40.2")]
APART = [(True, [("Birch", []), ("Plain", [])]), (True, [("Alder 7B", []), ("Retry", [])])]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"model": "Otter-7B", "setting": "test set"}, {"model": "Otter-70B", "setting": "test set"}),
        ({"setting": "test set, closed-book"}, {"setting": "test set, with retrieval"}),
        ({"model": "Otter-7B", "setting": "a sample"}, {"model": "Otter-7B", "setting": "a sample"}),
        ({"setting": "zero-shot"}, {"setting": "zero-shot"}),
    ],
)
def test_papers_that_may_have_measured_differently_are_ranked_apart(wiki, ours, theirs):
    add(wiki, "alder", *comparison(*ALDER, **ours))
    add(wiki, "birch", *comparison(("Birch", "72.0"), ("Plain", "33.3"), **theirs))
    assert tables(wiki) == APART


def test_a_repeated_number_joins_two_papers_unless_their_conditions_rule_it_out(wiki):
    add(wiki, "alder", *comparison(*ALDER, setting="0-shot, test set"))
    add(wiki, "birch", *comparison(("Birch", "72.0"), ("Alder", "61.0"), setting="zero-shot", dataset="Trail-Bench"))
    add(wiki, "cedar", *comparison(("Cedar", "80.0"), ("Retry", "40.2"), setting="5-shot"))
    add(wiki, "dogwood", *comparison(("Dogwood", "50.0"), ("Retry", "40.2"), ("Plain", "9.0"), setting="no voting"))
    assert tables(wiki) == [
        (True, [("Birch", []), ("Alder 7B", ["birch"]), ("Retry", ["dogwood"])]),
        (True, [("Dogwood", []), ("Plain", [])]),
        (True, [("Cedar", []), ("Retry", [])]),
    ]
    table = wiki.exported("comparisons/trailbench-accuracy.json")["tables"][0]
    row = table["rows"][2]
    assert (table["setting"], row["further_conditions"], row["date"]) == ("zero-shot", "test set", "2026-01-01")
    assert wiki.exported("sources/alder.json")["results"][row["result"]]["value"] == "40.2"


def test_a_dataset_has_one_page_whatever_the_metric_and_for_a_result_in_a_sentence(wiki):
    page = wiki.vault / "wiki/comparisons/Results - TrailBench.md"
    add(wiki, "alder", *comparison(("Alder", "9.5"), ("Retry", "12.0"), metric="perplexity"))
    add(wiki, "birch", "Birch solves 130 of the 134 tasks of TrailBench.", terms=["TrailBench"])
    assert not page.exists()

    with writing(wiki.root) as stores:
        record = stores.library.record("birch")
        claims, terms = (record.claims[0].replace(heading="impact"),), (record.terms[0].replace(kind="dataset"),)
        stores.library.save(stores.library.source("birch"), record.replace(claims=claims, terms=terms))
    add(wiki, "cedar", *comparison(("Cedar", "0.8"), ("Retry", "0.4"), metric="EM"))
    said = ("3 papers", "Perplexity (lower is better)", "**9.5**", "Exact match", "80 (printed as 0.8)", "130 of the")
    assert [words for words in said if words not in page.read_text()] == []
    assert list(page.parent.iterdir()) == [page]


def test_two_papers_that_differ_throughout_have_one_conflict_and_a_ruling_outlasts_any_part(wiki):
    add(wiki, "alder", *(result(f"Otter-{size}B", f"{size}.5", setting="0-shot", own=True) for size in (13, 33, 70)))
    add(wiki, "birch", *(result(f"Otter-{size}B", f"{size - 9}.5", setting="test") for size in (33, 70)))
    (case,) = case_files(wiki)
    assert all(words in case.read_text() for words in ("33.5", "61.5", "| **Split** | not stated | test set |"))
    edit(case, "[ ] Not comparable", "[x] Not comparable")
    wiki.workspace.build()

    with writing(wiki.root) as stores:
        record = stores.library.record("birch")
        results = (result("Otter-13B", "4.5", setting="test"), *record.results)
        stores.library.save(stores.library.source("birch"), record.replace(results=results))
    wiki.workspace.build()
    assert (case_files(wiki), statuses(wiki), "13.5" in case.read_text()) == ([case], ["not_comparable"], True)
    (exported,) = wiki.files("export/conflicts").values()
    assert json.loads(exported)["sides"][0]["setup"] == {"Examples in the prompt": "0-shot", "Whose method": "its own"}

    wiki.workspace.remove("alder")
    assert case_files(wiki) == []


@pytest.mark.parametrize(
    ("ours", "theirs", "cases"),
    [
        ({"model": "Otter-7B"}, {"model": "Otter 7B", "setting": "test set"}, 1),
        ({"model": "Otter-7B"}, {"model": "Otter-70B"}, 0),
        ({"model": "Otter-7B"}, {"model": "Otter-7B", "setting": "a sample"}, 0),
    ],
)
def test_a_baseline_is_disputed_only_on_one_base_model_and_the_same_questions(wiki, ours, theirs, cases):
    add(wiki, "alder", *comparison(*ALDER, **ours))
    add(wiki, "birch", *comparison(("Birch", "72.0"), ("Retry", "55.0"), **theirs))
    assert len(case_files(wiki)) == cases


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


def test_gaps_are_listed_only_on_request(wiki):
    add(wiki, "alder", result("Pruning", "61.0"), terms=["Pruning", "TrailBench"])
    add(wiki, "birch", terms=["Pruning"])
    add(wiki, "cedar", terms=["TrailBench", "FernQA"])
    add(wiki, "dogwood", terms=["FernQA"])
    with writing(wiki.root) as stores:
        for name in ("alder", "birch", "cedar", "dogwood"):
            record = stores.library.record(name)
            terms = tuple(term.replace(kind="method" if term.name == "Pruning" else "dataset") for term in record.terms)
            stores.library.save(stores.library.source(name), record.replace(terms=terms))
    for is_asked in (False, True):
        wiki.configure(on_request={"gaps": is_asked})
        wiki.workspace.build()
        assert ("[[Pruning]] on [[FernQA]]" in (wiki.vault / "wiki/open-questions.md").read_text()) == is_asked


def test_manual_synthesis_shows_no_scores_conflicts_or_suggestions(demo):
    demo.configure(claims={"synthesis": "manual"})
    demo.workspace.build()
    pages = "".join(path.read_text() for path in demo.vault.glob("wiki/**/*.md"))
    assert (case_files(demo), demo.workspace.review().total, broken_links(demo.vault)) == ([], 0, [])
    assert not [words for words in ("Claim scores", "Gaps", "disputed") if words in pages]
