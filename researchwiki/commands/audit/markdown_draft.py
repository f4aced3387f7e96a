"""The text of a Markdown draft, with its wikilinks, links and Pandoc keys."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from markdown_it.token import Token

from researchwiki.commands.audit.citing_text import MARK, CitingText, DraftCitation, continued, without_marks
from researchwiki.commands.audit.draft_files import MARKDOWN, DraftFiles, first_file
from researchwiki.commands.audit.markdown_syntax import KEY, parser
from researchwiki.parse.properties import split_properties
from researchwiki.text.front_matter import FRONT_MATTER
from researchwiki.text.standard_markdown import BLOCK_ANCHOR

# Quarto's and pandoc-crossref's.
_CROSS_REFERENCE = re.compile(
    r"(?:fig|tbl|eq|sec|lst|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg|tip|nte|wrn|imp|cau)[:-]", re.IGNORECASE
)
_LABEL = re.compile(r"\{#([\w:.-]+)|^#\| *label: *(\S+)|^\(@([\w-]+)\)", re.MULTILINE)
_CAPTION = re.compile(r"#\| *(?:fig|tbl|lst)-cap: *[\"']?(.*?)[\"']?")
_NO_NAME = re.compile(r"\W*(?:pp?\.? ?)?[\d:]*\W*|https?:.*", re.IGNORECASE)
_BLOCK_ID = re.compile(r" \^[\w-]+$")
_TAG = re.compile(r"<(/?)(\w*)")
_UNREAD_TAGS = ("del", "s", "pre", "script", "style")
_BREAKING_TAGS = ("p", "div", "li", "tr", "figcaption", "caption", "summary", "blockquote", "h1", "h2", "h3", "h4")
_TAG_TEXT = {"<sup": "^", "<br": " ", "</td": " | ", "</th": " | "}
_BREAK = "\n"
_DEEPEST_NOTE = 60  # footnotes within footnotes; any deeper is read as if nothing referred to it


def read_markdown(text: str, files: DraftFiles | None = None) -> CitingText:
    """With no `files`, nothing is included."""
    draft = CitingText(notes=files.notes if files else [])
    labels: set[str] = set()
    _MarkdownReader(draft, files, files.main if files else None, labels).read(without_marks(text))
    # `@anna` is a person in a draft that shows no other sign of Pandoc.
    is_pandoc = draft.bibliographies or any(cited.kind == "key" and cited.words is None for cited in draft.citations)
    for number, cited in enumerate(draft.citations):
        is_handle = cited.words == "" and not is_pandoc and not re.search(r"\d", cited.target)
        if cited.kind == "key" and (is_handle or cited.target in labels or _CROSS_REFERENCE.match(cited.target)):
            draft.citations[number] = replace(cited, doubtful=True)
    return draft


class _MarkdownReader:
    def __init__(
        self, draft: CitingText, files: DraftFiles | None, path: Path | None, labels: set[str], depth: int = 0
    ) -> None:
        self._draft = draft
        self._files = files
        self._path = path
        self._labels = labels
        self._depth = depth
        self._environment: dict[str, Any] = {}
        self._footnotes: dict[str, list[Token]] = {}
        self._handed: dict[str, str] = {}  # by footnote, what it cites for the sentences that bear its number
        self._comment_signs = 0  # how many `%%` are still to come
        self._in_comment = False

    def read(self, text: str) -> None:
        self._labels.update("".join(found) for found in _LABEL.findall(text))
        if text.startswith("---") and (front := FRONT_MATTER.match(text)):
            self._read_properties(front[0])
            text = "\n" * front[0].count("\n") + text[front.end() :]
        body = list(self._without_footnotes(parser().parse(text, self._environment)))
        if not self._path or self._path.suffix.lower() not in (".qmd", ".rmd"):
            self._comment_signs = sum(child.type == "comment" for token in body for child in token.children or ())
        for paragraph, columns in self._paragraphs(body):
            self._draft.add(paragraph, columns)
        while self._footnotes:  # those that nothing refers to
            for paragraph, columns in self._paragraphs(self._footnotes.popitem()[1]):
                self._draft.add(paragraph, columns)

    def _read_properties(self, front: str) -> None:
        properties = split_properties(f"{front}\n")[0]
        self._draft.bibliographies += properties.get("bibliography", ())
        for abstract in properties.get("abstract", ()):
            self._add(self._text(abstract, front[: front.find("\nabstract") + 1].count("\n") + 1))

    def _without_footnotes(self, tokens: Iterable[Token]) -> Iterator[Token]:
        open_notes: list[list[Token]] = []
        for token in tokens:
            if token.type == "footnote_reference_open":
                open_notes.append(self._footnotes.setdefault(token.meta["label"], []))
            elif token.type == "footnote_reference_close":
                open_notes.pop()
            elif open_notes:
                open_notes[-1].append(token)
            else:
                yield token

    def _paragraphs(self, tokens: Iterable[Token]) -> Iterator[tuple[str, str]]:
        """Each with the head of its table, if it is a row."""
        row: list[str] | None = None
        leads: list[str] = []
        columns = last = ""
        for token in tokens:
            line = token.map[0] + 1 if token.map else 1
            if token.type == "inline":
                words = _BLOCK_ID.sub("", "".join(self._inline(token.children or [], line)))
                if row is not None:
                    row.append(words.replace(_BREAK, " "))
                    continue
                yield from ((continued(leads[-1], part) if leads else part, "") for part in words.split(_BREAK))
                last = words
            elif token.type in ("table_open", "tr_open"):
                row, columns = [], columns if token.type == "tr_open" else ""
            elif token.type == "tr_close":
                yield " | ".join(row or ()), columns
                row, columns = None, columns or " | ".join(row or ())
            elif token.type.endswith("list_open"):
                leads.append(last)
            elif token.type.endswith("list_close"):
                leads.pop()
            elif token.type == "heading_close":
                last = ""
            elif not self._in_comment:
                yield from ((part, "") for part in self._other_block(token, line).split(_BREAK))

    def _other_block(self, token: Token, line: int) -> str:
        if token.type == "html_block":
            return self._text(re.sub(r"(?s)<!--.*?(?:-->|\Z)", _blanked, token.content), line)
        if token.type == "fence" and token.info.startswith("{"):
            options = enumerate(map(_CAPTION.fullmatch, token.content.splitlines()), line + 1)
            return _BREAK.join(self._text(found[1], number) for number, found in options if found)
        if token.type == "directive" and token.content:
            self._include(token.content)
        return ""

    def _include(self, name: str) -> None:
        if not (self._files and self._path):
            return
        # Quarto starts from the main file or, after a slash, from the project's folder.
        main = self._files.main.absolute()
        project = first_file(folder / "_quarto.yml" for folder in main.parents) or main
        starts = [project] if name.startswith("/") else [self._files.main, self._path]
        if not (path := first_file(start.parent / name.lstrip("/") for start in starts)):
            raise self._files.missing(name)
        text = self._files.included(path, MARKDOWN, self._depth + 1)
        _MarkdownReader(self._draft, self._files, path, self._labels, self._depth + 1).read(text)

    def _text(self, markdown: str, line: int) -> str:
        return "".join(self._inline(parser().parseInline(markdown, self._environment)[0].children or [], line))

    def _add(self, text: str) -> None:
        for paragraph in text.split(_BREAK):
            self._draft.add(paragraph)

    def _inline(self, tokens: Sequence[Token], line: int) -> Iterator[str]:
        link: tuple[str, list[str]] | None = None
        tags: list[str] = []  # those that are open, of the ones that change how text is read
        for token in tokens:
            if token.type == "comment" and (self._in_comment or self._comment_signs > 1):
                self._in_comment, self._comment_signs = not self._in_comment, self._comment_signs - 1
            elif token.type in ("html_inline", "s_open", "s_close"):
                yield _tag_text(token, tags)
            elif self._in_comment or set(tags) - {"code"}:
                pass
            elif token.type == "link_open":
                link = unquote(str(token.attrs["href"])).replace(f".md#{BLOCK_ANCHOR}", ".md#^"), []
            elif token.type == "link_close" and link:
                label = "".join(link[1])
                yield self._mark(DraftCitation("link", link[0], line, _name(MARK.sub("", label))))
                yield from (mark[0] for mark in MARK.finditer(label))
                link = None
            elif link:
                link[1].append(self._words(token, line, is_code=bool(tags) or token.content.startswith("@")))
            else:
                yield self._words(token, line, is_code=bool(tags))
            line += token.type.endswith("break") + token.content.count("\n")

    def _words(self, token: Token, line: int, *, is_code: bool) -> str:
        if token.type == "citation" and not is_code:
            return "".join(self._cited(token.meta["found"], line))
        if token.type == "footnote_ref":
            return self._footnote(token, line)
        if token.type == "image":
            self._add("".join(self._inline(token.children or [], line)))  # Pandoc makes it the caption
            return ""
        if token.type.startswith("math_inline"):
            return f"${_one_line(token.content)}$"
        return " " if token.type.endswith("break") else _one_line(token.content)

    def _footnote(self, token: Token, line: int) -> str:
        if not (label := token.meta.get("label")):
            tokens = self._environment["footnotes"]["list"][token.meta["id"]]["tokens"]
            return self._draft.add_footnote(["".join(self._inline(tokens, line))])
        if label in self._footnotes and self._depth < _DEEPEST_NOTE:
            self._depth += 1
            paragraphs = [text for text, _ in self._paragraphs(self._footnotes.pop(label))]
            self._depth -= 1
            self._handed[label] = self._draft.add_footnote(paragraphs)
        return self._handed.get(label, "")

    def _cited(self, found: re.Match[str], line: int) -> Iterator[str]:
        if found["note"] and not found["embed"]:
            target = found["note"].strip().removesuffix("\\")
            name = None if "#^" in target and not found["label"] else _name(found["label"] or target.partition("#")[0])
            yield self._mark(DraftCitation("note", target, line, name))
        elif found["maths"]:
            yield f"${found['maths'][2:-2]}$"
        elif found["latex"]:
            words = "" if found["command"] in ("citet", "textcite") else None
            yield from (self._mark(DraftCitation("key", k.strip(), line, words)) for k in found["latex"].split(","))
        elif found["bare"]:
            key = found["bare"][1:].removeprefix("{").removesuffix("}")
            yield self._mark(DraftCitation("key", key, line, "", remark=found["locator"] or ""))
        elif found["keys"]:
            for part in found["keys"][1:-1].split(";"):
                remark = re.sub(rf"-?(?<!\w){KEY},?", "", part)
                for braced, plain in re.findall(rf"(?<!\w){KEY}", part):
                    yield self._mark(DraftCitation("key", braced or plain, line, remark=remark))

    def _mark(self, citation: DraftCitation) -> str:
        return self._draft.mark(replace(citation, file=self._path))


def _tag_text(token: Token, tags: list[str]) -> str:
    found = _TAG.match(token.content or ("<s>" if token.type == "s_open" else "</s>"))
    closes, name = (found[1], found[2].lower()) if found else ("", "")
    if name in (*_UNREAD_TAGS, "code"):
        if not closes:
            tags.append(name)
        elif name in tags:
            tags.remove(name)
    return _BREAK if name in _BREAKING_TAGS else _TAG_TEXT.get(f"<{closes}{name}", "")


def _one_line(text: str) -> str:
    return without_marks(text).replace(_BREAK, " ")  # an entity may spell a mark


def _blanked(found: re.Match[str]) -> str:
    """Takes text out, and keeps the numbers of the lines after it."""
    return "\n" * found[0].count("\n")


def _name(label: str) -> str | None:
    return None if _NO_NAME.fullmatch(label) else label.strip()
