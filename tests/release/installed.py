"""Uses a researchwiki that was installed with no extra. `.ci/check-install` runs this with the program and a folder."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.arxiv import ArxivServer
from tests.support.wiki import paper_pdf

HEAVY = {"anthropic", "fastapi", "mcp", "numpy", "onnxruntime", "pydantic", "pymupdf", "requests", "yaml"}


def use(program, top):
    def run(*arguments, status=0, **variables):
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | variables
        done = subprocess.run([program, *arguments], cwd=top, env=environment, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    imported = run("--help", PYTHONPROFILEIMPORTTIME="1").stderr.split()
    assert "click" in imported and not HEAVY.intersection(imported), HEAVY.intersection(imported)

    run("demo", "demo")
    run("init", "wiki")
    assert (top / "wiki/.claude/skills/research/SKILL.md").is_file()
    with ArxivServer() as arxiv, pytest.MonkeyPatch.context() as patch:
        arxiv.use(patch)
        arxiv.add("2606.00001", title="Lantern: A Careful Web Agent", pdf=paper_pdf("Lantern"))
        daily = run("-w", "wiki", "ingest", "--writer", "extractive", "--json", RESEARCHWIKI_NOW="2026-06-09T12:00:00Z")
    assert len(json.loads(daily.stdout)["added"]) == 1
    found = json.loads(run("query", "Lantern", "--writer", "extractive", "--lexical", "--json").stdout)
    assert (found["wiki"], found["results"][0]["id"][:7]) == ("wiki", "lantern")

    refused = run("-w", "demo", "table", "Methods", "--column", "Which model?", "-o", "methods.xlsx", status=1)
    assert "the extra 'xlsx'" in refused.stderr


if __name__ == "__main__":
    use(Path(sys.argv[1]).absolute(), Path(sys.argv[2]).absolute())
