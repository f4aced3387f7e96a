"""What a note has withdrawn, and notes that were saved or clipped badly."""

import pytest

from researchwiki.parse.markdown import read_markdown


def said(note):
    return " ".join(block.text for block in read_markdown(note.encode()).blocks)


@pytest.mark.parametrize(
    "withdrawn",
    [
        "~~It is 83%.~~",
        "~~It is\n**83%**.~~",
        "%%\n\nIt is 83%.\n\n```\ncode\n```\n\n%%",
        "%% It is 83%. %%",
        "<!--\n\n# It is 83%.\n\n-->",
        "<del>It is 83%.</del>",
        "<S>It is\n\n83%.</S>",
        '<div style="display: none"><div>It is</div> 83%.</div>',
        "<p hidden>It is 83%.</p>",
        '<span style="text-decoration: line-through">It is 83%.</span>',
        "{--It is 83%.--}{>>Is it?<<}",
        "- [-] It is 83%.",
        "> ~~It is 83%.~~",
    ],
)
def test_withdrawn_text_is_not_read(withdrawn):
    assert said(f"One.\n\n{withdrawn}\n\nTwo.") == "One. Two."


@pytest.mark.parametrize(
    ("note", "text"),
    [
        ("It is ~~83%~~ 12%, or {~~9~>8~~}%.", "It is 12%, or 8%."),
        ("One.\n\n%%\nNever closed.", "One."),
        ("Write `%%` or `<!--` here, and `%%` or `-->` there.", "Write %% or <!-- here, and %% or --> there."),
        ("```\n%%time\n```\nOne.\n~~~\n%%time\n~~~", "%%time One. %%time"),
        ("From ~5 to ~9, and ~~ 4.\n\nOr ~~ 5.", "From ~5 to ~9, and ~~ 4. Or ~~ 5."),
        ("It is 5%% more.", "It is 5%% more."),
        ('<span title="a hidden cost">One.</span>', "One."),
    ],
)
def test_only_what_is_withdrawn_is_left_out(note, text):
    assert said(note) == text


@pytest.mark.parametrize(
    "broken",
    ['title: "The "quiet" tide"', 'title: The "quiet" tide\ndescription: A: b\n  c', 'x: [\ntitle: The "quiet"\n tide'],
)
@pytest.mark.parametrize("indent", ["  ", "", "\t"])
def test_one_broken_property_costs_no_other(broken, indent):
    note = f'---\n{broken}\nauthor:\n{indent}- "[[Ilse Marn]]"\n{indent}- "[[Bo Ito]]"\ntags: [a, b]\n---\nOne.'
    work = read_markdown(note.encode()).metadata
    assert (work.title, work.authors, work.tags) == ('The "quiet" tide', ("Ilse Marn", "Bo Ito"), ("a", "b"))


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "The water was 4 °C ± 2 when Åström came."),
        ("cp1250", "Mierzyliśmy poziom wody każdego ranka przy wschodnim nabrzeżu."),
        ("cp1251", "Уровень воды измеряли каждое утро."),
        ("gbk", "我们每天早晨测量水位。"),
        ("big5", "我們每天早晨測量水位。"),
        ("cp932", "毎朝、水位を測定しました。"),
        ("cp949", "우리는 매일 아침 수위를 측정했습니다."),
    ],
)
def test_a_note_in_an_older_encoding_is_read_right(encoding, text):
    assert read_markdown(text.encode(encoding)).blocks[0].text == text
