import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from researchwiki.domain.draft import Measurement
from researchwiki.domain.record import Evidence
from researchwiki.verify.rules.vocabulary import Vocabulary
from researchwiki.verify.verifier import MAX_STATEMENT, Verifier

VERIFIER = Verifier(Vocabulary(("Ledgerline",), {"UL": "undo log", "TCR": "task completion rate"}))


def quote(text, **fields):
    return Evidence(block="b", start=0, end=len(text), quote=text, **fields)


def row(text):
    header = ("Method", "OpsDesk success", "MailRoom success", "Latency (ms)")
    return quote(text, header=header, caption="Table 2: Results on 412 tasks.")


MAIN = [quote("We complete 71.4% of the 412 OpsDesk tasks, against 58.9% for plain retry.")]
AB = [quote("A reaches 71% and B 37%.")]
BEATS = [quote("In our tests Marlin clearly outperforms Tramway on long tasks, but it needs more memory.")]
LISTED = [quote("Marlin scores 61.2 and 48.0 on OpsDesk and MailRoom, respectively.")]
RISE = [quote("Rollback raises success from 0.589 to 0.714 and lowers the cost per task.")]
LIMIT = [quote("The undo log may retain credentials, and sent mail is not restored.")]
SHAPE = [quote("The monitor has 8 layers and 16 heads, and trains for about 3 days.")]
TEACHER = [quote("The teacher then corrects the student after each failed step.")]
ROWS = [row("Ledgerline (ours) | 71.4 | 66.0 | 120"), row("Plain retry | 58.9 | 61.5 | 95")]
TWO = [quote("Marlin is a frozen planner."), quote("Tramway replays the inverses in 12 ms.")]
CHINESE = [quote("实验表明，甲模型的准确率为71.4%，乙模型的准确率为58.9%，该方法不需要额外训练。")]
JAPANESE = [quote("提案手法は精度を12.5%向上させたが、追加の学習は必要ない。")]
KOREAN = [quote("제안 모델은 정확도가 12.5% 증가했으며 추가 학습이 필요하지 않다.")]

FAITHFUL = [
    (MAIN, "OpsDesk, completed: 71.4% vs 58.9% for plain retry (+12.5 points; 412 tasks)"),
    (MAIN, "Ledgerline completes 71,4 % of OpsDesk tasks."),
    (MAIN, "The authors complete 0.714 of OpsDesk tasks."),
    (MAIN, "On OpsDesk, plain retry completes 58.9%."),
    (AB, "B reaches 37%"),
    (AB, "A reaches 71%"),
    (BEATS, "Marlin beats Tramway on long tasks."),
    (BEATS, "Tramway trails Marlin on long tasks."),
    (BEATS, "Tramway is outperformed by Marlin on long tasks."),
    (LISTED, "MailRoom: 48.0 for Marlin"),
    (RISE, "Success: 71.4% with rollback, up from 58.9%"),
    (RISE, "Rollback cuts the cost per task."),
    (LIMIT, "The authors warn that the UL might retain credentials."),
    (LIMIT, "Sent mail can't be restored."),
    (SHAPE, "The monitor has eight layers."),
    (SHAPE, "Training the monitor takes roughly 3 days."),
    (ROWS, "OpsDesk, success: 71.4% vs 58.9% for plain retry (+12.5 points; 412 tasks)"),
    (ROWS, "MailRoom: Ledgerline (66.0) beats plain retry (61.5)"),
    (ROWS, "Latency: 120 ms vs 95 ms for plain retry"),
    (TWO, "Marlin plans while frozen, and Tramway replays inverses in 12 ms."),
    (CHINESE, "乙模型的准确率为58.9%"),
    (CHINESE, "该方法不需要额外训练"),
    (JAPANESE, "提案手法は精度を12.5%向上させた"),
    (KOREAN, "제안 모델은 정확도가 12.5% 증가했다"),
]
FALSE = [
    (MAIN, "OpsDesk: 71.9% of tasks completed", "number"),
    (MAIN, "OpsDesk, completed: 71.4% vs 58.9% for plain retry (+13.5 points)", "number"),
    (MAIN, "OpsDesk, completed: 71.4% vs 58.9% for plain retry (-12.5 points)", "number"),
    (MAIN, "Ledgerline completes 12.5% of OpsDesk tasks.", "number"),
    (MAIN, "OpsDesk, completed: 71.4% vs 71.4% for plain retry", "number"),
    (SHAPE, "The monitor trains for about 3 hours.", "number"),
    (ROWS, "Latency: 120 hours vs 95 hours for plain retry", "number"),
    (CHINESE, "甲模型的准确率为81.4%", "number"),
    (AB, "A reaches 37%", "subject"),
    (AB, "B reaches 71%", "subject"),
    (MAIN, "OpsDesk, completed: 58.9% vs 71.4% for plain retry", "subject"),
    (MAIN, "On OpsDesk, plain retry completes 71.4%.", "subject"),
    (MAIN, "Ledgerline completes 58.9% of OpsDesk tasks.", "subject"),
    (BEATS, "Tramway beats Marlin on long tasks.", "subject"),
    (LISTED, "MailRoom: 61.2 for Marlin", "subject"),
    (RISE, "Rollback takes success from 0.714 to 0.589.", "subject"),
    (SHAPE, "The monitor has 16 layers.", "subject"),
    (TEACHER, "The student then corrects the teacher after each failed step.", "subject"),
    (ROWS, "OpsDesk, success: 66.0% vs 61.5% for plain retry", "subject"),
    (ROWS, "OpsDesk, success: 58.9% vs 71.4% for plain retry", "subject"),
    (ROWS[1:], "Ledgerline reaches 58.9% success on OpsDesk", "subject"),
    (CHINESE, "甲模型的准确率为58.9%", "subject"),
    (BEATS, "Marlin underperforms Tramway on long tasks.", "direction"),
    (BEATS, "Marlin needs less memory.", "direction"),
    (RISE, "Rollback raises the cost per task.", "direction"),
    (ROWS, "OpsDesk: Ledgerline trails plain retry, 71.4 vs 58.9", "direction"),
    (JAPANESE, "提案手法は精度を12.5%低下させた", "direction"),
    (KOREAN, "제안 모델은 정확도가 12.5% 감소했다", "direction"),
    (MAIN, "WebDesk: 71.4% of tasks completed", "name"),
    (BEATS, "Zephyr beats Tramway on long tasks.", "name"),
    (BEATS, "Ledgerline clearly outperforms Tramway on long tasks.", "name"),
    (BEATS, "Marlin beats TCR on long tasks.", "name"),
    (LIMIT, "Sent mail is restored.", "negation"),
    (LIMIT, "The undo log may not retain credentials.", "negation"),
    (BEATS, "Marlin doesn't beat Tramway on long tasks.", "negation"),
    (CHINESE, "该方法需要额外训练", "negation"),
    (JAPANESE, "追加の学習は必要だ", "negation"),
    (LIMIT, "The undo log retains credentials.", "hedge"),
    (BEATS, "Marlin may beat Tramway on long tasks.", "hedge"),
    (SHAPE, "The monitor trains for 3 days.", "hedge"),
    (MAIN, "Ledgerline completes up to 71.4% of OpsDesk tasks.", "hedge"),
    (BEATS, "Marlin deletes private customer files overnight.", "words"),
    (BEATS, " ", "words"),
    ([], "Marlin beats Tramway.", "evidence"),
    (BEATS, "Marlin " * MAX_STATEMENT, "evidence"),
]


