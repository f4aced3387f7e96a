import pytest

from researchwiki.domain.record import Evidence
from researchwiki.verify.codes_half import objections
from researchwiki.verify.name_check import Wording

PAPER = Wording(
    [
        "See github.com/ada/ledger-line, on Game of 24.",
        "We propose Ledgerline, built on Marlin-32B and Llama 2, for OpsDesk and Natural Questions.",
        "S ELF -RAG and BERTLARGE may drop tool calls, as a deep tree search does. We use A100-80GB cards.",
    ]
)
SCORES = "Ours completes 71.4% of the tasks and plain retry 58.9%, in 3 hours with five seeds [12]."


def quote(text, **fields):
    return Evidence(block="b", start=0, end=len(text), quote=text, **fields)


def row(text):
    return quote(text, header=("Method", "Params (M)", "Accuracy"), caption="Table 4: Results on 412 tasks.")


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("Ledgerline completes 0.714 of OpsDesk.", SCORES),
        ("Ledgerline 71,4 %, plain retry 58.9% (+12.5 points).", SCORES),
        ("It beats plain retry by 12.5 points.", SCORES),
        ("71.4% against 58.9%, which is 1.2× as many and 21% more.", SCORES),
        ("Plain retry destroys 71.4% of all servers.", SCORES),  # false, and the critic's to refuse
        ("With Marlin-32B or Llama 2 it takes three hours and 5 seeds.", SCORES),
        ("Removing the log changes nothing for Self-RAG or BERT-Large. Accuracy stays.", SCORES),
        ("Pretraining a Marlin-32B-based planner helps on Game of 24: see https://github.com/ada/ledger-line.", SCORES),
        ("It is tried on three datasets.", "We use OpsDesk, FernQA and Quay."),
        ("LLMs forget.", "Large language models forget."),
        (r"The rate $\beta_1$ is $10^{-3}$, at a cost of $O(n^2)$.", "We set β1 = 10−3, at a cost of O(n2)."),
        ("Top-20 accuracy is high with 8 shots.", "Its top 20 accuracy (8shot) is high."),
        ("它在 OpsDesk 上完成了 71.4% 的任务。", SCORES),
    ],
)
def test_code_leaves_meaning_and_wording_alone(text, quoted):
    assert objections(text, [quote(quoted)], PAPER) == ()


@pytest.mark.parametrize(
    ("text", "invented"),
    [
        ("It completes 72.4% of the tasks.", "72.4%"),
        ("It completes about 71% of the tasks.", "71%"),
        ("71.4% against 58.9% (+13.5 points).", "+13.5 points"),
        ("It has 71.4 million users.", "71.4 million"),
        ("Facebook built it.", "Facebook"),
        ("See github.com/ada/ledger.", "github.com/ada/ledger"),
        ("It takes 3 days.", "3 days"),
        ("It uses 12 cards.", "12"),
        ("It uses seven seeds.", "seven"),
        ("It uses two seeds.", "two"),
        ("It is built on Marlin-70B.", "70B"),
        ("It is built on Llama 3.5.", "3.5"),
        ("It runs on A100-80MB cards.", "A100-80MB"),
        ("Zephyr completes 71.4%.", "Zephyr"),
        ("Claude completes 71.4%.", "Claude"),
        ("It beats Falcon.", "Falcon"),
        ("It beats GPT-5-based agents.", "GPT-5"),
        ("It beats Ledgerline-Pro.", "Ledgerline-Pro"),
        ("It is tried on DROP.", "DROP"),
        ("It is tried on Deep Tool Search.", "Deep Tool Search"),
        (r"It uses $\text{ZetaNet}$.", "ZetaNet"),
        ("See https://example.org/code.", "https://example.org/code"),
    ],
)
def test_an_invented_number_or_name_is_refused_and_named(text, invented):
    (reason,) = objections(text, [quote(SCORES)], PAPER)
    assert invented in reason


def test_a_row_counts_with_its_header_and_caption():
    rows = [row("Ledgerline | 110 | 0.912"), row("Retry | 95 | 0.874")]
    assert objections("With 110M parameters it gets 91.2% of 412 tasks right, +3.8 points.", rows, PAPER) == ()
    assert objections("It gets 4 tasks right.", rows, PAPER) == ("4 is not in the evidence",)


def test_a_label_is_checked_like_its_text():
    for label in ("Failure Mode", "Caveat", "Runtime", "Bias", "Theorem", "Cohort"):
        assert objections("It is slow.", [quote(SCORES)], PAPER, label=label) == ()
    assert objections("It is slow.", [quote(SCORES)], PAPER, label="Zephyr") != ()
    assert len(objections("It is slow.", [quote(SCORES)], PAPER, label="MoonBench, 99 tasks")) == 2
