"""Gives each citation the statement that it stands for: its sentence or, among several citations, its clause."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from researchwiki.commands.audit.citing_text import MARK, CitingText
from researchwiki.text.passages import sentence_ranges
from researchwiki.text.plain import one_line

_MARK = "\ue000\\d+\ue001"
_GROUP = rf"{_MARK}(?:[\s,;]*{_MARK})*"
_BRACKETED = re.compile(rf"[(\[] ?(?:(?:see|also|e\.g\.|cf\.),? ?)*({_GROUP})(?:,? [^()\[\]\ue000]{{0,20}})?[)\]]")
_AFTER_THE_STOP = re.compile(rf"(?<!\bal)([.?!][\"”’]?) ?((?:{_MARK}[ ,;]*)+)")
_NEXT_CLAUSE = re.compile(r"(?<!\ue001); |; (?!\ue000)|,? (?:while|whereas) |, (?:but|and|although|though|yet) ")
_TAKES_A_NAME = re.compile(
    r"\b(?:than|of|with|by|on|in|to|over|from|against|and|or|like|unlike|as|\w*(?:outperform|beat|extend|use|propose"
    r"|introduce|present)[sd]?(?:ed)?) $",
    re.IGNORECASE,
)
_AUTHORS = "\ue002"
_SURNAMES = r"(?:[A-Z][\w'’-]+ (?:et al\.?|(?:and|&) colleagues)|The authors)(?:,? \(?\d{4}[a-z]?\)?)?"
_REPORTS = (
    r"(?:(?:have|has|also|\w+ly) )*(?:show(?:s|ed|n)?|f[io]u?nds?|report(?:s|ed)?|observe[sd]?|demonstrate[sd]?"
    r"|note[sd]?|conclude[sd]?|argue[sd]?|claim(?:s|ed)?|state[sd]?|confirm(?:s|ed)?)"
)
_FRAME = re.compile(
    rf"^(?:(?:According to|As (?:shown|reported|noted|observed) (?:by|in)) [^,]{{0,80}}, "
    rf"|(?:As )?[^,]{{0,80}}? {_REPORTS}(?: that|,) |{_AUTHORS}? ?(?:\([^()]{{0,30}}\))?: )"
)
_LONGEST_NAME = 4  # words; a longer label is a title


@dataclass(frozen=True)
class Pairing:
    sentence: str  # as the draft has it
    statement: str  # what the sources are said to say
    groups: list[list[int]]  # the citations, by their place in the draft; those that stand together are a group


def pairings(draft: CitingText, cited: Mapping[int, str]) -> Iterator[Pairing]:
    """`cited` has the short name of each citation's source, or "". Any other link is only its words."""
    for paragraph in draft.paragraphs:
        text = one_line(MARK.sub(lambda m: m[0] if int(m[1]) in cited else _words(draft, m) or "", paragraph))
        if not MARK.search(text):
            continue
        bracketed = {int(number) for group in _BRACKETED.findall(text) for number in MARK.findall(group)}
        names = {int(m[1]): None if int(m[1]) in bracketed else _words(draft, m) for m in MARK.finditer(text)}
        text = _before_their_stops(_BRACKETED.sub(r"\1", text), names)
        for start, end in sentence_ranges(text):
            shown = _tidy(_in_words(text[start:end], names, {}).replace(_AUTHORS, "The authors"))
            for clause in _clauses(text[start:end]):
                groups = [list(map(int, MARK.findall(group))) for group in re.findall(_GROUP, clause)]
                yield Pairing(shown, _statement(_in_words(clause, names, cited)), groups)


def _words(draft: CitingText, mark: re.Match[str]) -> str | None:
    return draft.citations[int(mark[1])].words


def _before_their_stops(text: str, names: Mapping[int, str | None]) -> str:
    """`It works. [1]` cites for the sentence before, and `It works. [[ReAct]] is better.` for the one after."""

    def moved(found: re.Match[str]) -> str:
        marks = list(MARK.finditer(found[2]))
        opens_next = names[int(marks[-1][1])] is not None and re.match(r"[a-z(:'’]", text[found.end() :][:1])
        cut = marks[-1].start() if opens_next else len(found[2])
        return f" {found[2][:cut].strip(' ,;')}{found[1]} {found[2][cut:]}" if cut else found[0]

    return _AFTER_THE_STOP.sub(moved, text)


def _clauses(sentence: str) -> list[str]:
    """A clause with no citation stays with the one before it, or else with the next."""
    clauses, start = [], 0
    cuts = list(_NEXT_CLAUSE.finditer(sentence))
    for cut, following in zip(cuts, [*cuts[1:], None], strict=False):
        has_own = MARK.search(sentence, cut.end(), following.start() if following else len(sentence))
        if has_own and MARK.search(sentence, start, cut.start()):
            clauses.append(sentence[start : cut.start()])
            start = cut.end()
    return [*clauses, sentence[start:]] if MARK.search(sentence, start) else clauses


def _in_words(text: str, names: Mapping[int, str | None], short: Mapping[int, str]) -> str:
    def spoken(found: re.Match[str]) -> str:
        first = int(MARK.findall(found[0])[0])
        name, ends_clause = names[first], not re.match(r" ?[\w(:'’]", text[found.end() :][:2])
        if name is None or (ends_clause and not _TAKES_A_NAME.search(text[: found.start()][-20:])):
            return ""
        is_a_name = len(name.split()) <= _LONGEST_NAME and not re.search(r"et al|\d{4}\)?$", name)
        return (name if is_a_name or not short else short[first] if "et al" not in name else "") or _AUTHORS

    return re.sub(_GROUP, spoken, text)


def _statement(text: str) -> str:
    """Without who is said to say it, which the paper calls "we"."""
    text = _tidy(re.sub(rf"{_SURNAMES}(?: ?{_AUTHORS})?", _AUTHORS, text))
    text = re.sub(r"^[^:“\"]{0,120}: (?=[“\"])", "", text)
    text = _FRAME.sub("", text).replace(f"{_AUTHORS}'s", "our").replace(_AUTHORS, "we")
    quoted = re.fullmatch(r"[“\"](.*)[”\"]\.?", text)
    text = quoted[1] if quoted else text
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def _tidy(text: str) -> str:
    return re.sub(r" +(?=[.,;:?!](?:[\s\"”]|$))", "", one_line(text))
