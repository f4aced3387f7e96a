"""Several writers draft, code's half sifts each draft, and a chair chooses among what is left."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, get_args

from researchwiki.domain.base import Value
from researchwiki.domain.draft import (
    Authorship,
    Draft,
    DraftQuestion,
    DraftResult,
    DraftStatement,
    DraftTerm,
    Heading,
    Paper,
)
from researchwiki.errors import BudgetExceeded, ModelError
from researchwiki.hashing import sha256
from researchwiki.llm.faults import Waiting, each_answered
from researchwiki.llm.model import Model
from researchwiki.llm.prompts import fill, load_prompts
from researchwiki.llm.schemas import WHOLE_NUMBER, list_of, object_of
from researchwiki.llm.showing import as_data, show_source
from researchwiki.llm.task import Json, Task
from researchwiki.write.model.model_writer import ModelWriter, Usage
from researchwiki.write.model.reply_schema import MOST

Sift = Callable[[Draft, Paper], Draft]  # keeps what passes code's half

_NUMBERS = list_of(WHOLE_NUMBER, 12)
_SCHEMA = object_of(keep=list_of(object_of(number=WHOLE_NUMBER, same=_NUMBERS, rivals=_NUMBERS), 30))
_TYPICAL_USAGE = Usage(3_000, 200)  # of the chair, for each writer


class _Choice(Value):
    number: int
    same: tuple[int, ...] = ()
    rivals: tuple[int, ...] = ()


class _Choices(Value):
    keep: list[_Choice]


class _Offered(NamedTuple):
    writer: str
    draft: Draft


class Council:
    """Nothing here depends on the order in which the writers are listed, unless that makes the first the chair."""

    def __init__(self, writers: Sequence[ModelWriter], chair: Model, root: Path, sift: Sift) -> None:
        self.model = chair
        self._writers = sorted(writers, key=_name)
        self._root = root
        self._sift = sift

    def may_see(self, source_id: str, *, private: bool = False) -> bool:
        sees = (writer.may_see(source_id, private=private) for writer in self._writers)
        return self.model.may_see(source_id, private=private) and any(sees)

    def authorship(self) -> Authorship:
        own = [writer.authorship() for writer in self._writers]
        return Authorship(
            writer="council",
            model=self.model.settings.model,
            prompt_sha256=sha256(f"{own[0].prompt_sha256} {load_prompts(self._root).chair.model_dump_json()}"),
            settings_sha256=sha256(" ".join(str(authorship.settings_sha256) for authorship in own)),
            council=tuple(map(_name, self._writers)),
        )

    def usage(self, paper: Paper | None) -> list[tuple[Model, Usage]]:
        chairing = Usage(*(tokens * len(self._writers) for tokens in _TYPICAL_USAGE))
        return [*(used for writer in self._writers for used in writer.usage(paper)), (self.model, chairing)]

    def write(self, paper: Paper) -> Draft:
        offers = self._drafts(paper)
        proposals = sorted(
            (item.replace(proposed_by=writer) for writer, draft in offers for item in draft.statements),
            key=lambda item: (get_args(Heading).index(item.heading), item.line, item.proposed_by),
        )
        chosen = (
            self.model.answer(self._task(paper, proposals), partial(_chosen, proposals)).content if proposals else ()
        )
        drafts = [draft for _, draft in offers]
        questions = {item.cites: item for draft in drafts for item in draft.questions}
        return Draft(
            authorship=self.authorship().replace(council=tuple(writer for writer, _ in offers)),
            statements=chosen,
            results=_results(offers),
            terms=_terms(offers),
            questions=tuple[DraftQuestion, ...](questions[cites] for cites in sorted(questions)[: MOST["questions"]]),
            readings=next((draft.readings for draft in drafts if draft.readings), ()),
            code_urls=tuple(sorted({url for draft in drafts for url in draft.code_urls})),
            left_out=tuple(name for name in drafts[0].left_out if all(name in draft.left_out for draft in drafts)),
        )

    def _drafts(self, paper: Paper) -> list[_Offered]:
        """A writer that fails loses its seat for this source."""
        failures: list[ModelError] = []

        def offer(writer: ModelWriter) -> _Offered | None:
            try:
                return _Offered(_name(writer), self._sift(writer.write(paper), paper))
            except (Waiting, BudgetExceeded):
                raise
            except ModelError as error:
                failures.append(error)
                return None

        seated = [writer for writer in self._writers if writer.may_see(paper.id, private=paper.private)]
        if offers := list(filter(None, each_answered(offer, seated))):
            return offers
        raise failures[0]

    def _task(self, paper: Paper, proposals: Sequence[DraftStatement]) -> Task:
        prompts = load_prompts(self._root).chair
        cited = sorted({number for item in proposals for number in item.cites})
        listed = (
            f"{number}. {item.heading} (lines {', '.join(map(str, item.cites))}): {as_data(item.line)}"
            for number, item in enumerate(proposals, 1)
        )
        quotes = show_source(paper, (paper.passages[number - 1] for number in cited))
        prompt = fill(prompts.user, source="\n".join([quotes, "", "<statements>", *listed, "</statements>"]))
        fingerprint = sha256(prompts.system + prompts.user)
        return Task("chair", paper.id, prompts.system, prompt, _SCHEMA, fingerprint, paper.private)


def _name(writer: ModelWriter) -> str:
    return f"{writer.model.name}/{writer.model.settings.model}"


def _chosen(proposals: Sequence[DraftStatement], reply: Json) -> tuple[DraftStatement, ...]:
    """A statement's rivals go on with it, so that the critic or the reader decides, and not the chair."""
    numbered = dict(enumerate(proposals, 1))
    kept: dict[int, DraftStatement] = {}
    room = dict(MOST)
    for choice in _Choices.model_validate(reply).keep:
        item = numbered.get(choice.number)
        if item is None or choice.number in kept or not room[item.heading]:
            continue
        room[item.heading] -= 1
        rivals = [number for number in choice.rivals if number in numbered and number != choice.number]
        alike = [other for number, other in numbered.items() if number in choice.same or other.line == item.line]
        rivalry = choice.number if rivals else None
        kept[choice.number] = item.replace(
            agreed_by=_others(item.proposed_by, (o.proposed_by for o in alike)), rivalry=rivalry
        )
        kept |= {number: kept.get(number, numbered[number]).replace(rivalry=rivalry) for number in rivals}
    if not kept:
        raise ValueError("it keeps none of the statements")
    return tuple(kept.values())


