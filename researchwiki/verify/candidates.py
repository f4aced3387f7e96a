"""The parts of a draft, each with the quotes that code copied for it and with code's objections."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from researchwiki.domain.draft import MAX_CITES, Draft, DraftQuestion, DraftResult, DraftStatement, Paper
from researchwiki.domain.record import Evidence, Part
from researchwiki.text.numbers import find_numbers
from researchwiki.verify.codes_half import objections
from researchwiki.verify.details import one_line
from researchwiki.verify.name_check import Wording, printed_address

Cited = DraftStatement | DraftResult | DraftQuestion

_RESULT_FIELDS = ("method", "dataset", "metric", "value", "setting", "baseline", "baseline_value")
_SIZED_NAME = re.compile(r"([^\W_]+).{0,60}? (\d[\d.]{0,6}[MBT])\b")
_LONGEST_URL = 300
_WEB_ADDRESS = re.compile(r"(?:https?://)?((?:[\w-]+\.)+[a-z]{2,}(?:/\S*?)?)[/.]*", re.IGNORECASE)


@dataclass(frozen=True)
class Candidate:
    drafted: Cited | str  # a string is the address of the paper's code
    evidence: tuple[Evidence, ...]
    faults: tuple[str, ...] = ()  # any one of them keeps it from being published
    is_anchored: bool = True  # all that it cites is in the paper
    stand_in_allowed: bool = False

    @property
    def part(self) -> Part:
        if isinstance(self.drafted, DraftStatement):
            return self.drafted.heading
        if isinstance(self.drafted, DraftResult):
            return "result"
        return "code" if isinstance(self.drafted, str) else "question"

    @property
    def text(self) -> str:
        """As `review` lists it."""
        drafted = self.drafted
        if isinstance(drafted, DraftResult):
            return ", ".join(filter(None, (getattr(drafted, name) for name in _RESULT_FIELDS)))
        return drafted if isinstance(drafted, str) else drafted.text

    @property
    def assertion(self) -> str:
        """As a critic reads it."""
        drafted = self.drafted
        if isinstance(drafted, DraftStatement):
            return drafted.line
        if isinstance(drafted, DraftResult):
            return _worded(drafted, self.evidence)
        return f"The source's own code: {drafted}" if isinstance(drafted, str) else f"Left open: {drafted.text}"

    @property
    def field(self) -> Hashable | None:
        """What it gives a value for. Two values for one field are rivals."""
        drafted = self.drafted
        if isinstance(drafted, DraftResult):
            return tuple(text.casefold() for text in (drafted.method, drafted.dataset, drafted.metric, drafted.setting))
        if isinstance(drafted, DraftStatement):
            return drafted.rivalry
        return "code" if isinstance(drafted, str) else None

    def refused(self, *reasons: str) -> "Candidate":
        return replace(self, faults=(*self.faults, *reasons))


class Examiner:
    """Code's half of the check, for one paper."""

    def __init__(self, paper: Paper) -> None:
        self._paper = paper
        self._passages = {passage.number: passage for passage in paper.passages}
        self._wording = Wording.of(paper)

    def candidates(self, draft: Draft) -> list[Candidate]:
        cited: list[Cited] = [*draft.statements, *draft.results, *draft.questions]
        return [*map(self.examine, cited), *map(self._code_link, draft.code_urls)]

    def examine(self, drafted: Cited) -> Candidate:
        drafted = drafted.replace(**{name: one_line(value) for name, value in drafted if isinstance(value, str)})
        evidence, faults = self.resolve(drafted.cites)
        if faults:
            return Candidate(drafted, evidence, faults, is_anchored=False)
        if isinstance(drafted, DraftResult):
            return self._result(drafted, evidence)
        label = drafted.label if isinstance(drafted, DraftStatement) else ""
        return Candidate(drafted, evidence, objections(drafted.text, evidence, self._wording, label))

    def resolve(self, cites: Sequence[int]) -> tuple[tuple[Evidence, ...], tuple[str, ...]]:
        """The cited passages, and the reasons why they can't serve."""
        numbers = list(dict.fromkeys(cites))
        if not numbers:
            return (), ("it cites no passage",)
        if len(numbers) > MAX_CITES:
            return (), (f"it cites {len(numbers)} passages, and at most {MAX_CITES} can be checked",)
        evidence = tuple(Evidence.of(self._passages[number]) for number in numbers if number in self._passages)
        unknown = (number for number in numbers if number not in self._passages)
        return evidence, tuple(f"it cites passage {number}, which the paper does not have" for number in unknown)

    def _result(self, result: DraftResult, evidence: tuple[Evidence, ...]) -> Candidate:
        """A table seldom prints a model's size. Code cites the line that does, for the critic to read too."""
        faults = tuple(self._result_faults(result, evidence))
        names = (result.method, result.baseline, result.model) if faults else ()
        lines = (
            line for name in names if name and objections(name, evidence, self._wording) for line in self._sizing(name)
        )
        cites = tuple(dict.fromkeys([*result.cites, *lines]))
        fuller, refusals = self.resolve(cites)
        if cites != result.cites and not refusals and not any(self._result_faults(result, fuller)):
            return Candidate(result.replace(cites=cites), fuller)
        return Candidate(result, evidence, faults)

    def _sizing(self, name: str) -> list[int]:
        """The first line that has both the first word of a name like "Otter large 7B" and its size, if one does."""
        if not (sized := _SIZED_NAME.match(name)):
            return []
        size = re.compile(rf"(?<![\d.]){re.escape(sized[2])}\b")
        return [p.number for p in self._paper.passages if sized[1] in p.text and size.search(p.text)][:1]

    def _result_faults(self, result: DraftResult, evidence: Sequence[Evidence]) -> Iterator[str]:
        if not result.method:
            yield "it names no method"
        if not find_numbers(result.value) or (result.baseline_value and not find_numbers(result.baseline_value)):
            yield "its value is no number"
        for name in _RESULT_FIELDS:
            if text := getattr(result, name):
                yield from objections(text, evidence, self._wording)

    def _code_link(self, url: str) -> Candidate:
        address = _WEB_ADDRESS.fullmatch(url[:_LONGEST_URL].strip())
        evidence = self._printing(address[1]) if address else None
        if not (address and evidence):
            return Candidate(one_line(url), (), ("the paper does not give this address",), is_anchored=False)
        scheme = "http" if url.lower().startswith("http:") else "https"
        return Candidate(f"{scheme}://{address[1]}", (evidence,))

    def _printing(self, address: str) -> Evidence | None:
        """The title block and arXiv's comment are no passages."""
        printed = printed_address(address)
        if passage := next((passage for passage in self._paper.passages if printed.search(passage.text)), None):
            return Evidence.of(passage)
        front = (block.text for block in self._paper.document.blocks if block.kind == "front")
        text = next(filter(printed.search, (self._paper.comment, *front)), None)
        return Evidence(block="", start=0, end=len(text), quote=text, section=("Title block",)) if text else None


def _worded(result: DraftResult, evidence: Sequence[Evidence]) -> str:
    whose = "the source's own" if result.own else "compared with"
    whose += ", as another paper reported it" if result.copied else ""
    fields = {
        "method": f"{result.method} ({whose})",
        "dataset": result.dataset,
        "metric": result.metric
        + {None: "", True: " (lower is better)", False: " (higher is better)"}[result.lower_is_better],
        "setting": result.setting,
        "value": result.value + (f" (column {result.column + 1})" if result.column is not None and evidence else ""),
        "baseline": result.baseline and f"{result.baseline}, {result.baseline_value}",
    }
    return "Result row. " + "; ".join(f"{name}: {text}" for name, text in fields.items() if text)
