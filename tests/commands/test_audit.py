import json
import shutil
from urllib.parse import unquote

import pytest

from tests.support.models import AnthropicServer
from tests.support.wiki import WIKILINK

TRUE = "Waymark reaches a success rate of 58.3% on QuayBench"
VAGUE = "Waymark cannot get back particulars that the note writer omitted"
KEY = "oyelark2026waymark"


def audited(wiki, text, name="draft.md", **options):
    return wiki.workspace.audit(wiki.file(name, text), **options)


@pytest.mark.parametrize(
    ("sentence", "verdict"),
    [
        (TRUE, "VALID"),
        ("On QuayBench, Waymark has a success rate of about 58%", "VALID"),
        (TRUE.replace("58.3", "68.3"), "ADJUST"),
        (TRUE.replace("58.3", "46.8"), "ADJUST"),
        ("A malicious tool reply plants a false note that stays in memory for the rest of the task", "ADJUST"),
        ("Waymark uses 38% more prompt tokens than PlanFirst on QuayBench", "INVALID"),
        ("Waymark can recover a detail that the note writer left out", "INVALID"),
        ("Waymark was deployed in three hospitals", "UNVERIFIABLE"),
    ],
)
def test_verdicts_and_exit_codes(demo, sentence, verdict):
    draft = demo.file("draft.md", f"{sentence} [@{KEY}].")
    result = demo.run("audit", draft, "--json")
    assert json.loads(result.stdout)["counts"] == {verdict: 1}
    assert result.exit_code == (verdict in ("ADJUST", "INVALID"))
    assert demo.run("audit", draft, "--strict").exit_code == (verdict != "VALID")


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
    report = audited(demo, "\n\n".join(f"{TRUE} {way}." for way in ways))
    assert [(receipt.source, receipt.verdict) for receipt in report.receipts] == [(entry["id"], "VALID")] * len(ways)


def test_a_link_to_what_is_no_paper_is_no_citation(demo):
    text = "See [[Success rate]], [code](https://example.org/x), [[Gone]], [@gone] and [x](https://arxiv.org/abs/2210.03629)."
    report = audited(demo, text)
    assert (report.counts, report.passed) == ({"UNKNOWN": 3}, False)
    assert report.notes == ["Not checked: 1 web link to neither a source nor a paper."]


def test_the_drafts_own_bib_says_what_a_key_means(demo):
    entries = {"mine": ("{Waymark}: Episodic memory for tool-using agents", "Oyelark, R."), KEY: ("Other", "Cy Prior")}
    demo.file("refs.bib", "\n".join(f"@misc{{{k}, title={{{t}}}, author={{{a}}}}}" for k, (t, a) in entries.items()))
    latex = TRUE.replace("%", r"\%")
    report = audited(demo, f"{latex}~\\cite{{mine,{KEY}}}.\n\\bibliography{{refs}}", "draft.tex")
    assert [receipt.verdict for receipt in report.receipts] == ["VALID", "UNKNOWN"]


def test_a_source_that_is_cited_for_its_name_is_not_at_fault(demo):
    text = f"Waymark [@{KEY}] reaches a success rate of 58.3% on QuayBench [@varnhout2026quaybench]."
    assert [receipt.verdict for receipt in audited(demo, text).receipts] == ["VALID", "UNVERIFIABLE"]


def test_sources_that_are_retracted_or_not_here(demo):
    (file,) = demo.root.glob("records/sources/*/chaffcut*")
    file.write_text(file.read_text().replace('"written"', '"retracted"'))
    shutil.rmtree(demo.root / "records/documents")
    report = audited(demo, f"{TRUE} [@{KEY}; @drovik2026chaffcut].")
    assert [receipt.verdict for receipt in report.receipts] == ["INACCESSIBLE", "RETRACTED"]


@pytest.mark.parametrize("pandoc", [False, True])
def test_a_composed_survey_passes(demo, tmp_path, pandoc):
    demo.workspace.compose("agents", pandoc=pandoc, output=tmp_path / "survey.md")
    report = demo.workspace.audit(tmp_path / "survey.md")
    assert report.passed, [r for r in report.receipts if r.verdict != "VALID"]
    assert report.counts["VALID"] > 15


@pytest.mark.parametrize(
    ("sentence", "finding", "points", "verdict"),
    [
        (VAGUE, "supported", True, "VALID"),
        (VAGUE, "contradicted", True, "INVALID"),
        (VAGUE, "supported", False, "UNVERIFIABLE"),
        (f"{VAGUE} in 17% of runs", "supported", True, "ADJUST"),
    ],
)
def test_a_model_judges_what_rules_cannot_and_must_point(demo, monkeypatch, sentence, finding, points, verdict):
    def judge(_reply, passages):
        return {"finding": finding, "cites": [n for n, text in passages.items() if "cannot recover" in text] * points}

    with AnthropicServer(alter=judge) as claude:
        claude.use(monkeypatch)
        first, second = audited(demo, f"{TRUE} [@{KEY}]. {sentence} [@{KEY}].").receipts
    assert (first.judged_by, second.verdict, len(claude.requests)) == ("rules", verdict, 1)


def test_other_files_are_refused(demo):
    assert "pandoc" in demo.run("audit", demo.file("draft.docx", "x")).stderr


@pytest.mark.parametrize(
    ("paper", "sentence", "is_valid"),
    [
        ("Pruning lowered latency and raised memory use on phones.", "Pruning lowers memory use on phones", False),
        (
            "Loss was lower with pruning and higher with dropout than before.",
            "Loss is lower with dropout than pruning",
            False,
        ),
        ("Beam search improves recall in long documents.", "Beam search (BS) improves recall in long documents", True),
    ],
)
def test_the_words_of_a_passage_are_not_enough(wiki, paper, sentence, is_valid):
    wiki.workspace.ingest(wiki.file("alder.md", f"# Alder\n\n{paper}\n"))
    assert (audited(wiki, f"{sentence} [@alder].").receipts[0].verdict == "VALID") == is_valid
