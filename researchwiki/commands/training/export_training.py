"""Writes the rows of all public papers: a file to train on, one to test on, and a note on their licences."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.commands.training.examples import Examples
from researchwiki.domain.source import HIGHLIGHTS, Source
from researchwiki.errors import WorkspaceError
from researchwiki.graph.claims.scope import INVALID
from researchwiki.hashing import sha256
from researchwiki.llm.prompts import load_prompts
from researchwiki.reports import no_progress
from researchwiki.store.exported_table import exported_ids
from researchwiki.store.files import write_file
from researchwiki.store.stores import Stores
from researchwiki.text.passages import paper_of
from researchwiki.text.plain import one_line
from researchwiki.write.model.model_writer import room_for_text

Trainer = Literal["sft", "dpo", "grpo"]

_ONE_IN = 10  # papers is kept for testing
_WHEN_EMPTY = {
    "sft": "It takes pages that a model wrote and a critic checked: `researchwiki rewrite --writer claude`.",
    "dpo": "It takes statements that the critic corrected, or that you did with `researchwiki review edit ID TEXT`.",
    "grpo": "It takes sources with their full text. In a clone, run `researchwiki doctor --fetch`.",
}
_LICENCES = """\
These rows hold the text of the works below, and each work keeps its own licence. The wiki does not know those licences.
arXiv's default one gives you no right to pass a paper on, and most publishers' do not either. Check each before you
share this data or a model trained on it. The terms of the model that wrote the replies may also limit training on them.
"""


@dataclass(frozen=True)
class TrainingFile:
    path: str | None  # None if it would be empty, which no loader takes
    rows: int
    sources: list[str]


@dataclass(frozen=True)
class TrainingReport:
    train: TrainingFile
    test: TrainingFile
    licences: str


def export_training(root: Path, trainer: Trainer, output: Path) -> TrainingReport:
    with writing(root) as stores:
        compile_wiki(stores, no_progress)
        ids = [each for each in exported_ids(stores.catalog) if each in stores.library]
        # By the id alone, so that a paper stays on its side in every format, and as the wiki grows.
        held_out = {each for each in ids if int(sha256(each), 16) % _ONE_IN == 0}
        held_out = held_out if len(held_out) < len(ids) else set()
        made = [(source, rows) for source, rows in _rows(stores, ids, trainer) if rows]
    if not made:
        raise WorkspaceError(f"No public source has data for {trainer.upper()}.", _WHEN_EMPTY[trainer])
    train, test = (
        _write(path, {source.id: rows for source, rows in made if (source.id in held_out) == is_test})
        for path, is_test in ((output, False), (output.with_name(f"{output.stem}.test{output.suffix}"), True))
    )
    works = (
        ["test" if source.id in held_out else "train", source.id, source.title, source.metadata.source_url or ""]
        for source, _ in made
    )
    note = output.with_name(f"{output.stem}.licences.txt")
    write_file(note, "\n".join([_LICENCES, *("\t".join(map(one_line, work)) for work in works), ""]))
    return TrainingReport(train, test, str(note))


def _rows(stores: Stores, ids: list[str], trainer: Trainer) -> Iterator[tuple[Source, list[str]]]:
    library, prompts = stores.library, load_prompts(stores.layout.root).write
    room = room_for_text("command", stores.settings.command.input_tokens, prompts)
    for source in map(library.source, ids):
        record = None if source.state in INVALID else library.record(source.id)
        snapshot = record and source.snapshot_of(record.provenance.text_sha256)
        if snapshot and (snapshot.original_suffix == HIGHLIGHTS or (snapshot.abstract_only and trainer == "grpo")):
            continue
        if record and snapshot and (document := library.document(source, snapshot)):
            rows = getattr(Examples(paper_of(source, document), record, prompts, room), trainer)()
            yield source, [json.dumps({"source": source.id} | row) + "\n" for row in rows]


def _write(path: Path, rows: dict[str, list[str]]) -> TrainingFile:
    if not rows:
        path.unlink(missing_ok=True)  # an earlier export's, which may hold what is private now
        return TrainingFile(None, 0, [])
    write_file(path, "".join(row for own in rows.values() for row in own))
    return TrainingFile(str(path), sum(map(len, rows.values())), list(rows))
