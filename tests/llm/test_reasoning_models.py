import pytest

from researchwiki.errors import BudgetExceeded, ModelError
from researchwiki.llm.providers.openai import OpenAICompatible
from tests.support.feed import SETTINGS
from tests.support.model_bench import QUESTION, model_in
from tests.support.models import OpenAIServer


@pytest.fixture
def server(monkeypatch):
    with OpenAIServer() as server:
        yield server.use(monkeypatch)


@pytest.fixture
def official(server, monkeypatch):
    """Set up for OpenAI's own API, and then pointed at the stand-in."""
    monkeypatch.setenv("OPENAI_BASE_URL", "https://api.openai.com/v1")
    provider = OpenAICompatible(SETTINGS)
    provider.url = f"{server.url}/v1"
    return provider


def test_openai_gets_an_effort_and_room_to_reason(server, official):
    official.send(official.body(QUESTION))
    (body,) = server.bodies
    assert (body["reasoning_effort"], body["max_completion_tokens"]) == ("low", 16_000)
    assert not {"max_tokens", "temperature"} & body.keys()


def test_a_model_that_does_not_reason_is_asked_without_either(server, official):
    server.faults = [server.error(400, "Unsupported parameter: 'reasoning_effort' is not supported with this model.")]
    for _ in range(2):
        assert official.send(official.body(QUESTION)).ending == "done"
    sent = [(body.get("reasoning_effort"), body["max_completion_tokens"]) for body in server.bodies]
    assert sent == [("low", 16_000), (None, 3000), (None, 3000)]


def test_behind_a_gateway_the_remedy_is_the_effort_setting_whose_room_the_caps_count(server, tmp_path):
    server.faults = [server.error(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")]
    priced = {"prices": {"default": {"input": 0, "output": 100}}, "budget": {"run_usd": 1}}
    with pytest.raises(ModelError) as raised:
        model_in(tmp_path, "openai", **priced).ask(QUESTION)
    assert "openai.effort" in raised.value.hint
    with pytest.raises(BudgetExceeded, match=r"1\.60 USD"):
        model_in(tmp_path, "openai", openai={"effort": "low"}, **priced).ask(QUESTION)


def test_an_empty_effort_leaves_older_records_fresh():
    assert SETTINGS.openai.model_dump().keys() == SETTINGS.ollama.model_dump().keys()
