"""Every name of a statement, and most of its words, must be in the evidence."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

from researchwiki.verify.rules.case import Case
from researchwiki.verify.rules.clauses import SENTENCE_ENDS, nearest, word_at
from researchwiki.verify.rules.lexicon import DIRECTIONS, MEASURING_AXES, REPORTING, SYNONYMS
from researchwiki.verify.rules.word_tokens import FULL_STOP, Token, name_key
from researchwiki.verify.verdict import RuleFinding

_YEAR = re.compile(r"(?:19|20)\d\d[a-z]?")
_SHARED_START = 6  # letters by which `summary` and `summarization` count as one word


def check_names(case: Case) -> Iterator[RuleFinding]:
    abbreviations = set(map(name_key, case.vocabulary.abbreviations))
    printed = {token.key for token in (*case.prose, *case.tabular)}
    for place, token in enumerate(case.statement):
        if token.kind != "name" or token.key in printed:
            continue
        is_near = _is_implied(token, case) or token.key in case.own_keys
        if not is_near and token.key not in abbreviations:
            yield RuleFinding("name", f'"{token.text}" is not in the evidence')
        elif displaced := _displaced(place, case) if is_near else _left_out(case):
            yield RuleFinding("name", f'it has "{token.text}" where the evidence has "{displaced.text}"')
    yield from _check_repeats(case)


def _check_repeats(case: Case) -> Iterator[RuleFinding]:
    """A name that stands more often than in the evidence, while another is missing, has taken that one's place."""
    is_self_left_out = any(map(case.is_self, case.prose)) and not any(map(case.is_self, case.statement))
    if not (_left_out(case) or is_self_left_out):
        return
    cells = (token for row in case.rows for cell in row.cells for token in cell)
    allowed = Counter(token.key for token in (*case.prose, *cells))
    said: Counter[str] = Counter()
    sizes: set[tuple[str, str]] = set()
    for token, following in pairwise([*case.statement, FULL_STOP]):
        if token.kind == "name" and len(token.text) > 1:
            # `OPT 6B and OPT 66B` repeats a name to give two sizes.
            if following.number and (token.key, following.key) not in sizes:
                sizes.add((token.key, following.key))
                said[token.key] = max(1, said[token.key])
                continue
            said[token.key] += 1
            if said[token.key] == max(1, allowed[token.key]) + 1:
                yield RuleFinding(
                    "name", f'it has "{token.text}" more often than the evidence, in place of another name'
                )


def _is_implied(name: Token, case: Case) -> bool:
    """Whether a name is in a heading above the evidence, or is part of a longer name in it."""
    is_phrase = len(name.parts) > 1 and all(part.isalpha() and len(part) > 3 for part in name.parts)
    return name.key in case.evidence_keys or (is_phrase and name.parts <= case.evidence_keys)


def _left_out_places(case: Case) -> list[int]:
    names = (place for place, token in enumerate(case.prose) if token.kind == "name")
    return [place for place in names if case.prose[place].key not in case.statement_keys and not _is_aside(place, case)]


def _left_out(case: Case) -> Token | None:
    """A name of the evidence that the statement does not have."""
    in_prose = (case.prose[place] for place in _left_out_places(case))
    in_rows = (token for row in case.rows for part in (*row.cells, *row.header, row.caption) for token in part)
    left_out = (token for token in in_rows if token.kind == "name" and token.key not in case.statement_keys)
    return next(chain(in_prose, left_out), None)


def _displaced(place: int, case: Case) -> Token | None:
    """The name of the evidence whose place a name of the statement has taken."""
    name = case.statement[place]
    speaks_of_self = any(map(case.is_self, case.prose))
    before, after = (nearest(case.statement, place, step, 1) for step in (-1, 1))
    lead = word_at(case.statement, place - 1)
    for there in _left_out_places(case):
        if name.key in case.prose[there].parts:  # `LLaMA` for `LLaMA-I`
            continue
        same_lead = lead in ("on", "over", "than") and lead == word_at(case.prose, there - 1)
        same_before = bool(before) and before == nearest(case.prose, there, -1, 1)
        same_after = bool(after) and after == nearest(case.prose, there, 1, 1)
        is_subject = not nearest(case.prose, there, -1, 1, SENTENCE_ENDS | {","})
        is_subject = is_subject and word_at(case.prose, there - 1) not in ("on", "in", "for", "with")
        if same_lead or same_before or same_after or (is_subject and case.is_self(name) and not speaks_of_self):
            return case.prose[there]
    return None


def _is_aside(place: int, case: Case) -> bool:
    """Whether a name is that of a cited author."""
    following = case.prose[place + 1 : place + 3]
    return any(token.lower == "et" or _YEAR.fullmatch(token.text) for token in following)


def word_shares(case: Case) -> tuple[list[Token], list[Token]]:
    """The statement's content that the evidence has, and the content that it lacks."""
    starts = {key[:_SHARED_START] for key in case.evidence_keys if len(key) >= _SHARED_START}
    directions = {DIRECTIONS[key] for key in case.evidence_keys if key in DIRECTIONS}
    found, missing = [], []
    for token in {token.key: token for token in case.statement if token.is_content}.values():
        direction = DIRECTIONS.get(token.key)
        if token.key in REPORTING or (token.key not in case.evidence_keys and (token.number or case.is_self(token))):
            continue
        alike = SYNONYMS.get(token.key, frozenset()) | {token.key}
        if alike & case.evidence_keys or token.key[:_SHARED_START] in starts or direction in directions:
            found.append(token)
        elif not (direction and direction.axis in MEASURING_AXES):  # those have a rule of their own
            missing.append(token)
    return found, missing


def check_words(case: Case) -> Iterator[RuleFinding]:
    found, missing = word_shares(case)
    if len(found) <= len(missing):
        lacking = ", ".join(token.text for token in missing[:8])
        reason = f"most of its words are not in the evidence: {lacking}" if missing else "it says nothing to check"
        yield RuleFinding("words", reason)


def is_relevant(case: Case) -> bool:
    """Whether the evidence is on the statement's subject, which takes less than bearing it out."""
    found, missing = word_shares(case)
    return bool(found) and 3 * len(found) >= 2 * len(missing)
