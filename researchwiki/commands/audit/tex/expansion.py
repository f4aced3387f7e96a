"""Expands a draft's macros, conditionals and included files, and leaves the tokens that make its text."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from researchwiki.commands.audit.draft_files import LATEX, DraftFiles, first_file
from researchwiki.commands.audit.tex.commands import CONDITIONALS, MEANINGS
from researchwiki.commands.audit.tex.tokens import Token, TokenStream, spelled, tokens_of
from researchwiki.errors import UnreadableFile
from researchwiki.text.words import word_set

_INCLUDED = (*LATEX, ".tikz", ".sty")
_DEFINERS = word_set("newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd DeclareMathOperator")
_XPARSE = re.compile(r"(?:New|Renew|Provide|Declare)(?:Expandable)?DocumentCommand")
_GROWTH = 20  # how many tokens macros may make for each token of the files
_FREE_TOKENS = 100_000


class Macro(NamedTuple):
    signature: str
    body: Sequence[Token]
    default: Sequence[Token] = ()  # of its optional arguments


class Expander:
    def __init__(self, source: str, files: DraftFiles) -> None:
        self.stream = TokenStream()
        self.missing: list[str] = []  # included files that are not there
        self._files = files
        self._macros = dict(_usual_macros())
        self._flags = {"iftrue": True, "iffalse": False}
        self._branches: list[bool] = []  # for each open conditional, whether its `\else` is passed over
        self._places = {files.main: (files.main.parent, 0)}  # where a file's own includes start from, and its depth
        self._room = _FREE_TOKENS
        self._read(source, files.main)

    def __iter__(self) -> Iterator[Token]:
        while token := self.stream.take():
            name = token.text if token.is_command else f"{token.kind}{{{token.text}}}"
            if token.kind in ("macro", "begin", "end") and name in self._macros and name not in token.within:
                self._expand(token, name, self._macros[name])
            elif token.is_command and name in _usual_macros():
                self._expand(token, name, _usual_macros()[name])
            elif token.is_command and (action := self._action(name)):
                action(token)
            else:
                yield token

    def arguments(self, signature: str, default: Sequence[Token] = ()) -> list[Sequence[Token]]:
        found: list[Sequence[Token]] = []
        for kind in signature:
            if kind == "s":
                self.stream.skip("*")
            given = self.stream.argument() if kind == "m" else self._optional(kind)
            found.append(default if given is None else given)
        self._spend(sum(map(len, found)))
        return found

    def name(self, tokens: Sequence[Token]) -> str:
        """A key or a file's name, which may hold a macro such as `\\chapters`."""
        plain = (self._macros.get(token.text) if token.kind == "macro" else None for token in tokens)
        parts = (macro.body if macro else [token] for token, macro in zip(tokens, plain, strict=True))
        return spelled(token for part in parts for token in part)

    def leave(self, file: Path) -> None:
        """Passes over the rest of this file."""
        while (token := self.stream.peek()) and (token.file == file or file == self._files.main):
            self.stream.take()

    def _optional(self, kind: str) -> list[Token] | None:
        return [] if kind == "s" else self.stream.optional(*{"o": "[]", "p": "()"}[kind])

    def _action(self, name: str) -> Callable[[Token], None] | None:
        if name in _DEFINERS or name in ("def", "gdef", "edef", "xdef") or _XPARSE.fullmatch(name):
            return self._define
        if name in ("input", "include", "subfile", "subfileinclude", "import", "subimport", "usepackage"):
            return self._include
        if name in self._flags or name in CONDITIONALS or name in ("else", "fi"):
            return self._branch
        if name.endswith(("true", "false")) and f"if{name.removesuffix('true').removesuffix('false')}" in self._flags:
            return self._set_flag
        return {
            "let": self._alias,
            "newif": self._new_flag,
            "newenvironment": self._define_environment,
            "renewenvironment": self._define_environment,
            "excludecomment": self._exclude,
            "endinput": lambda token: self.leave(token.file),
        }.get(name)

    def _expand(self, call: Token, name: str, macro: Macro) -> None:
        """What it makes stands on the line of the call. A macro that calls itself is expanded once."""
        arguments, within = self.arguments(macro.signature, macro.default), call.within | {name}
        made: list[Token] = []
        is_parameter = False
        for model in macro.body:
            token = model._replace(file=call.file, line=call.line, within=within)
            if is_parameter and token.kind == "char" and token.text[0] in "123456789"[: len(arguments)]:
                argument = arguments[int(token.text[0]) - 1]
                self._spend(len(argument))
                made[-1:] = [*argument, *([token._replace(text=token.text[1:])] if token.text[1:] else [])]
            elif not (is_parameter and token.is_char("#")):
                made.append(token)
            is_parameter = token.is_char("#") and not is_parameter
        self._spend(len(macro.body))
        # TeX would swallow this space, which no author means after a word.
        if call.spaced and not macro.signature and macro.body:
            made.append(call._replace(kind="char", text=" "))
        self.stream.push(made)

    def _spend(self, tokens: int) -> None:
        self._room -= tokens
        if self._room < 0:
            raise UnreadableFile(f"The macros of {self._files.main.name} expand without end.", "Simplify them.")

    def _define(self, definer: Token) -> None:
        self.stream.skip("*")
        name, default = spelled(self.stream.argument()).removeprefix("\\"), None
        if definer.text in _DEFINERS:
            signature, default = self._latex_signature()
        elif definer.text.endswith("def"):
            parameters = []
            while (token := self.stream.peek()) and token.kind != "open":
                parameters.append(self.stream.take() or token)
            name = name if re.fullmatch(r"(?:#\d)*", spelled(parameters)) else ""
            signature = "m" * spelled(parameters).count("#")
        else:
            letters = re.sub(r"\{[^{}]*\}|[\s+!]", "", spelled(self.stream.argument())).lower()
            name, signature = name if set(letters) <= set("mos") else "", letters
        body = self.stream.argument()
        if not (definer.text.startswith(("provide", "Provide")) and name in self._macros):
            self._keep(definer, name, Macro(signature, body, default or ()))

    def _keep(self, definer: Token, name: str, macro: Macro) -> None:
        """A definition that only restyles a command, with LaTeX's internals, says nothing of its words."""
        is_internal = re.search(r"\\[a-zA-Z]*@[a-zA-Z]|@[a-zA-Z]+@", "".join(map(_typed, macro.body)))
        is_style = definer.file.suffix == ".sty" and (name in self._macros or definer.text.startswith("renew"))
        if name[:1].isalpha() and not (is_internal or is_style):
            self._macros[name] = macro

    def _latex_signature(self) -> tuple[str, list[Token] | None]:
        number, default = spelled(self.stream.optional() or ()), self.stream.optional()
        signature = "m" * (int(number) if re.fullmatch("[1-9]", number) else 0)
        return signature if default is None else f"o{signature[1:]}", default

    def _define_environment(self, definer: Token) -> None:
        self.stream.skip("*")
        name, (signature, default) = spelled(self.stream.argument()), self._latex_signature()
        opening, closing = self.stream.argument(), self.stream.argument()
        if definer.text == "newenvironment" and definer.file.suffix != ".sty":
            edge = definer._replace(text="par")
            self._macros[f"begin{{{name}}}"] = Macro(signature, [edge, *opening], default or ())
            self._macros[f"end{{{name}}}"] = Macro("", [*closing, edge])

    def _exclude(self, token: Token) -> None:
        name = spelled(self.stream.argument())
        self._macros[f"begin{{{name}}}"] = Macro("", [token._replace(text="iffalse")])
        self._macros[f"end{{{name}}}"] = Macro("", [token._replace(text="fi")])

    def _alias(self, definer: Token) -> None:
        name = spelled(self.stream.argument()).removeprefix("\\")
        self.stream.skip("=")
        for other in self.stream.argument()[:1]:
            if other.text in self._flags:
                self._flags[name] = self._flags[other.text]
            elif other.is_command:
                unchanged = Macro("", [other._replace(kind="primitive")])
                self._keep(definer, name, self._macros.get(other.text, unchanged))

    def _new_flag(self, _token: Token) -> None:
        self._flags[spelled(self.stream.argument()).removeprefix("\\")] = False

    def _set_flag(self, token: Token) -> None:
        self._flags[f"if{token.text.removesuffix('true').removesuffix('false')}"] = token.text.endswith("true")

    def _branch(self, token: Token) -> None:
        """Of a condition that only TeX could decide, both branches are read."""
        if token.text == "fi":
            del self._branches[-1:]
        elif token.text == "else":
            if self._branches[-1:] == [True]:
                self._pass_over(token, ("fi",))
                self._branches.pop()
        elif self._flags.get(token.text, True):
            self._branches.append(token.text in self._flags)
        elif self._pass_over(token, ("else", "fi")) == "else":
            self._branches.append(False)

    def _pass_over(self, opener: Token, ends: tuple[str, ...]) -> str:
        depth = 0
        while (token := self.stream.peek()) and token.file == opener.file:
            self.stream.take()
            if token.kind == "end" and f"begin{{{token.text}}}" in opener.within:
                break
            if token.is_command and not depth and token.text in ends:
                return token.text
            if token.is_command:
                depth += (token.text in self._flags or token.text in CONDITIONALS) - (token.text == "fi")
        return ""

    def _include(self, token: Token) -> None:
        start, depth = self._places[token.file]
        if token.text == "usepackage":
            for name in self.name(self.arguments("om")[1]).split(","):
                if path := first_file([start / f"{name.strip()}.sty"]):
                    self._enter(path, start, depth)
            return
        if token.text.endswith("import"):
            folder = self.name(self.arguments("sm")[1])
            start = (start if token.text == "subimport" else self._files.main.parent) / folder
        name = self.name(self.stream.argument()) if self.stream.opens("{") else self._bare_name()
        name = name.strip('"')
        folders = (start, self._files.main.parent, token.file.parent)
        if path := first_file(folder / f"{name}{suffix}" for folder in folders for suffix in (".tex", "")):
            self._enter(path, path.parent if token.text.startswith("subfile") else start, depth)
        elif "\\" in name or False in self._branches:  # only TeX could say whether it is wanted
            self._files.notes.append(f"Not read: {name}, which {token.file.name} includes and which was not found.")
        elif name and token.file.suffix != ".sty":
            self.missing.append(name)

    def _bare_name(self) -> str:
        """As in `\\input part_one`."""
        name = ""
        while (token := self.stream.peek()) and token.kind == "char" and " " not in name:
            self.stream.take()
            name += token.text
            rest = name.partition(" ")[2]
            self.stream.push([token._replace(text=f" {rest}")] if rest else [])
        return name.partition(" ")[0]

    def _enter(self, path: Path, start: Path, depth: int) -> None:
        self._places.setdefault(path, (start, depth + 1))
        self._read(self._files.included(path, _INCLUDED, depth + 1), path)

    def _read(self, source: str, path: Path) -> None:
        tokens = list(tokens_of(source, path))
        self._room += _GROWTH * len(tokens)
        self.stream.push(tokens)


def _typed(token: Token) -> str:
    return f"\\{token.text}" if token.is_command else token.text


@cache
def _usual_macros() -> dict[str, Macro]:
    return {
        name: Macro(signature, list(tokens_of(body, Path())))
        for (signature, body), names in MEANINGS.items()
        for name in names.split()
    }
