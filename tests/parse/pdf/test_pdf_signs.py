import pymupdf
import pytest

from researchwiki.parse.pdf.reader import read_pdf
from researchwiki.render.markdown import escape
from researchwiki.search.index_terms import terms_of
from researchwiki.text.numbers import find_numbers
from researchwiki.verify.name_check import Wording
from tests.support.corpus import corpus_path
from tests.support.pdfs import BOLD, FILLER, REGULAR, Paper

SETTINGS = {"": (1, 0), "^": (0.7, 0.38), "_": (0.7, -0.15)}  # size and rise


def put(sheet, *parts, font=REGULAR, size=10):
    """A line, in which a part that starts with `^` is raised and one with `_` lowered. Returns where each starts."""
    lefts = [sheet.x]
    for part in parts:
        mark = part[0] if part[0] in "^_" else ""
        (scale, rise), text = SETTINGS[mark], part.removeprefix(mark)
        sheet.page.insert_text((lefts[-1], sheet.y - rise * size), text, fontname=font, fontsize=scale * size)
        lefts.append(lefts[-1] + pymupdf.get_text_length(text, font, scale * size))
    sheet.y += 1.2 * size
    return lefts


def last_paragraph(paper):
    return [block.text for block in read_pdf(paper.bytes(), max_pages=9).blocks if block.kind == "paragraph"][-1]


@pytest.mark.parametrize(
    ("parts", "read"),
    [
        (("10", "^8"), "10^8"),
        (("3x10", "^1"), "3x10^1"),  # the page has a footnote 1
        (("10", "^-3"), "10^-3"),
        (("x", "_i"), "x_i"),
        (("x", "_i+1"), "x_(i+1)"),
        (("H", "_2", "O"), "H_2O"),
        (("BERT", "_BASE"), "BERT_BASE"),
        (("Llama2", "_7B"), "Llama2_7B"),
    ],
)
def test_scripts_keep_their_marks(parts, read):
    paper = Paper()
    put(paper.first_sheet().lines(*FILLER[:2], gap=0), "had a value of ", *parts, " in every one of the plots.")
    assert last_paragraph(paper).endswith(f"a value of {read} in every one of the plots.")


def test_a_title_keeps_its_exponent_and_loses_its_footnote_mark():
    for parts, title in [
        (("Frost Counts up to 10", "^8"), "Frost Counts up to 10^8"),
        (("Frost Maps", "^1"), "Frost Maps"),
    ]:
        paper = Paper()
        sheet = paper.sheet()
        put(sheet, *parts, font=BOLD, size=18)
        sheet.lines("Mara Quill").lines(*FILLER)
        assert read_pdf(paper.bytes(), max_pages=9).metadata.title == title


def test_a_name_broken_at_its_hyphen_keeps_it():
    paper = Paper()
    paper.first_sheet().lines(f"{FILLER[0]} Llama2-", "7B had gone wrong, and where", f"{FILLER[1]} LLaMA-", "13B did.")
    assert "Llama2-7B had" in last_paragraph(paper)
    assert "LLaMA-13B did" in last_paragraph(paper)


@pytest.mark.parametrize("name", ["BERT_BASE", "BERT-Base", "BERTBASE", "BERT base", "Llama2-7B", "CO2", "F1"])
def test_a_name_is_found_with_or_without_its_subscript_mark(name):
    assert Wording(["The F_1 of BERT_BASE and Llama2_7B on CO_2."]).has(name)


def test_a_subscript_is_no_amount_but_a_size_is():
    assert [number.text for number in find_numbers("Llama2_7B cut CO_2 by 10^-3")] == ["7B", "10^-3"]


def test_marks_do_not_become_markup():
    assert escape("x_(i+1) and |y|_2 of x_i rise to 10^8") == r"x\_(i+1) and |y|\_2 of x_i rise to 10\^8"


def in_a_lying_font(shown, named):
    """A sentence with one sign, in a font that gives the sign another name."""
    paper = Paper()
    sheet = paper.first_sheet().lines(*FILLER[:2], gap=0)
    font, y = pymupdf.Font(script=0), sheet.y  # Noto Serif, which is none of the reader's models
    x = put(sheet, "had it on plots with n ")[-1]
    xref = sheet.page.insert_font("signs", fontbuffer=font.buffer)
    sheet.page.insert_text((x, y), shown, fontname="signs", fontsize=10)
    sheet.page.insert_text((x + font.text_length(shown, 10), y), " 30 trees in them.", fontname=REGULAR, fontsize=10)
    pair = f"<{font.has_glyph(ord(shown)):04x}> <{ord(named):04x}>"
    table = f"begincmap 1 begincodespacerange <0000> <ffff> endcodespacerange 1 beginbfchar {pair} endbfchar endcmap"
    paper.pdf.update_stream(int(paper.pdf.xref_get_key(xref, "ToUnicode")[1].split()[0]), table.encode())
    return paper


@pytest.mark.parametrize(
    ("shown", "named"),
    [("=", "5"), ("=", "¼"), ("±", "6"), ("+", "þ"), ("<", ","), (">", "."), ("×", "3"), ("μ", "m"), ("±", "\uf0b1")],
)
def test_a_sign_is_read_by_its_shape_where_its_font_names_it_wrongly(shown, named):
    assert f"with n {shown} 30 trees" in last_paragraph(in_a_lying_font(shown, named))


@pytest.mark.parametrize("shown", "5x,ou+")
def test_a_character_that_is_what_it_says_stays(shown):
    assert f"with n {shown} 30 trees" in last_paragraph(in_a_lying_font(shown, shown))


def test_a_publishers_sign_fonts_are_mended_in_text_and_tables():
    document = read_pdf(corpus_path("jats/10.1371_journal.pone.0115884.pdf").read_bytes(), max_pages=99)
    text = " ".join(block.text for block in document.blocks)
    assert ("(n=30)" in text, "31.3−48.3" in text, text.count("≥")) == (True, True, 2)


@pytest.mark.parametrize("formula", ["CO_2", "H_2SO_4", "F_1"])
def test_a_formula_is_found_as_people_type_it(formula):
    assert set(terms_of(formula.replace("_", ""))) <= set(terms_of(f"Levels of {formula}, by year"))


def test_a_fraction_is_one_formula_with_all_of_it_in_the_box():
    paper = Paper()
    sheet = paper.first_sheet()
    y = sheet.y + 10
    for x, rise, text in [(200, 0, "t ="), (232, 8, "2 + 17"), (232, -8, "14 - 3"), (275, 0, "+ b = 4 a")]:
        sheet.at(x, y - rise).lines(text)
    sheet.at(72, y + 40).lines(*FILLER)
    (formula,) = (
        block
        for block in read_pdf(paper.bytes(), max_pages=9).blocks
        if block.kind != "paragraph" and "=" in block.text
    )
    assert (formula.kind, formula.pictured, "17" in formula.text, "14" in formula.text) == (
        "equation",
        True,
        True,
        True,
    )
    assert formula.box[1] < y - 15 < y + 8 < formula.box[3]
