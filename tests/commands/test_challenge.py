import json

import pytest

from researchwiki.build.writing import writing
from researchwiki.domain.record import Evidence
from researchwiki.text.passages import passages
from tests.support import claims
from tests.support.agents import answer_all
from tests.support.models import is_check, reply_to

CLAIM = "Checking each click makes web agents more accurate."
CONTRARY = "Checking each click lowered the accuracy of web agents from 61% to 54% on long forms."
SECRET = "Checking each click made our web agents crash at Quuxcorp."


@pytest.fixture
def library(wiki):
    wiki.workspace.ingest(wiki.file("birch.md", f"# Birch\n\n## Results\n\n{CONTRARY}\n"), writer="extractive")
    wiki.workspace.ingest(wiki.file("secret.md", f"# Secret\n\n{SECRET}\n"), writer="extractive", private=True)
    return wiki


def objecting(*texts, settle="Run both agents on the same long forms."):
    def reply(_, passages):
        cites = [number for number, text in passages.items() if text == CONTRARY]
        return {
            "against": [{"cites": cites, "kind": "contrary_result", "text": t} for t in texts],
            "would_settle": settle,
        }

    return reply


def challenged(wiki, text=CLAIM, *options):
    return json.loads(wiki.run("challenge", text, "--json", *options).stdout)


def test_an_objection_is_checked_and_linked_and_paid_for_once(library, claude):
    claude.alter = objecting("Accuracy fell to 54% on long forms.", "Accuracy fell to 12%.", "Accuracy always falls.")
    claude.judge = lambda text: ("unsupported" if "always" in text else "supported", "")
    before = library.files("vault") | library.files("export")
    report = challenged(library)
    (objection,) = report["against"]
    assert (objection["text"], report["withheld"]) == ("Accuracy fell to 54% on long forms.", 2)
    note, block = objection["evidence"][0]["link"].split("#")
    assert f"{CONTRARY} {block}" in (library.vault / note).read_text()
    assert "What would settle it, as the model suggests: Run both" in library.run("challenge", CLAIM).stdout
    assert (len(claude.writes), len(claude.checks)) == (1, 1)
    assert "Quuxcorp" not in "".join(claude.prompts)
    assert library.files("vault") | library.files("export") == before


def test_a_proposal_with_a_number_of_its_own_is_dropped(library, claude):
    claude.alter = objecting("Accuracy fell to 54% on long forms.", settle="Repeat the study that found 83%.")
    assert challenged(library)["would_settle"] is None


@pytest.mark.parametrize(
    ("texts", "said"),
    [((), "No evidence against it was found"), (["It fell to 12%."], "No objection passed the check")],
)
def test_it_says_when_there_is_none(library, claude, texts, said):
    claude.alter = objecting(*texts)
    printed = library.run("challenge", CLAIM).stdout
    assert said in printed
    assert "settle" not in printed


def test_with_no_model_or_a_failing_one_it_shows_passages_and_claims_nothing(library, claude):
    claude.faults = [claude.error(500)] * 3
    failed = library.run("challenge", CLAIM)
    assert (failed.exit_code, "No model judged it" in failed.stdout, CONTRARY in failed.stdout) == (3, True, True)
    report = challenged(library, CLAIM, "--writer", "extractive")
    assert (report["against"], report["judged_by"]) == ([], None)
    assert {passage[0]["text"] for passage in report["passages"]} == {CONTRARY, SECRET}
    assert challenged(library, "Zebras migrate in long winters.", "--writer", "extractive")["passages"] == []


def test_a_private_claim_is_not_sent(library, claude):
    (claim,) = json.loads(library.run("standing", library.entry("secret")["id"], "--json").stdout)["claims"]
    assert challenged(library, claim["id"])["claim"] == SECRET
    assert claude.requests == []


def test_an_agent_answers_its_two_tasks(library):
    nothing = {"against": [{"cites": [1], "kind": "null_result", "text": CONTRARY}], "would_settle": ""}
    kinds = []
    while library.run("challenge", CLAIM, "--writer", "agent").exit_code == 3:
        kinds += answer_all(library, lambda task: reply_to(task) if is_check(task["prompt"]) else nothing)
    assert kinds == ["challenge", "check"]


def test_the_other_side_of_a_conflict_comes_first(wiki):
    claims.add(wiki, "alder", claims.result("Lantern", "71.4", own=True), "Dropout improves the accuracy of planners.")
    claims.add(wiki, "birch", "Dropout does not improve the accuracy of planners.")
    wiki.workspace.decide(wiki.workspace.review().items[0].id, "accept")
    report = challenged(wiki, "Dropout improves the accuracy of planners.")
    assert (report["source"], report["passages"][0][0]["source"]) == ("alder", "birch")


@pytest.mark.parametrize(("text", "status"), [(" ", 2), ("word " * 300, 2), ("abcdef-1234", 1)])
def test_what_is_no_claim_is_refused(wiki, text, status):
    assert wiki.run("challenge", text).exit_code == status


def test_a_table_with_the_claims_method_as_a_baseline_is_read(wiki, claude):
    table = "| Method | Score |\n|---|---|\n| Nothing | 61.0 |\n| SLV | 54.2 |"
    paper = f"# Birch\n\n## Results\n\nWe use a step verifier. The step verifier is our baseline.\n\n{table}\n"
    wiki.workspace.ingest(wiki.file("birch.md", paper), writer="extractive")
    wiki.run("concept", "add", "step verifier", "--alias", "SLV")
    claude.alter = objecting()
    challenged(wiki, "A step verifier helps.")
    assert "SLV | 54.2" in claude.writes[0]


def test_a_gap_in_a_quotation_is_marked(wiki):
    first, gap, third, fourth = "Clicks were checked.", "It rained.", "Agents got worse.", "Forms were long."
    wiki.workspace.ingest(wiki.file("birch.md", f"# Birch\n\n{first} {gap} {third} {fourth}\n"), writer="extractive")
    with writing(wiki.root) as stores:
        source, record = stores.library.source("birch"), stores.library.record("birch")
        lines = passages(stores.library.document(source, source.current))
        evidence = tuple(Evidence.of(line) for line in lines if line.text in (first, third, fourth))
        claim = record.claims[0].replace(heading="risk", evidence=evidence)
        stores.library.save(source, record.replace(claims=(claim,)))
    assert f"“{first} … {third} {fourth}”" in wiki.run("challenge", "Checked clicks make agents worse.").stdout
