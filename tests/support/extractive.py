"""Small invented papers for the extractive writer."""

from researchwiki.domain.document import Block, Document, Table
from researchwiki.domain.draft import Paper
from researchwiki.text.passages import passages
from researchwiki.write.extractive.extractive_writer import ExtractiveWriter

TITLE = "Tidewatch: Forecasting Harbour Queues with Graph Attention"
BACKGROUND = "Ports lose many working hours while ships wait for a free berth."
CONTRIBUTION = "We introduce Tidewatch, a forecaster that predicts harbour queues from ship positions alone."
MAIN_RESULT = "Tidewatch reaches 81.5% accuracy on QuayBench, outperforming the strongest timetable baseline."
ABSTRACT = f"{BACKGROUND} {CONTRIBUTION} {MAIN_RESULT}"


def prose(text, *section, kind="paragraph"):
    return Block(kind=kind, text=text, section=section)


def table(caption, header, *rows):
    cells = Table(header=header, rows=rows, caption=caption)
    return Block(kind="table", text=cells.text(), table=cells, section=("4 Results",))


def paper_of(*blocks, title=TITLE):
    document = Document.assemble(blocks, original=b"", parser="test/1")
    return Paper("test", title, document, passages(document))


def write(*blocks, title=TITLE):
    return ExtractiveWriter().write(paper_of(*blocks, title=title))


def write_with_abstract(*blocks):
    return write(prose(ABSTRACT, "Abstract"), *blocks)


def under(draft, heading):
    return [statement.text for statement in draft.statements if statement.heading == heading]
