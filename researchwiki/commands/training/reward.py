"""The reward for GRPO: code's half of the check. It needs no workspace, and imports little, to run beside a trainer."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from researchwiki.domain.document import Block, Document, Table
from researchwiki.domain.draft import Authorship, Paper, Passage
from researchwiki.llm.mending import json_in
from researchwiki.llm.showing import opening_lines
from researchwiki.llm.task import Json
from researchwiki.verify.candidates import Examiner
from researchwiki.write.model.reply import read_reply
from researchwiki.write.model.reply_schema import REPLY_SCHEMA

_HEADINGS = {"tldr", "impact", "architecture", "risk"}


def packed(paper: Paper, shown: Sequence[Passage]) -> str:
    """What the reward needs of a prompt, as one string, since a data set's columns must have one shape."""
    lines = {
        p.number: (p.text, p.cells, *((p.block.table.header, p.block.table.caption) if p.block.table else ((), "")))
        for p in shown
    }
    headings = dict.fromkeys(heading for passage in shown for heading in passage.block.section)
    return json.dumps({"unnumbered": "\n".join([*opening_lines(paper), *headings]), "lines": lines}, ensure_ascii=False)


def check_reward(completions: Sequence[str | Sequence[Json]], passages: Sequence[str], **_: Any) -> list[float]:
    """A reward function for TRL, given the `passages` column of `export --format grpo`.

    From 0 to 1: the share of a reply's items that pass, times the share of the four headings that have one.
    """
    texts = (each if isinstance(each, str) else each[-1]["content"] for each in completions)
    return [_reward(text, *_unpacked(shown)) for text, shown in zip(texts, passages, strict=True)]


def _reward(text: str, paper: Paper, shown: Paper) -> float:
    try:
        draft = read_reply(json_in(text, REPLY_SCHEMA), Authorship(writer=""), paper)
    except ValueError:
        return 0.0
    candidates = Examiner(shown).candidates(draft)
    # Saying a thing twice earns nothing more.
    passed = {item.text: item.part for item in candidates if not item.faults}
    return len(passed) / max(len(candidates), 1) * len(_HEADINGS & set(passed.values())) / len(_HEADINGS)


def _unpacked(packed: str) -> tuple[Paper, Paper]:
    """With an empty passage for each that was left out, since cells are found by place; and without."""
    data, shown = json.loads(packed), {}
    for number, (text, cells, header, caption) in data["lines"].items():
        table = Table(header=header, rows=(cells,), caption=caption) if cells else None
        block = Block(id=number, kind="table" if table else "paragraph", text=text, table=table)
        shown[int(number)] = Passage(int(number), block, 0, len(text), tuple(cells))
    blocks = tuple(passage.block for passage in shown.values())
    document = Document(blocks=blocks, original_sha256="", text_sha256="", parser="")
    gap = Block(kind="paragraph", text="")
    padded = tuple(shown.get(number) or Passage(number, gap, 0, 0) for number in range(1, max(shown) + 1))
    paper = Paper("", "", document, padded, comment=data["unnumbered"])
    return paper, replace(paper, passages=tuple(shown.values()))
