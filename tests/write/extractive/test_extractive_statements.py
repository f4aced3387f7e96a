from datetime import UTC, datetime

import pytest

from researchwiki.verify.publish import publish
from researchwiki.write.extractive.writer import ExtractiveWriter
from tests.support.extractive import (
    ABSTRACT,
    CONTRIBUTION,
    MAIN_RESULT,
    paper_of,
    prose,
    under,
    write,
    write_with_abstract,
)

MEASURED = "On DockSet, our model reduces the waiting error from 14.2 to 9.7 minutes compared with a linear fit."
BUILT = "Tidewatch consists of a graph attention encoder and a recurrent decoder, trained with a pinball loss."
LIMIT = "Our study is limited to container ports, and the forecasts may not hold for river traffic."
QUESTION = "Future work should test whether tide tables and pilot rosters sharpen forecasts in shallow harbours."


def whole_paper():
    return paper_of(
        prose(ABSTRACT, "Abstract"),
        prose(BUILT, "3 Method"),
        prose(MEASURED, "4 Results"),
        prose(LIMIT, "5 Limitations"),
        prose(QUESTION, "6 Conclusion"),
    )


def test_each_heading_gets_the_sentence_that_belongs_under_it():
    draft = ExtractiveWriter().write(whole_paper())
    assert [(s.heading, s.label, s.text) for s in draft.statements] == [
        ("tldr", "", CONTRIBUTION),
        ("tldr", "", MAIN_RESULT),
        ("impact", "", MEASURED),
        ("architecture", "", BUILT),
        ("risk", "Limit", LIMIT),
    ]
    assert [question.text for question in draft.questions] == [QUESTION]
    assert draft.statements[-1].qualifiers == ("may",)
    assert (draft.authorship.writer, draft.authorship.model) == ("extractive", "rules/1")


def test_the_verifier_publishes_every_statement_with_itself_as_its_quote():
    paper = whole_paper()
    record = publish(ExtractiveWriter().write(paper), paper, datetime(2026, 1, 1, tzinfo=UTC))
    assert record.held_back == ()
    assert len(record.claims) == 5
    assert all(claim.text == claim.evidence[0].quote for claim in record.claims)


@pytest.mark.parametrize(
    "sentence",
    [
        "We use a dropout of 0.1, which improves accuracy on DockSet more than other rates.",
        "Our model outperforms the baseline on DockSet, as Table 4.2 and Section 5.1 show.",
        "Our model outperforms GPT-3.5 and Llama 3.1 on the DockSet benchmark of 2024.",
        "Our 1.3B model achieves better accuracy on DockSet than the 6.7B baseline.",
        "Okonde et al. (2021) achieved 64.0% accuracy on DockSet with a larger fleet.",
        "This improves our accuracy on DockSet by 12.5% compared with the baseline.",
        "outperforms our baseline on DockSet by 12.5% in accuracy over all ports.",
        "Our model outperforms the baseline on DockSet by 12.5% in accuracy when the",
        "Our model achieves 12.5% accuracy on DockSet for ∑ x_i ∈ {0, 1} and ∇ f = y.",
    ],
)
def test_impact_takes_only_whole_sentences_with_a_result_of_this_paper(sentence):
    assert under(write_with_abstract(prose(sentence, "4 Results")), "impact") == []


@pytest.mark.parametrize(
    "block",
    [
        prose(MEASURED, "2 Related Work"),
        prose(MEASURED, "Appendix C", "Prompts"),
        prose(MEASURED, "Acknowledgments"),
        prose(MEASURED, "4 Results", kind="listing"),
        prose(MEASURED, "4 Results", kind="reference"),
    ],
)
def test_text_outside_the_papers_own_account_is_not_used(block):
    assert under(write_with_abstract(block), "impact") == []


def test_a_result_that_is_told_again_in_other_words_appears_once():
    again = "In summary, our forecaster achieves an accuracy of 81.5% on QuayBench, which is better than before."
    assert under(write_with_abstract(prose(again, "6 Conclusion")), "impact") == []


@pytest.mark.parametrize(
    ("sentence", "section"),
    [
        ("Timetable forecasters fail in storms and cannot handle late arrivals.", "1 Introduction"),
        ("Our design overcomes the limitations of timetable forecasters in stormy weather.", "6 Conclusion"),
        ("Our study of harbour queue forecasting has several important limitations.", "5 Limitations"),
        ("The problem is that we cannot divide the queue by a number which is not prime.", "3 Method"),
    ],
)
def test_motivation_and_announcements_are_not_risks(sentence, section):
    assert under(write_with_abstract(prose(sentence, section)), "risk") == []


@pytest.mark.parametrize(
    ("sentence", "label"),
    [
        ("Our forecaster still fails when many vessels switch off their transponders.", "Failure mode"),
        ("A malicious captain could spoof positions and so move up our predicted queue.", "Security"),
        ("Our code and trained weights are available at https://example.org/tidewatch.", "Reproducibility"),
    ],
)
def test_a_risk_is_labelled(sentence, label):
    statement = write_with_abstract(prose(sentence, "5 Discussion")).statements[-1]
    assert (statement.heading, statement.label, statement.text) == ("risk", label, sentence)


def test_the_second_tldr_sentence_may_refer_to_the_first():
    result = "It outperforms the timetable baseline by 12.5% on three busy European ports."
    assert under(write(prose(f"{CONTRIBUTION} {result}", "Abstract")), "tldr") == [CONTRIBUTION, result]


def test_text_with_no_headings_gets_the_same_tldr():
    small_print = prose("Copyright 2026 by the authors, and all rights reserved by the publisher.")
    assert under(write(small_print, prose(ABSTRACT)), "tldr") == [CONTRIBUTION, MAIN_RESULT]


@pytest.mark.parametrize(
    "sentences",
    [
        (
            "港口的船舶排队时间一直很难准确预测。",
            "本文提出一种基于图注意力的排队预测方法。",
            "实验结果表明该模型明显优于现有的时刻表基线。",
        ),
        (
            "港での船の待ち時間を予測することは難しい。",
            "本研究ではグラフ注意に基づく新しい手法を提案する。",
            "実験の結果、誤差が大きく減ることを確認した。",
        ),
        (
            "항만의 선박 대기 시간은 예측하기가 매우 어렵다. ",
            "본 연구는 그래프 주의 기반의 새로운 방법을 제안한다. ",
            "실험 결과 오차가 크게 줄어드는 것을 확인하였다.",
        ),
    ],
)
def test_chinese_japanese_and_korean_get_contribution_and_result(sentences):
    assert under(write(prose("".join(sentences)), title=""), "tldr") == [s.strip() for s in sentences[1:]]


def test_a_note_with_no_whole_sentence_still_gets_a_tldr():
    draft = write(prose("todo"), prose("harbour queues and graph attention"), prose("ask about tide tables"))
    assert under(draft, "tldr") == ["harbour queues and graph attention", "ask about tide tables"]


def test_a_source_with_no_text_gets_an_empty_draft():
    draft = write()
    assert (draft.statements, draft.terms, draft.results) == ((), (), ())


def test_speech_with_no_punctuation_gets_a_short_tldr_that_is_published():
    paper = paper_of(prose("so today we talk about ships and queues " * 100))
    summary = publish(ExtractiveWriter().write(paper), paper, datetime(2026, 1, 1, tzinfo=UTC)).summary
    assert summary.startswith("so today we talk about ships")
    assert len(summary) <= 301
