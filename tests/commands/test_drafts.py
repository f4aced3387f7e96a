"""Which statement each citation is paired with."""

from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from researchwiki.commands.audit.draft_files import DraftFiles
from researchwiki.commands.audit.latex_draft import read_latex
from researchwiki.commands.audit.markdown_draft import read_markdown
from researchwiki.commands.audit.pairing import CitedWork, pairings
from researchwiki.errors import UnreadableFile


def paired(draft):
    every = dict.fromkeys(range(len(draft.citations)), CitedWork("Marn"))
    every = {number: work for number, work in every.items() if not draft.citations[number].doubtful}
    return [
        (pairing.statement, *(draft.citations[number].target for number in pairing.citations))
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
        ("@a1 [p. 2] show that fog lifts.", [("Marn show that fog lifts.", "a1")]),
        ("Yao et al. [@a] propose Ash.", [("Yao et al. propose Ash.", "a")]),
        (
            "[Yao et al. (2022)](https://a.b/c) found that fog lifts.",
            [("Yao et al. (2022) found that fog lifts.", "https://a.b/c")],
        ),
        ("Fog lifts [@a], while snow falls [@b].", [("Fog lifts", "a"), ("snow falls.", "b")]),
        ("Fog lifts [@a], but slowly.", [("Fog lifts, but slowly.", "a")]),
        ("Fog lifts.[^n] Snow falls.\n\n[^n]: See [[Ash]].", [("Fog lifts.", "Ash")]),
        ("Fog lifts [1][r].\n\n[r]: https://a.b/c", [("Fog lifts.", "https://a.b/c")]),
        ("> [!note] Fog lifts [@a]. ^x1", [("Fog lifts.", "a")]),
        ("|a|b|\n|-|-|\n|Ash|71% [[s\\|¶]]|", [("Ash | 71%", "s")]),
        ("---\nsee: '[[a]]'\n---\n`[@a]` %% [@b] %% <!-- [@c] --> ![[d]] e@f.g \\[\\[h]] @fig:i\n```\n[@j]\n```", []),
        ("Fog [never lifts](https://a.b/c).", [("Fog never lifts.", "https://a.b/c")]),
        ("Fog lifts ([@a], but never).", [("Fog lifts (, but never).", "a")]),
        ("Fog ~~always~~ <del>soon</del> <b>never</b> lifts [@a].", [("Fog never lifts.", "a")]),
        ("Fog holds 10<sup>8</sup> drops [@a].", [("Fog holds 10^8 drops.", "a")]),
        ("Fog lifts.[^n]\n\n[^n]: A note.\n\n    Snow falls in winter [@a].", [("Snow falls in winter.", "a")]),
        (
            "Fog lifts.^[Snow falls in winter [@a].] Ice melts.^[See [@b].]",
            [("Snow falls in winter.", "a"), ("Ice melts.", "b")],
        ),
        ("Text.\n\n[^unused]: Fog lifts [@a].", [("Fog lifts.", "a")]),
        (
            "# Fog lifts [@a] {#sec-fog}\n\n![Snow falls [@b].](x.png){width=50%}",
            [("Fog lifts", "a"), ("Snow falls.", "b")],
        ),
        ("<figure>\n<figcaption>Fog lifts [@a].</figcaption>\n</figure>", [("Fog lifts.", "a")]),
        ("<!-- one\n\n[@b] --> Fog lifts [@a].", [("Fog lifts.", "a")]),
        ("::: {.note}\nFog lifts [@a].\n:::", [("Fog lifts.", "a")]),
        ('```{r}\n#| fig-cap: "Fog lifts [@a]."\nx@slot\n```', [("Fog lifts.", "a")]),
        ("---\nabstract: Fog lifts [@a].\n---\n", [("Fog lifts.", "a")]),
        ("```\n%%time\n```\n\nFog lifts by 5%% [@a].", [("Fog lifts by 5%%.", "a")]),
        ("%% one\n\n[@b]\n\ntwo %% Fog lifts [@a].", [("Fog lifts.", "a")]),
        (
            "Fog does not:\n\n- lift at noon [@a]\n- Snow falls [@b]",
            [("Fog does not: lift at noon", "a"), ("Snow falls", "b")],
        ),
        ("He wrote: “Fog lifts. Snow falls.” [@a] Ice melts.", [("He wrote: “Fog lifts. Snow falls.”", "a")]),
        ("It costs $5 [@a] or $9.", [("It costs $5 or $9.", "a")]),
        (r"Fog lifts \citep[p. 3]{a, b}.", [("Fog lifts.", "a", "b")]),
        ("As @thm-a shows, fog lifts [@a].", [("As @thm-a shows, fog lifts.", "a")]),
        (
            "Ask @anna, <a@b.org>, [mail a.b@c.org] or [@bo](#bo).",
            [("Ask @anna, a@b.org, [mail a.b@c.org] or @bo.", "mailto:a@b.org", "#bo")],
        ),
        (
            "$W @h1$, \\(a @b1\\), <code>@c1</code>, x.org/@d1\n\n$$\nW @f1\n$$\n\n    @g1\n\n<pre>\n[@h]\n</pre>",
            [],
        ),
        ("(@one1) Fog lifts.\n\nAs (@one1) and @my-plot2 show. ![](x.png){#my-plot2}", []),
    ],
)
def test_markdown(text, expected):
    assert paired(read_markdown(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"Fog \emph{lifts} by $7\%$~\citep[see][p.~3]{a, b}. Snow falls.", [("Fog lifts by 7%.", "a", "b")]),
        (r"\Citet*{a} show that fog lifts.", [("Marn show that fog lifts.", "a")]),
        (r"Fog lifts \parencites[1]{a}[2]{b}. % \cite{c}", [("Fog lifts.", "a", "b")]),
        ("Fog\n% a remark\nlifts.\\footcite{a} Snow falls.", [("Fog lifts.", "a")]),
        (r"\newcommand{\ash}{\textsc{Ash}}\begin{document}\section{One}\ash{} wins \cite{a}.", [("Ash wins.", "a")]),
        (r"\begin{itemize}\item Fog lifts \cite{a} \item Snow falls\end{itemize}", [("Fog lifts", "a")]),
        (r"\nocite{a} \setcitestyle{b} \verb|\cite{c}| \begin{comment}\cite{d}\end{comment} \iffalse \cite{e}\fi", []),
        (
            r"Fog \mbox{does} \textsf{not} \textcolor{red}{ever} \href{a%b}{lift} \cite{a}.",
            [("Fog does not ever lift.", "a")],
        ),
        (r"Fog \unknown{lifts} \never\ \cite{a}.", [(r"Fog \unknown lifts \never.", "a")]),
        (
            r"\newcommand{\no}[2][does]{#1 not #2}Fog \no{lift} \no[did]{fall} \cite{a}.",
            [("Fog does not lift did not fall.", "a")],
        ),
        (
            r"\def\no#1{never #1}\NewDocumentCommand\see{O{x}m}{\cite{#2}}Fog \no{lifts} \see{a}.",
            [("Fog never lifts.", "a")],
        ),
        (r"\let\old\cite\renewcommand{\cite}[1]{\textbf{\old{#1}}}Fog lifts \cite{a}.", [("Fog lifts.", "a")]),
        (r"\newcommand{\ash}{Ash\xspace}\ash beats \ash's twin \cite{a}.", [("Ash beats Ash's twin.", "a")]),
        (
            r"\newcommand{\be}{\begin{equation}}\def\ee{\end{equation}}Fog is \be x^{2} \ee here \cite{a}.",
            [("Fog is x^2 here.", "a")],
        ),
        (
            r"\newcommand{\hide}[1]{}\newcommand{\loops}{\loops}Fog \hide{\cite{b}}lifts \cite{a}.",
            [("Fog lifts.", "a")],
        ),
        (
            r"Fog \parencites(see)(){a}{b} lifts \cite<e.g.,>[p.~4]{c} \volcite{3}[7]{d}.",
            [("Fog lifts.", "a", "b", "c", "d")],
        ),
        (r"It is \textcquote[3]{a}{a patient tool}.", [("It is “a patient tool”.", "a")]),
        (r"At \url{a.org/b%20c} fog lifts \citetext{see \citealp{a}}.", [("At a.org/b%20c fog lifts.", "a")]),
        (
            r"Fog\footnote{Snow falls in winter \cite{a}.} lifts\footnote{See \cite{b}.}.",
            [("Snow falls in winter.", "a"), ("Fog lifts.", "b")],
        ),
        (
            r"Fog never \begin{figure}[t]\caption{Snow falls \cite{a}.}\end{figure} lifts \cite{b}.",
            [("Snow falls.", "a"), ("Fog never lifts.", "b")],
        ),
        (
            r"\section{Fog lifts \cite{a}}\begin{theorem}[Marn \cite{b}] Snow falls.\end{theorem}",
            [("Fog lifts", "a"), ("Marn: Snow falls.", "b")],
        ),
        (
            r"\begin{tabular}{lc}\toprule A & B \\[2pt] Ash \cite{a} & \multicolumn{1}{c}{7.5} \\ Elm & 8\end{tabular}",
            [("Ash | 7.5", "a")],
        ),
        (
            r"Fog does not: \begin{itemize}\item lift at noon \cite{a}\end{itemize}",
            [("Fog does not: lift at noon", "a")],
        ),
        (
            r"\citet{a} wrote: \begin{quote}Fog lifts. Snow falls.\end{quote}",
            [("Marn wrote: “Fog lifts. Snow falls.”", "a")],
        ),
        (
            r"G\"odel's Stra\ss e has $\alpha \leq 1{,}000$--\SI{5}{\percent} \cite{a}.",
            [("Gödel's Straße has α ≤ 1,000–5 %.", "a")],
        ),
        (
            r"\newif\iflong\longtrue Fog \iflong never\else always \cite{b}\fi\ lifts \cite{a}.",
            [("Fog never lifts.", "a")],
        ),
        (r"\iffalse \ifx ab\fi \cite{b}\else Fog lifts \cite{a}\fi", [("Fog lifts", "a")]),
        ("Fog never% a remark\n   \nlifts \\cite{a}", [("lifts", "a")]),
        (
            r"\citetext{a} \lstinline|\cite{a}| \mintinline{tex}{\cite{b}} \defcitealias{c}{C} \DeclareCite{d}",
            [],
        ),
        (r"\begin{document}\begin{Verbatim}\cite{a}\end{Verbatim}\end{document} \cite{b}", []),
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
    assert [(c.target, c.file.name, c.line) for c in latex.citations] == [("b", "part.tex", 3), ("a", "main.tex", 2)]
    with pytest.raises(UnreadableFile, match="includes gone"):
        read_latex("\\input{gone}", tmp_path / "main.tex")


def read(path):
    files = DraftFiles(path)
    text = files.text_of(path)
    return read_latex(text, path, files) if path.suffix == ".tex" else read_markdown(text, files)


def laid_out(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return folder / next(iter(files))


def test_latex_follows_every_way_to_include_a_file(tmp_path):
    files = {
        "main.tex": r"\input{glyphtounicode}\usepackage{own}\def\dir{parts}\begin{document}\input{\dir/a}"
        "\n\n\\input b_1\n\\subfile{parts/c}\\import{parts/}{d}\\include{empty}\n\nLast \\cite{z}\\end{document}",
        "own.sty": r"\newcommand{\no}{never}\def\section{\@startsection}\renewcommand{\cite}[1]{}",
        "parts/a.tex": "Fog \\no\\ lifts \\cite{a}\\endinput \\cite{unread}",
        "b_1.tex": "B \\cite{b}\n\n",
        "parts/c.tex": r"\documentclass[../main]{subfiles}\begin{document}C \cite{c}\end{document}\cite{unread}",
        "parts/d.tex": r"\input{e}",
        "parts/e.tex": r"E \cite{e}",
        "empty.tex": "",
    }
    found = paired(read(laid_out(tmp_path, files)))
    assert found == [("Fog never lifts", "a"), ("B", "b"), ("C", "c"), ("E", "e"), ("Last", "z")]


def test_quarto_includes_are_followed_once(tmp_path):
    files = {
        "main.qmd": "{{< include parts/_a.qmd >}}\n\n```\n{{< include gone.qmd >}}\n```",
        "parts/_a.qmd": "\nFog lifts [@a].\n\n{{< include main.qmd >}}",
    }
    assert [(c.target, c.file.name, c.line) for c in read(laid_out(tmp_path, files)).citations] == [("a", "_a.qmd", 2)]


@pytest.mark.parametrize(
    ("name", "text"),
    [("main.tex", r"Key \input{keys.env} \input{link} \cite{a}"), ("main.qmd", "{{< include keys.env >}}\n\nKey [@a]")],
)
def test_a_file_that_is_no_draft_is_not_included(tmp_path, name, text):
    (tmp_path / "link.tex").symlink_to("keys.env")
    draft = read(laid_out(tmp_path, {name: text, "keys.env": "secret [@b]"}))
    assert paired(draft) == [("Key", "a")]
    assert "Not read: keys.env" in draft.notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n\\caption{Fog lifts \\cite{a}", "line 2: a { is never closed"),
        ("".join(rf"\def\{a}{{{f'{chr(92)}{b} ' * 30}}}" for a, b in pairwise("ABCDEFGHIJ")) + r"\A", "without end"),
    ],
)
def test_latex_that_cannot_be_read_says_why(text, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read_latex(text, Path("draft.tex"))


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
    *[
        r"\def",
        r"\newcommand",
        r"\let",
        r"\iffalse",
        r"\else",
        r"\fi",
        r"\footnote",
        r"\begin{tabular}",
        r"\end{quote}",
        r"\\",
        r"#1",
        r"%%",
        r":::",
        r"<s>",
        r"^[",
        r"\"",
    ],
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_a_draft(text):
    drafts = [read_markdown(text)]
    with suppress(UnreadableFile):  # a brace that is never closed
        drafts.append(read_latex(text, Path("draft.tex")))
    for draft in drafts:
        assert all(len(pair) > 1 and "\ue000" not in pair[0] for pair in paired(draft))
