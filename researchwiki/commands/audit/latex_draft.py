"""The text of a LaTeX draft, with the `\\cite` family of LaTeX, natbib, biblatex, apacite and csquotes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from researchwiki.commands.audit.citing_text import CitingText, DraftCitation, continued, without_marks
from researchwiki.commands.audit.draft_files import DraftFiles
from researchwiki.commands.audit.tex import commands
from researchwiki.commands.audit.tex.expansion import Expander
from researchwiki.commands.audit.tex.tokens import Token, spelled
from researchwiki.parse.latex import from_latex

_CITES = re.compile(
    r"(?!Declare|At|no|new\w{5}|set)[a-zA-Z]*[cC]ite(?!style|index|reset|dash|mid|form|num[A-Z])[a-zA-Z]*"
)
_NAMES_AUTHORS = re.compile(r"cite(?:t|alt|author|fullauthor|a|asnoun|poss)|textcites?|newcite", re.IGNORECASE)
_ACCENTS = frozenset("'`^\"~=.uvHcdbkr")
_SIGNS = {"~": " ", "``": "“", "''": "”", "`": "‘"}
_DASHES = re.compile("---?")


@dataclass
class _Flow:
    """Running text. A float, a footnote or a table has its own, so that it does not cut the sentence around it."""

    name: str
    words: list[str] = field(default_factory=list)
    paragraphs: list[str] = field(default_factory=list)  # of a footnote
    columns: str | None = None  # of a table, once its first row is read
    leads: list[str] = field(default_factory=list)  # the words before each list that is open
    last: str = ""


def read_latex(text: str, path: Path, files: DraftFiles | None = None) -> CitingText:
    files = files or DraftFiles(path)
    draft = CitingText(notes=files.notes)
    _LatexReader(draft, without_marks(text), files).read()
    return draft


class _LatexReader:
    def __init__(self, draft: CitingText, source: str, files: DraftFiles) -> None:
        self._draft = draft
        self._files = files
        self._tex = Expander(source, files)
        self._stream = self._tex.stream
        self._flows = [_Flow("")]
        self._documents: list[Path] = []
        self._inline = 0  # open environments in which `&` and `\\` part no cells: maths, and a table in a cell

    def read(self) -> None:
        for token in self._tex:
            if token.file.suffix == ".sty":
                continue
            if token.is_command:
                self._command(token)
            elif token.kind == "begin":
                self._begin(token)
            elif token.kind == "end":
                self._end(token)
            elif token.kind == "literal":
                self._say(token.text)
            elif token.kind == "char":
                self._characters(token.text)
        while self._flows[1:]:
            self._close_flow()
        self._break()
        if self._tex.missing:
            raise self._files.missing(self._tex.missing[0])

    @property
    def _flow(self) -> _Flow:
        return self._flows[-1]

    @property
    def _in_table(self) -> bool:
        return self._flow.name in commands.TABLES and not self._inline

    def _say(self, words: str) -> None:
        self._flow.words.append(words)

    def _characters(self, text: str) -> None:
        if text == "&":
            self._say(" | " if self._in_table else " ")
        else:
            self._say(_SIGNS.get(text, text))

    def _break(self) -> None:
        flow = self._flow
        text = _DASHES.sub(lambda dash: "—" if dash[0] == "---" else "–", "".join(flow.words))
        flow.words = []
        if not text.strip():
            return
        flow.last = text
        if flow.name == "footnote":
            flow.paragraphs.append(text)
        elif flow.name in commands.TABLES:
            self._draft.add(text, flow.columns or "")
            flow.columns = flow.columns or text
        else:
            self._draft.add(continued(flow.leads[-1], text) if flow.leads else text)

    def _command(self, token: Token) -> None:
        name = token.text
        if name in ("\\", "tabularnewline"):
            self._stream.skip("*")
            self._stream.push(self._unless_a_length(self._stream.optional()))
            self._break() if self._in_table else self._say(" ")
        elif name in ("par", "item"):
            self._say(" ") if self._in_table else self._break()
            if label := name == "item" and self._stream.optional():
                self._stream.push([*label, token._replace(kind="char", text=" ")])
        elif name in ("bibliography", "addbibresource", "addglobalbib"):
            self._draft.bibliographies += map(str.strip, self._tex.name(self._tex.arguments("om")[1]).split(","))
        elif name == "xspace":
            following = self._stream.peek()
            self._say(" " if following and following.kind == "char" and following.text[0].isalnum() else "")
        elif _CITES.fullmatch(name):
            self._cite(token)
        elif name in _ACCENTS:
            self._say(_printed(f"\\{name}{{{spelled(self._stream.argument())}}}"))
        else:
            # A command that we do not know may stand for a word, so it stays as typed.
            sign = _printed(f"\\{name}") if name.isalpha() else name
            is_letter = name.lower() in ("ss", "o", "l", "ae", "oe", "aa", "i")
            self._say(sign + " " * (token.spaced and not is_letter) if sign else f"\\{name} ")

    @staticmethod
    def _unless_a_length(tokens: Sequence[Token] | None) -> Sequence[Token]:
        return () if not tokens or re.fullmatch(r"[-\d. ]*(?:[a-z]{2}|\\\w+)", spelled(tokens)) else tokens

    def _cite(self, token: Token) -> None:
        """`\\cite<before>[before][after]{keys}`, and `\\cites(before)(after)` with several of those."""
        stream, is_multiple = self._stream, token.text.endswith("cites")
        stream.skip("*")
        notes = [stream.optional(*signs) for signs in (("()", "()") if is_multiple else ("<>",))]
        words = "" if _NAMES_AUTHORS.fullmatch(token.text) else None
        while True:
            notes += [stream.optional(), stream.optional()]
            if not stream.opens("{"):
                return
            remark = ", ".join(filter(None, (from_latex(_typed(note)) for note in notes if note)))
            for key in filter(None, map(str.strip, self._tex.name(stream.argument()).split(","))):
                if "#" not in key and key != "*":
                    self._say(self._draft.mark(DraftCitation("key", key, token.line, words, token.file, remark)))
                    remark = ""
            notes, following = [], stream.peek()
            if not (is_multiple and following and (following.kind == "open" or following.is_char("["))):
                break
        if token.text in ("citefield", "citename", "citelist"):
            self._tex.arguments("om")

    def _begin(self, token: Token) -> None:
        name = token.text.removesuffix("*")
        signature = commands.ENVIRONMENT_ARGUMENTS.get(token.text) or commands.ENVIRONMENT_ARGUMENTS.get(name, "")
        self._tex.arguments(signature)
        if name in commands.MATHS:
            self._inline += 1
            self._say(" ")
        elif name in commands.QUOTATIONS:
            self._say(" “")
        elif name == "displaycquote":
            self._say("“")
            self._cite(token)
        elif name in commands.TABLES and self._in_table:  # lines within one cell
            self._inline += 1
        elif name in commands.ASIDES or name in commands.TABLES or name == "footnote":
            self._flows.append(_Flow(name))
        elif not self._in_table:
            self._break()
            self._open_block(token, name)

    def _open_block(self, token: Token, name: str) -> None:
        if name in commands.LISTS:
            self._flow.leads.append(self._flow.last)
        elif name == "document":
            # What the preamble lacks may be a file of TeX's own.
            self._tex.missing[:] = self._tex.missing if self._documents else []
            self._documents.append(token.file)
        elif title := self._stream.optional():  # of a theorem
            self._stream.push([*title, token._replace(kind="char", text=": ")])

    def _end(self, token: Token) -> None:
        name = token.text.removesuffix("*")
        if name in commands.MATHS or (name in commands.TABLES and self._inline):
            self._inline = max(self._inline - 1, 0)
            self._say(" ")
        elif name in commands.QUOTATIONS or name == "displaycquote":
            self._flow.words = ["".join(self._flow.words).rstrip(), "” "]
        elif name == self._flow.name:
            self._close_flow()
        elif not self._in_table:
            self._break()
            if name in commands.LISTS:
                del self._flow.leads[-1:]
            elif name == "document":
                self._tex.leave(self._documents.pop() if self._documents else token.file)

    def _close_flow(self) -> None:
        self._break()
        closed = self._flows.pop()
        self._say(self._draft.add_footnote(closed.paragraphs))


def _typed(tokens: Sequence[Token]) -> str:
    return "".join(f"\\{token.text} " if token.is_command else token.text for token in tokens)


@lru_cache(maxsize=2_000)
def _printed(latex: str) -> str:
    """The sign that pylatexenc knows for a command."""
    sign = from_latex(latex)
    return "" if "\\" in sign[:-1] or "%s" in sign or sign == latex[1:] else sign
