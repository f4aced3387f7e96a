"""Workspaces for tests, papers to put in them, and checks on a whole vault."""

import json
import re
import unicodedata
from functools import cache

import pymupdf
import yaml
from click.testing import CliRunner

from researchwiki import Workspace
from researchwiki.cli.main import main
from researchwiki.commands.demo.manuscript import Manuscript, SampleSection
from researchwiki.commands.demo.typeset import typeset

HEADINGS = ["### TL;DR", "### Quantified Impact", "### Architectural Overview", "### Risk & Lifecycle Assessment"]
WIKILINK = re.compile(r"(?<!\\)\[\[([^\]|#\\]*)(?:#([^\]|\\]*))?(?:\\?\|[^\]]*)?\]\]")


@cache
def paper_pdf(name="Lantern", *, score="71.4", stamp=None, title=None, references=()):
    """A one-page paper about an agent called `name`."""
    sections = {
        "Introduction": "Agents that browse the web often lose track of the page that they came from.",
        "Method": f"{name} uses a frozen Otter-7B planner and a small critic trained with a cross-entropy loss. "
        "The critic reads each proposed click and predicts whether the page will change.",
        "Results": f"{name} reaches an accuracy of {score}% on TrailBench, against 58.9% for plain retry. "
        f"{name} reduces the number of wasted clicks by 22% compared with plain retry on TrailBench.",
        "Limitations": f"A limitation of {name} is that it cannot undo a payment once the form has been sent.",
    }
    data = typeset(
        Manuscript(
            title=title or f"{name}: A Careful Web Agent",
            authors=("Ada Example", "Bo Sample"),
            affiliation="Example University",
            date="8 June 2026",
            abstract=f"We propose {name}, a web agent that checks each click before making it. "
            f"{name} solves {score}% of the tasks in TrailBench, against 58.9% for plain retry.",
            sections=tuple(SampleSection(heading=heading, body=(text,)) for heading, text in sections.items()),
            references=references or ("Cy Prior. Retrying on the web. Invented Letters, 2025.",),
        )
    )
    if not stamp:
        return data
    with pymupdf.open(stream=data) as pdf:
        pdf[0].insert_text((30, 560), f"arXiv:{stamp}  [cs.AI]  8 Jun 2026", fontsize=18, rotate=90)
        return pdf.tobytes(no_new_id=True)


class Wiki:
    """A workspace, with what a test wants to read from it."""

    def __init__(self, root):
        self.workspace = Workspace.init(root)
        self.root = self.workspace.root
        self.vault = self.root / "vault"

    def run(self, *arguments, **options):
        return CliRunner().invoke(main, ["-w", str(self.root), *map(str, arguments)], catch_exceptions=False, **options)

    def file(self, name, content):
        """A file beside the workspace, to ingest."""
        path = self.root.parent / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def configure(self, **settings):
        (self.root / "config" / "settings.yaml").write_text(yaml.safe_dump(settings))
        self.vault = (self.root / settings.get("vault", "vault")).resolve()

    @property
    def index(self):
        return yaml.safe_load((self.root / "index.yaml").read_bytes())

    def entry(self, name):
        (entry,) = (entry for entry in self.index["sources"] if name.lower() in entry["id"])
        return entry

    def page(self, name):
        return self.vault / self.entry(name)["uri_source_page"]

    def exported(self, name):
        return json.loads((self.root / "export" / name).read_bytes())

    @property
    def audit(self):
        return [json.loads(line) for line in (self.root / "records" / "audit.jsonl").read_text().splitlines()]

    def files(self, folder=""):
        top = self.root / folder
        return {path.relative_to(top).as_posix(): path.read_bytes() for path in top.rglob("*") if path.is_file()}


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def broken_links(vault, obsidian_root=None):
    """Links in our pages that Obsidian could not follow to exactly one file and block."""
    root = obsidian_root or vault
    by_name = {}
    for path in root.rglob("*"):
        relative = unicodedata.normalize("NFC", path.relative_to(root).as_posix()).lower()
        if path.is_file():
            for name in {relative, relative.rpartition("/")[2]}:
                by_name.setdefault(name.removesuffix(".md"), []).append(path)
    broken = []
    for page in vault.rglob("*.md"):
        if page.relative_to(vault).parts[0] in ("raw", "archive", "inbox"):
            continue
        for target, fragment in WIKILINK.findall(page.read_text()):
            found = by_name.get(target.lower(), [])
            if len(found) != 1 or (fragment.startswith("^") and not _has_block(found[0], fragment)):
                broken.append((page.name, target, fragment))
    return broken


def _has_block(note, block):
    return re.search(rf"(?:^| ){re.escape(block)}$", note.read_text(), re.MULTILINE)


def unescaped(markdown):
    return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", markdown).replace("&lt;", "<").replace("&amp;", "&")
