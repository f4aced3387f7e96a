"""Reads which words each number of a text belongs to."""

from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from researchwiki.text.numbers import Number
from researchwiki.text.words import word_set
from researchwiki.verify.rules.clauses import SENTENCE_ENDS, word_at
from researchwiki.verify.rules.lexicon import DIRECTIONS, RANKING_VERBS, REPORTING
from researchwiki.verify.rules.word_tokens import Token, Tokens

_VERSUS = word_set("vs versus against compared than")
_BASELINE_LEADS = _VERSUS | {"from"}
_LIST_JOINS = word_set(", and or")
# Where the words of one number end and those of the next begin, surest first.
_BOUNDARIES = (
    SENTENCE_ENDS,
    _VERSUS | word_set("while whereas but 而"),
    word_set(","),
    word_set("and or"),
    word_set("to from ( ) →"),
)
_GROUP_ENDS = SENTENCE_ENDS | word_set(") a an")
_OBJECT_ENDS = word_set(", : ( on in at by with across")


@dataclass
class Measure:
    place: int
    number: Number
    label: list[Token] = field(default_factory=list)  # the words that go with it
    is_baseline: bool = False  # it follows `vs` or `from`
    partners: tuple[int, ...] = ()  # the places of the numbers that stand right beside it
    owner: Token | None = None  # the name in `71 for A`, `A (71)` or `A 71`


def family(number: Number) -> str:
    """Numbers of one family can be mistaken for each other. The others help to tell them apart."""
    if number.unit not in ("", "%", "points"):
        return number.unit
    if number.unit or ("." in number.text and number.text[-1].isdigit()):
        return "score"
    return "size" if number.text[-1].isalpha() and not number.spelled else "count"


def measures(tokens: Tokens, of_family: str) -> list[Measure]:
    """The numbers of one family in order, each with its words."""
    found = [
        Measure(place, token.number, is_baseline=_follows_baseline_lead(tokens, place), owner=_owner(tokens, place))
        for place, token in enumerate(tokens)
        if token.number and token.is_content and family(token.number) == of_family and word_at(tokens, place - 1) != "±"
    ]
    groups = _groups(tokens, found)
    if not groups:
        return []
    cuts = [_cut(tokens, left[-1].place, right[0].place) for left, right in pairwise(groups)]
    before: Tokens = []
    for group, (start, end) in zip(groups, pairwise([0, *cuts, len(tokens)]), strict=True):
        # Another cited sentence, such as a caption, says nothing of one number more than of the next.
        lead = list(takewhile(_is_in_sentence, reversed(tokens[start : group[0].place])))[::-1]
        trail = list(takewhile(_is_in_sentence, tokens[group[-1].place + 1 : end]))
        if word_at(lead, 0) == "(" and not any(map(_is_label, lead)):
            lead = [*before, *lead]  # `by 13 points on A (from 58 to 71)`
        _share(group, lead, trail, tokens)
        before = [token for token in (*lead, *trail) if token.is_content]
    return found


def _is_in_sentence(token: Token) -> bool:
    return token.text != "."


def _owner(tokens: Tokens, place: int) -> Token | None:
    if word_at(tokens, place + 1) == "for":
        beside = [token for token in tokens[place + 2 : place + 4] if token.lower != "the"]
    elif word_at(tokens, place + 1) in _VERSUS | {"to"}:
        return None  # `A trails B (58 vs 71)`
    else:
        before = reversed(tokens[max(0, place - 3) : place])
        beside = [token for token in before if token.text != "(" and not _is_size(token)]
    return beside[0] if beside and beside[0].kind == "name" else None


def _is_size(token: Token) -> bool:
    return token.number is not None and family(token.number) == "size"


def _follows_baseline_lead(tokens: Tokens, place: int) -> bool:
    for token in reversed(tokens[max(0, place - 4) : place]):
        if token.lower in _BASELINE_LEADS:
            return token.lower != "than" or token.cue is not None
        if token.kind in ("number", "mark"):
            break
    return False


