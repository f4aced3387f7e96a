import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from researchwiki.errors import ConfigError, ModelRefused, ModelUnusable
from researchwiki.llm.faults import BadReply
from researchwiki.llm.reply_store import ReplyStore
from tests.support.model_bench import QUESTION, audit_rows, model_in, question_about, spent_by
from tests.support.models import CUT_OFF, KEY, REFUSAL, SERVERS, AnthropicServer, OllamaServer, OpenAIServer


@pytest.fixture
def anthropic(monkeypatch):
    with AnthropicServer() as server:
        yield server.use(monkeypatch)


@pytest.mark.parametrize("name", SERVERS)
def test_a_reply_is_paid_for_once_and_audited(name, tmp_path, monkeypatch):
    with SERVERS[name](usage=(1000, 200), alter=lambda *_: "answer") as server:
        server.use(monkeypatch)
        settings = {name: {"model": "m"}, "prices": {"m": {"input": 2, "output": 10}}}
        model = model_in(tmp_path, name, **settings)
        assert (server.requests, [path.name for path in tmp_path.iterdir()]) == ([], ["config"])

        assert model.ask(QUESTION) == "answer"
        assert model_in(tmp_path, name, **settings).ask(QUESTION) == "answer"

    assert (len(server.requests), model.calls, spent_by(model)) == (1, 1, pytest.approx(0.004))
    (row,) = audit_rows(tmp_path)
    expected = {"step": "write", "source": "tidewatch", "model": "m", "tokens_in": 1000, "tokens_out": 200}
    assert row.items() >= {**expected, "cost_usd": 0.004, "status": "ok"}.items()
    assert len(list((tmp_path / "records" / "replies" / "tidewatch").glob("*.json"))) == 1


def test_anything_else_that_is_sent_is_a_new_call(anthropic, tmp_path):
    model_in(tmp_path, "claude").ask(QUESTION)
    model_in(tmp_path, "claude").ask(replace(QUESTION, system="Be brief."))
    model_in(tmp_path, "claude", claude={"effort": "high"}).ask(QUESTION)
    model_in(tmp_path, "claude", claude={"model": "claude-opus-5-6"}).ask(QUESTION)
    model_in(tmp_path, "claude", claude={"parallel_calls": 2, "timeout_seconds": 9}).ask(QUESTION)
    assert len(anthropic.requests) == 4


def test_a_reply_that_is_set_aside_is_kept_and_asked_for_again(anthropic, tmp_path):
    model = model_in(tmp_path, "claude")
    anthropic.alter = lambda *_: f"answer {len(anthropic.requests)}"
    assert model.ask(QUESTION) == "answer 1"
    ReplyStore(tmp_path / "records" / "replies").set_aside(QUESTION.source)
    assert [model.ask(QUESTION), model.ask(QUESTION)] == ["answer 2", "answer 2"]
    assert len(list((tmp_path / "records" / "replies").rglob("*.json"))) == 2


@pytest.mark.parametrize(
    ("name", "fault", "error"),
    [
        ("claude", REFUSAL, ModelRefused),
        ("openai", REFUSAL, ModelRefused),
        ("claude", "schema_enforcement_failed", BadReply),
    ],
)
def test_a_whole_but_useless_reply_is_not_asked_for_again(name, fault, error, tmp_path, monkeypatch):
    with SERVERS[name](faults=[fault]) as server:
        server.use(monkeypatch)
        for _ in range(2):
            with pytest.raises(error):
                model_in(tmp_path, name).ask(QUESTION)
    assert len(server.requests) == 1
    assert audit_rows(tmp_path)[0]["error"]


@pytest.mark.parametrize("name", SERVERS)
def test_a_cut_off_reply_is_billed_and_asked_for_again(name, tmp_path, monkeypatch):
    with SERVERS[name](faults=[CUT_OFF], usage=(10, 20)) as server:
        server.use(monkeypatch)
        model = model_in(tmp_path, name)
        with pytest.raises(BadReply, match="cut off") as raised:
            model.ask(QUESTION)
        assert f"{name}.output_tokens" in raised.value.hint
        assert json.loads(model.ask(QUESTION))
    assert [(row["status"], row["tokens_out"]) for row in audit_rows(tmp_path)] == [("cut_off", 20), ("ok", 20)]


def test_claude_gets_a_plain_structured_request(anthropic, tmp_path):
    model_in(tmp_path, "claude").ask(QUESTION)
    model_in(tmp_path, "claude", claude={"effort": None}).ask(QUESTION)
    first, second = anthropic.bodies
    assert set(first) == {"model", "max_tokens", "system", "messages", "output_config"}
    assert (set(first["output_config"]), set(second["output_config"])) == ({"format", "effort"}, {"format"})


