"""arXiv's HTML, read by LaTeXML's classes and found in the PDF."""

import pymupdf
import pytest

from researchwiki.domain.draft import Paper
from researchwiki.domain.record import Evidence
from researchwiki.errors import UnreadableFile
from researchwiki.parse.latexml.printed import Print
from researchwiki.parse.latexml.reader import article_of, block_of, read_with_html
from researchwiki.parse.latexml.structure import read_parts
from researchwiki.parse.pdf.reader import read_pdf
from researchwiki.text.passages import passages
from researchwiki.verify.reanchor import Anchors
from tests.support import latexml
from tests.support.latexml import article, equation, math, paragraph, section, tabular

PDF = latexml.pdf()
UNKNOWN = r'<span class="ltx_ERROR undefined">\ours</span>'


@pytest.fixture(scope="module")
def parsed():
    return read_pdf(PDF, max_pages=9)


def blocks(*parts):
    return [block_of(part, Print([])) for part in read_parts(article_of(article(*parts).encode()))]


def texts(*parts):
    return [(block.kind, block.text) for block in blocks(*parts)]


def printed_in(page, box):
    with pymupdf.open(stream=PDF) as pdf:
        words = pdf[page - 1].get_text("words")
    return " ".join(
        w[4] for w in words if box[0] <= (w[0] + w[2]) / 2 <= box[2] and box[1] <= (w[1] + w[3]) / 2 <= box[3]
    )


def test_formulas_keep_their_tex_and_numbers_are_plain():
    text = "With {}{}, Llama{} is {} faster.".format(*map(math, ["x_{%\ni}", "+1", "{}_{2}", r"3.5\times"]))
    assert texts(paragraph(text)) == [("paragraph", "With $x_{i}$+1, Llama_2 is 3.5× faster.")]


def test_a_formula_with_the_authors_macro_is_taken_from_its_mathml():
    formula = math(r"\dv{f}{x}", "<mfrac><mrow><mi>d</mi><mo>\u2062</mo><mi>f</mi></mrow><mi>x</mi></mfrac>")
    assert texts(paragraph(formula)) == [("paragraph", r"$\frac{df}{x}$")]


def test_an_aligned_group_is_one_equation_with_its_numbers():
    group = equation((r"\displaystyle a", "=b", "(2)"), ("", "=c", "(3)"))
    assert texts(group) == [("equation", r"$$\begin{align*} a &=b \tag{2} \\ &=c \tag{3} \end{align*}$$")]


def test_a_footnote_leaves_its_sentence_whole():
    note = (
        '<span class="ltx_note ltx_role_footnote"><sup class="ltx_note_mark">1</sup><span class="ltx_note_content">'
        '<sup class="ltx_note_mark">1</sup><span class="ltx_tag ltx_tag_note">1</span>At dawn.</span></span>'
    )
    assert texts(paragraph(f"We read 12{note} staffs.<button>Report issue</button>")) == [
        ("paragraph", "We read 12 staffs."),
        ("footnote", "At dawn."),
    ]


def test_a_theorem_is_no_section_and_a_float_left_open_holds_no_sections():
    theorem = f'<div class="ltx_theorem"><h6 class="ltx_title ltx_title_theorem">Lemma 1.</h6>{paragraph("So.")}</div>'
    unclosed = f'<figure class="ltx_figure">{section("2 Next", paragraph("On."))}</figure>'
    found = [(b.kind, b.section, b.text) for b in blocks(section("1 First", theorem, unclosed)) if b.kind != "heading"]
    assert found == [("paragraph", ("1 First",), "Lemma 1. So."), ("paragraph", ("2 Next",), "On.")]


def test_a_table_has_its_stacked_headers_whether_of_cells_or_of_spans():
    rows = [
        ('<td class="ltx_td" rowspan="2">Gauge</td>', '<td class="ltx_td" colspan="2">Error</td>'),
        (tabular(["in"], ["calm"]), "storm"),
        ("Raft", math(r"6.5\pm 0.1"), math("10^{-3}")),
    ]
    spans = tabular(*rows).replace('" rowspan="2', " ltx_rowspan_2").replace('" colspan="2', " ltx_colspan_2")
    for tag in ("table", "tr", "td"):
        spans = spans.replace(f"<{tag} ", "<span ").replace(f"</{tag}>", "</span>")
    for markup in (tabular(*rows), paragraph(spans)):
        assert texts(markup) == [("table", "Gauge | Error in calm | Error storm\nRaft | 6.5±0.1 | 10^-3")]


