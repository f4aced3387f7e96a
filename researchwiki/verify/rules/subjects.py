"""A number must keep the subject that it has in the cited sentence."""

from collections.abc import Iterator

from researchwiki.verify.rules.case import Case
from researchwiki.verify.rules.clauses import nearest
from researchwiki.verify.rules.lexicon import MEASURING, REPORTING, stems
from researchwiki.verify.rules.measures import Measure, family, measures
from researchwiki.verify.rules.quantities import supports
from researchwiki.verify.rules.word_tokens import Token, Tokens, keys
from researchwiki.verify.verdict import RuleFinding

_SELF = "<self>"
_MOST = 0.6
_SPREADS = stems("margin deviation uncertainty interval error")


def check_subjects(case: Case) -> Iterator[RuleFinding]:
    if not case.prose:
        return
    in_tables = {token.key for token in case.tabular if token.number}
    families = dict.fromkeys(family(token.number) for token in case.prose if token.number)
    quoted = {name: measures(case.prose, name) for name in families}
    for name in dict.fromkeys(family(token.number) for token in case.statement if token.number):
        stated = [item for item in measures(case.statement, name) if case.statement[item.place].key not in in_tables]
        for said in stated:
            problems = [
                _problem(said, source, peers, stated, case)
                for peers in quoted.values()
                for source in peers
                if supports(said.number, case.prose, source.place)
            ]
            if problems and all(problems):
                yield RuleFinding("subject", problems[0])
            elif not problems and _is_margin(said, case):
                yield RuleFinding("subject", f"{said.number.text} is a margin of error in the evidence")


def _is_margin(said: Measure, case: Case) -> bool:
    margins = (place + 1 for place, token in enumerate(case.prose[:-1]) if token.text == "±")
    return not case.statement_keys & _SPREADS and any(supports(said.number, case.prose, place) for place in margins)


def _problem(said: Measure, source: Measure, peers: list[Measure], stated: list[Measure], case: Case) -> str:
    """Why a number of the statement is not this number of the evidence. Empty if it can be."""
    if counted := _miscounted(said, source, case):
        return f'in the evidence, the number of "{counted}" is not {said.number.text}'
    if said.owner and _has_other_owner(said.owner, source, stated, case):
        return f'in the evidence, {said.number.text} is not the value for "{said.owner.text}"'
    for rival in peers:
        if rival.number.value == source.number.value:
            continue
        if _is_paired_across(said, source, rival, peers, stated, case):
            return f"the evidence does not compare {said.number.text} with {rival.number.text}"
        counts_alike = _word_after(case.prose, source.place) == _word_after(case.prose, rival.place)
        is_mistaken = _fits_better(said, source, rival, case) or _has_other_topic(said, source, rival, case)
        if is_mistaken and (counts_alike or family(source.number) != "count"):
            return f"it gives {said.number.text} where the evidence gives {rival.number.text}"
        if _has_other_role(said, source, rival, stated, case):
            return f"it has {said.number.text} and {rival.number.text} the wrong way round"
    return ""


def _label(measure: Measure, case: Case, *, names_only: bool = False) -> set[str]:
    label = {_SELF for token in measure.label if case.is_self(token)}
    for token in measure.label:
        is_telling = token.is_content and token.key not in REPORTING and token.key not in MEASURING
        if token.kind == "name" or (is_telling and not names_only):
            label.add(token.key)
    return label


def _has_other_owner(owner: Token, source: Measure, stated: list[Measure], case: Case) -> bool:
    """Whether `71 for A` has become `71 for B`, with A given another number or B taken from a heading."""
    if owner.key not in keys([*case.prose, *case.tabular]) and not case.is_self(owner):
        return any(token.kind == "name" and token.key not in case.statement_keys for token in source.label)
    if not source.owner or source.owner.key == owner.key:
        return False
    return any(other.owner and other.owner.key == source.owner.key for other in stated)


