"""Finds where a statement follows its evidence word for word, except in one place.

The other rules allow for rewording. This one is sharp where there is none.
"""

from collections import defaultdict
from collections.abc import Iterator

from researchwiki.verify.rules.case import Case
from researchwiki.verify.rules.directions import are_opposites
from researchwiki.verify.rules.measures import family
from researchwiki.verify.rules.word_tokens import FULL_STOP, Token, Tokens
from researchwiki.verify.verdict import FindingKind, RuleFinding

_SAME_PLACE = 4  # tokens that must agree around a place, both sides together
_REACH = 12
_IGNORED = frozenset(("a", "an", "the", "do", "does", "did"))
_BE = frozenset(("is", "are", "was", "were", "been"))
_IN_IDIOMS = ("not", "no", "likely")  # no cues in `not only` or `more likely`, until they come or go


def check_slots(case: Case) -> Iterator[RuleFinding]:
    said, quoted = _Line(case.statement), _Line(case.prose)
    replaced = list(_replacements(said, quoted))
    changes = {(new.key, old.key) for new, old, _ in replaced}
    for new, old, fit in replaced:
        is_swap = (old.key, new.key) in changes  # two places agree, so each needs less
        if (is_swap or fit >= _SAME_PLACE) and (kind := _kind_of_change(new, old, case, is_swap=is_swap)):
            yield RuleFinding(kind, f'it has "{new.text}" where the evidence has "{old.text}"')
    for token in _insertions(said, quoted):
        yield RuleFinding(_cue_kind(token), f'it adds "{token.text}"')
    for token in _insertions(quoted, said):
        yield RuleFinding(_cue_kind(token), f'it drops "{token.text}"')


class _Line:
    """A text's tokens without articles and punctuation, but for the edges of its sentences."""

    def __init__(self, tokens: Tokens) -> None:
        kept = [token for token in _with_sizes_in_names(tokens) if token.kind == "name" or token.lower not in _IGNORED]
        self.tokens = [FULL_STOP, *(token for token in kept if token.kind != "mark" or token.key == ".")]
        if self.tokens[-1].key != ".":
            self.tokens.append(FULL_STOP)
        self.keys = ["be" if token.lower in _BE else token.key for token in self.tokens]
        self.places: defaultdict[str, list[int]] = defaultdict(list)
        for place, key in enumerate(self.keys):
            self.places[key].append(place)

    def run(self, start: int, other: "_Line", other_start: int, step: int) -> int:
        """How many tokens agree from the two starts on, going one way."""
        for length in range(_REACH):
            here, there = start + step * length, other_start + step * length
            if (
                not (0 <= here < len(self.keys) and 0 <= there < len(other.keys))
                or self.keys[here] != other.keys[there]
            ):
                return length
        return _REACH

    def fit(self, place: int, other: "_Line", other_place: int) -> int:
        return self.run(place - 1, other, other_place - 1, -1) + self.run(place + 1, other, other_place + 1, 1)

    def best_fit(self, place: int, other: "_Line") -> int:
        """How well the surroundings of a token agree where the other text has that same token."""
        return max((self.fit(place, other, there) for there in other.places[self.keys[place]]), default=0)


def _with_sizes_in_names(tokens: Tokens) -> list[Token]:
    """`Marlin-7B` fills one place, as any other name does."""
    joined: list[Token] = []
    for token in tokens:
        if joined and joined[-1].kind == "name" and token.number and family(token.number) == "size":
            name = joined.pop()
            joined.append(Token("name", f"{name.text} {token.text}", f"{name.key} {token.key}"))
        else:
            joined.append(token)
    return joined


def _replacements(said: _Line, quoted: _Line) -> Iterator[tuple[Token, Token, int]]:
    """Each token that stands between the neighbours of another, with that other and how well the place fits."""
    if len(said.keys) == len(quoted.keys) > 2 * _SAME_PLACE:
        changed = [place for place, key in enumerate(said.keys) if key != quoted.keys[place]]
        if len(changed) <= 2:  # the two may be neighbours
            yield from ((said.tokens[place], quoted.tokens[place], _REACH) for place in changed)
            return
    for place in range(1, len(said.keys) - 1):
        fits = {
            before + 1: said.fit(place, quoted, before + 1)
            for before in quoted.places[said.keys[place - 1]]
            if quoted.keys[before + 2 : before + 3] == [said.keys[place + 1]]
        }
        best = max(fits, key=fits.__getitem__, default=None)
        if best is not None and fits[best] > said.best_fit(place, quoted):
            yield said.tokens[place], quoted.tokens[best], fits[best]


def _insertions(longer: _Line, shorter: _Line) -> Iterator[Token]:
    """The cues of one text that stand between words which are neighbours in the other."""
    for place, token in enumerate(longer.tokens):
        if token.kind != "cue" and token.lower not in _IN_IDIOMS:
            continue
        for before in shorter.places[longer.keys[place - 1]]:
            left, right = longer.run(place - 1, shorter, before, -1), longer.run(place + 1, shorter, before + 1, 1)
            # A cue that was only moved, or said in other words nearby, shortens one of the runs.
            is_long = min(left, right) >= 2 or FULL_STOP.key in (longer.keys[place - 1], longer.keys[place + 1])
            if right and is_long and left + right > max(_SAME_PLACE, longer.best_fit(place, shorter)):
                yield token
                break


def _kind_of_change(new: Token, old: Token, case: Case, *, is_swap: bool) -> FindingKind | None:
    if are_opposites(new, old):
        return "direction"
    if new.number and old.number:
        if new.number.agrees_with(old.number):
            return None
        return "subject" if new.key in case.evidence_keys else "number"
    if is_swap and new.is_content and old.is_content:
        return "subject"
    if case.is_self(new) and case.is_self(old) and not new.kind == old.kind == "name":
        return None
    if old.kind == "name" and (new.kind == "name" or new.text[0].isupper()) and new.kind != "stop":
        return "subject" if new.key in case.evidence_keys else "name"
    if case.is_self(old) and new.kind == "name" and new.key in case.evidence_keys and case.own_keys:
        return "subject"
    return None


def _cue_kind(token: Token) -> FindingKind:
    is_negation = token.cue.kind == "negation" if token.cue else token.lower != "likely"
    return "negation" if is_negation else "hedge"
