"""Freezes a used workspace of today's format, and today's public names, for later releases to be tested against.

Run: python -m tests.release.freeze workspace|interface|defaults
A released workspace is never frozen again. The interface is, whenever names are added, and the defaults
whenever one changes.
"""

import dataclasses
import inspect
import json
import shutil
import sys
import tempfile
from pathlib import Path

import click
import pytest

import researchwiki
from researchwiki.agents.mcp_tools import AgentTools
from researchwiki.cli.main import main
from researchwiki.export.shapes import json_schema
from researchwiki.serve.app import create_app
from researchwiki.settings.load import read_yaml
from researchwiki.settings.packaged import DEFAULTS
from researchwiki.settings.released import PROMPTS, RELEASED, fingerprint, prompt_texts
from researchwiki.store.defaults import default_files
from researchwiki.store.layout import FORMAT_VERSION
from tests.support.arxiv import ArxivServer
from tests.support.crashes import add_paper
from tests.support.models import AnthropicServer
from tests.support.wiki import Wiki, edit, paper_pdf

HERE = Path(__file__).parent
SECRET = "# Hush\n\nWe propose Hush, an agent that keeps a secret about otters.\n"


def freeze_workspace(top, patch):
    wiki = Wiki(top / "workspace")
    wiki.configure(time_zone="UTC", search={"embedding_model": None})
    with ArxivServer() as arxiv, AnthropicServer() as claude:
        arxiv.use(patch)
        claude.use(patch)
        for number, name in enumerate(["Lantern", "Marrow", "Nettle", "Osprey"], 1):
            add_paper(arxiv, number, name, authors=("Ada Example",), comment="Anthropic" if number < 4 else None)
        wiki.workspace.ingest(top=3)
        wiki.workspace.ingest(wiki.file("hush.md", SECRET), private=True)
        wiki.workspace.remove("2606.00003")
        edit(wiki.page("lantern"), "rating:", "rating: 5\nproject: thesis")
        edit(wiki.page("lantern"), "cannot undo", "cannot (yet!) undo")
        edit(wiki.page("marrow"), "### My notes\n", "### My notes\nAsk Bo about this.\n")
        wiki.page("marrow").rename(wiki.vault / "Renamed.md")
        edit(wiki.root / "index.yaml", "tags: []", "tags: [mine]")
        patch.setenv("RESEARCHWIKI_NOW", "2026-06-10T12:00:00Z")
        wiki.workspace.ingest(wiki.file("v2.pdf", paper_pdf("Lantern", score="66.2", stamp="2606.00001v2")))
        wiki.workspace.query("Do herons dream?", save=True)
    edit(wiki.page("lantern"), "### My notes\n", "### My notes\nWritten after the last run.\n")
    shutil.make_archive(HERE / f"format-{FORMAT_VERSION}", "gztar", wiki.root, owner="root", group="root")


def interface():
    """Each public name, as a line."""
    yield from _commands(main, "researchwiki")
    for name in researchwiki.__all__:
        yield f"python {name}"
        if dataclasses.is_dataclass(value := getattr(researchwiki, name)):
            yield from (f"python {name}.{field.name}" for field in dataclasses.fields(value))
    for kind, owner in (("python Workspace.", researchwiki.Workspace), ("mcp ", AgentTools)):
        for name, method in inspect.getmembers(owner, inspect.isroutine):
            parameters = [] if name.startswith("_") else enumerate(inspect.signature(method).parameters.values())
            for place, given in parameters:
                has_place = given.kind not in (given.KEYWORD_ONLY, given.VAR_KEYWORD)
                yield f"{kind}{name}({given.name}{f' at {place}' if has_place else ''})"
    yield from _keys("export", json.loads(json_schema()), "$defs")
    with tempfile.TemporaryDirectory() as folder:
        api = create_app(researchwiki.Workspace.init(folder).root).openapi()
    yield from _keys("http", api["components"], "schemas")
    for path, route in api["paths"].items():
        yield f"http {path}"
        yield from (f"http {path}?{parameter['name']}" for parameter in route["get"].get("parameters", ()))
    for line in (DEFAULTS / "config/settings.yaml").read_text().splitlines():
        if line[:1].isalpha():
            yield f"setting {line.partition(':')[0]}"


def defaults(root=DEFAULTS):
    """The fingerprint of each default file and prompt, by its name."""
    texts = {name: (root / name).read_text() for name, _ in default_files()}
    return {name: fingerprint(text) for name, text in (*texts.items(), *prompt_texts(read_yaml(root / PROMPTS)))}


def pin_defaults(root=DEFAULTS):
    pinned = json.loads(RELEASED.read_text())
    for name, found in defaults(root).items():
        pinned[name] = list(dict.fromkeys([*pinned.get(name, ()), found]))
    lines = (f" {json.dumps(name)}: {json.dumps(found)}" for name, found in sorted(pinned.items()))
    RELEASED.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def _commands(command, name):
    yield name
    yield from (f"{name} {flag}" for p in command.params for flag in (*p.opts, *p.secondary_opts) if flag[0] == "-")
    for child in command.list_commands(None) if isinstance(command, click.Group) else ():
        yield from _commands(command.get_command(None, child), f"{name} {child}")


def _keys(kind, schema, nested):
    for name, shape in {"IndexFile": schema, **schema[nested]}.items():
        yield from (f"{kind} {name}.{key}" for key in shape.get("properties", ()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as patched:
        patched.setenv("RESEARCHWIKI_OFFLINE", "1")
        patched.setenv("RESEARCHWIKI_CACHE", f"{scratch}/cache")
        patched.setenv("RESEARCHWIKI_NOW", "2026-06-09T12:00:00Z")
        if sys.argv[1] == "workspace":
            freeze_workspace(Path(scratch), patched)
        elif sys.argv[1] == "defaults":
            pin_defaults()
        else:
            pinned = (HERE / "interface.txt").read_text().splitlines()
            (HERE / "interface.txt").write_text("\n".join(sorted({*pinned, *interface()})) + "\n")