def _results(offers: Sequence[_Offered]) -> tuple[DraftResult, ...]:
    """Each different row. Those that give one thing different values are settled after the critic has read them."""
    rows: dict[tuple[object, ...], list[DraftResult]] = {}
    for writer, draft in offers:
        for row in draft.results:
            said = (row.method, row.dataset, row.metric, row.setting, row.value, row.baseline, row.baseline_value)
            key = (*map(str.casefold, said), row.own, row.lower_is_better)
            rows.setdefault(key, []).append(row.replace(proposed_by=writer))
    return tuple(
        first.replace(agreed_by=_others(first.proposed_by, (row.proposed_by for row in rest)))
        for first, *rest in rows.values()
    )


def _terms(offers: Sequence[_Offered]) -> tuple[DraftTerm, ...]:
    named: dict[str, list[DraftTerm]] = {}
    for writer, draft in offers:
        for term in draft.terms:
            named.setdefault(term.name.casefold(), []).append(term.replace(proposed_by=writer))
    terms = []
    for alike in sorted(named.values(), key=len, reverse=True)[: MOST["terms"]]:
        term = max(alike, key=lambda term: term.defined)
        kinds = [other.kind for other in alike]
        kind = next((kind for kind in kinds if 2 * kinds.count(kind) > len(kinds)), "concept")
        terms.append(term.replace(kind=kind, agreed_by=_others(term.proposed_by, (o.proposed_by for o in alike))))
    return tuple(terms)


def _others(proposer: str, writers: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(writers) - {proposer}))
