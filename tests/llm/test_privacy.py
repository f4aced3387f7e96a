import shutil
from dataclasses import replace

import pytest

from researchwiki.clock import Clock
from researchwiki.errors import ModelRefused
from researchwiki.llm.models import Models
from researchwiki.settings.load import load_settings
from researchwiki.store.call_log import CallLog
from researchwiki.store.layout import Layout, workspace_cache
from tests.support.batches import BatchServer
from tests.support.model_bench import QUESTION
from tests.support.models import OllamaServer
from tests.support.wiki import edit

NOTE = "# Lantern\n\nLantern is a web agent that checks each click before making it, and reaches 71.4% accuracy.\n"


@pytest.fixture
def claude(monkeypatch):
    with BatchServer() as server:
        yield server.use(monkeypatch)


@pytest.fixture(params=["flag", "edit", "saved edit", "flag, with no cache"])
def private(request, wiki):
    flag = ["--private"] if request.param.startswith("flag") else []
    wiki.run("ingest", "--writer", "extractive", *flag, wiki.file("Lantern.md", NOTE))
    if not flag:
        edit(wiki.root / "index.yaml", "- id: lantern\n", "- id: lantern\n  private: yes\n")
    if request.param == "saved edit":
        wiki.run("build")
    if request.param.endswith("no cache"):
        shutil.rmtree(workspace_cache(wiki.root))
    return wiki


def test_no_caller_can_show_a_private_source_to_a_remote_model(private, claude):
    records = private.root / "records"
    call_log = CallLog(records / "audit.jsonl", Clock())
    model = Models(Layout.of(private.root, "vault"), load_settings(private.root), call_log).for_kind("write")

    for question in (replace(QUESTION, source="lantern"), replace(QUESTION, shows=("other", "lantern"))):
        for send in (model.ask, model.defer):
            with pytest.raises(ModelRefused, match="lantern is private"):
                send(question)
    assert private.workspace.rewrite(dry_run=True).records == []
    assert "is private" in private.run("rewrite", "lantern").stdout
    assert claude.requests == []


@pytest.mark.parametrize("private", ["edit"], indirect=True)
def test_a_model_on_this_computer_writes_a_private_source(private, monkeypatch):
    with OllamaServer() as server:
        server.use(monkeypatch)
        assert private.run("rewrite", "--writer", "ollama").exit_code == 0

    assert private.workspace.status().writers == {"ollama": 1}
