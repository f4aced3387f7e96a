"""Joins lines into text, using the document's own words to decide which hyphens are real."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LAST_PART = re.compile(r"[^\W\d_]+$")
_FIRST_PART = re.compile(r"[^\W\d_]+")
_UNSPACED_SCRIPT = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_OPEN_ADDRESS = re.compile(r"(?:https?:|www\.|\b10\.\d{4,9}/)\S*$")
_ADDRESS_TAIL = re.compile(r"[a-z\d/]\S*[/.\d_]\S|[a-z\d]+[.,)]*$")
_COMPOUND_STARTS = {"self", "non", "well", "cross", "multi", "open", "high", "low", "long", "zero", "few"}
_COMPOUND_ENDS = {"based", "specific", "level", "scale", "like", "free", "aware", "driven", "shot", "wise", "art"}
_SUFFIXES = {"able", "ability", "less", "ness", "ship", "hood", "ally", "ward", "ever", "self", "selves"}
_SMALL_WORDS = {"a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "via", "with"}


class Speller:
    def __init__(self, lines: Iterable[str]) -> None:
        self._spellings: Counter[str] = Counter()
        was_broken = False
        for line in lines:
            words = _WORD.findall(line)
            is_broken = line.endswith("-")
            self._spellings.update(words[was_broken : len(words) - is_broken])
            was_broken = is_broken
        korean = (word for word in self._spellings if "가" <= word[-1] <= "힣")
        self._syllable_pairs = {word[n : n + 2] for word in korean for n in range(len(word) - 1)}
        self._words: Counter[str] = Counter()
        self._pairs: Counter[tuple[str, str]] = Counter()
        for word, count in self._spellings.items():
            parts = word.lower().split("-")
            for number, part in enumerate(parts):
                self._words[part] += count
                if number:
                    self._pairs[parts[number - 1], part] += count

    def join(self, lines: Iterable[str]) -> str:
        return self.join_with_starts([line for line in lines if line])[0]

    def join_with_starts(self, lines: list[str]) -> tuple[str, list[int]]:
        """The text, and where each line starts in it."""
        parts, starts, length = [], [], 0
        for line, following in zip(lines, [*lines[1:], ""], strict=False):
            part = self._ending(line, following) if line and following else line
            parts.append(part)
            starts.append(length)
            length += len(part)
        return "".join(parts), starts

    def proper_case(self, capitals: str) -> str:
        """A title that is printed in capitals, with names and acronyms spelled as the text spells them."""

        def respelled(match: re.Match[str]) -> str:
            word = match[0].lower()
            if word in _SMALL_WORDS and match.start() and capitals[match.start() - 2] != ":":
                return word
            if capitals[match.start() - 1 : match.start()] in ("'", "’"):
                return word
            return self._as_name(word) or word.capitalize()

        return _FIRST_PART.sub(respelled, capitals)

    def with_acronyms(self, title: str) -> str:
        """Small capitals hide an acronym, which then reads as a word in lower case."""
        return _FIRST_PART.sub(lambda word: (word[0].islower() and self._as_name(word[0])) or word[0], title)

    def _as_name(self, word: str) -> str:
        """The text's spelling of a lower-case word, if that has capitals inside it and is the only one."""
        known = self._usual.get(word, word)
        return known if known[1:] != word[1:] and not self._spellings[word] else ""

    @cached_property
    def _usual(self) -> dict[str, str]:
        usual: dict[str, str] = {}
        for word, count in self._spellings.most_common():
            if count > 1 or not word.isupper():
                usual.setdefault(word.lower(), word)
        return usual

    def _ending(self, line: str, following: str) -> str:
        """The line as it ends when `following` is added to it."""
        last_word = line.rpartition(" ")[2]
        if _OPEN_ADDRESS.search(last_word) and line[-1] in "/.-_:=" and _ADDRESS_TAIL.match(following[:60]):
            return line
        if line.endswith("-") and len(last_word) > 1:
            return self._hyphenated(line, following)
        if line[-1] in "–—/" and len(last_word) > 1:
            return line
        if "가" <= line[-1] <= "힣" and self._is_korean_word(last_word, following.partition(" ")[0]):
            return line
        return line if _UNSPACED_SCRIPT.match(line[-1]) and _UNSPACED_SCRIPT.match(following) else f"{line} "

    def _is_korean_word(self, head: str, tail: str) -> bool:
        """Korean breaks a line anywhere, with no hyphen: see whether the syllables meet inside a word elsewhere."""
        return head[-1] + tail[:1] in self._syllable_pairs

    def _hyphenated(self, line: str, following: str) -> str:
        before, after = _LAST_PART.search(line[-40:-1]), _FIRST_PART.match(following)
        if not before or not after:
            return line
        head, tail = before[0].lower(), after[0].lower()
        closed, hyphenated = self._words[head + tail], self._pairs[head, tail]
        if closed or hyphenated:
            return line[:-1] if closed >= hyphenated else line
        if tail in ("and", "or") and following[len(tail) :].startswith(" "):
            return f"{line} "
        if after[0][0].isupper() != before[0].isupper():
            return line
        are_words = len(head) > 2 and len(tail) > 3 and self._words[head] and self._words[tail]
        are_words = are_words and tail not in _SUFFIXES
        is_compound = (head in _COMPOUND_STARTS and self._words[tail]) or tail in _COMPOUND_ENDS
        return line if are_words or is_compound else line[:-1]