def _groups(tokens: Tokens, found: list[Measure]) -> list[list[Measure]]:
    """Runs of numbers with no words between them: `71 vs 58`, `from 12 to 31`, `34% and 10%`."""
    groups: list[list[Measure]] = []
    for measure in found:
        between = tokens[groups[-1][-1].place + 1 : measure.place] if groups else []
        if groups and not any(_is_label(token) or token.lower in _GROUP_ENDS for token in between):
            groups[-1].append(measure)
        else:
            groups.append([measure])
    return groups


def _is_label(token: Token) -> bool:
    return token.kind == "name" or (token.is_content and not token.number and token.key not in REPORTING)


def _cut(tokens: Tokens, left: int, right: int) -> int:
    between = range(left + 1, right)
    for boundary in _BOUNDARIES:
        if places := [place for place in between if tokens[place].lower in boundary]:
            # In `7% on A, B and C, 10% on D` the words follow their number, and otherwise they lead it.
            words_follow = not any(map(_is_label, tokens[places[-1] : right]))
            before_and = [place for place in places if word_at(tokens, place + 1) == "and"]
            if boundary is _BOUNDARIES[-1] and word_at(tokens, left + 1) == ")":
                break  # `A (71) trails B (80)`
            return places[-1] if words_follow else (before_and or places)[0]
    return left + 1


def _share(group: list[Measure], lead: Tokens, trail: Tokens, tokens: Tokens) -> None:
    """Deals the words before and after a group of numbers out to its members."""
    first, last = group[0], group[-1]
    subject, compared = _sides(lead)
    is_versus = len(group) == 2 and (last.is_baseline or (bool(compared) and word_at(tokens, last.place - 1) == "to"))
    is_versus = is_versus and not first.is_baseline
    is_pair = is_versus or first.is_baseline
    names_last = len(group) > 1 and word_at(trail, 0) in ("for", "of", "with", "without", "when")
    listed = _listed_names([*lead, *trail], len(group)) if not (first.is_baseline or is_versus) else []
    for position, measure in enumerate(group):
        if listed:
            words = [token for token in (*lead, *trail) if token not in listed or token == listed[position]]
        elif is_versus and measure is last:
            opponent = compared or (trail if names_last else [])
            rest = lead[lead.index(compared[-1]) + 1 :] if compared else [] if names_last else lead
            words = [*opponent, *rest, *trail]
        else:
            words = [*subject, *([] if is_pair and names_last and measure is first else trail)]
        measure.partners = tuple(other.place for other in group if other is not measure)
        measure.label = [token for token in words if token.is_content or token.lower in ("we", "our", "ours")]
        if len(group) == 1 and word_at(tokens, measure.place - 1) == "(":
            measure.label += compared


def _sides(lead: Tokens) -> tuple[Tokens, Tokens]:
    """`A beats B on C` as A on C, and B."""
    for place, token in enumerate(lead):
        is_than = token.lower == "than" and any(before.key in DIRECTIONS for before in lead[:place])
        if token.key in RANKING_VERBS or is_than:
            ends = (n for n in range(place + 2, len(lead)) if lead[n].lower in _OBJECT_ENDS)
            end = next(ends, len(lead))
            return [*lead[: place + 1], *lead[end:]], lead[place + 1 : end]
    return lead, []


def _listed_names(tokens: Tokens, length: int) -> list[Token]:
    """The names of the one list that is as long as a list of numbers, which they match in order."""
    lists: list[list[Token]] = []
    join = ""
    for token in tokens:
        if token.kind == "name" and join and lists:
            lists[-1].append(token)
            if join != ",":
                lists.append([])
        elif token.kind == "name":
            lists.append([token])
        elif token.is_content or (token.kind == "stop" and token.lower not in _LIST_JOINS | {"the"}):
            lists.append([])
        if token.lower != "the":
            join = token.lower if token.lower in _LIST_JOINS else ""
    matching = [names for names in lists if len(names) == length > 1]
    return matching[0] if len(matching) == 1 else []
