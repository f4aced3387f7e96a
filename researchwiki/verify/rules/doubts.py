"""Further word rules, for evidence that was found and not cited.

The others allow for rewording, because a writer chose its evidence with the paper in view. An audit finds the
evidence by likeness, and the sentence most like a false statement is the one that says the opposite.
"""

import re
from collections.abc import Iterator

from researchwiki.text.numbers import Number
from researchwiki.text.words import word_set
from researchwiki.verify.rules.case import Case
from researchwiki.verify.rules.clauses import SENTENCE_ENDS, around, nearest, word_at
from researchwiki.verify.rules.directions import are_opposites
from researchwiki.verify.rules.lexicon import DIRECTIONS, RANKING_VERBS, stems
from researchwiki.verify.rules.word_tokens import Token, Tokens
from researchwiki.verify.verdict import FindingKind, RuleFinding

_RAISING = stems("""
    induce stimulate encourage facilitate upregulate elevate augment amplify trigger drive expand potentiate
    overexpress enrich sustain maintain foster
""")
_LOWERING = stems("""
    impede block attenuate abolish abrogate repress downregulate deactivate inactivate restrict alleviate mitigate
    deplete disrupt hinder hamper delay dampen damage discourage counteract eliminate ameliorate antagonize
""")
_SIGNED_AXES = ("quality", "amount", "size", "speed", "length", "strength", "polarity", "permission")
_SIGNS = {word: direction.sign for word, direction in DIRECTIONS.items() if direction.axis in _SIGNED_AXES}
_SIGNS |= dict.fromkeys(_RAISING, 1) | dict.fromkeys(_LOWERING, -1)
_PREFIX = re.compile(
    r"^(?:de|un|in|im|ir|non|dis|anti|pro|hyper|hypo|up|down|over|under|pre|post|intra|inter)(?=\w{5})"
)
_COPULAS = word_set("is are was were be")
_DENIALS = word_set("little lack lacks lacked lacking absence absent")
_CONTRASTS = SENTENCE_ENDS | word_set("but while whereas although though because yet")


def doubts(case: Case, missing: list[Token]) -> Iterator[RuleFinding]:
    """`missing` are the statement's words that the evidence lacks."""
    yield from _opposites(case)
    yield from _denials(case)
    if not is_measured(case):
        yield from _effects(case)
        yield from _objects(case)
        yield from _both_ways(case)
        yield from _predicates(case, missing)


def is_measured(case: Case) -> bool:
    """Whether the statement gives a result. The verifier holds its words to its numbers, so they may differ more."""
    return any(token.number and _is_result(token.number) for token in case.statement)


def _is_result(number: Number) -> bool:
    return not number.pointer and (number.unit in ("%", "points", "times") or "." in number.text)


def _only_in(tokens: Tokens, other_keys: set[str]) -> list[tuple[int, Token]]:
    words = ((place, token) for place, token in enumerate(tokens) if token.kind in ("word", "name"))
    return [(place, token) for place, token in words if token.key not in other_keys]


def _changed(new: Token, old: Token) -> str:
    return f'it has "{new.text}" where the evidence has "{old.text}"'


def _opposites(case: Case) -> Iterator[RuleFinding]:
    """`deactivates` for `activates`, and `dependent` for `independent`."""
    for place, new in _only_in(case.statement, set()):
        for there, old in _only_in(case.prose, case.statement_keys):
            is_prefixed = new.lower != old.lower and _PREFIX.sub("", new.lower)[:7] == _PREFIX.sub("", old.lower)[:7]
            is_prefixed = is_prefixed and new.lower[:3] != old.lower[:3]
            is_opposite = is_prefixed or (new.key not in _SIGNS and are_opposites(new, old))
            is_alone = is_prefixed and new.key not in case.evidence_keys
            if is_opposite and (is_alone or _fit(case, place, there) > _own_fit(case, place)):
                yield RuleFinding("direction", _changed(new, old))


def _fit(case: Case, place: int, there: int) -> int:
    return len(around(case.statement, place, 3, _CONTRASTS) & around(case.prose, there, 3, _CONTRASTS))


def _own_fit(case: Case, place: int) -> int:
    key = case.statement[place].key
    return max((_fit(case, place, there) for there, token in enumerate(case.prose) if token.key == key), default=0)


