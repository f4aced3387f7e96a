"""What other programs do to a vault, and what a fresh build of it would say."""

import os
import re
import shutil
from unittest.mock import patch

import yaml

from researchwiki import Workspace
from researchwiki.text.front_matter import split_page

NOTE = """# {name}

We propose {name}, a web agent that checks each click with a process reward model (PRM). {more}

## Results
{name} reaches an accuracy of {score}% on TrailBench, against 58.9% for plain retry.

## Limitations
A limitation of {name} is that it cannot undo a payment once the form has been sent.
"""


def note(name, score="71.4", more=""):
    return NOTE.format(name=name, score=score, more=more)


def with_result(reply, passages):
    """For a model server's `alter`: the note's score becomes a result row, so that the wiki has tables."""
    found = ((n, re.search(r"(\w+) reaches an accuracy of ([\d.]+%)", text)) for n, text in passages.items())
    row = {"dataset": "TrailBench", "metric": "accuracy", "own": True}
    return reply | {"results": [row | {"cites": [n], "method": m[1], "value": m[2]} for n, m in found if m][:1]}


def _properties(text):
    front, body = split_page(text)
    listed = yaml.safe_dump(yaml.safe_load(front), allow_unicode=True, width=10_000, default_style=None)
    return f"---\n{listed.replace(': null', ':')}---\n{body}"


def _in_body(pattern, replacement):
    def reformat(text):
        front, body = split_page(text)
        return f"---\n{front}---\n{re.sub(pattern, replacement, body, flags=re.MULTILINE)}"

    return reformat


LINTER_RULES = {
    "emphasis": _in_body(r"(?<![*\\])(\*\*?)(?=[^\s*])([^*\n]+)\1", lambda m: m[2].join(["_" * len(m[1])] * 2)),
    "bullets": _in_body(r"^(>? ?)- ", r"\1*   "),
    "blank lines": _in_body(r"^(#+ .*|[-*] .*)\n+", r"\1\n\n"),
    "line breaks": _in_body(r"(?<=\S)$", "  "),
    "table padding": _in_body(r"^\|.*", lambda m: re.sub(r" *(?<!\\)\| *", "  |  ", m[0]).strip().replace("--", "---")),
    "headings": _in_body(r"^#+ (.*)", lambda m: f"## {m[1][0]}{m[1][1:].replace(' n', ' N')}"),
    "quotes": _in_body("[“”]", '"'),
    "properties": _properties,
    "joined tags": lambda text: re.sub(r"(?m)^tags: \[(.*)\]", r"tags: \1", text),
    "line endings": lambda text: text.replace("\n", "\r\n"),
}


def pages_of(vault):
    found = (
        os.path.join(folder, name)  # noqa: PTH118
        for folder, _, names in os.walk(vault, followlinks=True)
        for name in names
        if name.endswith((".md", ".canvas", ".base"))
    )
    paths = (vault / path for path in sorted(found))
    return [path for path in paths if path.relative_to(vault).parts[0] not in ("raw", "archive")]


def lint(vault, *rules):
    for page in pages_of(vault):
        for rule in rules if page.suffix == ".md" else ():
            page.write_bytes(LINTER_RULES[rule](page.read_text()).encode())


def said(vault):
    """By path, each page's properties and the words of each of its lines."""
    pages = {}
    for page in pages_of(vault):
        front, body = split_page(page.read_text())
        properties = {
            name: sorted(map(str, value if isinstance(value, list) else str(value).split(", ")))
            if name == "tags" or isinstance(value, list)
            else value
            for name, value in (yaml.load(front, yaml.CSafeLoader) or {}).items()
        }
        lines = ("#" * line.startswith("#") + " ".join(re.findall(r"[^\W_]+", line)) for line in body.split("\n"))
        pages[page.relative_to(vault).as_posix()] = properties, [line.lower() for line in lines if line]
    return pages


def freshly_built(root, scratch):
    """What the pages say when they are made from the records alone, under the names that they have now."""
    shutil.rmtree(scratch, ignore_errors=True)
    shutil.copytree(root, scratch / "workspace", ignore=shutil.ignore_patterns("vault", "export"))
    if (root / "vault/archive").exists():  # a namesake there lengthens links
        shutil.copytree(root / "vault/archive", scratch / "workspace/vault/archive")
    with patch.dict(os.environ, RESEARCHWIKI_CACHE=str(scratch / "cache")):
        Workspace.open(scratch / "workspace").build()
    return said(scratch / "workspace" / "vault")


def put_back(copy, vault):
    shutil.rmtree(vault)
    shutil.copytree(copy, vault)
