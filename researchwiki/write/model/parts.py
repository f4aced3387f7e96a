"""Makes one Draft of the replies about a source, with no repeats and no more than a page holds."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain, zip_longest
from typing import TypeVar, get_args

from researchwiki.domain.draft import Draft, DraftResult, DraftStatement, Heading, Paper
from researchwiki.text.sections import Role, block_roles
from researchwiki.write.model.reply_schema import MOST, MOST_ROWS

Item = TypeVar("Item")

_BEST_SOURCE: dict[Heading, set[Role]] = {
    "impact": {"results"},
    "architecture": {"method", "other"},
    "risk": {"limits", "discussion"},
}


def merge(drafts: Sequence[Draft], paper: Paper) -> Draft:
    """`drafts` are of the source's parts, in reading order."""
    role_of = block_roles(paper.document.blocks)
    passage_roles = {passage.number: role_of[passage.block.id] for passage in paper.passages}
    statements = chain.from_iterable(_under(heading, drafts, passage_roles) for heading in get_args(Heading))
    return Draft(
        authorship=drafts[0].authorship,
        statements=tuple(statements),
        results=_first("results", _in_turn(draft.results for draft in drafts), _what_was_measured),
        terms=_first("terms", _in_turn(draft.terms for draft in drafts), lambda term: term.name.casefold()),
        questions=_first("questions", _in_turn(draft.questions for draft in drafts), lambda item: item.text.casefold()),
        readings=drafts[0].readings,
        code_urls=tuple(dict.fromkeys(url for draft in drafts for url in draft.code_urls)),
    )


def _under(heading: Heading, drafts: Sequence[Draft], role_of: dict[int, Role]) -> tuple[DraftStatement, ...]:
    by_part = [[statement for statement in draft.statements if statement.heading == heading] for draft in drafts]
    if heading not in _BEST_SOURCE or len(drafts) == 1:
        found = list(chain.from_iterable(by_part))  # the first part holds the abstract
    else:
        # Every part offers bullets for every heading. Those from the section that is about it come first.
        found = _in_turn(by_part)
        found.sort(key=lambda statement: _BEST_SOURCE[heading].isdisjoint(map(role_of.get, statement.cites)))
    return _first(heading, found, lambda statement: statement.line.casefold())


def _in_turn(lists: Iterable[Sequence[Item]]) -> list[Item]:
    """Each list's first item, then each one's second: a model puts its best first."""
    return [item for row in zip_longest(*lists) for item in row if item is not None]


def _first(part: str, items: Iterable[Item], identity: Callable[[Item], Hashable]) -> tuple[Item, ...]:
    distinct: dict[Hashable, Item] = {}
    for item in items:
        distinct.setdefault(identity(item), item)
    return tuple(distinct.values())[: MOST_ROWS if part == "results" else MOST[part]]


def _what_was_measured(result: DraftResult) -> Hashable:
    return tuple(
        text.casefold() for text in (result.method, result.dataset, result.metric, result.setting, result.value)
    )