def test_each_block_has_its_page_and_each_sentence_its_words(parsed):
    document = read_with_html(latexml.html(), PDF, parsed)
    assert (document.original_sha256, document.page_count) == (parsed.original_sha256, 2)
    by_text = {block.text: block for block in document.blocks}
    turns = by_text[latexml.TURNS]
    for start, end in ((2, 25), (60, 120)):  # the second runs over the page
        start, end = latexml.TURNS.index(" ", start) + 1, latexml.TURNS.index(" ", end)
        assert " ".join(printed_in(*piece) for piece in turns.pieces(start, end)) == latexml.TURNS[start:end]
    assert [piece.page for piece in turns.pieces(60, 120)] == [1, 2]
    assert printed_in(*by_text[rf"$${latexml.EQUATION} \tag{{1}}$$"].place) == "ht = (at + bt) / 2 (1)"
    assert [block.text for block in document.blocks if not block.box] == []
    assert len(document.blocks) == 16


def test_each_cell_is_found_though_its_number_recurs(parsed):
    (block,) = (block for block in read_with_html(latexml.html(), PDF, parsed).blocks if block.table)
    table = block.table
    assert (table.rows, table.caption, block.page) == (latexml.ROWS, latexml.CAPTION, 2)
    assert [printed_in(*table.cell(row, column)[:2]) for row in range(3) for column in range(3)] == [
        cell for row in latexml.ROWS for cell in row
    ]
    assert table.cell(0, 1).box != table.cell(1, 2).box
    assert (table.cell(2, 1).bold, table.cell(2, 2).bold) == (True, False)
    start = block.text.index("Well")
    assert printed_in(*block.locate(start, start + len("Well | 9.1 | 14.2"))) == "Well 9.1 14.2"


@pytest.mark.parametrize("error", [UNKNOWN, f"{UNKNOWN}spilled", r'<span class="ltx_ERROR">\rule</span>Tidemark'])
def test_what_the_converter_could_not_read_is_taken_from_the_pdf(parsed, error):
    assert (
        read_with_html(latexml.html(name=error), PDF, parsed).blocks
        == read_with_html(latexml.html(), PDF, parsed).blocks
    )


def test_what_the_page_lacks_is_taken_from_the_pdf(parsed):
    second = latexml.OPENING.partition(". ")[2]
    document = read_with_html(latexml.html(closing="").replace(second.encode(), b""), PDF, parsed)
    found = {block.text: (block.section, block.page) for block in document.blocks}
    assert (found[second], found[latexml.CLOSING]) == ((("1 Introduction",), 1), (("3 Results",), 2))


@pytest.mark.parametrize(
    "page",
    [
        latexml.html().partition(b"<section")[0] + b"</article></body></html>",
        latexml.html().replace(b"</body>", b"<div>Conversion to HTML had a Fatal error</div></body>"),
        latexml.html().replace(b"ltx_document", b"abs"),
        article(paragraph("Another paper, on the growing of pears, which shares no sentence with ours.")).encode(),
        latexml.html(closing="Words that the PDF never prints. " * 40),
        b"",
    ],
    ids=["cut short", "fatal", "no paper", "another paper", "padded", "empty"],
)
def test_an_unsound_page_is_refused(parsed, page):
    with pytest.raises(UnreadableFile):
        read_with_html(page, PDF, parsed)


def test_a_quote_that_reads_otherwise_is_found_by_its_place_only_in_the_same_file(parsed):
    cited = latexml.CLOSING.replace("raft,", "raft (Marn and Okoro, 2019; Quill and van Tern, 2021; Example, 2024),")
    document = read_with_html(latexml.html(closing=cited), PDF, parsed)
    paper = Paper("id", "Tidemark", document, passages(document))
    evidence = [Evidence.of(passage) for passage in passages(parsed) if passage.text == latexml.CLOSING]
    anchors = Anchors(paper, same_file=True)
    assert ([passage.text for passage in anchors.find(evidence)], anchors.are_intact(evidence)) == ([cited], True)
    assert Anchors(paper).find(evidence) == []


def test_a_table_takes_the_caption_that_stands_alone_beside_it():
    table = tabular(("Gauge", "Error"), ("Raft", "6.5"))
    first, second = (
        f'<figure class="ltx_table"><figcaption class="ltx_caption">{n}</figcaption></figure>' for n in "AB"
    )
    for parts in ((table, first, table, second), (first, table, second, table)):
        assert [block.table.caption for block in blocks(*parts) if block.table] == ["A", "B"]
