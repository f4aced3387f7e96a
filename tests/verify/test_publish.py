from datetime import UTC, datetime

import pytest

from researchwiki.domain.document import Block, Document, Table
from researchwiki.domain.draft import (
    Authorship,
    Draft,
    DraftQuestion,
    DraftResult,
    DraftStatement,
    DraftTerm,
    Paper,
    Statistics,
)
from researchwiki.text.passages import passages
from researchwiki.verify.candidates import Examiner
from researchwiki.verify.publish import publish

SENTENCES = (
    "We propose Ledgerline, which keeps an undo log (UL) of tool calls.",
    "It completes 71.4% of OpsDesk tasks (n = 412, p < 0.01).",
    "The log may retain credentials in some deployments.",
)
TABLE = Table(header=("Method", "OpsDesk success"), rows=(("Ledgerline", "71.4"), ("Plain retry", "58.9")))
DOCUMENT = Document.assemble(
    [Block(kind="paragraph", text=" ".join(SENTENCES), page=2), Block(kind="table", text=TABLE.text(), table=TABLE)],
    original=b"",
    parser="test/1",
)
PAPER = Paper("p", "Undoing Tool Calls", DOCUMENT, passages(DOCUMENT))


def record_of(*statements, **parts):
    draft = Draft(authorship=Authorship(writer="test"), statements=statements, **parts)
    return publish(draft, PAPER, datetime(2026, 1, 1, tzinfo=UTC))


def said(text, *cites, heading="tldr", **fields):
    return DraftStatement(heading=heading, text=text, cites=cites, **fields)


def test_code_copies_the_quote_and_the_text_is_one_line():
    record = record_of(said("Ledgerline completes\n71.4% of\x00OpsDesk tasks.", 2))
    [claim] = record.claims
    assert claim.text == "Ledgerline completes 71.4% of OpsDesk tasks."
    assert [(item.quote, item.page) for item in claim.evidence] == [(SENTENCES[1], 2)]
    assert (record.provenance.text_sha256, record.provenance.critic) == (DOCUMENT.text_sha256, None)


@pytest.mark.parametrize("cites", [(), (0,), (-1,), (2, 99), tuple(range(1, 500))])
def test_statement_with_unusable_citations_is_held_back(cites):
    record = record_of(said(SENTENCES[1], *cites))
    assert record.claims == ()
    assert "cites" in record.held_back[0].reasons[0]


def test_the_quote_stands_in_once_for_failed_statements():
    record = record_of(
        said("Completes 91.4% of OpsDesk tasks", 2, label="Result"),
        said("Completes 81.4% of OpsDesk tasks", 2, heading="impact"),
    )
    assert [(claim.text, claim.label, claim.stands_in) for claim in record.claims] == [(SENTENCES[1], "", True)]
    assert [held.reasons[0] for held in record.held_back] == [f"{n}% is not in the evidence" for n in (91.4, 81.4)]


@pytest.mark.parametrize(
    "statement",
    [
        said("Penguins migrate in winter.", 2),
        said("OpsDesk success: 99.9 for Ledgerline", 4, heading="impact"),
        said(SENTENCES[2], 3, heading="impact"),
    ],
    ids=["unrelated quote", "table row", "impact with no number"],
)
def test_nothing_stands_in_where_the_quote_would_not_serve(statement):
    record = record_of(statement)
    assert (record.claims, len(record.held_back)) == ((), 1)


def test_claim_id_outlasts_rewording_and_is_unique():
    first, second = said("The log may retain credentials.", 3), said("Credentials may be retained by the log.", 3)
    assert record_of(first).claims[0].id == record_of(second).claims[0].id
    ids = [claim.id for claim in record_of(first, second, first, first.replace(heading="risk")).claims]
    assert len(ids) == len(set(ids)) == 3


@pytest.mark.parametrize(
    ("label", "kept"),
    [("Planner", "Planner"), ("Credentials", "Credentials"), ("GPT-4", ""), ("99% safe", ""), ("No risk", "")],
)
def test_a_label_stands_or_falls_with_its_statement(label, kept):
    record = record_of(said("It may retain credentials.", 3, label=label))
    assert [claim.label for claim in record.claims if not claim.stands_in] == ([kept] if kept else [])
    assert [held.statement.label for held in record.held_back] == ([] if kept else [label])


def test_qualifiers_and_statistics_that_the_quote_lacks_are_dropped():
    statistics = Statistics(n="412", p="p > 0.01", effect_size="0.8")
    first, second = record_of(
        said(SENTENCES[1], 2, statistics=statistics),
        said(SENTENCES[2], 3, qualifiers=("may", "in some deployments", "rarely")),
    ).claims
    assert first.statistics == Statistics(n="412", p="p < 0.01")
    assert second.qualifiers == ("may", "in some deployments")


def test_result_from_the_wrong_row_is_held_back():
    right = DraftResult(method="Ledgerline", dataset="OpsDesk", metric="success", value="71.4", cites=(4, 5))
    record = record_of(results=(right, right.replace(value="58.9")))
    assert [result.value for result in record.results] == ["71.4"]
    assert [held.part for held in record.held_back] == ["result"]


@pytest.mark.parametrize(("size", "cites"), [("6.7B", [(2, 1)]), ("7B", [])])
def test_code_cites_the_line_that_gives_a_models_size(size, cites):
    blocks = [Block(kind="paragraph", text="Ledgerline has 6.7B parameters in all."), DOCUMENT.blocks[1]]
    document = Document.assemble(blocks, original=b"", parser="test/1")
    row = DraftResult(method=f"Ledgerline {size}", dataset="OpsDesk", metric="success", value="71.4", cites=(2,))
    examined = Examiner(Paper("p", "Undo", document, passages(document))).examine(row)
    assert ([] if examined.faults else [examined.drafted.cites]) == cites


def test_terms_and_aliases_must_occur_in_the_paper():
    log = DraftTerm(name="Undo logs", aliases=("UL", "journal"), defined=True, cites=(2,))
    record = record_of(terms=(log, DraftTerm(name="Ledger", cites=(1,))))
    [term] = record.terms
    assert (term.aliases, term.defined, term.evidence[0].quote) == (("UL",), False, SENTENCES[0])
    assert [held.text for held in record.held_back] == ["Ledger"]


def test_a_term_keeps_its_role_under_the_first_name_that_the_paper_uses():
    [term] = record_of(terms=(DraftTerm(name="Operations Desk", aliases=("OpsDesk",), role="uses", cites=(2,)),)).terms
    assert (term.name, term.aliases, term.role) == ("OpsDesk", (), "uses")


def test_questions_are_checked_too():
    texts = ("In which deployments does the log retain credentials?", "Does the log of GPT-9 retain credentials?")
    record = record_of(questions=tuple(DraftQuestion(text=text, cites=(3,)) for text in texts))
    assert [question.text for question in record.questions] == [texts[0]]
    assert [held.text for held in record.held_back] == [texts[1]]
