import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from researchwiki.domain.document import Block, Document, Table
from researchwiki.text.passages import passages, sentence_ranges


def sentences(text):
    return [text[start:end] for start, end in sentence_ranges(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Velder et al. (2020) get 3.5% (see Fig. 2, Eq. 4 and Sec. 3.1).", "It holds, e.g. for Marlin vs. Tramway."],
        ["It holds for every k.", "The rest follows."],
        ["We release the code.3", "Others do not."],
        ["They call it “undo.”", "We agree."],
        ["1. Plan the call.", "2. Log its inverse."],
        ["Table 2. Results on OpsDesk."],
        ["Take x1, . . . , xn as given."],
        ["It is the state of the art.", "Note that it is slow."],
        ["我们提出新方法。", "它不需要训练。"],
    ],
)
def test_sentences_end_where_a_reader_ends_them(expected):
    assert sentences(" ".join(expected)) == expected


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.text(alphabet="aT1 .?”'(•。\n\u00a0é😀", max_size=40))
def test_splitting_loses_nothing(text):
    found = sentences(text)
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() for sentence in found)


def test_sentences_and_table_rows_are_numbered_in_reading_order():
    table = Table(header=("Method", "Score"), rows=(("Marlin", "71.4"),))
    blocks = [
        Block(kind="heading", text="Results"),
        Block(kind="paragraph", text="It works. It is fast."),
        Block(kind="table", text=table.text(), table=table),
    ]
    found = passages(Document.assemble(blocks, original=b"", parser="test/1"))
    assert [(item.number, item.text) for item in found] == [(1, "It works."), (2, "It is fast."), (3, "Marlin | 71.4")]
