"""LaTeX source as a stream of tokens, from which a macro takes its arguments."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

from researchwiki.errors import UnreadableFile

# A `primitive` is a macro that is not expanded again, and a `literal` is text in which no sign has a meaning.
Kind = Literal["char", "literal", "macro", "primitive", "open", "close", "math", "begin", "end"]

_KINDS: dict[str, Kind] = {
    "char": "char",
    "macro": "macro",
    "brace_open": "open",
    "brace_close": "close",
    "mathmode_inline": "math",
    "mathmode_display": "math",
    "begin_environment": "begin",
    "end_environment": "end",
}
_WORDS = re.compile(r"[^\W_][^\n\\{}$%\[\]()<>*#~&^_=`']*|[`']+")  # in one step, where the library takes one a letter
_LONGEST_OPTION = 300  # tokens; a bracket that is not closed by then is only a bracket
_BLANK_LINE = re.compile(r"[ \t]*\n[ \t]*\n\s*")
_CODE_BLOCKS = re.compile(
    r"\w*[vV]erbatim\w*\*?|lstlisting|minted|alltt|comment|filecontents\*?|CCSXML|thebibliography"
)
_BRACED = r"\{(?P<braced>(?:[^{}\n]|\{[^{}\n]{0,500}\}){0,2000})\}"
_CODE = re.compile(
    r"\\(?:(?:verb|Verb|spverb|lstinline|url|nolinkurl|path(?=[{|])|href|mint(?:inline)?(?:\[[^\]]{0,200}\])?\{\w+\})"
    rf"(?![a-zA-Z])\*?(?:\[[^\]]{{0,200}}\])?(?:{_BRACED}|(?P<bar>[^\w\s{{}}\\])(?P<barred>.{{0,2000}}?)(?P=bar)))"
)


class Token(NamedTuple):
    kind: Kind
    text: str
    file: Path
    line: int
    within: frozenset[str] = frozenset()  # the macros whose expansion made it
    spaced: bool = False  # a space followed this macro

    @property
    def is_command(self) -> bool:
        return self.kind in ("macro", "primitive")

    def is_char(self, text: str) -> bool:
        return self.kind == "char" and self.text == text


def tokens_of(source: str, file: Path) -> Iterator[Token]:
    walker = LatexWalker(source, latex_context=LatexContextDb(), tolerant_parsing=True)
    state, position, line = walker.make_parsing_state(), 0, 1
    while position < len(source):
        start = position
        if found := _WORDS.match(source, position):
            position = found.end()
            yield Token("char", found[0], file, line)
        elif source[position].isspace():
            blank = _BLANK_LINE.match(source, position, position + 500)
            position = blank.end() if blank else position + 1
            yield Token("macro", "par", file, line) if blank else Token("char", " ", file, line)
        elif (found := _CODE.match(source, position)) and "#" not in (found["braced"] or "")[:1]:
            position = found.end()
            if not found[0].startswith("\\href"):
                yield Token("literal", found["braced"] or found["barred"] or "", file, line)
        else:
            try:
                token = walker.get_token(position, parsing_state=state)
            except LatexWalkerEndOfStream:
                return
            position = token.pos + token.len
            if token.tok == "begin_environment" and _CODE_BLOCKS.fullmatch(token.arg):
                end = source.find(closer := f"\\end{{{token.arg}}}", position)
                position = end + len(closer) if end >= 0 else len(source)
            elif token.tok != "comment":
                yield Token(_KINDS[token.tok], token.arg, file, line, spaced=bool(token.post_space))
            if token.tok in ("macro", "comment") and source.count("\n", start, position) > 1:
                yield Token("macro", "par", file, line)
        line += source.count("\n", start, position)


class TokenStream:
    def __init__(self) -> None:
        self._pending: list[Token] = []  # the next one last

    def push(self, tokens: Sequence[Token]) -> None:
        self._pending.extend(reversed(tokens))

    def take(self) -> Token | None:
        return self._pending.pop() if self._pending else None

    def peek(self) -> Token | None:
        return self._pending[-1] if self._pending else None

    def opens(self, text: str) -> bool:
        """Whether this sign comes next, after any spaces. If so, the spaces are taken."""
        place = len(self._pending) - 1
        while place >= 0 and self._pending[place].is_char(" "):
            place -= 1
        if place < 0 or self._pending[place].text != text or self._pending[place].kind not in ("char", "open"):
            return False
        del self._pending[place + 1 :]
        return True

    def skip(self, sign: str) -> bool:
        return self.opens(sign) and bool(self.take())

    def argument(self) -> list[Token]:
        """What stands in braces, or else one token."""
        while (token := self.take()) and token.is_char(" "):
            pass
        if token is None or token.kind in ("close", "end"):
            self.push([token] if token else [])
            return []
        if token.kind == "char" and token.text[1:]:
            self.push([token._replace(text=token.text[1:])])
            return [token._replace(text=token.text[0])]
        if token.kind != "open":
            return [token]
        inside: list[Token] = []
        depth = 1
        while inner := self.take():
            depth += (inner.kind == "open") - (inner.kind == "close")
            if not depth:
                return inside
            inside.append(inner)
        raise UnreadableFile(
            f"{token.file.name}, line {token.line}: a {{ is never closed.", "Close it, as LaTeX would ask."
        )

    def optional(self, opener: str = "[", closer: str = "]") -> list[Token] | None:
        if not self.opens(opener):
            return None
        depth = 0
        for place in range(len(self._pending) - 1, max(len(self._pending) - _LONGEST_OPTION, -1), -1):
            token = self._pending[place]
            depth += (token.kind == "open") - (token.kind == "close")
            if depth < 0:
                break
            if not depth and token.is_char(closer):
                inside = self._pending[place + 1 : -1][::-1]
                del self._pending[place:]
                return inside
        return None


def spelled(tokens: Iterable[Token]) -> str:
    """A name, such as that of a key or a file."""
    signs = (f"\\{token.text}" if token.is_command and token.text.isalpha() else token.text for token in tokens)
    return "".join(signs).strip()
