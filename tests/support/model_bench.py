"""A workspace, a model and invented papers for the tests of model calls."""

import json

import yaml

from researchwiki.clock import Clock
from researchwiki.domain.document import Block, Document, Table
from researchwiki.domain.draft import Paper
from researchwiki.llm.models import Models
from researchwiki.llm.schemas import TEXT, object_of
from researchwiki.llm.task import Task
from researchwiki.settings.load import load_settings
from researchwiki.store.call_log import CallLog
from researchwiki.store.layout import Layout
from researchwiki.text.passages import passages

NO_PAUSES = {"retries": 2, "longest_wait_seconds": 0}


def question_about(source):
    return Task("write", str(source), "Summarise.", "[1] The tide comes in twice a day.", object_of(tldr=TEXT))


QUESTION = question_about("tidewatch")


def configure(root, name, content):
    (root / "config").mkdir(exist_ok=True)
    (root / "config" / name).write_text(yaml.safe_dump(content))


def models_in(root, name, **settings):
    configure(root, "settings.yaml", {"network": NO_PAUSES, **settings})
    return Models(Layout.of(root, "vault"), load_settings(root), CallLog(root / "audit.jsonl", Clock()), name)


def model_in(root, name, **settings):
    return models_in(root, name, **settings).for_kind("write")


def spent_by(model):
    return model._gates.budget.spent_usd


def audit_rows(root):
    path = root / "audit.jsonl"
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def prose(section, text):
    return Block(kind="paragraph", text=text, section=(section,) if section else ())


def paper_of(blocks, title="Tidewatch: Forecasting Harbour Queues", private=False, **fields):
    document = Document.assemble(blocks, original=b"", parser="test/1", **fields)
    return Paper("tidewatch", title, document, passages(document), private)


def short_paper(**fields):
    table = Table(
        header=("Method", "Accuracy"),
        rows=(("Tidewatch", "81.5%"), ("Moving average", "64.0%")),
        caption="Table 1: Accuracy on PortBench.",
    )
    blocks = [
        prose("Abstract", "Tidewatch forecasts harbour queues from ship positions and tide tables."),
        prose("Abstract", "Tidewatch reaches 81.5% accuracy on PortBench, against 64.0% for a moving average."),
        prose("1 Method", "A graph network encodes each berth. A linear decoder predicts the waiting time."),
        prose("2 Results", "Tidewatch cuts idle crane time by 12% in a simulated port."),
        Block(kind="table", text=table.text(), table=table, section=("2 Results",)),
        prose("3 Limitations", "Tidewatch was not tested during storms or strikes."),
    ]
    return paper_of(blocks, **fields)
