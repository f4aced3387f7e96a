import pytest

from researchwiki.domain.document import Block, Document
from researchwiki.render.markdown import cell, escape
from researchwiki.render.snapshot import snapshot_text


@pytest.mark.parametrize(
    ("text", "markup"),
    [
        (r"falls as \(\sigma / \sqrt{n}\).", r"falls as $\sigma / \sqrt{n}$."),
        (r"\[ d = \frac{a}{b} \]", r"$$d = \frac{a}{b}$$"),
        (r"$y_{<t}$ or $\text{<eos>}$", r"$y_{\lt t}$ or $\text{< eos>}$"),
        (r"$\sim$70% at $50%$", r"$\sim{}70$% at $50\%$"),
        (r"$[[a]](b) == c::d #e$", r"$[ [a] ] (b) = = c: :d \#e$"),
        (r"$\bm{x}\color{red;background:url(x)}y$", r"$\boldsymbol{x}y$"),
    ],
)
def test_maths_is_written_as_obsidian_sets_it(text, markup):
    assert escape(text) == markup


@pytest.mark.parametrize(
    "tex",
    [
        r"\href{javascript:x}{y}",
        r"\hr\color{x}ef{javascript:x}{y}",
        r"\mmlToken{mi}[href=x]{y}",
        r"\unicode[font;x]{65}",
        r"\bbox[background:url(x)]{y}",
        r"\DeclareMathOperator{\alpha}{b}",
        r"\gdef\alpha{b}",
        r"\require{html}",
        "a`=this.file`",
    ],
)
@pytest.mark.parametrize("delimited", ["${}$", "$${}$$", r"\({}\)"])
def test_tex_that_could_act_stays_text(tex, delimited):
    assert "$" not in escape(delimited.format(tex)).replace(r"\$", "")


def test_a_bar_in_maths_neither_ends_a_cell_nor_changes_its_sign():
    assert cell(r"$p(y|x)$ | $\|w\|$") == r"$p(y\vert x)$ \| $\Vert w\Vert$"


def test_a_display_equation_has_its_id_on_a_line_of_its_own():
    document = Document.assemble([Block(kind="equation", text=r"$$a_1 * b_2$$")], original=b"", parser="test")
    assert snapshot_text("T", document).endswith(f"\n\n$$a_1 * b_2$$\n\n^{document.blocks[0].id}\n")
