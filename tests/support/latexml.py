"""One invented paper, as a PDF and as the page that LaTeXML makes of its source."""

from html import escape
from textwrap import wrap

from tests.support.pdfs import Paper

ABSTRACT = (
    "We present Tidemark, a floating gauge for small harbours that needs no stilling well. "
    "Tidemark cuts the error of a reading from 14.2% to 6.5% over a whole winter of storms."
)
OPENING = (
    "Harbour keepers have long read the height of the water from a painted staff on the quay. "
    "Such readings are cheap, but waves and poor light make them hard to repeat on winter mornings."
)
WITH_MATHS = "The filter forgets old readings at a rate of {} for each sample that the raft sends ashore."
TURNS = (
    "A raft carries the sensor, and a chain holds the raft against the outer wall of the harbour. "
    "The chain is long enough for the highest spring tide that the keepers have ever recorded there."
)
NAMED = "The keepers of all six harbours now prefer {}, which they can mend with their own tools."
CLOSING = "Ice remains a danger to the raft, and we have not yet tried it north of the polar circle."
ROWS = (("Staff", "14.2", "19.8"), ("Well", "9.1", "14.2"), ("Tidemark", "6.5", "7.3"))
CAPTION = "Table 1: Error of each gauge in calm and in stormy weather, in percent."
REFERENCE = "Ilse Marn and Tobias Okoro. Reading a painted staff at dawn. Harbour Notes, 2019."
RATE = r"\eta_{\mathrm{raft}}=3\times 10^{-4}"
EQUATION = r"\hat{h}_{t}=\frac{a_{t}+b_{t}}{2}"


def pdf():
    paper = Paper()
    sheet = paper.sheet()
    sheet.heading("Tidemark: A Floating Gauge", size=17).heading("Abstract").lines(*wrap(ABSTRACT, 80))
    sheet.heading("1 Introduction").lines(*wrap(OPENING, 80))
    sheet.heading("2 Method").lines(*wrap(WITH_MATHS.format("raft = 3 × 10-4"), 80))
    sheet.at(200, sheet.y).lines("ht = (at + bt) / 2      (1)")
    first, *others = wrap(TURNS, 80)
    sheet.at(72, 720).lines(first)
    sheet = paper.sheet().lines(*others).heading("3 Results").lines(*wrap(NAMED.format("Tidemark"), 80))
    sheet.lines(CAPTION).rule().row("Gauge", "Calm", "Storm").rule()
    for row in ROWS:
        sheet.row(*row)
    sheet.rule().at(72, sheet.y + 20).lines(*wrap(CLOSING, 80))
    sheet.heading("References").lines(*wrap(f"[1] {REFERENCE}", 90))
    return paper.bytes()


def math(tex, inner="<mi>x</mi>"):
    return f'<math class="ltx_Math" alttext="{escape(tex)}" display="inline">{inner}</math>'


def paragraph(text):
    return f'<div class="ltx_para"><p class="ltx_p">{text}</p></div>'


def section(title, *parts, level="section"):
    return (
        f'<section class="ltx_{level}"><h2 class="ltx_title ltx_title_{level}">{title}</h2>{"".join(parts)}</section>'
    )


def equation(*rows):
    """Each row is its cells' TeX, and last its number."""
    lines = (
        '<tr class="ltx_equation ltx_eqn_row"><td class="ltx_eqn_cell ltx_eqn_center_padleft"></td>'
        + "".join(f'<td class="ltx_eqn_cell">{math(tex) if tex else ""}</td>' for tex in cells)
        + f'<td class="ltx_eqn_cell ltx_eqn_eqno"><span class="ltx_tag ltx_tag_equation">{number}</span></td></tr>'
        for *cells, number in rows
    )
    return f'<table class="ltx_equationgroup ltx_eqn_table">{"".join(lines)}</table>'


def tabular(*rows):
    cells = ("".join(c if c.startswith("<td") else f'<td class="ltx_td">{c}</td>' for c in row) for row in rows)
    return '<table class="ltx_tabular">' + "".join(f'<tr class="ltx_tr">{row}</tr>' for row in cells) + "</table>"


def article(*parts):
    return f'<html><body><nav>Contents</nav><article class="ltx_document">{"".join(parts)}</article></body></html>'


def html(name="Tidemark", closing=CLOSING):
    rows = [*ROWS[:-1], (name, math(r"\mathbf{6.5}"), "7.3")]
    caption = f'<figcaption class="ltx_caption">{CAPTION}</figcaption>'
    table = f'<figure class="ltx_table">{caption}{tabular(("Gauge", "Calm", "Storm"), *rows)}</figure>'
    item = f'<li class="ltx_bibitem"><span class="ltx_tag">[1]</span><span class="ltx_bibblock">{REFERENCE}</span></li>'
    return article(
        '<h1 class="ltx_title ltx_title_document">Tidemark: A Floating Gauge</h1>',
        f'<div class="ltx_abstract"><h6 class="ltx_title ltx_title_abstract">Abstract</h6>{paragraph(ABSTRACT)}</div>',
        section("1 Introduction", paragraph(OPENING)),
        section(
            "2 Method", paragraph(WITH_MATHS.format(math(RATE))), equation((EQUATION, "(1)")), paragraph(TURNS), table
        ),
        section("3 Results", paragraph(NAMED.format(name)), paragraph(closing)),
        section("References", f"<ul>{item}</ul>", level="bibliography"),
    ).encode()
