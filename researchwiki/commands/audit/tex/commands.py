"""What the commands of LaTeX and its usual packages put on the page. Any other stays in its sentence as typed."""

from researchwiki.text.words import word_set

# For each, its arguments as xparse names them (m in braces, o in brackets, s a star, p in parentheses) and its text.
# The environments `aside` and `footnote` hold text that is no part of the sentence around it.
MEANINGS = {
    ("", ""): """
        textbf textit textsl textsc textsf texttt textrm textup textmd textnormal emph underline uline ul hl text mbox
        fbox hbox mathrm mathbf mathit mathsf mathtt mathcal mathbb mathfrak mathscr boldsymbol bm ensuremath num
        MakeUppercase MakeLowercase uppercase lowercase bf it em sl sc sf tt rm bfseries itshape scshape slshape
        sffamily ttfamily rmfamily upshape mdseries normalfont boldmath tiny scriptsize footnotesize small normalsize
        large Large LARGE huge Huge centering raggedright raggedleft noindent indent protect relax selectfont unskip
        ignorespaces maketitle tableofcontents listoffigures listoftables appendix hline smallskip medskip bigskip
        newpage clearpage cleardoublepage allowbreak nobreak sloppy left right big Big bigg Bigg bigl bigr Bigl Bigr
        displaystyle textstyle nonumber notag makeatletter makeatother expandafter global long endhead endfirsthead
        endfoot endlastfoot arraybackslash frontmatter mainmatter backmatter IEEEPARstart si unit / - @ !
    """,
    ("", " "): "quad qquad hfill vfill newline enspace thinspace space nobreakspace and , ; :",
    ("", r"\%"): "percent",
    ("", "<"): "textless",
    ("", ">"): "textgreater",
    ("", "LaTeX"): "LaTeX",
    ("", "TeX"): "TeX",
    ("o", ""): """
        toprule midrule bottomrule addlinespace footnotemark printbibliography linebreak pagebreak nopagebreak
        operatorname makecell thead shortstack hyperref added highlight
    """,
    ("som", ""): """
        label ref pageref eqref cref Cref autoref vref nameref subref index nocite hspace vspace includegraphics color
        cellcolor rowcolor documentclass bibliographystyle citestyle setcitestyle pagestyle thispagestyle hypersetup
        phantom hphantom vphantom cline captionsetup graphicspath includeonly lstinputlisting selectlanguage sout st
        deleted tag
    """,
    ("opm", ""): "cmidrule",
    ("mm", ""): "setlength addtolength setcounter addtocounter defcitealias fontsize markboth crefrange Crefrange",
    ("omm", ""): "rule",
    ("mmm", ""): "addcontentsline definecolor specialrule",
    ("omm", "#3"): "textcolor colorbox rotatebox scalebox raisebox parbox foreignlanguage hyperlink adjustbox href",
    ("oom", "#3"): "makebox framebox",
    ("ommm", "#4"): "multicolumn multirow resizebox fcolorbox",
    ("omm", "#2"): "replaced texorpdfstring",
    ("som", "#3"): "gls Gls glspl Glspl acrshort acrlong acrfull ac acs acl acf acp",
    ("m", "^{#1}"): "textsuperscript",
    ("m", "#1"): "textsubscript",
    ("mm", "#1/#2"): "frac tfrac dfrac nicefrac sfrac",
    ("omm", "#2 #3"): "SI qty",
    ("ommm", "#2 to #3 #4"): "SIrange qtyrange",
    ("m", "(#1)"): "citetext",
    ("sm", "“#2”"): "enquote say",
    ("soom", "“#4#3” #2"): "textquote blockquote",
    ("soomom", r"“#6#5”\cite[#2][#3]{#4}"): "textcquote blockcquote",
    ("smoomom", r"“#7#6”\cite[#3][#4]{#5}"): "foreigntextcquote foreignblockcquote hyphentextcquote hyphenblockcquote",
    ("omom", r"\cite[#1][#3]{#4}"): "volcite Volcite pvolcite Pvolcite fvolcite svolcite avolcite tvolcite Tvolcite",
    ("om", r"\begin{footnote}#2\end{footnote}"): "footnote endnote sidenote tablefootnote",
    ("som", r"\begin{aside}#3\end{aside}"): """
        caption subcaption footnotetext marginpar marginnote todo thanks title subtitle author date keywords
    """,
    ("smom", r"\begin{aside}#4\end{aside}"): "captionof",
    ("som", r"\par #3\par"): "part chapter section subsection subsubsection paragraph subparagraph frametitle",
}

# The arguments of an environment that are no text.
ENVIRONMENT_ARGUMENTS = {
    **dict.fromkeys(word_set("tabular longtable array supertabular xtabular tblr subfigure subtable multicols"), "om"),
    **dict.fromkeys(word_set("adjustbox otherlanguage spacing column alignat"), "om"),
    **dict.fromkeys(word_set("tabularx tabulary tabular* xltabular"), "mom"),
    **dict.fromkeys(word_set("wrapfigure wraptable"), "omom"),
    **dict.fromkeys(word_set("figure table algorithm algorithmic itemize enumerate description tikzpicture"), "o"),
    "minipage": "ooom",
}
TABLES = word_set("tabular tabularx tabulary xltabular longtable supertabular xtabular tblr")
ASIDES = word_set("aside figure table wrapfigure wraptable sidewaystable sidewaysfigure algorithm tikzpicture")
LISTS = word_set("itemize enumerate description compactitem compactenum")
QUOTATIONS = word_set("quote quotation displayquote")
MATHS = word_set(
    "equation align alignat aligned gather multline eqnarray displaymath math split cases array matrix pmatrix bmatrix"
)
CONDITIONALS = word_set("""
    if ifx ifnum ifdim ifodd ifcat ifcase ifdefined ifcsname ifmmode ifvmode ifhmode ifpdf ifxetex ifluatex
""")
