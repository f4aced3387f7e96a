import json
import re
import shutil
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.support.models import AnthropicServer
from tests.support.wiki import WIKILINK

CASES = Path(__file__).parents[1] / "cases"
TRUE = "Waymark reaches a success rate of 58.3% on QuayBench"
VAGUE = "Waymark cannot get back particulars that the note writer omitted"
QUOTED = "Waymark cannot recover a detail that the note writer left out, because the raw tool reply is discarded"
KEY = "oyelark2026waymark"


def audited(wiki, text, name="draft.md", **options):
    return wiki.workspace.audit(wiki.file(name, text), **options)


@pytest.mark.parametrize(
    ("sentence", "verdict"),
    [
        (QUOTED, "VALID"),
        (f"As Oyelark et al. write: “{QUOTED}.”", "VALID"),
        (f"It is not so: “{QUOTED}.”", "UNVERIFIABLE"),
        (QUOTED.replace("cannot", "can"), "UNVERIFIABLE"),
        ("It “cannot recover a detail” at times", "UNVERIFIABLE"),
        ("It “cannot ever regain a detail” at times", "ADJUST"),
        (TRUE, "UNVERIFIABLE"),
        (TRUE.replace("58.3", "68.3"), "ADJUST"),
        (TRUE.replace("58.3", "46.8"), "UNVERIFIABLE"),  # another method's
        (TRUE.replace("58.3", "58"), "UNVERIFIABLE"),
        (TRUE.replace("58.3", "over 53"), "UNVERIFIABLE"),
        ("We reach 68.3% with the memory of Waymark", "UNVERIFIABLE"),
        ("Waymark", "UNVERIFIABLE"),
    ],
)
def test_with_no_model_a_verdict_is_given_only_where_code_is_sure(demo, sentence, verdict):
    draft = demo.file("draft.md", f"{sentence} [@{KEY}].")
    result = demo.run("audit", draft, "--json")
    assert json.loads(result.stdout)["counts"] == {verdict: 1}
    assert result.exit_code == (verdict == "ADJUST")
    assert demo.run("audit", draft, "--strict").exit_code == (verdict != "VALID")


def test_otherwise_the_three_best_passages_are_shown(demo):
    (receipt,) = audited(demo, f"{VAGUE} [@{KEY}].").receipts
    assert [item.decisive for item in receipt.evidence] == [False] * 3
    assert receipt.evidence[0].text == f"{QUOTED}."


def test_receipts_show_the_papers_wording_and_nothing_else_is_written(demo):
    text = f"# Notes\r\n\r\n{TRUE.replace('58.3', '68.3')} [@{KEY}].\r\n"
    before, draft = demo.files(), demo.file("my draft.md", text)
    output = demo.run("audit", draft).stdout
    receipts = draft.with_name("my draft.audit.md").read_text()
    note, block = receipts.partition("[¶](")[2].partition(")")[0].split("#")

    assert all(words in output for words in ("my draft.md:3: ADJUST", "paper: ", "58.3"))
    assert all(words in receipts for words in ("### ADJUST", "58.3", ".pdf#page="))
    assert block in (draft.parent / unquote(note)).read_text()
    assert (draft.read_bytes(), demo.files()) == (text.encode(), before)


def test_receipts_that_the_reader_wrote_in_are_kept(demo, tmp_path):
    (file,) = audited(demo, f"{TRUE} [@{KEY}].").files
    audited(demo, f"{TRUE} [@{KEY}].")
    assert len(list(tmp_path.glob("files/*.audit.md"))) == 1
    with open(file, "a") as receipts:  # noqa: PTH123
        receipts.write("Mine.")
    audited(demo, f"{TRUE} [@{KEY}].")
    assert sorted("Mine." in path.read_text() for path in tmp_path.glob("files/*.audit.md")) == [False, True]


