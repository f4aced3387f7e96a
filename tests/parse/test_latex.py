"""LaTeX as plain text."""

import pytest

from researchwiki.domain.likeness import folded_title
from researchwiki.parse.latex import from_latex, with_plain_maths


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\texttt{tidefit}: Tables in {\LaTeX} and \BibTeX{}", "tidefit: Tables in LaTeX and BibTeX"),
        (r"at {\textminus}4 it does \mbox{not} free it", "at −4 it does not free it"),
        (r"\textsf{a} \textup{b} \hbox{c} \mkbibemph{d} \uline{e} \ourown{f} \textnormal{g}", "a b c d e f g"),
        (r"{\em a} {\bf b} {\itshape c} {\relax Ch}ris \noindent d\/ \protect\small e", "a b c Chris d e"),
        (r"\ourmethod is \textcolor{red}{not} \href{https://a.org}{new}", "ourmethod is not new"),
        (r"10\textsuperscript{8} CO\textsubscript{2} 4\textsuperscript{th}", "10^8 CO_2 4th"),
        (r"$10^{-3}$, $x_i$, $x^{n+1}$, H$_{2}$O, 3$\times$10$^8$", "10^-3, x_i, x^(n+1), H_2O, 3×10^8"),
        ("10<sup>8</sup> CO<inf>2</inf> Ca<SUP>2+</SUP> 10<sup>&minus;3</sup>", "10^8 CO_2 Ca^2+ 10^−3"),
        (r"$\tau$-bench and $k$-means in $O(n \log n)$", "τ-bench and k-means in O(n log n)"),
        (r"$\frac{a+b}{2}$ at 4$^\circ$C, $\mathbf{x} \le 1$", "(a+b)/2 at 4°C, x ≤ 1"),
        (r"\(p<0.05\), $\left(a\right)$, $\mathbb{R}^d$, $95%$ sure", "p<0.05, (a), ℝ^d, 95% sure"),
        (r"From $5 to $10, or US\$3 & 5% of ~40~boats", "From $5 to $10, or US$3 & 5% of ~40 boats"),
        (r"Mart{\'\i}nez, {\L}ukasz, \v{S}koda, Stra\ss e, {\O}re", "Martínez, Łukasz, Škoda, Straße, Øre"),
        (
            r"See \url{https://a.org/~b_c--d%20e} or https://a.org/~f",
            "See https://a.org/~b_c--d%20e or https://a.org/~f",
        ),
        (r"\enquote{Tides} 1--2 hy\-phen a\textunderscore b {\noopsort{z}}c", "“Tides” 1–2 hyphen a_b c"),
        (r"{\textless}i{\textgreater}E. coli{\textless}/i{\textgreater} at \SI{3}{m}", "E. coli at 3 m"),
    ],
)
def test_no_word_or_sign_is_lost(latex, text):
    assert from_latex(latex) == text


def test_text_that_is_not_latex_gives_up_only_its_maths():
    assert with_plain_maths(r"$\tau$-bench {for} C:\tides -- $5 or $6") == r"τ-bench {for} C:\tides -- $5 or $6"


def test_a_title_is_the_same_with_its_subscript_marked():
    assert folded_title("CO_2 at 10^8") == folded_title("CO₂ at 108")