def _has_other_topic(said: Measure, source: Measure, rival: Measure, case: Case) -> bool:
    """Whether what stands before the colon names the rival, while nothing names the number itself."""
    colon = next((place for place in range(said.place) if case.statement[place].text == ":"), 0)
    topic = {token.key for token in case.statement[:colon]}
    own, other = (_label(measure, case, names_only=True) - case.own_keys - {_SELF} for measure in (source, rival))
    own, other = own - other, other - own
    if own and topic & other and not own & case.statement_keys:
        return True
    # Of two names of one stock, such as `Recall@5` and `Recall@20`, the wrong one is enough.
    lacking = [token for token in source.label if token.key in own - case.statement_keys]
    given = [token for token in rival.label if token.key in topic & other]
    return any(first.parts & second.parts for first in lacking for second in given)


def _fits_better(said: Measure, source: Measure, rival: Measure, case: Case) -> bool:
    """Whether the statement's words for a number are those of a rival number, by what tells the two apart."""
    words = _label(said, case)
    own, other = _label(source, case), _label(rival, case)
    are_parallel = bool(own & other)
    own, other = own - other, other - own
    own_names, other_names = own & _label(source, case, names_only=True), other & _label(rival, case, names_only=True)
    if not own or not words & other:
        return False
    if not words & own:
        # A sentence names its topic once, beside its first number, and the topic holds for the later ones too.
        has_own_subject = bool(own_names) or source.is_baseline or are_parallel
        return rival.place > source.place or has_own_subject or len(words & other) > 1
    if own_names - {_SELF} and not words & own_names and words & other_names:
        return rival.place > source.place or len(words & other) > len(words & own) or other_names <= words
    if _SELF in own and _SELF not in words and other_names and other_names <= words:
        return rival.place > source.place
    share_own, share_other = len(words & own) / len(own), len(words & other) / len(other)
    return rival.place > source.place and share_other > max(_MOST, share_own)


def _is_paired_across(
    said: Measure, source: Measure, rival: Measure, peers: list[Measure], stated: list[Measure], case: Case
) -> bool:
    """Whether `1 vs 2` and `3 vs 4` have become `1 vs 4`."""
    if not (said.is_baseline and source.partners and rival.partners) or rival.place in source.partners:
        return False
    if family(said.number) == "count":
        return False  # in `41 of 100` or `4 or 5`, neighbours are not compared
    earlier = [other for other in stated if other.place < said.place]
    if not earlier or not supports(earlier[-1].number, case.prose, rival.place):
        return False
    is_own = any(supports(other.number, case.prose, place) for other in earlier for place in source.partners)
    rivals = [peer for peer in peers if peer is rival or peer.place in rival.partners]
    telling = _label(source, case).difference(*(_label(peer, case) for peer in rivals))
    return not is_own and not (_label(said, case) - _label(earlier[-1], case)) & telling


def _has_other_role(said: Measure, source: Measure, rival: Measure, stated: list[Measure], case: Case) -> bool:
    """Whether `from 12 to 31` has become `from 31 to 12`, with no words to show that it is meant."""
    if not (said.is_baseline and rival.is_baseline and not source.is_baseline):
        return False
    is_named = _label(said, case) & (_label(source, case) - _label(rival, case))
    is_other_named = _label(said, case) & (_label(rival, case) - _label(source, case))
    is_turned = any(not other.is_baseline and supports(other.number, case.prose, rival.place) for other in stated)
    return is_turned and (not is_named or bool(is_other_named))


def _miscounted(said: Measure, source: Measure, case: Case) -> str:
    """The word after a number, if the evidence counts that with another number: `8 layers` and `16 heads`."""
    counted = _word_after(case.statement, said.place)
    if not counted or counted in nearest(case.prose, source.place, 1, 3) + nearest(case.prose, source.place, -1, 2):
        return ""
    for place, token in enumerate(case.prose):
        if token.number and token.is_content and _word_after(case.prose, place) == counted:
            is_peer = family(token.number) == family(source.number) and not _word_after(case.prose, source.place)
            if not is_peer:  # in `28.4 BLEU, against 26.3` the word holds for both
                return case.statement[said.place + 1].text
    return ""


def _word_after(tokens: Tokens, place: int) -> str:
    following = tokens[place + 1 : place + 2]
    is_noun = following and following[0].kind in ("word", "name") and following[0].key not in MEASURING
    return following[0].key if is_noun else ""
