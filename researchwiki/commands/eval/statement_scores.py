"""`eval statements`: scores both halves of the check on statements that are known to be true or false."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path

from researchwiki.commands.drafting import open_models
from researchwiki.commands.eval.labelled import Labelled, read_labelled
from researchwiki.commands.eval.source_text import read_paper
from researchwiki.domain.record import Evidence
from researchwiki.errors import ModelError
from researchwiki.llm.faults import Waiting
from researchwiki.llm.model import Model
from researchwiki.llm.prompts import load_prompts
from researchwiki.reports import Problem, Progress, WaitingTask
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.lookup import find_source
from researchwiki.store.stores import Stores, reading
from researchwiki.verify.assertions import Quote, Surroundings
from researchwiki.verify.critic import Critic
from researchwiki.verify.loose_sentences import LooseSentence, Outcome, by_both, by_code
from researchwiki.verify.name_check import Wording
from researchwiki.verify.verifier import Verifier

STATEMENTS_A_CALL = 25  # about as many as a page has

_Context = tuple[Wording, Surroundings | None, Verifier]


@dataclass(frozen=True)
class ScoredStatement:
    text: str
    true: bool
    code: bool  # it passed code's half
    critic: bool | None  # None if it was not asked
    published: bool  # in these very words
    reasons: tuple[str, ...]
    correction: str | None  # what a page would show in its place


@dataclass(frozen=True)
class StatementsReport:
    judged_by: str  # a model's id, or `word rules`
    true_statements: int
    true_refused_by_code: int
    true_withheld: int  # with those that the critic reworded
    false_statements: int
    false_refused_by_code: int
    false_published: int
    items: list[ScoredStatement]
    cost_usd: float = 0.0
    tasks: list[WaitingTask] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        return 3 if self.problems else 0


def eval_statements(
    root: Path, path: Path, writer: WriterName | None, max_cost: float | None, progress: Progress
) -> StatementsReport:
    lines = read_labelled(path)
    with reading(root) as stores:
        models = open_models(stores, writer, max_cost)
        model = models.for_kind("check")
        sources = [line.source and find_source(stores.library, line.source) for line in lines]
        context = lru_cache(maxsize=16)(partial(_context, stores))
        outcomes: dict[int, Outcome] = {}
        problems: list[Problem] = []
        for places in _calls(lines, sources):
            progress("Checking statements", len(outcomes), len(lines))
            source = sources[places[0]]
            cases = [_case(lines[place], *context(source)) for place in places]
            outcomes |= zip(places, _outcomes(cases, _critic(root, model, source), problems.append), strict=True)
    items = [_scored(line, outcomes[place], by_model=model is not None) for place, line in enumerate(lines)]
    true, false = ([item for item in items if item.true is label] for label in (True, False))
    return StatementsReport(
        judged_by=model.settings.model if model else "word rules",
        true_statements=len(true),
        true_refused_by_code=sum(not item.code for item in true),
        true_withheld=sum(not item.published for item in true),
        false_statements=len(false),
        false_refused_by_code=sum(not item.code for item in false),
        false_published=sum(item.published for item in false),
        items=items,
        cost_usd=models.spent_usd,
        tasks=models.left,
        problems=list(dict.fromkeys(problems)),
    )


def _calls(lines: Sequence[Labelled], sources: Sequence[str | None]) -> Iterator[list[int]]:
    """One source at a time. Lines on the same quotes go apart, or a true one would give its false twin away."""
    by_source: dict[str, dict[frozenset[str], list[int]]] = {}
    for place, (line, source) in enumerate(zip(lines, sources, strict=True)):
        by_source.setdefault(source or "", {}).setdefault(frozenset(line.quotes), []).append(place)
    for by_quotes in by_source.values():
        turns: list[list[int]] = [[] for _ in range(max(map(len, by_quotes.values())))]
        for offset, twins in enumerate(by_quotes.values()):
            # With the offset, a file that lists each true line first does not give one call all the false ones.
            for turn, place in enumerate(twins, offset):
                turns[turn % len(turns)].append(place)
        for places in turns:
            yield from (places[start : start + STATEMENTS_A_CALL] for start in range(0, len(places), STATEMENTS_A_CALL))


def _context(stores: Stores, source_id: str | None) -> _Context:
    if not source_id:
        return Wording(()), None, Verifier()
    paper = read_paper(stores, source_id)
    return Wording.of(paper), Surroundings(paper), Verifier.for_paper(paper)


def _case(line: Labelled, names: Wording, surroundings: Surroundings | None, rules: Verifier) -> LooseSentence:
    evidence = [Evidence(block="", start=0, end=len(quote), quote=quote) for quote in line.quotes if quote]
    quotes = (surroundings.quote(item) if surroundings else Quote("", 0, item) for item in evidence)
    return LooseSentence(line.text, tuple(quotes), names, rules)


def _critic(root: Path, model: Model | None, source: str | None) -> Critic | None:
    shows = (source,) if source else ()
    return Critic(model, load_prompts(root).check, "page:eval", shows=shows) if model else None


def _outcomes(
    cases: Sequence[LooseSentence], critic: Critic | None, report: Callable[[Problem], None]
) -> list[Outcome]:
    """Word rules never stand in for a critic that is being scored."""
    try:
        return by_both(cases, critic)
    except ModelError as error:
        if not isinstance(error, Waiting):
            report(Problem("the critic", error.message, error.hint))
        return by_code(cases)


def _scored(line: Labelled, outcome: Outcome, *, by_model: bool) -> ScoredStatement:
    passed = None if outcome.meaning is None else not outcome.meaning
    return ScoredStatement(
        text=line.text,
        true=line.true,
        code=not outcome.code,
        critic=passed if by_model else None,
        published=bool(passed),
        reasons=outcome.reasons,
        correction=outcome.correction or None,
    )
