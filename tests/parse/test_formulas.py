"""Formulas, exponents and indices in web pages and notes."""

import pytest

from researchwiki.parse.markdown import read_markdown
from researchwiki.parse.web_page import read_web_page

FILLER = (
    "<p>The harbour gauges were read twice a day for the whole winter, and each reading was checked on the quay.</p>"
)
ROOT = "<mfrac><mi>σ</mi><msqrt><mi>n</mi></msqrt></mfrac>"
TEX = r"\frac{\sigma}{\sqrt{n}}"
ANNOTATED = f'<semantics>{ROOT}<annotation encoding="application/x-tex">{TEX}</annotation></semantics>'


def page(html):
    body = f"<html><body><article><h1>Gauges</h1>{FILLER}{html}{FILLER.replace('harbour', 'river')}</article>"
    blocks = read_web_page(body.encode()).blocks
    return [(block.kind, block.text) for block in blocks if "auges" not in block.text]


def note(text):
    return [(block.kind, block.text) for block in read_markdown(text.encode()).blocks]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (f"<math>{ROOT}</math>", r"$\frac{σ}{\sqrt{n}}$"),
        (
            f'<span class="katex"><span><math>{ANNOTATED}</math></span><span class="katex-html">nσ</span></span>',
            f"${TEX}$",
        ),
        (
            '<span class="MathJax_Preview"></span><span class="mjx-chtml MathJax_CHTML">σ√n'
            f'<math>{ROOT}</math></span><script type="math/tex">{TEX}</script>',
            f"${TEX}$",
        ),
        (
            f"<mjx-container><mjx-math></mjx-math><mjx-assistive-mml><math>{ROOT}</math></mjx-assistive-mml></mjx-container>",
            r"$\frac{σ}{\sqrt{n}}$",
        ),
        (f'<mjx-container><mjx-math data-latex="{TEX}">σn</mjx-math></mjx-container>', f"${TEX}$"),
        (
            f'<span class="mwe-math-element"><span style="display: none;"><math alttext="{TEX}">{ROOT}</math></span>'
            f'<img alt="{TEX}" src="x.svg"></span>',
            f"${TEX}$",
        ),
        (rf"\({TEX}\)", f"${TEX}$"),
        (r'<math alttext="\mine{x}"><msub><mi>x</mi><mi>i</mi></msub></math>', "$x_{i}$"),
        ("10<sup>8</sup> or 10<sup>−3</sup> of x<sub><i>i</i></sub>", "10^8 or 10^−3 of x_i"),
        ('12<sup class="reference"><a href="#note-3">3</a></sup> on the 4<sup>th</sup>', "12 on the 4th"),
    ],
)
def test_a_pages_formula_stays_in_its_sentence(html, text):
    assert page(f"<p>The error falls as {html} in summer.</p>") == [
        ("paragraph", f"The error falls as {text} in summer.")
    ]


@pytest.mark.parametrize(
    "html",
    [
        f'<p>The error is</p><math display="block">{ANNOTATED}</math><p>in summer.</p>',
        '<p>The error is <span class="katex-display"><span class="katex">'
        f"<math>{ANNOTATED}</math></span></span> in summer.</p>",
        f'<p>The error is</p><div class="MathJax_Display">x</div>'
        f'<script type="math/tex; mode=display">{TEX}</script><p>in summer.</p>',
        rf'<p>The error is</p><div class="math">\[{TEX}\]</div><p>in summer.</p>',
    ],
)
def test_a_pages_display_equation_is_a_block(html):
    assert page(html) == [("paragraph", "The error is"), ("equation", f"$${TEX}$$"), ("paragraph", "in summer.")]


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        (r"It falls as \(\sigma / \sqrt{n}\).", r"It falls as $\sigma / \sqrt{n}$."),
        (r"Take $\{a_*\} * b_{*}$ *now*.", r"Take $\{a_*\} * b_{*}$ now."),
        ("It holds 10<sup>8</sup> of H<sub>*2*</sub>O.", "It holds 10^8 of H_2O."),
        (r"In 2020<sup>[3](#fn3)</sup> it cost $5 \[12\] or $6.", "In 2020 it cost $5 [12] or $6."),
    ],
)
def test_a_notes_formula_stays_in_its_sentence(typed, text):
    assert note(typed) == [("paragraph", text)]


@pytest.mark.parametrize("typed", ["$$\nd\n=\na\n- b\n$$", r"\[ d = a - b \]", "\\[\nd = a\n\n- b\n\\]"])
def test_a_notes_display_equation_is_a_block(typed):
    assert note(f"So\n{typed}\nholds.") == [("paragraph", "So"), ("equation", "$$d = a - b$$"), ("paragraph", "holds.")]
