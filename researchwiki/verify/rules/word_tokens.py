"""Cuts a text into the names, numbers, cues and words that the rules compare."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from researchwiki.text.hedges import Cue, find_cues
from researchwiki.text.numbers import Number, find_numbers, shares_unit
from researchwiki.text.words import CJK, LETTER_OR_DIGIT, STOP_WORDS, fold, stem
from researchwiki.verify.rules.lexicon import CJK_DIRECTIONS, NEGATING_PREFIXES, SELF_WORDS
from researchwiki.verify.rules.vocabulary import Vocabulary

Kind = Literal["name", "number", "cue", "word", "stop", "mark"]

_RUN = rf"{LETTER_OR_DIGIT}+(?:(?<=\d)\.\d{LETTER_OR_DIGIT}*)*"
_CJK_WORDS = "|".join((*CJK_DIRECTIONS, *(word for word in SELF_WORDS if not word.isascii())))
_TOKEN = re.compile(
    rf"""(?P<skip>(?<=\w)'s\b|(?<=\bvs)\.|(?<=\bal)\.|\b(?:e\.g|i\.e)\.)
    |(?P<capital>(?=[a-z\d]{{0,20}}[A-Z]){_RUN}(?:[-@&](?:(?=[A-Z\d]){_RUN}|[a-z]\b))*(?:\+\+|\#)?)
    |(?P<katakana>[\u30a1-\u30fa\u30fc]{{2,}})
    |(?P<word>{_CJK_WORDS}|[{CJK}]|{_RUN}|↓)
    |(?P<mark>[,;:.!?()\[\]|—→±]|(?<=\ )-(?=\ ))""",
    re.VERBOSE,
)
_PARTICLE = re.compile("[\u3040-\u309f的了在是为和与은는이가을를의에서로다]")
_VERB_AFTER_A = re.compile(r" (?:[a-z]+[^su\W]s|is|and)\b")
_OPENERS = frozenset(".!?:|")


@dataclass(frozen=True)
class Token:
    kind: Kind
    text: str
    key: str  # equal for all spellings of one thing
    parts: frozenset[str] = frozenset()  # the keys inside a compound or spelt-out name
    number: Number | None = None
    cue: Cue | None = None  # a weak cue stays a word, and carries its cue

    @property
    def is_content(self) -> bool:
        return self.kind in ("name", "word") or (self.number is not None and not self.number.pointer)

    @property
    def lower(self) -> str:
        return self.text.lower()


Tokens = Sequence[Token]
FULL_STOP = Token("mark", ".", ".")


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The same for `Llama-2`, `LLaMA 2` and `llama2`."""
    return stem(re.sub(r"[^\w.+#]|(?<!\d)\.", "", name))


def keys(tokens: Tokens) -> set[str]:
    """Everything that the tokens say, the parts of names included."""
    return {key for token in tokens if token.kind != "mark" for key in (token.key, *token.parts)}


def content_keys(tokens: Tokens) -> set[str]:
    return {token.key for token in tokens if token.is_content}


def unprefixed(token: Token) -> list[str]:
    """The key of the word that a token may deny: that of `stable` for `unstable`."""
    return [stem(token.lower.removeprefix(prefix)) for prefix in NEGATING_PREFIXES if token.lower.startswith(prefix)]


@lru_cache(maxsize=512)  # a table's header and caption come back with each row, and for each field of a result
def tokenize(text: str, vocabulary: Vocabulary) -> Tokens:
    text = fold(text)
    cues = find_cues(text)
    weak = {cue.start: cue for cue in cues if cue.weak}
    spans: list[Number | Cue] = [*_numbers(text), *(cue for cue in cues if not cue.weak)]
    tokens: list[Token] = []
    position = 0
    for span in sorted(spans, key=lambda span: span.start):
        if span.start < position:
            continue
        tokens += _words(text, position, span.start, weak, vocabulary)
        if isinstance(span, Cue):
            tokens.append(Token("cue", span.text, span.text.lower(), cue=span))
        else:
            tokens.append(
                Token("number", span.text, f"{span.value.normalize():f}", number=span, cue=weak.get(span.start))
            )
        position = span.end
    return (*tokens, *_words(text, position, len(text), weak, vocabulary))


def _numbers(text: str) -> list[Number]:
    # `one` is more often a pronoun than a count.
    numbers = [number for number in find_numbers(text) if number.text.lower() != "one"]
    for n in reversed(range(len(numbers) - 1)):
        if numbers[n + 1].unit and shares_unit(text, numbers[n], numbers[n + 1]):
            numbers[n] = replace(numbers[n], unit=numbers[n + 1].unit)
    return numbers


def _words(text: str, start: int, end: int, weak: dict[int, Cue], vocabulary: Vocabulary) -> Iterator[Token]:
    for match in _TOKEN.finditer(text, start, end):
        word, cue = match[0], weak.get(match.start())
        if match["mark"]:
            yield Token("mark", word, word)
        elif match["katakana"] or (match["capital"] and _is_name(match, vocabulary)):
            yield Token("name", word, name_key(word), frozenset(map(stem, re.split("[-@&]", word))), cue=cue)
        elif not match["skip"]:
            is_stop = word.lower() in STOP_WORDS or word in SELF_WORDS or _PARTICLE.fullmatch(word)
            has_version = re.search(r"\d", word) and not word.isdigit()
            yield Token("name" if has_version else "stop" if is_stop else "word", word, name_key(word), cue=cue)


def _is_name(match: re.Match[str], vocabulary: Vocabulary) -> bool:
    word = match[0]
    before = match.string[max(0, match.start() - 3) : match.start()].rstrip(" \"'(")
    opens = not before or before[-1] in _OPENERS
    if word == "A":
        return not opens or bool(_VERB_AFTER_A.match(match.string, match.end()))
    if len(word) > 1 and not (word.isalpha() and word.istitle()):
        return True
    return word.lower() not in STOP_WORDS and not (opens and vocabulary.is_ordinary(word))
