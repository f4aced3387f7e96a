import os
import shutil
import ssl
from functools import cache
from pathlib import Path
from uuid import uuid4

import pytest
from huggingface_hub import constants as hub
from hypothesis import settings

from researchwiki.fetch import tools
from researchwiki.parse.pool import PdfPool
from researchwiki.search.embedding.model_files import downloaded
from researchwiki.store.layout import workspace_cache
from tests.support.arxiv import ArxivServer
from tests.support.models import AnthropicServer
from tests.support.shared_parser import SharedParser, stop_parsers
from tests.support.wiki import Wiki, paper_pdf

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

KEPT = ("RESEARCHWIKI_CORPUS", "RESEARCHWIKI_TEST_")
REAL_MODEL = downloaded("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx")
REAL_RERANKER = downloaded("cross-encoder/ms-marco-MiniLM-L6-v2", "onnx/model_quint8_avx2.onnx")


def pytest_collection_modifyitems(items):
    """A long test that started last would leave the other workers idle."""
    items.sort(key=lambda item: item.get_closest_marker("long") is None)


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    """No test sees the developer's keys, wikis, cache or embedding model, or reaches past loopback."""
    with pytest.MonkeyPatch.context() as patch:
        no_models = str(tmp_path_factory.mktemp("models"))
        patch.setenv("HF_HUB_CACHE", no_models)
        patch.setattr(hub, "HF_HUB_CACHE", no_models)
        for name in list(os.environ):
            if name.startswith(("RESEARCHWIKI_", "ANTHROPIC_", "OPENAI_")) and not name.startswith(KEPT):
                patch.delenv(name)
        patch.setenv("RESEARCHWIKI_OFFLINE", "1")
        patch.setenv("RESEARCHWIKI_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("RESEARCHWIKI_WIKIS", str(tmp_path_factory.mktemp("wikis")))
        yield


@pytest.fixture(autouse=True)
def own_registry(isolated_environment, monkeypatch):
    """No test finds a wiki that another has registered."""
    monkeypatch.setenv("RESEARCHWIKI_WIKIS", str(Path(os.environ["RESEARCHWIKI_WIKIS"], uuid4().hex)))


@pytest.fixture(scope="session", autouse=True)
def shared_between_runs():
    """A run sets these up once, but one process of the tests makes a thousand runs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ssl, "create_default_context", cache(ssl.create_default_context))  # it reads every certificate
        patch.setattr(tools, "PdfPool", SharedParser)
        yield
    stop_parsers()


@pytest.fixture
def own_parser(monkeypatch):
    """Each run starts and stops its own parser, as it does outside the tests."""
    monkeypatch.setattr(tools, "PdfPool", PdfPool)


@pytest.fixture(scope="session")
def embedding_model():
    """The default model's folder, as a value for `search.embedding_model`."""
    if REAL_MODEL is None:
        pytest.skip("Run: hf download Xenova/all-MiniLM-L6-v2 onnx/model_quantized.onnx tokenizer.json")
    return str(REAL_MODEL.tokenizer.parent)


@pytest.fixture(scope="session")
def reranker_model():
    """The default reranker's folder, as a value for `search.reranker_model`."""
    folder = os.environ.get("RESEARCHWIKI_TEST_RERANKER") or (REAL_RERANKER and REAL_RERANKER.tokenizer.parent)
    if not folder:
        pytest.skip("Set RESEARCHWIKI_TEST_RERANKER to a folder that benchmarks/export_reranker.py made")
    return str(folder)


@pytest.fixture
def wiki(tmp_path, monkeypatch):
    """An empty workspace on the morning of Tuesday 9 June 2026."""

    monkeypatch.setenv("RESEARCHWIKI_NOW", "2026-06-09T12:00:00Z")
    made = Wiki(tmp_path / "workspace")
    made.configure(time_zone="UTC", network={"retries": 0})
    return made


@pytest.fixture(scope="session")
def demo_folder(tmp_path_factory, isolated_environment):
    from researchwiki.commands.demo.demo_workspace import create_demo
    from researchwiki.reports import no_progress

    root = tmp_path_factory.mktemp("demo")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RESEARCHWIKI_NOW", "2026-06-08T12:00:00Z")
        create_demo(root, no_progress)
    return root


@pytest.fixture
def demo(demo_folder, tmp_path, monkeypatch):
    """A copy of the demo workspace and its cache, a day after it was made."""

    monkeypatch.setenv("RESEARCHWIKI_NOW", "2026-06-09T12:00:00Z")
    root = shutil.copytree(demo_folder, tmp_path / "workspace")
    shutil.copytree(workspace_cache(demo_folder), workspace_cache(root))
    return Wiki(root)


@pytest.fixture
def arxiv(monkeypatch):
    """Two papers that the starter watchlist wants, and one that it does not."""
    with ArxivServer() as server:
        server.use(monkeypatch)
        for number, name in enumerate(["Lantern", "Marrow"], 1):
            server.add(
                f"2606.0000{number}",
                title=f"{name}: A Careful Web Agent",
                abstract=f"We propose {name}, a web agent that checks each click before making it.",
                pdf=paper_pdf(name, stamp=f"2606.0000{number}v1"),
            )
        server.add("2606.00003", title="Knots", abstract="We count knots.", pdf=paper_pdf("Knots"))
        yield server


@pytest.fixture
def claude(monkeypatch):
    with AnthropicServer() as server:
        yield server.use(monkeypatch)