def test_ollama_gets_a_context_that_holds_the_call_and_may_not_cut_it(tmp_path, monkeypatch):
    with OllamaServer() as server:
        server.use(monkeypatch)
        model_in(tmp_path, "ollama", ollama={"input_tokens": 5000, "output_tokens": 1000}).ask(QUESTION)
    (body,) = server.bodies
    assert (body["options"]["num_ctx"], body["truncate"], body["format"]) == (6000, False, QUESTION.schema)


def test_a_server_that_counts_no_tokens_is_still_charged_for(tmp_path, monkeypatch):
    with OpenAIServer(usage=(0, 0)) as server:
        server.use(monkeypatch)
        model = model_in(tmp_path, "openai", prices={"default": {"input": 1, "output": 1}})
        model.ask(QUESTION)
    assert spent_by(model) > 0
    assert server.bodies[0]["response_format"]["json_schema"]["schema"] == QUESTION.schema


def test_no_more_calls_are_in_flight_than_the_setting_allows(anthropic, tmp_path):
    anthropic.delay = 0.05
    model = model_in(tmp_path, "claude", claude={"parallel_calls": 2})
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(model.ask, map(question_about, range(6))))
    assert (model.calls, anthropic.most_at_once <= 2) == (6, True)


def test_private_text_goes_only_to_a_model_on_this_computer(anthropic, tmp_path, monkeypatch):
    private = replace(QUESTION, private=True)
    with pytest.raises(ModelRefused, match="private"):
        model_in(tmp_path, "claude").ask(private)
    with OllamaServer() as ollama:
        ollama.use(monkeypatch)
        cloud = {"ollama": {"model": "big:120b-cloud"}, "prices": {"big:120b-cloud": {"input": 0, "output": 0}}}
        with pytest.raises(ModelRefused, match="private"):
            model_in(tmp_path, "ollama", **cloud).ask(private)
        assert anthropic.requests == ollama.requests == []
        assert model_in(tmp_path, "ollama").ask(private)


def test_a_proxy_does_not_see_what_is_meant_for_this_computer(tmp_path, monkeypatch):
    with OllamaServer() as server, OllamaServer() as proxy:
        server.use(monkeypatch)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url)
        model_in(tmp_path, "ollama").ask(QUESTION)
    assert (len(server.requests), proxy.requests) == (1, [])


@pytest.mark.parametrize("name", ["claude", "openai"])
def test_a_key_that_the_server_echoes_reaches_no_file_or_message(name, tmp_path, monkeypatch):
    with SERVERS[name](alter=lambda *_: f"You sent {KEY}") as server:
        server.use(monkeypatch)
        server.faults = [None, server.error(401, f"Incorrect key: {KEY}")]
        model = model_in(tmp_path, name)
        model.ask(QUESTION)
        with pytest.raises(ModelUnusable, match="Incorrect key") as raised:
            model.ask(question_about("other"))
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert KEY not in repr(raised.value)
    assert not [path for path in tmp_path.rglob("*.json*") if KEY in path.read_text()]


def test_offline_claude_uses_stored_replies_and_makes_no_call(anthropic, tmp_path, monkeypatch):
    model_in(tmp_path, "claude").ask(QUESTION)
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    # Should the guard break, the request lands on our own server.
    monkeypatch.setattr("researchwiki.llm.providers.claude.API_URL", anthropic.url)
    model = model_in(tmp_path, "claude")
    assert model.ask(QUESTION)
    with pytest.raises(ModelUnusable, match="RESEARCHWIKI_OFFLINE"):
        model.ask(question_about("other"))
    assert len(anthropic.requests) == 1


def test_a_missing_key_or_price_is_named_before_any_call(tmp_path, monkeypatch):
    with pytest.raises(ConfigError, match="ANTHROPIC_API_KEY is not set"):
        model_in(tmp_path, "claude")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "“sk-curly”")
    with pytest.raises(ConfigError, match="ANTHROPIC_API_KEY holds a character"):
        model_in(tmp_path, "claude")
    monkeypatch.setenv("ANTHROPIC_API_KEY", f'"{KEY}"\r\n')
    with pytest.raises(ConfigError, match="no price for the model claude-next"):
        model_in(tmp_path, "claude", claude={"model": "claude-next"})


def test_the_anthropic_sdk_is_loaded_only_for_claude():
    code = "import sys, researchwiki.write.model.model_writer; sys.exit('anthropic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
