"""One paper's rows, for each of TRL's trainers. Every prompt is that of the `write` task."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from researchwiki.commands.training.checked_reply import Lines, checked_reply, reply_of, statement
from researchwiki.commands.training.reward import packed
from researchwiki.domain.draft import Paper, Passage
from researchwiki.domain.record import Claim, Record
from researchwiki.llm.prompts import WritePrompts
from researchwiki.llm.task import Json
from researchwiki.write.model import excerpt
from researchwiki.write.model.model_writer import write_tasks


@dataclass(frozen=True)
class Examples:
    paper: Paper
    record: Record
    prompts: WritePrompts
    room: int  # for the paper's text, in tokens

    def sft(self) -> Iterator[Json]:
        if not self.record.provenance.critic:
            return
        shown = excerpt.choose(self.paper, self.room)
        if (reply := checked_reply(self.record, Lines(shown)))["tldr"]:
            yield {"prompt": self._prompt(shown), "completion": _said(reply)}

    def dpo(self) -> Iterator[Json]:
        """The two replies differ in one statement. The prompt has its lines, and those beside them."""
        for claim, wrong, by in self._corrections():
            cited = Lines(self.paper.passages).of(claim.evidence)
            shown = [p for p in self.paper.passages if any(abs(p.number - number) <= 1 for number in cited)]
            right = statement(claim, Lines(shown))
            label, text = wrong.split(": ", 1) if by == "critic" and claim.label and ": " in wrong else ("", wrong)
            chosen, rejected = (reply_of({claim.heading: [s]}) for s in (right, right | {"label": label, "text": text}))
            if chosen != rejected:
                yield {"prompt": self._prompt(shown), "chosen": _said(chosen), "rejected": _said(rejected), "by": by}

    def grpo(self) -> Iterator[Json]:
        if shown := excerpt.choose(self.paper, self.room):
            yield {"prompt": self._prompt(shown), "passages": packed(self.paper, shown)}

    def _corrections(self) -> Iterator[tuple[Claim, str, str]]:
        for claim in self.record.claims:
            if claim.corrected_from and not (claim.accepted or claim.stands_in):
                yield claim, claim.corrected_from, "critic"
        for ruling in self.record.rulings:
            if ruling.claim and ruling.claim.text != ruling.held_text:
                yield ruling.claim, ruling.held_text, "reader"

    def _prompt(self, shown: Sequence[Passage]) -> list[Json]:
        (task,) = write_tasks(self.paper, [list(shown)], self.prompts)
        return [{"role": "system", "content": task.system}, {"role": "user", "content": task.prompt}]


def _said(reply: Json) -> list[Json]:
    return [{"role": "assistant", "content": json.dumps(reply, ensure_ascii=False, separators=(",", ":"))}]
