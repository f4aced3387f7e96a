import pytest

from researchwiki.domain.document import Block, Document
from researchwiki.feed.paper_fields import plain_title
from researchwiki.text.maths import find_maths
from researchwiki.text.numbers import find_numbers
from researchwiki.text.passages import passages
from researchwiki.text.words import fold
from researchwiki.verify.name_check import Wording, unknown_names
from researchwiki.verify.number_check import unsupported_numbers


def cut(*blocks):
    return [passage.text for passage in passages(Document.assemble(blocks, original=b"", parser="test"))]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (r"$a$ and \( b \) and \[ c = d \] and $$e$$", ["a", "b", "c = d", "e"]),
        (r"CO$_2$ at $\sim$70% or 3$\times$", ["_2", r"\sim", r"\times"]),
        (r"from $5 to $10, or $\alpha$", [r"\alpha"]),
        ("US$5, A$6, 5$ or 6$, $5-$10, $HOME and $PATH", []),
        (r"as in \[12\] and \[citation needed\], for \$3", []),
    ],
)
def test_maths_is_told_from_prices_and_brackets(text, found):
    assert [maths.tex for maths in find_maths(text)] == found


@pytest.mark.parametrize(
    ("tex", "plain"),
    [
        (r"$3\times 10^{-4}$", "3e-4"),
        (r"$\beta=0.1$", "0.1"),
        (r"$\mathbf{91.2}\%$", "91.2%"),
        (r"$n=10{,}000$", "10,000"),
        (r"$n=10\,000$", "10000"),
        (r"$\sim$70%", "70%"),
        (r"$5\,\mathrm{ms}$", "5 ms"),
        (r"\(2.5\times\)", "2.5x"),
    ],
)
def test_numbers_inside_tex_are_read(tex, plain):
    assert [(n.value, n.unit) for n in find_numbers(tex)] == [(n.value, n.unit) for n in find_numbers(plain)]


def test_codes_half_reads_through_tex_and_still_finds_faults():
    quote = r"We train $\textsc{Tide}_{\text{base}}$ with $\mathcal{L}_{\mathrm{DPO}}$ at $\eta=3\times 10^{-4}$."
    paper = Wording([quote])

    def faults(said):
        numbers = unsupported_numbers(fold(said), [fold(quote)], [], paper, paper)
        return [*numbers, *unknown_names(fold(said), paper, paper)]

    assert faults(r"It trains Tide on the DPO loss at a rate of 0.0003, with $\Delta\eta$ fixed.") == []
    assert faults(r"It minimises $\mathcal{L}_{\text{PPO}}$ at $3\times10^{-5}$.") == ["3×10^-5", "PPO"]


def test_a_sentence_is_never_cut_inside_its_maths():
    sentences = [r"Let $f(x. Y) = 1! \text{ a. The b}$ hold.", "$g$ is small, so $y=2.$", "The rest follows."]
    assert cut(Block(kind="paragraph", text=" ".join(sentences))) == sentences
    formula = f"${'a, b + ' * 70}c$"
    pieces = cut(Block(kind="paragraph", text=f"So {formula} holds {'and on ' * 60}it goes."))
    assert len(pieces) > 1
    assert formula in pieces[0]


def test_a_display_equation_can_be_cited():
    assert cut(Block(kind="equation", text=r"$$a = b. \tag{1}$$")) == [r"$$a = b. \tag{1}$$"]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (r"$\alpha$-Tides in $\mathcal{O}(n^{2})$ Time", "α-Tides in 𝒪(n^2) Time"),
        (r"CO$_2$ at z~2", "CO_2 at z~2"),
        (r"The Schr\"odinger Bridge, \emph{Again} \& Again", "The Schrödinger Bridge, Again & Again"),
        ("From $5 to $10: 50% off", "From $5 to $10: 50% off"),
    ],
)
def test_arxiv_titles_show_no_tex(typed, shown):
    assert plain_title(typed) == shown