def test_every_way_to_name_a_source_finds_it(demo, monkeypatch, tmp_path):
    entry, page = demo.entry("waymark"), demo.page("waymark")
    snapshot = next(f"{name}#{block}" for name, block in WIKILINK.findall(page.read_text()) if block.startswith("^"))
    page.rename(page.with_name("Renamed.md"))
    monkeypatch.setenv("RESEARCHWIKI_CACHE", str(tmp_path / "no cache"))
    ways = [
        "[[renamed]]",
        "[[Waymark]]",
        f"[[{snapshot}|¶]]",
        "[it](../Renamed.md)",
        f"[@{entry['id']}]",
        f"[@{KEY.upper()}]",
    ]
    report = audited(demo, "\n\n".join(f"{QUOTED} {way}." for way in ways))
    assert [(receipt.source, receipt.verdict) for receipt in report.receipts] == [(entry["id"], "VALID")] * len(ways)


def test_a_link_to_what_is_no_paper_is_no_citation(demo):
    text = "See [[Success rate]], [code](https://example.org/x), [[Gone]], [@gone] and [x](https://arxiv.org/abs/2210.03629)."
    report = audited(demo, text)
    assert (report.counts, report.passed) == ({"UNKNOWN": 3}, False)
    assert report.notes == ["Not checked: 1 web link to neither a source nor a paper."]


def test_the_drafts_own_bib_says_what_a_key_means(demo):
    entries = {"mine": ("{Waymark}: Episodic memory for tool-using agents", "Oyelark, R."), KEY: ("Other", "Cy Prior")}
    demo.file("refs.bib", "\n".join(f"@misc{{{k}, title={{{t}}}, author={{{a}}}}}" for k, (t, a) in entries.items()))
    report = audited(demo, f"{QUOTED}~\\cite{{mine,{KEY}}}.\n\\bibliography{{refs}}", "draft.tex")
    assert [receipt.verdict for receipt in report.receipts] == ["VALID", "UNKNOWN"]


def test_a_number_need_be_in_only_one_source_of_its_clause(demo):
    text = f"Waymark [@{KEY}] reaches a success rate of 58.3% on QuayBench [@varnhout2026quaybench]."
    assert [receipt.verdict for receipt in audited(demo, text).receipts] == ["UNVERIFIABLE"] * 2


def test_sources_that_are_retracted_or_not_here(demo):
    (file,) = demo.root.glob("records/sources/*/chaffcut*")
    file.write_text(file.read_text().replace('"written"', '"retracted"'))
    shutil.rmtree(demo.root / "records/documents")
    report = audited(demo, f"{TRUE} [@{KEY}; @drovik2026chaffcut].")
    assert [receipt.verdict for receipt in report.receipts] == ["INACCESSIBLE", "RETRACTED"]


@pytest.fixture
def claude(monkeypatch):
    with AnthropicServer() as server:
        yield server.use(monkeypatch)


@pytest.mark.parametrize(
    ("sentence", "opinion", "verdict", "reason"),
    [
        (VAGUE, ("supported", ""), "VALID", None),
        (TRUE.replace("58.3", "about 60"), ("supported", ""), "VALID", None),
        (QUOTED, ("unsupported", ""), "INVALID", "the critic: as read"),
        (VAGUE, ("corrected", QUOTED), "ADJUST", f"it could read: {QUOTED}"),
        (VAGUE, ("corrected", f"{QUOTED} in 17.9% of runs"), "INVALID", "the critic: as read"),
        (f"{VAGUE} in 17.9% of runs", ("supported", ""), "ADJUST", "the paper does not have the number 17.9%"),
        (f"{VAGUE} on PierNet", ("supported", ""), "UNVERIFIABLE", '"PierNet" is not in the paper'),
    ],
)
def test_the_critic_reads_every_citation_and_codes_half_holds(demo, claude, sentence, opinion, verdict, reason):
    claude.judge = lambda statement: ("supported", "") if statement.startswith(TRUE) else opinion
    first, second = audited(demo, f"{TRUE} [@{KEY}]. {sentence} [@{KEY}].").receipts
    assert (first.verdict, first.judged_by) == ("VALID", claude.bodies[0]["model"])
    assert (second.verdict, len(claude.requests), len(claude.checks)) == (verdict, 1, 1)
    assert reason in second.reasons[-1] if reason else not second.reasons


def test_the_critic_is_told_which_part_is_the_sources(demo, claude):
    audited(demo, f"|Method|Score|\n|-|-|\n|Waymark [@{KEY}] on QuayBench [@varnhout2026quaybench]|58.3|")
    marked = "Waymark [this source] on QuayBench [another source] | 58.3 (a row under the columns Method | Score)"
    assert marked in claude.checks[0]


