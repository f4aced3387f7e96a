import pytest

from researchwiki.errors import ModelError, SourceUnavailable
from researchwiki.llm.faults import Fault
from researchwiki.llm.providers.claude import Claude
from researchwiki.llm.providers.claude_batches import ClaudeBatches
from researchwiki.net.session import GuardedSession
from tests.support.feed import SETTINGS, impatient
from tests.support.model_bench import QUESTION, model_in
from tests.support.trickle import SIZED, WAYS, trickling

SECONDS = 0.1


def session_for(url, seconds=SECONDS):
    return GuardedSession("The service", impatient(timeout_seconds=seconds, retries=0), own_url=url)


def point_models_at(server, monkeypatch):
    for variable in ("ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "OLLAMA_HOST"):
        monkeypatch.setenv(variable, server.url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "invented")


@pytest.mark.parametrize("way", WAYS)
def test_a_service_that_trickles_is_hung_up_on_and_left_alone(way):
    with trickling(WAYS[way]) as server:
        session = session_for(server.url)
        with pytest.raises(SourceUnavailable, match="timed out"):
            session.fetch(server.url)
        assert server.hung_up.wait(5)
    with pytest.raises(SourceUnavailable, match="timed out"):
        session.fetch(server.url)


def test_a_connection_that_was_kept_alive_has_a_deadline_too():
    with trickling((SIZED + b" " * 300, b""), WAYS["headers"]) as server:
        session = session_for(server.url, 0.5)
        session.fetch(server.url)
        with pytest.raises(SourceUnavailable, match="timed out"):
            session.fetch(server.url)


def test_so_has_one_through_a_proxy(monkeypatch):
    with trickling(WAYS["headers"]) as proxy, trickling() as unused:
        monkeypatch.setenv("http_proxy", proxy.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        with pytest.raises(SourceUnavailable, match="timed out"):
            session_for(unused.url).fetch(unused.url)
        assert proxy.hung_up.wait(5)


def test_a_large_download_may_outlast_the_time_out():
    with trickling((b"HTTP/1.0 200 OK\r\n\r\n", bytes(40_000)), step=1000) as server:
        assert len(session_for(server.url, 0.5).fetch(server.url).content) == 40_000


@pytest.mark.parametrize("way", ["headers", "body", "body of no length"])
@pytest.mark.parametrize("name", ["claude", "ollama", "openai"])
def test_a_model_that_trickles_times_out(name, way, tmp_path, monkeypatch):
    with trickling(WAYS[way]) as server:
        point_models_at(server, monkeypatch)
        with pytest.raises(ModelError, match="timed out"):
            model_in(tmp_path, name, **{name: {"timeout_seconds": SECONDS}}).ask(QUESTION)
        assert server.hung_up.wait(5)


def test_so_does_a_batch(monkeypatch):
    with trickling(WAYS["body"]) as server:
        point_models_at(server, monkeypatch)
        batches = ClaudeBatches(Claude(SETTINGS.replace(claude=SETTINGS.claude.replace(timeout_seconds=SECONDS))))
        for request in (lambda: batches.create({"a": {}}), lambda: batches.find("b")):
            with pytest.raises(Fault) as raised:
                request()
            assert raised.value.cause == "timeout"
