"""No negation or hedge may be added or dropped within the clause that a statement reports."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from researchwiki.text.hedges import Cue
from researchwiki.verify.rules.case import Case
from researchwiki.verify.rules.clauses import CLAUSE_ENDS, SENTENCE_ENDS, around, nearest
from researchwiki.verify.rules.lexicon import REPORTING
from researchwiki.verify.rules.table_cells_rule import value_cells
from researchwiki.verify.rules.word_tokens import Tokens, keys, unprefixed
from researchwiki.verify.verdict import RuleFinding

_ABOUT_A_NUMBER = ("approximation", "at most", "at least")
_NEGATED_WORDS = 4
_HEDGED_WORDS = 6


@dataclass(frozen=True)
class _Scoped:
    cue: Cue
    scope: tuple[str, ...]  # the keys that it governs, nearest first
    near: frozenset[str]  # those, and the few before it
    on_number: bool
    subject: tuple[str, ...] = ()  # the key before it


def check_polarity(case: Case) -> Iterator[RuleFinding]:
    said = _scoped_cues(case.statement, {token.key for token in case.prose})
    quoted = _scoped_cues(case.prose, case.statement_keys)
    # A table's cue can bear one of the statement out, but need not be repeated.
    parts = [part for row in case.rows for part in (*row.cells, *row.header, row.caption)]
    in_tables = (item for part in parts for item in _scoped_cues(part, set()))
    optional = [replace(item, cue=replace(item.cue, weak=True)) for item in in_tables]
    pairs = _pair(said, [*quoted, *optional], case)
    for item in said:
        if not item.cue.weak and not any(item is mine for mine, _ in pairs):
            yield _finding(item.cue, "adds")
    for item in quoted:
        if not item.cue.weak and not any(item is theirs for _, theirs in pairs) and _is_reported(item, case):
            yield _finding(item.cue, "drops")
    if not any(item.cue.kind == "negation" for item in said):
        yield from _check_ablations(case)


def _check_ablations(case: Case) -> Iterator[RuleFinding]:
    """A value from the row `w/o planner` is not one for the planner."""
    numbers = [token.number for token in case.statement if token.number]
    given = [cell for cell in value_cells(case.rows) if any(map(cell.holds, numbers))]
    for cell in given:
        elsewhere = keys([token for other in given if other.row is not cell.row for token in other.row_label])
        for part in cell.row.cells:
            for item in _scoped_cues(part, set()):
                is_named = set(item.scope[:1]) & (case.statement_keys - elsewhere)
                if is_named and item.cue.kind == "negation" and not item.cue.weak:
                    yield _finding(item.cue, "drops")


def _finding(cue: Cue, verb: str) -> RuleFinding:
    return RuleFinding("negation" if cue.kind == "negation" else "hedge", f'it {verb} "{cue.text}"')


def _scoped_cues(tokens: Tokens, other_keys: set[str]) -> list[_Scoped]:
    found = []
    for place, token in enumerate(tokens):
        # A weak cue that both texts have stands for itself, and not for another.
        if not token.cue or (token.cue.weak and token.key in other_keys and token.cue.kind not in _ABOUT_A_NUMBER):
            continue
        numbers = [after.key for after in tokens[place + 1 : place + 4] if after.number][:1]
        if token.cue.kind in _ABOUT_A_NUMBER and numbers:
            found.append(_Scoped(token.cue, tuple(numbers), frozenset(numbers), True))
            continue
        if token.cue.kind == "negation":
            scope = nearest(tokens, place, 1, _NEGATED_WORDS, CLAUSE_ENDS | {"and"})
        else:
            scope = nearest(tokens, place, 1, _HEDGED_WORDS)
        if not scope or _follows_its_verb(token.text):
            scope = nearest(tokens, place, -1, _NEGATED_WORDS, SENTENCE_ENDS)
        if token.cue.weak:
            scope = [*unprefixed(token), *scope]
        near = frozenset({*scope, *around(tokens, place, 2)})
        found.append(_Scoped(token.cue, tuple(scope), near, False, tuple(nearest(tokens, place, -1, 1))))
    return found


def _follows_its_verb(cue: str) -> bool:
    """True of Japanese and Korean."""
    return "\u3040" <= cue[0] <= "\u309f" or "\uac00" <= cue[0] <= "\ud7af"


def _pair(said: list[_Scoped], quoted: list[_Scoped], case: Case) -> list[tuple[_Scoped, _Scoped]]:
    """The cues that answer each other, best matches first. A negation answers only one, so two can't cancel."""
    scored = [(_match(mine, theirs, case), mine, theirs) for mine in said for theirs in quoted]
    pairs: list[tuple[_Scoped, _Scoped]] = []
    for score, mine, theirs in sorted(scored, key=lambda entry: -entry[0]):
        is_taken = any(mine is first or theirs is second for first, second in pairs)
        if score and not (is_taken and mine.cue.kind == "negation" and not _is_listed(mine, theirs)):
            pairs.append((mine, theirs))
    return pairs


def _is_listed(mine: _Scoped, theirs: _Scoped) -> bool:
    """`not A or B` is `neither A nor B`."""
    return bool({"neither", "nor"} & {mine.cue.text.lower(), theirs.cue.text.lower()})


def _match(mine: _Scoped, theirs: _Scoped, case: Case) -> float:
    if mine.cue.kind != theirs.cue.kind or (mine.cue.weak and theirs.cue.weak):
        return 0
    shared = len(mine.near.intersection(theirs.scope)) + len(theirs.near.intersection(mine.scope))
    if mine.cue.weak or theirs.cue.weak:
        is_on_both = set(mine.scope[:2]) & set(theirs.scope) or set(mine.scope) & set(theirs.scope[:2])
        return 2 * len(set(mine.scope) & set(theirs.scope)) - 0.1 if is_on_both else 0  # a strong cue wins a tie
    # With no word in common, the two still match if the statement has its own words for what is governed.
    is_reworded = not mine.on_number and not case.evidence_keys.intersection(mine.scope[:1])
    is_reworded = is_reworded and (bool(mine.near & theirs.near) or not case.evidence_keys & set(mine.scope))
    is_same_hedge = mine.cue.kind != "negation" and not mine.on_number and bool(mine.near & theirs.near)
    return shared or (0.5 if is_reworded or is_same_hedge else 0)


def _has_frame(item: _Scoped, statement: Tokens) -> bool:
    """Whether the word before a cue leads straight on to what the cue governs, as in the evidence."""
    if any(token.kind == "cue" and token.cue and token.cue.kind == "negation" for token in statement):
        return False  # the words may be there for the sake of that negation
    places = (place for place, token in enumerate(statement) if token.key in item.subject)
    return any(set(item.scope).intersection(nearest(statement, place, 1, _NEGATED_WORDS)) for place in places)


def _is_reported(item: _Scoped, case: Case) -> bool:
    """Whether the statement speaks of what a cue of the evidence governs."""
    if item.cue.kind == "negation" and _has_frame(item, case.statement):
        return True
    counts = Counter(token.key for token in case.prose)
    repeated = [key for key in item.scope if key in case.statement_keys]
    # Words that also stand outside the cue's reach may have been taken from there.
    telling = [key for key in repeated if counts[key] == item.scope.count(key)]
    if not telling:
        return not item.on_number and len(item.near) > 2 and item.near <= case.statement_keys
    head = next((key for key in item.scope if key not in REPORTING), "")
    return item.scope[0] in telling or head in telling or 2 * len(repeated) >= len(item.scope)
