"""Finds the `\\cite` family in a LaTeX draft, and in the files that it includes."""

import re
from bisect import bisect_left
from pathlib import Path

from researchwiki.commands.audit.citing_text import MARK, CitingText, DraftCitation, blanked, without_marks
from researchwiki.errors import UnreadableFile
from researchwiki.parse.decoding import decode
from researchwiki.parse.latex import from_latex

_OPTIONS = r"(?:\s*\[[^\[\]]{0,300}\]){0,2}"
_KEYS = r"\s*\{([^{}#]{1,2000})\}"
_CITE = re.compile(
    rf"\\(?!nocite|\w*style|Declare)(?P<name>[a-zA-Z]{{0,12}}[cC]ite[a-zA-Z]{{0,12}})(?![a-zA-Z])\*?"
    rf"(?P<arguments>{_OPTIONS}{_KEYS}(?:(?=[\[{{]){_OPTIONS}{_KEYS})*)"
)
_NAMES_AUTHORS = re.compile(r"cite(?:t|alt|author|a|asnoun)|textcites?|newcite", re.IGNORECASE)
_HIDDEN = re.compile(
    r"\\[\\%]|(?P<comment>%.*(?:\n[ \t]*(?=\S))?)|\\verb\*?(?P<bar>[^\w\s]).*?(?P=bar)"
    r"|\\begin\{(?P<name>verbatim|lstlisting|minted|comment|thebibliography)\*?\}[\s\S]*?(?:\\end\{(?P=name)\*?\}|\Z)"
    r"|\\iffalse\b[\s\S]*?(?:\\fi\b|\Z)"
)
_JOINED_LINE = "\v"  # a comment takes its line's end with it, so it ends no paragraph
_BREAK = re.compile(
    r"\n[ \t]*\n|\\(?:item|par|caption)\b|\\(?:begin|end)\{[\w*]+\}"
    r"|\\(?:chapter|(?:sub)*section|(?:sub)?paragraph)\*?\{[^{}\ue000]*\}"
)
_INCLUDE = re.compile(r"\\(?:input|include|subfile)\s*\{([^{}]+)\}")
_BIBLIOGRAPHY = re.compile(r"\\(?:bibliography|addbibresource)(?:\[[^\[\]]*\])?\s*\{([^{}]+)\}")
_DEFINITION = re.compile(r"\\(?:(?:re)?newcommand\*?|def)\s*\{?\\([a-zA-Z]+)\}?\s*\{((?:[^{}#]|\{[^{}#]*\}){0,200})\}")
_MACRO = re.compile(r"\\([a-zA-Z]+)")
_POINTER = re.compile(r"\\(?:label|[cC]?ref|autoref|eqref)\{[^{}]*\}")


def read_latex(text: str, path: Path) -> CitingText:
    reader = _LatexReader(path)
    body = reader.marked(text, path)
    reader.draft.bibliographies = [name.strip() for names in _BIBLIOGRAPHY.findall(body) for name in names.split(",")]
    macros = dict(_DEFINITION.findall(body))
    for paragraph in _BREAK.split(_DEFINITION.sub("", body).rpartition("\\begin{document}")[2]):
        if MARK.search(paragraph):
            expanded = _MACRO.sub(lambda found: macros.get(found[1], found[0]), _POINTER.sub("", paragraph))
            reader.draft.paragraphs.append(from_latex(expanded.replace(_JOINED_LINE, "")))
    return reader.draft


class _LatexReader:
    def __init__(self, main: Path) -> None:
        self.draft = CitingText()
        self._main = main
        self._seen = {main.resolve()}

    def marked(self, text: str, path: Path) -> str:
        text = _HIDDEN.sub(_hide, without_marks(text))
        ends = [found.start() for found in re.finditer(f"[\n{_JOINED_LINE}]", text)]

        def cite(found: re.Match[str]) -> str:
            groups = re.findall(_KEYS, re.sub(r"\[[^\[\]]*\]", "", found["arguments"]))
            keys = ",".join(groups if found["name"].endswith("cites") else groups[:1]).split(",")
            line, words = bisect_left(ends, found.start()) + 1, "" if _NAMES_AUTHORS.fullmatch(found["name"]) else None
            return "".join(
                self.draft.mark(DraftCitation("key", k.strip(), line, words, path)) for k in keys if k.strip()
            )

        return _INCLUDE.sub(self._included, _CITE.sub(cite, text))

    def _included(self, found: re.Match[str]) -> str:
        name = found[1].strip()
        paths = (self._main.parent / f"{name}{suffix}" for suffix in (".tex", ""))
        if (path := next((path for path in paths if path.is_file()), None)) is None:
            if "\\" in name or "#" in name or name == "glyphtounicode":  # a macro's doing, or a file of TeX's own
                return ""
            raise UnreadableFile(f"{self._main.name} includes {name}, which is not there.", "Audit the main file.")
        if path.resolve() in self._seen:
            return ""
        self._seen.add(path.resolve())
        return self.marked(decode(path.read_bytes()), path).replace("\\begin{document}", "")


def _hide(found: re.Match[str]) -> str:
    if found[0] in ("\\\\", "\\%"):
        return found[0]
    return blanked(found).replace("\n", _JOINED_LINE) if found["comment"] else blanked(found)