@pytest.mark.parametrize(("evidence", "text"), FAITHFUL)
def test_faithful_statement_passes(evidence, text):
    assert VERIFIER.check(text, evidence).findings == ()


@pytest.mark.parametrize(("evidence", "text", "kind"), FALSE, ids=lambda value: str(value)[:60])
def test_false_statement_fails_for_the_right_reason(evidence, text, kind):
    assert kind in {finding.kind for finding in VERIFIER.check(text, evidence).findings}


@pytest.mark.parametrize(
    ("quoted", "text"),
    [
        (
            "Rollback moves the score (58.9 → 71.4) on all tasks.",
            "Rollback moves the score (71.4 → 58.9) on all tasks.",
        ),
        ("Here Marlin-7B plans each call of Tramway first.", "Here Tramway plans each call of Marlin-7B first."),
    ],
)
def test_two_things_that_change_places_in_a_copied_sentence_fail(quoted, text):
    assert not VERIFIER.check(text, [quote(quoted)]).passed


def test_a_cell_that_says_none_is_no_evidence_for_a_negation():
    rows = [quote(text, header=("Log", "Method", "Score")) for text in ("None | Marlin | 7.5", "Undo | Tramway | 9.5")]
    assert VERIFIER.check("Score: Tramway is higher than Marlin (9.5 vs 7.5)", rows).passed
    assert not VERIFIER.check("Score: Tramway is not higher than Marlin (9.5 vs 7.5)", rows).passed


def test_a_citation_number_is_no_evidence_for_a_count():
    assert not VERIFIER.check("Marlin has 12 layers", [quote("Marlin [12] has many layers.")]).passed


def test_evidence_is_relevant_when_it_is_on_the_same_subject():
    assert VERIFIER.check("OpsDesk: 99% of tasks completed", MAIN).relevant
    assert not VERIFIER.check("Penguins migrate in winter.", MAIN).relevant


@pytest.mark.parametrize(
    ("changes", "passes"),
    [
        ({}, True),
        ({"baseline": "plain retry", "baseline_value": "58.9"}, True),
        ({"baseline": "plain retry", "baseline_value": "61.5"}, False),
        ({"baseline": "Tramway"}, False),
        ({"value": "66.0"}, False),
        ({"value": "good"}, False),
        ({"method": "plain retry"}, False),
        ({"metric": "recall"}, False),
        ({"dataset": "WebDesk"}, False),
    ],
)
def test_result_must_match_its_row_and_column(changes, passes):
    result = Measurement(method="Ledgerline", dataset="OpsDesk", metric="success", value="71.4").replace(**changes)
    assert VERIFIER.check_result(result, ROWS).passed is passes


PIECES = "A Marlin not may 0 0.0 71% 1e99 0^-1 2x vs from to than beats by ( ) , . | + - ± and 不 ない ſix İ ٣ ² \n"
TEXTS = st.lists(st.sampled_from(PIECES.split(" ")) | st.text(max_size=3), max_size=14).map(" ".join)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(TEXTS, TEXTS)
def test_an_invented_number_fails_in_any_text(text, quoted):
    for evidence in ([quote(quoted)], [row(quoted), row(text)]):
        assert not VERIFIER.check(f"{text} ; 48213.7 units", evidence).passed