def test_an_agent_judges_and_the_quote_that_it_names_is_shown(demo):
    (waiting,) = audited(demo, f"{VAGUE} [@{KEY}].", writer="agent").tasks
    prompt = json.loads(demo.run("tasks", "show", waiting.id, "--json").stdout)["prompt"]
    name, quote = re.findall(r"^(Q\d+) (.*)", prompt, re.MULTILINE)[-1]
    verdict = {"number": 1, "reason": f"{name}: it says otherwise", "verdict": "unsupported", "correction": ""}
    demo.run("tasks", "answer", waiting.id, demo.file("reply.json", json.dumps({"verdicts": [verdict]})))
    (receipt,) = audited(demo, f"{VAGUE} [@{KEY}].", writer="agent").receipts
    assert (receipt.verdict, receipt.reasons) == ("INVALID", ["the critic: it says otherwise"])
    assert [item.text for item in receipt.evidence if item.decisive] == [quote]


def test_an_outage_leaves_what_code_is_sure_of(demo, claude):
    claude.faults += [claude.error(401)]
    report = audited(demo, f"{QUOTED} [@{KEY}]. {VAGUE} [@{KEY}].")
    assert [receipt.verdict for receipt in report.receipts] == ["VALID", "UNVERIFIABLE"]
    assert report.notes[0].startswith("No critic read the rest.")


def test_other_files_are_refused(demo):
    assert "pandoc" in demo.run("audit", demo.file("draft.docx", "x")).stderr


@pytest.mark.parametrize(
    ("paper", "sentence", "verdict"),
    [
        ("We collect 16, 464 real APIs from a hub.", "The set has 16,464 APIs", "UNVERIFIABLE"),
        ("We collect 16, 464 real APIs from a hub.", "The set has 16,465 APIs", "ADJUST"),
        ("We stop at step 5, 120 samples later.", "It stops 120 samples later", "UNVERIFIABLE"),
        ("Ash scores 90.9 on the set and Elm 88.5.", "Ash is 2.4 F1 points ahead", "UNVERIFIABLE"),
        ("It is false that pruning lowers memory use.", "Pruning lowers memory use", "UNVERIFIABLE"),
        ("Pruning shifts the loss by -1.5 units.", "Pruning shifts the loss by 1.5 units", "UNVERIFIABLE"),
        (
            "Pruning lowers memory use [12]. Why? It is cheap.",
            "“Pruning lowers memory use. Why? It is cheap.”",
            "VALID",
        ),
        ("Pruning lowers, on phones, memory use a lot.", "It “lowers … memory use a lot”", "UNVERIFIABLE"),
    ],
)
def test_numbers_and_quotations_as_papers_print_them(wiki, paper, sentence, verdict):
    wiki.workspace.ingest(wiki.file("alder.md", f"# Alder\n\n{paper}\n"))
    assert audited(wiki, f"{sentence} [@alder].").receipts[0].verdict == verdict


def audited_case(wiki, tmp_path, name):
    folder = shutil.copytree(CASES / name, tmp_path / name)
    if (folder / "refs.bib").exists():
        wiki.workspace.ingest(folder / "refs.bib")
    return wiki.workspace.audit(sorted(folder.glob("draft.*")))


def test_no_negation_is_lost_in_a_macro(wiki, tmp_path):
    first, *others = audited_case(wiki, tmp_path, "audit-drops-macro-text").receipts
    assert [receipt.verdict for receipt in (first, *others)] == ["VALID", *["UNVERIFIABLE"] * 4]
    assert all(re.search("gauge (does not reduce|never reduces) the", receipt.sentence) for receipt in others)


def test_what_is_no_citation_raises_no_alarm(wiki, tmp_path):
    assert audited_case(wiki, tmp_path, "audit-false-alarms").counts == {"VALID": 2}


def test_every_citation_gets_a_receipt(wiki, tmp_path):
    cited = [receipt.citation for receipt in audited_case(wiki, tmp_path, "audit-misses-citations").receipts]
    assert " ".join(cited) == "first footnoted aftercode plain multia multib angled quoted wrapped afterurl"
