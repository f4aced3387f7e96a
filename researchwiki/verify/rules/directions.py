"""A comparison must keep its direction, and its two sides."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from researchwiki.text.words import word_set
from researchwiki.verify.rules.case import Case
from researchwiki.verify.rules.clauses import SENTENCE_ENDS, around, walk, word_at
from researchwiki.verify.rules.lexicon import COSTS, DIRECTIONS, MEASURING_AXES, RANKING_VERBS
from researchwiki.verify.rules.measures import measures
from researchwiki.verify.rules.word_tokens import Token, Tokens, unprefixed
from researchwiki.verify.verdict import RuleFinding

_SELF = "<self>"
_SIDE_ENDS = SENTENCE_ENDS | word_set(": but while whereas")
_WITH_LOSS = {**DIRECTIONS, "loss": DIRECTIONS["lose"]}
_SIDE_LENGTH = 12
_SIDE_WORDS = 6  # beyond these, only a name can be what is compared
_IDIOMS = frozenset(
    ("more importantly", "more specifically", "more concretely", "more generally", "more recently", "as well",
     "fall short", "falls short", "fell short", "set up", "make up", "large language")
)  # fmt: skip
_OTHER_OPPOSITES = [
    word_set(pair)
    for pair in ("over under", "all some", "always never", "most least", "first last", "gain loss", "gains losses")
]


@dataclass(frozen=True)
class _Comparison:
    token: Token
    place: int
    axis: str
    sign: int
    near: set[str]
    left: list[Token]  # nearest first
    right: list[Token]
    ranks: bool  # its two sides are what is compared


def are_opposites(first: Token, second: Token) -> bool:
    one, other = DIRECTIONS.get(first.key), DIRECTIONS.get(second.key)
    if one and other and one.sign != other.sign:
        return one.axis == other.axis or {one.axis, other.axis} <= {*MEASURING_AXES, "size"}
    return _negates(first, second) or _negates(second, first) or {first.lower, second.lower} in _OTHER_OPPOSITES


def _negates(prefixed: Token, plain: Token) -> bool:
    return len(plain.text) > 3 and plain.key in unprefixed(prefixed)


def check_directions(case: Case) -> Iterator[RuleFinding]:
    said, quoted = _comparisons(case.statement, case), _comparisons(case.prose, case)
    for mine in said:
        if reason := _problem(mine, said, quoted, case):
            yield RuleFinding("direction", reason)
    for mine in said:
        matching = [theirs for theirs in quoted if _is_related(mine, theirs) and theirs.sign == mine.sign]
        matching = [theirs for theirs in matching if theirs.ranks or theirs.token.key == mine.token.key] or matching
        if matching and all(_is_turned(mine, theirs, case) for theirs in matching):
            yield RuleFinding(
                "subject", f'the two sides of "{mine.token.text}" are the other way round in the evidence'
            )
    yield from _check_pivots(case)
    yield from _check_prefixes(case)


def _check_pivots(case: Case) -> Iterator[RuleFinding]:
    """`B is distilled into A` for `A is distilled into B`, whatever the verb."""
    quoted = set(_pivots(case.prose))
    for left, pivot, right in set(_pivots(case.statement)) - quoted:
        if (right, pivot, left) in quoted:
            yield RuleFinding("subject", "two names have changed places")
            return


def _pivots(tokens: Tokens) -> Iterator[tuple[str, tuple[str, bool], str]]:
    """Each word that stands between two names, with those names and whether it is passive."""
    names = [place for place, token in enumerate(tokens) if token.kind == "name"]
    for left, right in pairwise(names):
        between = tokens[left + 1 : right]
        said = {token.lower for token in between}
        if not said & (_SIDE_ENDS | {",", "and", "or"}):
            pivots = (token for token in between if token.kind == "word" or token.lower == "over")
            yield from ((tokens[left].key, (token.key, "by" in said), tokens[right].key) for token in pivots)


def _comparisons(tokens: Tokens, case: Case) -> list[_Comparison]:
    # A `loss` is a quantity where the evidence speaks of one, and otherwise the opposite of a gain.
    directions = DIRECTIONS if "loss" in case.evidence_keys else _WITH_LOSS
    found = []
    for place, token in enumerate(tokens):
        if token.kind == "name" or token.key not in directions or _is_idiom(tokens, place):
            continue
        axis, sign = directions[token.key]
        left, right = (_side(tokens, place, step) for step in (-1, 1))
        is_passive = token.key in RANKING_VERBS and word_at(tokens, place + 1) == "by" and right and not right[0].number
        following = [after.lower for after in islice(walk(tokens, place, 1), 4)]
        ranks = token.key in RANKING_VERBS or (token.cue is None and "than" in following) or "over" in following[:1]
        ranks = ranks or (token.lower in ("above", "below") and word_at(tokens, place - 1) in ("far", "well", "is"))
        near = around(tokens, place, 3) | {after.key for after in right[:3]}
        if ranks:
            near.update([after.key for after in right if after.kind == "name"][:1])
        found.append(_Comparison(token, place, axis, -sign if is_passive else sign, near, left, right, ranks))
    return found


def _is_idiom(tokens: Tokens, place: int) -> bool:
    return any(f"{word_at(tokens, start)} {word_at(tokens, start + 1)}" in _IDIOMS for start in (place - 1, place))


def _side(tokens: Tokens, place: int, step: int) -> list[Token]:
    side = (
        token for token in walk(tokens, place, step, _SIDE_ENDS) if token.is_content or token.lower in ("we", "our")
    )
    return list(islice(side, _SIDE_LENGTH))


def _is_related(mine: _Comparison, theirs: _Comparison) -> bool:
    return mine.axis == theirs.axis or (mine.axis in MEASURING_AXES and theirs.axis in MEASURING_AXES)


def _problem(mine: _Comparison, said: list[_Comparison], quoted: list[_Comparison], case: Case) -> str:
    """Why the evidence does not bear a comparison out. Empty if it does, or if it has nothing to do with it."""
    is_cost = bool(COSTS & (case.statement_keys | case.evidence_keys) - {mine.token.key})
    related = [theirs for theirs in quoted if _is_related(mine, theirs)]
    same = [theirs for theirs in related if theirs.sign == mine.sign or (is_cost and theirs.axis != mine.axis)]
    opposite = [theirs for theirs in related if theirs not in same]
    if any(_is_turned(mine, theirs, case) for theirs in opposite):
        return ""  # `B trails A` for `A beats B`
    by_numbers = _agrees_with_numbers(mine, said, case)
    if by_numbers is False and not any(theirs.token.key == mine.token.key for theirs in same):
        return f'"{mine.token.text}" does not agree with its numbers'
    if any(
        theirs.axis == mine.axis and (theirs.token.key == mine.token.key or mine.near & theirs.near) for theirs in same
    ):
        opposite = [theirs for theirs in opposite if theirs.axis == mine.axis]
    support = max((_closeness(mine, theirs) for theirs in same), default=-1)
    for theirs in opposite:
        is_kept = any(_closeness(other, theirs) >= _closeness(mine, theirs) for other in _alike(theirs, said))
        if not same and theirs.axis == mine.axis and theirs.token.key not in case.statement_keys:
            is_kept = False  # nothing in the evidence points this way
        if not is_kept and _closeness(mine, theirs) > support and (mine.near & theirs.near or len(related) == 1):
            return f'it has "{mine.token.text}" where the evidence has "{theirs.token.text}"'
    if mine.ranks and not same and not by_numbers and mine.axis in MEASURING_AXES:
        return f'the evidence makes no comparison like "{mine.token.text}"'
    return ""


def _alike(theirs: _Comparison, said: list[_Comparison]) -> list[_Comparison]:
    return [mine for mine in said if _is_related(mine, theirs) and mine.sign == theirs.sign]


def _closeness(mine: _Comparison, theirs: _Comparison) -> float:
    return len(mine.near & theirs.near) + (mine.token.key == theirs.token.key) / 2 + (mine.axis == theirs.axis) / 4


def _agrees_with_numbers(mine: _Comparison, said: list[_Comparison], case: Case) -> bool | None:
    """Whether `A beats B, 71 vs 58` or `rises from 58 to 71` is so. None if the statement is not of that shape."""
    measuring = [other for other in said if other.axis in MEASURING_AXES]
    values = [measure for measure in measures(case.statement, "score") if not measure.number.signed]
    if measuring != [mine] or len(values) != 2 or values[0].number.unit != values[1].number.unit:
        return None
    new, old = reversed(values) if values[0].is_baseline else values
    is_gain_over = not old.is_baseline and word_at(case.statement, mine.place + 1) == "over"
    if is_gain_over or not (old.is_baseline or mine.ranks) or word_at(case.statement, new.place - 1) == "by":
        return None
    if COSTS & case.statement_keys and mine.axis == "quality":
        new, old = old, new
    return (new.number.value - old.number.value) * mine.sign > 0


def _is_turned(mine: _Comparison, theirs: _Comparison, case: Case) -> bool:
    """Whether what stands before one comparison stands after the other."""
    ranks = mine.ranks and theirs.ranks

    def things(side: list[Token]) -> set[str]:
        named = {token.key for token in side if token.kind == "name"}
        named |= {token.key for token in side[:_SIDE_WORDS] if ranks and token.kind == "word"}
        return named | {_SELF for token in side if case.is_self(token)}

    my_left, my_right, left, right = map(things, (mine.left, mine.right, theirs.left, theirs.right))
    moved_left, moved_right = (my_left - my_right) & (right - left), (my_right - my_left) & (left - right)
    stayed = (my_left - my_right) & (left - right) and (my_right - my_left) & (right - left)
    first_object = things(theirs.right[:1]) & things(mine.left[:1]) & moved_left
    return bool((moved_left and moved_right and (first_object or not stayed)) or (ranks and first_object))


def _check_prefixes(case: Case) -> Iterator[RuleFinding]:
    """`stable` for `unstable`, and the reverse, with no negation to make up for it."""
    if any(
        token.kind == "cue" and token.cue and token.cue.kind == "negation" for token in (*case.statement, *case.prose)
    ):
        return
    added = [token for token in case.statement if token.kind == "word" and token.key not in case.evidence_keys]
    dropped = [token for token in case.prose if token.kind == "word" and token.key not in case.statement_keys]
    for new in added:
        for old in dropped:
            if _negates(new, old) or _negates(old, new):
                yield RuleFinding("negation", f'it has "{new.text}" where the evidence has "{old.text}"')
