"""The critic: one call that reads each statement against its quotes, and sees nothing of the writer's work."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

from researchwiki.domain.base import Value
from researchwiki.hashing import sha256
from researchwiki.llm.faults import each_answered
from researchwiki.llm.mending import AnySpelling, Text
from researchwiki.llm.model import Model
from researchwiki.llm.prompts import CheckPrompts, fill
from researchwiki.llm.schemas import TEXT, WHOLE_NUMBER, list_of, object_of, one_of
from researchwiki.llm.showing import as_data
from researchwiki.llm.task import Json, Task
from researchwiki.verify.assertions import Assertion, Opinion, Opinions
from researchwiki.verify.dossier import quotes_as_shown, show_assertions

MOST_AT_ONCE = 40
TYPICAL_TOKENS = (4_500, 800)  # of a page's check: in, and out

_QUOTE = re.compile(r"\bQ\d+\b")
_VERDICT = object_of(
    number=WHOLE_NUMBER, reason=TEXT, verdict=one_of(("supported", "corrected", "unsupported")), correction=TEXT
)


class _Verdict(Value):
    number: int
    reason: Text = ""
    verdict: Annotated[Literal["supported", "corrected", "unsupported"], AnySpelling]
    correction: Text = ""


class _Verdicts(Value):
    verdicts: list[_Verdict]


@dataclass(frozen=True)
class Critic:
    model: Model
    prompts: CheckPrompts
    source: str  # the id of what is checked, which names the folder of the stored reply
    private: bool = False
    shows: tuple[str, ...] = ()

    def read(self, assertions: Sequence[Assertion]) -> Opinions:
        answers = each_answered(
            lambda part: self.model.answer(self._task(part), partial(_opinions, part)), self._parts(assertions)
        )
        by = dict.fromkeys(answer.by.settings.model for answer in answers) or (self.model.settings.model,)
        return Opinions([opinion for answer in answers for opinion in answer.content], ", ".join(by))

    def tokens(self, assertions: Sequence[Assertion]) -> int:
        return self._task(assertions).tokens

    def _parts(self, assertions: Sequence[Assertion]) -> Iterator[Sequence[Assertion]]:
        """All at once, unless that is more than the model can hold."""
        for start in range(0, len(assertions), MOST_AT_ONCE):
            part = assertions[start : start + MOST_AT_ONCE]
            if len(part) > 1 and self._task(part).tokens > self.model.settings.input_tokens:
                yield from self._parts(part[: len(part) // 2])
                yield from self._parts(part[len(part) // 2 :])
            else:
                yield part

    def _task(self, assertions: Sequence[Assertion]) -> Task:
        system, template, count = self.prompts.system, self.prompts.user, len(assertions)
        prompt = fill(template, source=show_assertions(assertions), count=count)
        schema = object_of(verdicts=list_of(_VERDICT, count, least=count))
        return Task("check", self.source, system, prompt, schema, sha256(system + template), self.private, self.shows)


def _opinions(assertions: Sequence[Assertion], reply: Json) -> list[Opinion]:
    count, quotes = len(assertions), {f"Q{n}": quote for n, quote in enumerate(quotes_as_shown(assertions), 1)}
    verdicts = sorted(_Verdicts.model_validate(reply).verdicts, key=lambda verdict: verdict.number)
    if [verdict.number for verdict in verdicts] != list(range(1, count + 1)):
        raise ValueError(f"it does not give one verdict for each of the numbers 1 to {count}")
    return [
        Opinion(
            supported=verdict.verdict == "supported",
            reason=as_data(verdict.reason)[:300],
            correction=" ".join(verdict.correction.split()) if verdict.verdict == "corrected" else "",
            named=tuple(quotes[name] for name in dict.fromkeys(_QUOTE.findall(verdict.reason)) if name in quotes),
        )
        for verdict in verdicts
    ]