def _effects(case: Case) -> Iterator[RuleFinding]:
    """Each word of more or less that the statement brings in needs one of the same sign, and none of the other."""
    theirs = [(there, token) for there, token in _only_in(case.prose, case.statement_keys) if token.key in _SIGNS]
    for place, mine in _only_in(case.statement, case.evidence_keys):
        if mine.key not in _SIGNS or case.rows:
            continue
        fits = {sign: [_fit(case, place, n) for n, token in theirs if _SIGNS[token.key] == sign] for sign in (1, -1)}
        sign = _SIGNS[mine.key]
        # One word in common is enough only for the same kind of change: `slows` is not every loss.
        is_alike = any(_SIGNS[token.key] == sign and _axis(token) == _axis(mine) for _, token in theirs)
        if max(fits[sign], default=0) <= max([*fits[-sign], 0 if is_alike else 1]) and not _is_converse(mine, theirs):
            yield _unmatched(mine, "evidence")


def _objects(case: Case) -> Iterator[RuleFinding]:
    """`reduces resistance`, where the evidence reduces something else and raises that."""
    for place, mine in enumerate(case.statement):
        if mine.key not in _SIGNS or not (changed := nearest(case.statement, place, 1, 1, _CONTRASTS)):
            continue
        theirs = [
            t
            for n, t in enumerate(case.prose)
            if t.key in _SIGNS and nearest(case.prose, n, 1, 1, _CONTRASTS) == changed
        ]
        if theirs and all(_SIGNS[token.key] != _SIGNS[mine.key] for token in theirs):
            yield RuleFinding("direction", _changed(mine, theirs[0]))


def _both_ways(case: Case) -> Iterator[RuleFinding]:
    """A sentence with `higher` and `lower` holds the words of a comparison and of its opposite."""
    if not any(token.lower == "than" for token in case.statement):
        return
    for mine in (token for token in case.statement if token.key in case.evidence_keys):
        for theirs in (token for token in case.prose if token.key not in case.statement_keys):
            if are_opposites(mine, theirs):
                yield RuleFinding("evidence", f'the evidence has both "{mine.text}" and "{theirs.text}"')


def turns_against(case: Case) -> bool:
    """Whether the evidence has only words of more where the statement has only words of less, or the reverse."""
    mine, theirs = ({_SIGNS[t.key] for t in tokens if t.key in _SIGNS} for tokens in (case.statement, case.prose))
    denials = [any(map(_is_denial, tokens)) for tokens in (case.statement, case.prose)]
    return bool(mine and theirs and mine.isdisjoint(theirs)) or (denials == [True, False] and bool(mine & theirs))


def _axis(token: Token) -> str:
    return DIRECTIONS[token.key].axis if token.key in DIRECTIONS else "amount"


def _is_converse(mine: Token, theirs: list[tuple[int, Token]]) -> bool:
    """The verifier has checked the sides of `B trails A`."""
    return mine.key in RANKING_VERBS and any(token.key in RANKING_VERBS for _, token in theirs)


def _is_denial(token: Token) -> bool:
    return token.lower in _DENIALS or bool(token.cue and token.cue.kind == "negation" and not token.cue.weak)


def _denials(case: Case) -> Iterator[RuleFinding]:
    """A negation beside the statement's words may be about them, though it governs other words."""
    if any(
        _is_denial(token) or (_is_negative(token) and token.key not in case.evidence_keys) for token in case.statement
    ):
        return
    for there, token in enumerate(case.prose):
        if not _is_denial(token):
            continue
        after = nearest(case.prose, there, 1, 6, _CONTRASTS | {",", "and"})
        if case.statement_keys.intersection(after or nearest(case.prose, there, -1, 6, _CONTRASTS)):
            yield RuleFinding("evidence", f'the evidence has "{token.text}", which may bear on it')


def _predicates(case: Case, missing: list[Token]) -> Iterator[RuleFinding]:
    """The point of `the cells are scarce` or `it peaks in toddlers` is one word, however many others are found."""
    lacking = {token.key for token in missing}
    content = [place for place, token in enumerate(case.statement) if token.is_content]
    for place in content:
        token = case.statement[place]
        is_predicate = word_at(case.statement, place - 1) in _COPULAS and not token.lower.endswith(("ing", "ly"))
        is_denial = token.cue and token.cue.kind == "negation" and not any(map(_is_negative, case.prose))
        if token.key in lacking and (is_predicate or is_denial or place in (content[0], content[-1])):
            yield _unmatched(token, "words")


def _is_negative(token: Token) -> bool:
    return bool(token.cue and token.cue.kind == "negation")


def _unmatched(token: Token, kind: FindingKind) -> RuleFinding:
    return RuleFinding(kind, f'nothing in the evidence stands for "{token.text}"')
