"""Which statement each citation is paired with."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from researchwiki.commands.audit.latex_draft import read_latex
from researchwiki.commands.audit.markdown_draft import read_markdown
from researchwiki.commands.audit.pairing import pairings
from researchwiki.errors import UnreadableFile


def paired(draft):
    every = dict.fromkeys(range(len(draft.citations)), "")
    return [
        (pairing.statement, *(draft.citations[number].target for group in pairing.groups for number in group))
        for pairing in pairings(draft, every)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It rains. Fog lifts [@a]. Snow falls.", [("Fog lifts.", "a")]),
        ("Fog **lifts**\nslowly [see @a, p. 3; -@{b.}].", [("Fog lifts slowly.", "a", "b.")]),
        (
            "Fog lifts. [[s#^1|¶]] [p1](x.pdf) [[Ash]] melts snow.",
            [("Fog lifts.", "s#^1", "x.pdf"), ("Ash melts snow.", "Ash")],
        ),
        ("Fog lifts ([[Ash]], [[Elm|2020]]).", [("Fog lifts.", "Ash", "Elm|2020".partition("|")[0])]),
        ("Fog lifts [[Ash]].", [("Fog lifts.", "Ash")]),
        ("Elm is faster than [[Ash - A Study|Ash]].", [("Elm is faster than Ash.", "Ash - A Study")]),
        ("@a [p. 2] show that fog lifts.", [("Fog lifts.", "a")]),
        ("Yao et al. [@a] propose Ash.", [("We propose Ash.", "a")]),
        ("[Yao et al. (2022)](https://a.b/c) found that fog lifts.", [("Fog lifts.", "https://a.b/c")]),
        ("According to [[Ash]], fog lifts.", [("Fog lifts.", "Ash")]),
        ("Fog lifts [@a], while snow falls [@b].", [("Fog lifts", "a"), ("Snow falls.", "b")]),
        ("Fog lifts [@a], but slowly.", [("Fog lifts, but slowly.", "a")]),
        ("Fog lifts.[^n] Snow falls.\n\n[^n]: See [[Ash]].", [("Fog lifts.", "Ash")]),
        ("Fog lifts [1][r].\n\n[r]: https://a.b/c", [("Fog lifts.", "https://a.b/c")]),
        ("> [!note] Fog lifts [@a]. ^x1", [("Fog lifts.", "a")]),
        ("|a|b|\n|-|-|\n|Ash|71% [[s\\|¶]]|", [("Ash 71%", "s")]),
        ("---\nsee: '[[a]]'\n---\n`[@a]` %% [@b] %% <!-- [@c] --> ![[d]] e@f.g \\[\\[h]] @fig:i\n```\n[@j]\n```", []),
    ],
)
def test_markdown(text, expected):
    assert paired(read_markdown(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"Fog \emph{lifts} by $7\%$~\citep[see][p.~3]{a, b}. Snow falls.", [("Fog lifts by 7%.", "a", "b")]),
        (r"\Citet*{a} show that fog lifts.", [("Fog lifts.", "a")]),
        (r"Fog lifts \parencites[1]{a}[2]{b}. % \cite{c}", [("Fog lifts.", "a", "b")]),
        ("Fog\n% a remark\nlifts.\\footcite{a} Snow falls.", [("Fog lifts.", "a")]),
        (r"\newcommand{\ash}{\textsc{Ash}}\begin{document}\section{One}\ash{} wins \cite{a}.", [("Ash wins.", "a")]),
        (r"\begin{itemize}\item Fog lifts \cite{a} \item Snow falls\end{itemize}", [("Fog lifts", "a")]),
        (r"\nocite{a} \setcitestyle{b} \verb|\cite{c}| \begin{comment}\cite{d}\end{comment} \iffalse \cite{e}\fi", []),
    ],
)
def test_latex(text, expected):
    assert paired(read_latex(text, Path("draft.tex"))) == expected


def test_lines_are_counted_through_what_is_hidden_and_in_included_files(tmp_path):
    markdown = read_markdown("---\na: b\n---\n%% one\ntwo %%\n\nFog\nlifts [@a].")
    (tmp_path / "main.tex").touch()
    (tmp_path / "part.tex").write_text("% one\nFog\nlifts \\cite{b}. \\input{main}")
    latex = read_latex("\\input{part}\n\\cite{a}", tmp_path / "main.tex")
    assert [citation.line for citation in markdown.citations] == [8]
    assert [(c.target, c.file.name, c.line) for c in latex.citations] == [("a", "main.tex", 2), ("b", "part.tex", 3)]
    with pytest.raises(UnreadableFile, match="includes gone"):
        read_latex("\\input{gone}", tmp_path / "main.tex")


PIECES = [
    *"[]()@{}|#^!\\%$.;,:\n`*\ue000\ue001\ue002",
    "[[",
    "]]",
    "\\cite",
    "a",
    "0",
    " ",
    "&#xe000;",
    "[^a]",
    ", but ",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_a_draft(text):
    for draft in (read_markdown(text), read_latex(text, Path("draft.tex"))):
        assert all(len(pair) > 1 and "\ue000" not in pair[0] for pair in paired(draft))
