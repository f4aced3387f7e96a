"""The examples of docs/extending.md, applied to a copy of the code as they are printed."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support.loopback import Loopback, Response
from tests.support.models import is_check, numbered_passages, reply_to
from tests.support.wiki import Wiki, paper_pdf

FILE = re.compile(r"^`([\w/.]+)`:\n((?:\n```\w+\n.*?\n```\n)+)", re.MULTILINE | re.DOTALL)
BLOCK = re.compile(r"```(\w+)\n(.*?\n)```", re.DOTALL)
PLAN = "We will try the method on spoken requests next year."
NOTEBOOK = {
    "cells": [
        {"cell_type": "markdown", "source": ["The tide tables of the harbour were checked against the gauge. ", PLAN]},
        {"cell_type": "code", "source": ["print(tides)"], "outputs": [{"text": "a long listing"}]},
    ]
}


@pytest.fixture
def manual(pytestconfig):
    return (pytestconfig.rootpath / "docs/extending.md").read_text()


def apply(manual, code):
    for name, blocks in FILE.findall(manual):
        for language, text in BLOCK.findall(blocks):
            if language == "diff":
                lines = text.splitlines(keepends=True)
                old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
                assert (code / name).read_text().count(old) == 1, f"{name} has changed under its example"
                text = (code / name).read_text().replace(old, new)
            (code / name).write_text(text)


def complete(request):
    body = json.loads(request.body)
    reply = reply_to(body)
    if not is_check(body["prompt"]):
        assert "next_step" in body["json_schema"]["properties"]
        plans = [{"cites": [n], "text": text} for n, text in numbered_passages(body["prompt"]).items() if text == PLAN]
        reply |= {"next_step": plans, "tldr": [item for item in reply["tldr"] if item["text"] != PLAN]}
    answer = {"content": json.dumps(reply), "stop_type": "eos", "tokens_evaluated": 900, "tokens_predicted": 90}
    return Response(json.dumps(answer))


def test_each_example_touches_as_many_files_as_it_says(manual):
    examples = [part for part in manual.split("\n## ") if FILE.search(part)]
    assert [len(FILE.findall(example)) for example in examples] == [2, 2, 3, 4]


def test_the_examples_work(manual, pytestconfig, tmp_path):
    code = tmp_path / "code"
    for folder in ("researchwiki", "config", "templates"):
        shutil.copytree(pytestconfig.rootpath / folder, code / folder)
    shutil.copy(pytestconfig.rootpath / "CONVENTIONS.md", code)
    apply(manual, code)
    wiki, notebook, paper = Wiki(tmp_path / "wiki"), tmp_path / "tides.ipynb", tmp_path / "lantern.pdf"
    notebook.write_text(json.dumps(NOTEBOOK))
    paper.write_bytes(paper_pdf())

    with Loopback(complete) as server:
        done = subprocess.run(
            [sys.executable, "-m", "researchwiki", "-w", wiki.root, "ingest", "--writer", "llamacpp", notebook, paper],
            cwd=code,
            env=os.environ | {"LLAMACPP_URL": server.url, "PYTHONPATH": str(code)},
            capture_output=True,
            text=True,
        )

    assert done.returncode == 0, done.stderr
    assert {request.path for request in server.requests} == {"/completion"}
    entry, page = wiki.entry("tides"), wiki.page("tides").read_text()
    assert entry["origin"] == "notebook"
    assert "Written by llama.cpp" in page
    assert f"**Next.** {PLAN} [[" in page
    exported = json.loads((wiki.root / f"export/sources/{entry['id']}.json").read_text())
    assert [claim["text"] for claim in exported["claims"] if claim["section"] == "Next step"] == [PLAN]
    author = wiki.entry("lantern")["authors"][0]
    assert f"- {author}: [[" in (wiki.vault / "wiki/Authors.md").read_text()
